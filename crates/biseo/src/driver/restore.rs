//! Storing a conversation that was held elsewhere.

use biseo_core::event::{Called, Ending, EventKind, Input, Outcome, SET_STATE, Start};
use biseo_core::transcript::{self, Exchange};
use serde_json::{Value, json};

use super::Driver;
use crate::builtin::SetState;
use crate::{Check, Error, Status, User};

impl Driver {
    pub fn is_new(&self) -> bool {
        self.log.next_seq() == 1
    }

    /// Appends finished turns and then one that sets the state, in one commit. Neither a model nor
    /// a tool runs.
    pub async fn restore(
        mut self,
        user: &User,
        turns: Vec<Exchange>,
        state: SetState,
        origin: &str,
    ) -> Result<(), Error> {
        self.close_interrupted().await?;
        let stored = self.runtime.store().state(&self.log.key).await?;
        let request = self.new_request(user, None);
        let changes = state.changes(&stored, &request).map_err(|error| match *error.outcome {
            Outcome::Refused { check: Check::Access, reason } => Error::Forbidden(reason),
            Outcome::Refused { reason, .. } | Outcome::Broke(reason) => Error::Input(reason),
            _ => Error::Input("this state cannot be stored".into()),
        })?;
        for exchange in turns {
            let events = transcript::events(exchange, self.new_request(user, None), origin);
            events.into_iter().for_each(|event| self.log.push(event));
        }
        // A session exists from its first event on.
        if !changes.is_empty() || self.is_new() {
            let (args, request) = (json!(state), self.new_request(user, None));
            let reply = SetState::loaded(changes.len(), request.language);
            let (seed, warnings) = (crate::session::random_id()?, std::mem::take(&mut self.news));
            let input = Input::Direct { tool: SET_STATE.into(), args: args.clone() };
            let result = Value::from(&*reply);
            let done =
                Outcome::Done { result, sentence: None, warnings: Vec::new(), receipt: None };
            self.log.push(EventKind::Started(Start {
                repeats: None,
                input,
                request,
                seed,
                notes: String::new(),
                warnings,
            }));
            self.log.push(EventKind::Called(Called {
                state: changes,
                ..Called::new(SET_STATE, args, done)
            }));
            self.log.push(EventKind::Finished(Ending::new(Status::Done, reply)));
        }
        Ok(self.log.flush().await?)
    }
}
