//! A decision that hands a message to a sub-agent, or has the user pick one.

use biseo_core::assessment::WARNING;
use biseo_core::event::{self, Ending, EventKind, Start};
use biseo_core::model::{ModelTurn, ProposedCall};
use biseo_core::{history, plain_answer};

use super::Driver;
use crate::agent::LoadedAgent;
use crate::decide::{Decision, Job, Purpose, Ruling};
use crate::{Error, Language, Status, Warning, handover};

/// The user's answer to "who is this for?".
pub(super) struct Pick {
    /// The turn that asked.
    pub asked: Start,
    pub handover: Option<ModelTurn>,
}

impl Driver {
    /// Routes a message that has just reached this agent, and says whether that was the step.
    pub(super) async fn route(&mut self, agent: &LoadedAgent) -> Result<bool, Error> {
        let Some(router) = router(agent) else { return Ok(false) };
        let Some(message) = self.unrouted_message()? else { return Ok(false) };
        if let Some(to) = self.proposer_corrected_by(&message, agent) {
            self.log.push(EventKind::Modelled(self.handover_to(to)));
            return Ok(true);
        }
        let (assessment, language) =
            (self.assess(agent, router, message.into()).await?, self.request()?.language);
        if !assessment.ruling.needs_a_person() {
            let handover =
                router.likeliest_destination(&assessment).0.map(|to| self.handover_to(to));
            handover.into_iter().for_each(|it| self.log.push(EventKind::Modelled(it)));
        } else if self.halt.is_none() {
            let mut ending = Ending::new(Status::Done, who_is_it_for(agent, router, language));
            let has_failed = assessment.ruling == Ruling::Failed;
            ending
                .warnings
                .extend(has_failed.then(|| Warning::new(WARNING, assessment.concern(language))));
            self.end(ending).await?;
        }
        Ok(true)
    }

    /// The turn's message, if it is new to the agent that has it and nobody has left it there.
    fn unrouted_message(&self) -> Result<Option<String>, Error> {
        let run = self.turn_so_far()?;
        let is_new = match run.start.repeats {
            Some(_) => !run.calls.is_empty(),
            None => run.start.request.id == self.log.turn()[0].seq,
        };
        let was_only_handed_on = run.calls.len() == run.steps
            && run.calls.iter().all(|it| handover::target(&self.agent, &it.tool).is_some());
        Ok(run
            .start
            .message()
            .filter(|_| is_new && was_only_handed_on && !self.has_just_routed())
            .map(Into::into))
    }

    /// The sub-agent whose proposal waits, if the message opens with a no.
    fn proposer_corrected_by<'a>(&self, message: &str, agent: &'a LoadedAgent) -> Option<&'a str> {
        let proposer = self
            .log
            .waiting
            .last()?
            .call
            .agent
            .as_deref()
            .filter(|_| biseo_core::meaning::opens_with_no(message))?;
        agent.sub_agents.iter().find(|it| it.member(proposer).is_some()).map(|it| &*it.name)
    }

    /// Whether the agent's router has let it keep the message.
    fn has_just_routed(&self) -> bool {
        let mut newest =
            self.log.turn().iter().rev().filter(|it| !matches!(it.kind, EventKind::Trimmed { .. }));
        newest.next().is_some_and(
            |it| matches!(&it.kind, EventKind::Assessed(it) if it.purpose == Purpose::Route),
        )
    }

    fn handover_to(&self, agent: &str) -> ModelTurn {
        let call = ProposedCall::new(self.made_up_call_id(0), handover::tool_name(agent), "{}");
        ModelTurn::new(history::CODE, "", vec![call])
    }

    /// Reads a message as the answer to a router's question, if the last turn ended with one.
    pub(super) fn pick(&self, text: &str) -> Option<Pick> {
        let turn = self.log.turn();
        let routed = event::assessments(turn).rfind(|it| it.purpose == Purpose::Route)?;
        let (asked, agent) = (event::start_of(turn)?, self.agent_in_charge().ok()?);
        let router =
            router(&agent).filter(|it| it.name == routed.name && routed.ruling.needs_a_person())?;
        let labels = labels(&agent, router, asked.request.language);
        let picked =
            plain_answer::choice(text, &Vec::from_iter(labels.iter().map(String::as_str)))?;
        Some(Pick {
            asked: asked.clone(),
            handover: router.destinations()[picked].map(|to| self.handover_to(to)),
        })
    }
}

fn router(agent: &LoadedAgent) -> Option<&Decision> {
    agent.decisions.iter().find(|it| matches!(it.job, Job::Route(_)))
}

/// A sub-agent with no label of its own goes by what the question says of it.
fn labels(agent: &LoadedAgent, router: &Decision, language: Language) -> Vec<String> {
    let label = |to: Option<&str>| match agent.sub_agents.iter().find(|it| Some(&*it.name) == to) {
        Some(sub_agent) => {
            let label = sub_agent.about.label.get(language);
            router
                .description_of(&sub_agent.name)
                .filter(|_| label == sub_agent.name)
                .unwrap_or(label.into())
        }
        None => language.pick("그 밖의 일", "something else").into(),
    };
    router.destinations().into_iter().map(label).collect()
}

fn who_is_it_for(agent: &LoadedAgent, router: &Decision, language: Language) -> String {
    let lines =
        labels(agent, router, language).into_iter().zip(1..).map(|(it, n)| format!("\n{n}. {it}"));
    language.pick("어느 쪽 일인가요?", "Which of these is it about?").to_owned()
        + &String::from_iter(lines)
}
