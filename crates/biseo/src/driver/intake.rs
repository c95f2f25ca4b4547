//! How a turn begins: what an input is, and which request it belongs to.

use biseo_core::event::{self, Decision, Ending, Event, EventKind, Input, Outcome, Request, Start};
use biseo_core::machine::Halt;
use biseo_core::model::{ModelTurn, ProposedCall};
use biseo_core::store::StoredApproval;
use biseo_core::{history, phrases, plain_answer, view};
use jiff::tz::TimeZone;
use serde_json::Value;

use super::settlement::decided;
use super::{Driver, broken_log};
use crate::{Error, Language, Message, Status, Turn, User, Verdict, Warning};

/// For how many turns without a call a tool's question can still be answered.
const QUESTION_TURNS: usize = 3;

/// The characters of state that go to the model with each message.
const STATE_NOTE_CHARS: usize = 2000;

impl Driver {
    pub async fn send(mut self, user: &User, message: Message) -> Result<Turn, Error> {
        self.on_text = message.on_text.clone();
        if let Some(key) = &message.key
            && let Some(seq) = self.runtime.store().keyed_turn(&self.log.key, key).await?
        {
            return self.replay(seq, &message.text).await;
        }
        let warnings = self.close_interrupted().await?;
        self.log.turn_key = message.key;
        let text = message.text;
        let fresh = Request {
            approved: message.approved,
            ..self.new_request(user, Language::of(&text))
        };

        let yes_or_no = plain_answer::decision(&text).map(|approve| (approve, self.decidable()));
        match yes_or_no
            .as_ref()
            .map(|(approve, waiting)| (*approve, waiting.as_slice()))
        {
            Some((approve, [only])) => {
                let decision = Decision {
                    approval: only.id.clone(),
                    approve,
                    text: Some(text),
                };
                self.begin_decision(user, only, decision, warnings).await?;
            }
            Some((_, several @ [_, _, ..])) => {
                let language = user.language.unwrap_or(several[0].request.language);
                let waiting = several
                    .iter()
                    .map(|it| (it.id.as_str(), it.summary.as_str()));
                let ending = Ending::new(Status::Done, phrases::several_wait(waiting, language));
                self.begin(
                    Input::Message(text),
                    Request { language, ..fresh },
                    warnings,
                )
                .await?;
                self.log.push(EventKind::Finished(ending));
            }
            _ => self.begin_message(user, text, fresh, warnings).await?,
        }
        self.drive().await
    }

    pub async fn decide(mut self, user: &User, decision: Decision) -> Result<Turn, Error> {
        // The same decision again, after a crash, finishes the first.
        if let Some(Input::Decision(first)) = self.unfinished().map(|start| &start.input)
            && (&first.approval, first.approve) == (&decision.approval, decision.approve)
        {
            return self.drive().await;
        }
        let warnings = self.close_interrupted().await?;
        let Some(shown) = self
            .log
            .waiting
            .iter()
            .find(|it| it.id == decision.approval)
            .cloned()
        else {
            let stored = self
                .runtime
                .store()
                .approval(user.name(), &decision.approval)
                .await?;
            return Err(stored
                .and_then(|(_, verdict)| verdict)
                .map_or_else(broken_log, Error::AlreadyDecided));
        };
        self.begin_decision(user, &shown, decision, warnings)
            .await?;
        self.drive().await
    }

    pub async fn call(
        mut self,
        user: &User,
        tool: &str,
        args: Value,
        approved: bool,
    ) -> Result<Turn, Error> {
        let warnings = self.close_interrupted().await?;
        let request = Request {
            approved,
            ..self.new_request(user, None)
        };
        self.begin(
            Input::Direct {
                tool: tool.into(),
                args,
            },
            request,
            warnings,
        )
        .await?;
        self.drive().await
    }

    /// The result of the turn that started at `seq`, which is first finished if need be.
    async fn replay(mut self, seq: u64, text: &str) -> Result<Turn, Error> {
        self.log.reach_back(seq).await?;
        let turn = event::turns(&self.log.events)
            .find(|turn| turn[0].seq == seq)
            .ok_or_else(broken_log)?;
        if event::start_of(turn).and_then(|start| start.input.text()) != Some(text) {
            return Err(Error::KeyReused);
        }
        match view::turn(&self.log.key, turn) {
            Some(finished) => Ok(finished),
            None => self.drive().await,
        }
    }

    fn unfinished(&self) -> Option<&Start> {
        let turn = self.log.turn();
        event::start_of(turn).filter(|_| {
            !matches!(
                turn.last(),
                Some(Event {
                    kind: EventKind::Finished(_),
                    ..
                })
            )
        })
    }

    /// Ends a turn whose process died. It goes no further, since its user has moved on, but what
    /// it did is reported with the next turn (P9, P11).
    async fn close_interrupted(&mut self) -> Result<Vec<Warning>, Error> {
        if self.unfinished().is_none() {
            return Ok(Vec::new());
        }
        self.halt = Some(Halt::Interrupted);
        let turn = self.drive().await?;
        self.halt = None;
        let changed: Vec<_> = turn
            .receipts
            .iter()
            .map(|it| format!("{} ({})", it.summary, it.id))
            .collect();
        let unknown = turn
            .calls
            .iter()
            .filter(|call| call.outcome == crate::CallOutcome::Unknown);
        let unknown = unknown.map(|call| phrases::unknown(&call.tool, turn.language));
        Ok([phrases::after_interruption(&changed, turn.language)]
            .into_iter()
            .chain(unknown)
            .collect())
    }

    /// The approvals that a plain yes could mean. A yes to an expired one is told so.
    fn decidable(&self) -> Vec<StoredApproval> {
        let (expired, live): (Vec<_>, Vec<_>) = self
            .log
            .waiting
            .iter()
            .cloned()
            .partition(|it| self.has_expired(it));
        if live.is_empty() {
            expired.into_iter().next_back().into_iter().collect()
        } else {
            live
        }
    }

    fn new_request(&self, user: &User, written_in: Option<Language>) -> Request {
        let earlier = event::start_of(self.log.turn()).map(|start| start.request.language);
        let zone = user.zone.clone().unwrap_or_else(TimeZone::system);
        Request {
            id: self.log.next_seq(),
            user: user.identity.clone(),
            asked_at: self.runtime.clock().now().to_zoned_datetime(zone),
            language: user
                .language
                .or(written_in)
                .or(earlier)
                .unwrap_or(Language::English),
            model: self.runtime.model().name().into(),
            read_only: self.runtime.settings().read_only,
            approved: false,
            records_per_session: self.runtime.settings().records_per_session,
        }
    }

    async fn begin_decision(
        &mut self,
        user: &User,
        shown: &StoredApproval,
        decision: Decision,
        warnings: Vec<Warning>,
    ) -> Result<(), Error> {
        // The plan must come out as it was shown, so only the user's rights are today's.
        let Request {
            user,
            model,
            read_only,
            ..
        } = self.new_request(user, None);
        let request = Request {
            user,
            model,
            read_only,
            approved: false,
            ..shown.request.clone()
        };
        self.begin(Input::Decision(decision), request, warnings)
            .await
    }

    /// A message answers the tool's last question if there is one, and otherwise opens a request.
    async fn begin_message(
        &mut self,
        user: &User,
        text: String,
        fresh: Request,
        warnings: Vec<Warning>,
    ) -> Result<(), Error> {
        let asking = self.asking_turn();
        let Some(asked) = asking
            .and_then(event::start_of)
            .map(|start| start.request.clone())
        else {
            return self.begin(Input::Message(text), fresh, warnings).await;
        };
        let answered =
            event::calls(asking.unwrap_or_default()).find_map(|call| match &call.outcome {
                Outcome::Asked(question) => Some((
                    call.clone(),
                    question.answered(&call.args, &text, &asked.asked_at)?,
                )),
                _ => None,
            });
        let Some((call, args)) = answered else {
            return self
                .begin(
                    Input::Message(text),
                    Request {
                        id: asked.id,
                        ..fresh
                    },
                    warnings,
                )
                .await;
        };
        let language = user.language.unwrap_or(asked.language);
        let request = Request {
            id: asked.id,
            asked_at: asked.asked_at,
            language,
            ..fresh
        };
        self.begin(Input::Message(text), request, warnings).await?;
        let again = ProposedCall {
            id: self.made_up_call_id(0),
            tool: call.tool,
            arguments: args.to_string(),
        };
        let mut spoken = ModelTurn::new(history::CODE, "", vec![again]);
        spoken.wordless = call.wordless;
        self.log.push(EventKind::Modelled(spoken));
        Ok(())
    }

    /// The recent turn that ended in a tool's question, unless a message has led to a call since.
    fn asking_turn(&self) -> Option<&[Event]> {
        let asks = |turn: &&[Event]| {
            event::calls(turn).any(|call| matches!(call.outcome, Outcome::Asked(_)))
        };
        let moved_on = |turn: &&[Event]| {
            let is_message =
                event::start_of(turn).is_some_and(|start| matches!(start.input, Input::Message(_)));
            is_message && event::calls(turn).next().is_some()
        };
        let mut recent = event::turns(&self.log.events).rev().take(QUESTION_TURNS);
        recent
            .find(|turn| asks(turn) || moved_on(turn))
            .filter(asks)
    }

    async fn begin(
        &mut self,
        input: Input,
        request: Request,
        warnings: Vec<Warning>,
    ) -> Result<(), Error> {
        let being_decided = |id: &str| matches!(&input, Input::Decision(it) if it.approval == id);
        let expired = self
            .log
            .waiting
            .iter()
            .filter(|it| self.has_expired(it) && !being_decided(&it.id));
        let expiries: Vec<_> = expired.map(|it| decided(it, Verdict::Expired)).collect();
        let notes = if matches!(input, Input::Message(_)) {
            self.state_note().await?
        } else {
            String::new()
        };
        let seed = crate::session::random_id()?;
        self.log.push(EventKind::Started(Start {
            input,
            request,
            seed,
            notes,
            warnings,
        }));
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
            (_, left_out) => format!(
                " State ({left_out} long values left out): {}",
                Value::Object(state)
            ),
        })
    }
}
