//! How a turn begins: with a message, a decision or a direct call.

use biseo_core::event::{
    self, Called, Decision, Ending, EventKind, Input, Outcome, Request, Start,
};
use biseo_core::meaning::{self, Meaning};
use biseo_core::model::{ModelTurn, ProposedCall};
use biseo_core::store::StoredApproval;
use biseo_core::{history, phrases};
use jiff::tz::TimeZone;
use serde_json::Value;

use super::settlement::decided;
use super::{Driver, broken_log};
use crate::{Error, Language, Message, Status, Turn, User, Verdict};

/// The characters of state that go to the model with each message.
const STATE_NOTE_CHARS: usize = 2000;

impl Driver {
    pub async fn send(mut self, user: &User, message: Message) -> Result<Turn, Error> {
        let Message { text, key, approved, on_text } = message;
        self.on_text = on_text;
        if let Some(key) = &key
            && let Some(seq) = self.runtime.store().keyed_turn(&self.log.key, key).await?
        {
            return self.replay(seq, &text).await;
        }
        self.close_interrupted().await?;
        self.log.turn_key = key;

        let fresh = Request { approved, ..self.new_request(user, Language::of(&text)) };
        // A word or two says little about the language, so a short answer keeps the question's.
        let answering = |asked: &Request| Request {
            language: user.language.unwrap_or(asked.language),
            ..fresh.clone()
        };
        let waiting = self.decidable();
        let (request, by_code) =
            match meaning::of(&text, &waiting, &self.log.events, &self.agent.specs(false)) {
                Meaning::Decision(only, true) if self.unseen.contains(&only.id) => {
                    let shown = Called::new(
                        &only.call.tool,
                        only.call.shown_args(),
                        Outcome::Waiting(only.shown()),
                    );
                    (answering(&only.request), Some(EventKind::Called(shown)))
                }
                Meaning::Decision(only, approve) => {
                    let decision =
                        Decision { approval: only.id.clone(), approve, text: Some(text) };
                    return self.run_decision(user, only.request.clone(), decision).await;
                }
                Meaning::Undecidable => {
                    let request = answering(&waiting[0].request);
                    let ending = Ending::new(
                        Status::Done,
                        phrases::several_wait(&waiting, request.language),
                    );
                    (request, Some(EventKind::Finished(ending)))
                }
                Meaning::Answer(asked, calls) => {
                    let request = Request {
                        id: asked.id,
                        asked_at: asked.asked_at.clone(),
                        ..answering(asked)
                    };
                    (request, Some(EventKind::Modelled(self.made_again(&calls))))
                }
                Meaning::Withdrawal(asked) => {
                    let request = answering(asked);
                    let ending = Ending::new(Status::Done, phrases::rejected(request.language));
                    (request, Some(EventKind::Finished(ending)))
                }
                Meaning::Continuation(asked) => (Request { id: asked.id, ..fresh }, None),
                Meaning::Request => (fresh, None),
            };
        self.begin(Input::Message(text), request).await?;
        by_code.into_iter().for_each(|event| self.log.push(event));
        self.drive().await
    }

    pub async fn decide(mut self, user: &User, decision: Decision) -> Result<Turn, Error> {
        // The same decision again, after a crash, finishes the first.
        if let Some(Input::Decision(first)) = self.unfinished().map(|start| &start.input)
            && (&first.approval, first.approve) == (&decision.approval, decision.approve)
        {
            return self.drive().await;
        }
        let Some(shown) = self.log.waiting.iter().find(|it| it.id == decision.approval).cloned()
        else {
            let stored = self.runtime.store().approval(user.name(), &decision.approval).await?;
            return Err(stored
                .and_then(|(_, verdict)| verdict)
                .map_or_else(broken_log, Error::AlreadyDecided));
        };
        self.close_interrupted().await?;
        self.run_decision(user, shown.request, decision).await
    }

    pub async fn call(
        mut self,
        user: &User,
        tool: &str,
        args: Value,
        approved: bool,
    ) -> Result<Turn, Error> {
        self.close_interrupted().await?;
        let request = Request { approved, ..self.new_request(user, None) };
        self.begin(Input::Direct { tool: tool.into(), args }, request).await?;
        self.drive().await
    }

    async fn run_decision(
        &mut self,
        user: &User,
        asked: Request,
        decision: Decision,
    ) -> Result<Turn, Error> {
        // The plan must come out as it was shown, so only the user's rights are today's.
        let Request { user, model, read_only, .. } = self.new_request(user, None);
        let request = Request { user, model, read_only, approved: false, ..asked };
        self.begin(Input::Decision(decision), request).await?;
        self.drive().await
    }

    /// The approvals that a plain yes could mean. A yes to an expired one is told so.
    fn decidable(&self) -> Vec<StoredApproval> {
        let (mut expired, live): (Vec<_>, Vec<_>) =
            self.log.waiting.iter().cloned().partition(|it| self.has_expired(it));
        if live.is_empty() { Vec::from_iter(expired.pop()) } else { live }
    }

    fn new_request(&self, user: &User, written_in: Option<Language>) -> Request {
        let earlier = event::start_of(self.log.turn()).map(|start| start.request.language);
        let zone = user.zone.clone().unwrap_or_else(TimeZone::system);
        Request {
            id: self.log.next_seq(),
            user: user.identity.clone(),
            asked_at: self.runtime.clock().now().to_zoned_datetime(zone),
            language: user.language.or(written_in).or(earlier).unwrap_or(Language::English),
            model: self.runtime.model().name().into(),
            read_only: self.runtime.settings().read_only,
            approved: false,
            records_per_session: self.runtime.settings().records_per_session,
        }
    }

    /// The reply that code gives in the model's place once a question is answered.
    fn made_again(&self, calls: &[(&Called, Value)]) -> ModelTurn {
        let again = |(position, (call, args)): (usize, &(&Called, Value))| ProposedCall {
            id: self.made_up_call_id(position),
            tool: call.tool.clone(),
            arguments: args.to_string(),
        };
        let mut spoken =
            ModelTurn::new(history::CODE, "", calls.iter().enumerate().map(again).collect());
        spoken.wordless = calls.iter().any(|(call, _)| call.wordless);
        spoken
    }

    async fn begin(&mut self, input: Input, request: Request) -> Result<(), Error> {
        let being_decided = |id: &str| matches!(&input, Input::Decision(it) if it.approval == id);
        let expired =
            self.log.waiting.iter().filter(|it| self.has_expired(it) && !being_decided(&it.id));
        let expiries: Vec<_> = expired.map(|it| decided(it, Verdict::Expired)).collect();
        let notes = if matches!(input, Input::Message(_)) {
            self.state_note().await?
        } else {
            String::new()
        };
        let (seed, warnings) = (crate::session::random_id()?, std::mem::take(&mut self.news));
        self.log.push(EventKind::Started(Start { input, request, seed, notes, warnings }));
        expiries.into_iter().for_each(|event| self.log.push(event));
        Ok(())
    }

    /// The state for the model: the values that fit, and a count of the others.
    async fn state_note(&self) -> Result<String, Error> {
        let mut state = self.runtime.store().state(&self.log.key).await?;
        let (keys, mut room) = (state.len(), STATE_NOTE_CHARS);
        state.retain(|key, value| {
            let left = room.checked_sub(key.len() + value.to_string().chars().count());
            room = left.unwrap_or(room);
            left.is_some()
        });
        Ok(match (keys, keys - state.len()) {
            (0, _) => String::new(),
            (_, 0) => format!(" State: {}", Value::Object(state)),
            (_, left_out) => {
                format!(" State ({left_out} long values left out): {}", Value::Object(state))
            }
        })
    }
}
