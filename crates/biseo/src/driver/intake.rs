//! How a turn begins: with a message, a decision or a direct call.

use biseo_core::event::{
    self, Called, Decision, Ending, EventKind, Input, Outcome, Request, Start,
};
use biseo_core::meaning::{self, Meaning};
use biseo_core::model::{ModelTurn, ProposedCall};
use biseo_core::store::{SessionKey, StoredApproval};
use biseo_core::{history, phrases};
use jiff::tz::TimeZone;
use serde_json::Value;

use super::Driver;
use super::recovery::{Earlier, earlier, repeated};
use super::routing::Pick;
use super::settlement::decided;
use crate::error::not_found;
use crate::message::Delivery;
use crate::{Error, Language, Runtime, Status, Turn, User, Verdict};

/// The characters of state that go to the model with each message.
const STATE_NOTE_CHARS: usize = 2000;

impl Driver {
    /// Runs one turn, after those that came before it; or gives the turn that its key stands for.
    pub async fn take_turn(
        runtime: &Runtime,
        session: SessionKey,
        user: &User,
        input: Input,
        delivery: Delivery,
    ) -> Result<Turn, Error> {
        // Boxed, since each future that wraps this large one would have room for it twice.
        Box::pin(Self::queue_and_run(runtime, session, user, input, delivery)).await
    }

    async fn queue_and_run(
        runtime: &Runtime,
        session: SessionKey,
        user: &User,
        input: Input,
        delivery: Delivery,
    ) -> Result<Turn, Error> {
        // The place in the session's queue is taken first, so that turns keep their order.
        let mut driver = tokio::select! {
            biased;
            driver = Self::open(runtime, session.clone()) => driver?,
            turn = repeated(runtime, &session, &input, &delivery) => return turn,
        };
        (driver.on_text, driver.log.on_start) =
            (delivery.on_text.clone(), delivery.on_start.clone());
        // The first may have been stored or have ended while this one waited.
        match earlier(runtime, &session, &input, &delivery).await? {
            Earlier::Finished(turn) => return Ok(*turn),
            Earlier::Unfinished => return driver.take_over().await,
            Earlier::None => {}
        }
        let Delivery { key, approved, .. } = delivery;
        match input {
            Input::Message(text) => driver.send(user, text, key, approved).await,
            Input::Decision(decision) => driver.decide(user, decision, key).await,
            direct => {
                driver.close_interrupted().await?;
                driver.log.turn_key = key;
                let request = Request { approved, ..driver.new_request(user, None) };
                driver.begin(direct, request).await?;
                driver.drive().await
            }
        }
    }

    async fn send(
        mut self,
        user: &User,
        text: String,
        key: Option<String>,
        approved: bool,
    ) -> Result<Turn, Error> {
        self.close_interrupted().await?;
        self.log.turn_key = key;

        let fresh = Request { approved, ..self.new_request(user, Language::of(&text)) };
        // A word or two says little about the language, so a short answer keeps the question's.
        let answering = |asked: &Request| Request {
            language: user.language.unwrap_or(asked.language),
            ..fresh.clone()
        };
        let waiting = self.decidable();
        // A question is about a tool of the agent that spoke last, so those come first.
        let last = self.speaker().ok().filter(|agent| agent.name != self.agent.name);
        let family = last.into_iter().chain(self.agent.family().into_iter().cloned());
        let tools = || family.flat_map(|agent| agent.specs(false)).collect();
        if let Some(Pick { asked, handover }) = self.pick(&text) {
            let (id, asked_at) = (asked.request.id, asked.request.asked_at.clone());
            let request = Request { id, asked_at, ..answering(&asked.request) };
            self.begin_repeating(Input::Message(text), request, asked.message()).await?;
            handover.into_iter().for_each(|it| self.log.push(EventKind::Modelled(it)));
            return self.drive().await;
        }
        let (request, by_code) = match meaning::of(&text, &waiting, &self.log.events, tools) {
            Meaning::Decision(only, true) if self.unseen.contains(&only.id) => {
                let shown = Called::new(
                    &only.call.tool,
                    only.call.shown_args(),
                    Outcome::Waiting(only.shown()),
                );
                (answering(&only.request), Some(EventKind::Called(shown)))
            }
            Meaning::Decision(only, approve) => {
                let decision = Decision { approval: only.id.clone(), approve, text: Some(text) };
                return self.run_decision(user, only.request.clone(), decision).await;
            }
            Meaning::Undecidable => {
                let request = answering(&waiting[0].request);
                let ending =
                    Ending::new(Status::Done, phrases::several_wait(&waiting, request.language));
                (request, Some(EventKind::Finished(ending)))
            }
            Meaning::Answer(asked, calls) => {
                let request =
                    Request { id: asked.id, asked_at: asked.asked_at.clone(), ..answering(asked) };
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

    async fn decide(
        mut self,
        user: &User,
        decision: Decision,
        key: Option<String>,
    ) -> Result<Turn, Error> {
        // The same decision again, after a crash, finishes the first.
        if let Some(Input::Decision(first)) = self.unfinished().map(|start| &start.input)
            && (&first.approval, first.approve) == (&decision.approval, decision.approve)
        {
            return self.take_over().await;
        }
        self.still_waiting(user, &decision.approval).await?;
        self.close_interrupted().await?;
        // A turn that was resumed just now may have replaced it.
        let asked = self.still_waiting(user, &decision.approval).await?;
        self.log.turn_key = key;
        self.run_decision(user, asked, decision).await
    }

    /// The request of an approval that has no verdict yet.
    async fn still_waiting(&self, user: &User, approval: &str) -> Result<Request, Error> {
        if let Some(shown) = self.log.waiting.iter().find(|it| it.id == approval) {
            return Ok(shown.request.clone());
        }
        let stored = self.runtime.store().approval(user.name(), approval).await?;
        let verdict = stored.and_then(|(_, verdict)| verdict);
        Err(verdict.map_or_else(|| not_found("approval", approval, user), Error::AlreadyDecided))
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

    pub(super) fn new_request(&self, user: &User, written_in: Option<Language>) -> Request {
        let earlier = event::start_of(self.log.turn()).map(|start| start.request.language);
        let zone = user.zone.clone().unwrap_or_else(TimeZone::system);
        Request {
            id: self.log.next_seq(),
            user: user.identity.clone(),
            asked_at: self.runtime.clock().now().to_zoned_datetime(zone),
            language: user.language.or(written_in).or(earlier).unwrap_or(Language::English),
            model: self.runtime.model_of(&self.agent).name().into(),
            folder: self.agent.folder.clone(),
            read_only: self.runtime.settings().read_only,
            approved: false,
            records_per_session: self.runtime.settings().records_per_session,
        }
    }

    /// The reply that code gives in the model's place once a question is answered.
    fn made_again(&self, calls: &[(&Called, Value)]) -> ModelTurn {
        let again = |(position, (call, args)): (usize, &(&Called, Value))| {
            ProposedCall::new(self.made_up_call_id(position), call.tool.clone(), args.to_string())
        };
        let mut spoken =
            ModelTurn::new(history::CODE, "", calls.iter().enumerate().map(again).collect());
        spoken.wordless = calls.iter().any(|(call, _)| call.wordless);
        spoken
    }

    pub(super) async fn begin(&mut self, input: Input, request: Request) -> Result<(), Error> {
        self.begin_repeating(input, request, None).await
    }

    async fn begin_repeating(
        &mut self,
        input: Input,
        request: Request,
        repeats: Option<&str>,
    ) -> Result<(), Error> {
        let being_decided = |id: &str| matches!(&input, Input::Decision(it) if it.approval == id);
        let expired =
            self.log.waiting.iter().filter(|it| self.has_expired(it) && !being_decided(&it.id));
        let expiries: Vec<_> = expired.map(|it| decided(it, Verdict::Expired)).collect();
        let notes = if matches!(input, Input::Message(_)) {
            self.state_note().await?
        } else {
            String::new()
        };
        let SessionKey { agent, user, id } = &self.log.key;
        // In a trial the same story gives the same ids, so that a recording of it fits.
        let seed = match self.runtime.settings().hosting.stubs {
            Some(_) => biseo_core::id::derive(&[agent, user, id, &self.log.next_seq().to_string()]),
            None => crate::session::random_id()?,
        };
        let (warnings, repeats) = (std::mem::take(&mut self.news), repeats.map(Into::into));
        self.log.push(EventKind::Started(Start { input, request, seed, notes, repeats, warnings }));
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
