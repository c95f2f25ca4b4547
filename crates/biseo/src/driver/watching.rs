//! The end of a turn, with the decisions that watch the conversation.

use biseo_core::event::{self, Ending, EventKind, Input};
use biseo_core::machine::Halt;

use super::Driver;
use crate::agent::LoadedAgent;
use crate::decide::{Assessment, Job, Ruling, State};
use crate::{Error, Notification, NotificationInfo, Text, Warning, worded};

impl Driver {
    /// Ends the turn, once those of the session's agent and of the one that answered have read it.
    pub(super) async fn end(&mut self, mut ending: Ending) -> Result<(), Error> {
        if !matches!(self.turn_so_far()?.start.input, Input::Direct { .. }) {
            let (root, in_charge) = (self.agent.clone(), self.agent_in_charge()?);
            self.watch(&root, &mut ending).await?;
            if in_charge.name != root.name {
                self.watch(&in_charge, &mut ending).await?;
            }
        }
        self.mark_if_interrupted(&mut ending)?;
        self.log.push(EventKind::Finished(ending));
        Ok(())
    }

    async fn watch(&mut self, agent: &LoadedAgent, ending: &mut Ending) -> Result<(), Error> {
        for decision in &agent.decisions {
            let (Job::Watch(role), false) = (&decision.job, self.was_stopped()) else { continue };
            let conversation = self.conversation(ending).await?;
            let before = event::assessments(&self.log.events)
                .rfind(|it| it.name == decision.name)
                .map(|it| it.ruling);
            let found = self.assess(agent, decision, conversation).await?;
            let is_unheard = found.ruling.needs_a_person()
                && !self.was_stopped()
                && !self.notify(role, &found).await?;
            if is_unheard && before != Some(found.ruling) {
                let language = self.request()?.language;
                let concern = found.concern(language);
                let message = worded!(
                    language,
                    "{concern} {role} 역할을 가진 사람이 없어서 알리지 못했어요.",
                    "{concern} Nobody has the role {role}, so nobody was told."
                );
                ending.warnings.push(Warning::new("nobody_notified", message));
            }
        }
        Ok(())
    }

    fn was_stopped(&self) -> bool {
        matches!(self.halt, Some(Halt::Cancelled | Halt::Interrupted))
    }

    /// All that was said, also what models no longer see.
    async fn conversation(&mut self, ending: &Ending) -> Result<State, Error> {
        self.log.reach_back(1).await?;
        let mut said = Vec::new();
        for turn in event::turns(&self.log.events) {
            let Some(start) =
                event::start_of(turn).filter(|it| !matches!(it.input, Input::Direct { .. }))
            else {
                continue;
            };
            let reply = match turn.last().map(|it| &it.kind) {
                Some(EventKind::Finished(earlier)) => &earlier.reply,
                _ => &ending.reply,
            };
            said.extend(start.input.text().map(|text| ("user", text)));
            said.push(("assistant", reply));
        }
        Ok(State::turns(said))
    }

    /// Tells those who have the role, and says whether anyone has. They get none of the words (P7).
    async fn notify(&mut self, role: &str, assessment: &Assessment) -> Result<bool, Error> {
        let mut people = self.runtime.store().accounts().people(None).await?;
        people.retain(|person| person.roles.iter().any(|own| own == role));
        let (user, session) = (&self.log.key.user, &self.log.key.id);
        let text = Text::worded(|language| {
            let concern = assessment.concern(language);
            worded!(
                language,
                "{user} 님의 대화({session}): {concern}",
                "A conversation of {user} ({session}): {concern}"
            )
        });
        // A notification with the same cause is kept once: one for a doubt, and one for a flag.
        let kind = if assessment.ruling == Ruling::Flagged { "flag" } else { "doubt" };
        let (cause, at) = ([user, session, &assessment.name, kind], self.runtime.clock().now());
        let told = |to: &crate::Person| {
            NotificationInfo::new(
                &cause,
                &self.agent.name,
                at,
                Notification::new(&to.user, text.clone()),
            )
        };
        let notifications = Vec::from_iter(people.iter().map(told));
        self.log.notifications.extend(notifications);
        Ok(!people.is_empty())
    }
}
