//! The outside world as a case describes it.

use std::sync::{Arc, Mutex};

use biseo::{Effect, ToolSpec};
use serde_json::{Value, json};

use crate::case::Case;
use crate::pattern::{Extent, fits};
use crate::tap::{Tape, locked};

pub(crate) struct Stubs {
    case: Arc<Case>,
    tape: Arc<Mutex<Tape>>,
    /// Each action that has run, well or not, as `{tool, args}`.
    pub actions: Mutex<Vec<Value>>,
    /// What was asked that no stub answers.
    pub unanswered: Mutex<Vec<String>>,
}

impl Stubs {
    pub fn new(case: Arc<Case>, tape: Arc<Mutex<Tape>>) -> Self {
        Self { case, tape, actions: Mutex::default(), unanswered: Mutex::default() }
    }

    fn has(&self, name: &str) -> bool {
        self.case.settings.iter().any(|setting| setting.stubs.contains_key(name))
    }

    /// The case's own stubs come before its file's.
    fn answer(&self, name: &str, request: &Value) -> Result<Value, String> {
        let mut stubs =
            self.case.settings.iter().rev().filter_map(|it| it.stubs.get(name)).flatten();
        match stubs.find(|it| it.when.as_ref().is_none_or(|when| fits(when, request, Extent::Part)))
        {
            Some(stub) => stub.error.clone().map_or(Ok(stub.result.clone()), Err),
            None => {
                locked(&self.unanswered).push(format!("{name} {}", crate::shown(request)));
                Err("the case has no stub for this".into())
            }
        }
    }
}

impl biseo::host::Stubs for Stubs {
    fn tool(&self, tool: &ToolSpec, remote: bool, args: &Value) -> Option<Result<Value, String>> {
        if tool.effect != Effect::Action {
            return (remote || self.has(&tool.name)).then(|| self.answer(&tool.name, args));
        }
        let answer =
            if self.has(&tool.name) { self.answer(&tool.name, args) } else { Ok("ok".into()) };
        locked(&self.actions).push(json!({"tool": tool.name, "args": args}));
        Some(answer)
    }

    fn service(&self, name: &str, request: &Value) -> Result<Value, String> {
        self.answer(name, request)
    }

    fn prediction(&self, digest: &str) -> Option<Result<Value, String>> {
        locked(&self.tape).replayed_prediction(digest)
    }

    fn predicted(&self, digest: &str, prediction: Result<Value, String>) {
        let mut tape = locked(&self.tape);
        match prediction {
            Ok(made) => drop(tape.predictions.insert(digest.into(), made)),
            Err(cause) => {
                tape.fault =
                    tape.fault.take().or(Some(format!("a decision could not be made: {cause}")))
            }
        }
    }
}
