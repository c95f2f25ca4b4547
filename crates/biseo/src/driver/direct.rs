//! A program's call of one of the agent's tools, with no model in between.

use biseo_core::event::EventKind;
use biseo_core::history;
use biseo_core::model::{ModelTurn, ProposedCall};
use serde_json::Value;

use super::{Driver, broken_log};
use crate::Error;

/// Only asking a model trims the history, so a session of direct calls is trimmed by its length.
const MAX_LOADED_EVENTS: usize = 256;

impl Driver {
    /// Makes the call in the model's place, so that it meets the same guard.
    pub(super) fn propose_directly(&mut self, call: Value) -> Result<(), Error> {
        if self.log.visible().len() > MAX_LOADED_EVENTS {
            self.log.push(EventKind::Trimmed { from: self.request()?.id });
        }
        let call = ProposedCall::new(
            self.made_up_call_id(0),
            call["tool"].as_str().ok_or_else(broken_log)?,
            call["args"].to_string(),
        );
        let mut spoken = ModelTurn::new(history::CODE, "", vec![call]);
        spoken.wordless = true;
        self.log.push(EventKind::Modelled(spoken));
        Ok(())
    }
}
