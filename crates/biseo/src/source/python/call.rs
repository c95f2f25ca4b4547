//! One call of a Python function: what the worker is sent, and what becomes of its answer.

use std::sync::Arc;

use biseo_core::text::clipped;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::pool::Pool;
use super::requests::{Cx, Request, Service};
use super::tell_author;
use super::worker::Worker;
use crate::{Check, Choice, Read, Reply, Result, ToolError};

/// How much state goes along with a call. The tool fetches the other values that it reads.
const STATE_BYTES_SENT: usize = 8 << 10;
/// How much of an exception the model reads.
const MAX_MESSAGE_CHARS: usize = 300;
/// How long after its time a call ends itself, in case Biseo is no longer there to do it.
const ORPHAN_SECONDS: u64 = 5;

#[derive(Clone)]
pub(super) struct Function {
    pub pool: Arc<Pool>,
    pub name: Arc<str>,
}

/// What a worker says during a call. All but a request end it.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Said {
    Request(Request),
    Done(Done),
    Refused(String),
    Asked {
        question: String,
        choices: Vec<(String, String, Value)>,
    },
    /// It let through the refusal or question with which a request was answered.
    PassedOn(usize),
    /// An argument is not a value of its type.
    Invalid(String),
    Broke {
        message: String,
        /// ` (tools.py:12)`, or nothing.
        place: String,
        traceback: String,
    },
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Done {
    sentence: Option<String>,
    ends_turn: bool,
    data: Value,
    summary: Option<String>,
    warnings: Vec<(String, String)>,
    state_read: Vec<String>,
    state_set: Map<String, Value>,
}

impl Function {
    pub async fn call(self, cx: Cx, args: Value) -> Result<Reply> {
        let mut worker = self.pool.take().await.map_err(|report| {
            self.tell(&format!("could not be started:\n{report}"));
            ToolError::not_done("its Python file could not be loaded")
        })?;
        let mut service = Service::new(&cx);
        let mut message = self.opening(&cx, args);
        let unfinished = Unfinished::begin(&self, &mut worker);
        let ending = loop {
            match unfinished.worker.exchange(&message).await {
                Ok(Said::Request(request)) => message = service.answer(request).await,
                ending => break ending,
            }
        };
        unfinished.end();
        let ending = ending.map_err(|fault| self.failure(&fault))?;
        worker.set_busy(false);
        self.pool.put(worker);
        self.outcome(ending, &cx, service)
    }

    fn opening(&self, cx: &Cx, args: Value) -> Value {
        let scene = &cx.scene;
        let seconds = scene.time_allowed.as_secs().min(i32::MAX as u64 - ORPHAN_SECONDS);
        let mut opening = json!({
            "tool": self.name,
            "effect": cx.effect(),
            "seconds": seconds + ORPHAN_SECONDS,
            "agent": scene.agent.name,
            "session": scene.session.id,
            "request": scene.request.id,
            "id": scene.seed,
            "user": cx.user(),
            "roles": scene.request.user.roles,
            "language": cx.language(),
        });
        opening["trial"] = scene.stubs.is_some().into();
        opening["args"] = args;
        opening["state"] = small_state(&scene.state).into();
        opening
    }

    fn outcome(&self, ending: Said, cx: &Read, service: Service<'_>) -> Result<Reply> {
        if let Said::Broke { message, place, traceback } = ending {
            self.tell(&format!("failed:\n{traceback}"));
            let message = self.pool.launch.environment.redacted(&message);
            let short = clipped(&message, MAX_MESSAGE_CHARS).map(|start| format!("{start}…"));
            return Err(ToolError::failed(short.unwrap_or(message) + &place));
        }
        let out_of_turn = || self.failure("it raised a refusal or question of another call");
        match (ending, service.failed_change()) {
            (Said::Done(done), None) => done.reply(cx).inspect_err(|error| self.tell_of(error)),
            // Half of an update must not be committed because the tool caught the error.
            (Said::Done(_), Some(error)) => {
                self.tell_of(&error);
                Err(error)
            }
            (Said::Refused(reason), _) => Err(ToolError::refuse(reason)),
            (Said::Invalid(fault), _) => Err(ToolError::refused_by(Check::Schema, fault)),
            (Said::Asked { question, choices }, _) => {
                let choice = |(label, argument, value): (String, String, Value)| {
                    Choice::new(label, &argument, value)
                };
                Err(ToolError::choose(question, choices.into_iter().map(choice)))
            }
            (Said::PassedOn(ticket), _) => Err(service.stop(ticket).unwrap_or_else(out_of_turn)),
            _ => Err(out_of_turn()),
        }
    }

    fn failure(&self, fault: &str) -> ToolError {
        let error = ToolError::failed(fault);
        self.tell_of(&error);
        error
    }

    fn tell_of(&self, error: &ToolError) {
        if let biseo_core::event::Outcome::Broke(fault) = &*error.outcome {
            self.tell(&format!("failed: {fault}"));
        }
    }

    fn tell(&self, what: &str) {
        let launch = &self.pool.launch;
        let what = launch.environment.explained(what);
        tell_author(&format!("{}: `{}` {what}", launch.shown_file(), self.name));
    }
}

/// A call in progress. It is dropped when its time is up or its turn is cancelled.
struct Unfinished<'a> {
    function: Option<&'a Function>,
    worker: &'a mut Worker,
}

impl<'a> Unfinished<'a> {
    fn begin(function: &'a Function, worker: &'a mut Worker) -> Self {
        worker.set_busy(true);
        Self { function: Some(function), worker }
    }

    fn end(mut self) {
        self.function = None;
    }
}

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        if let Some(function) = self.function {
            function.tell("was stopped before it finished");
        }
    }
}

impl Done {
    fn reply(self, cx: &Read) -> Result<Reply> {
        // Reading a key notes it in the plan, so that a commit finds out if it has changed.
        for key in &self.state_read {
            cx.state::<Value>(key)?;
        }
        for (key, value) in &self.state_set {
            cx.set_state(key, value)?;
        }
        let mut reply = match self.sentence {
            Some(sentence) if self.ends_turn => Reply::say(sentence),
            Some(text) => Reply::text(text),
            None => Reply::default(),
        };
        if !self.data.is_null() {
            reply = reply.data(self.data);
        }
        if let Some(summary) = self.summary {
            reply = reply.summary(summary);
        }
        Ok(self.warnings.into_iter().fold(reply, |reply, (code, text)| reply.warning(code, text)))
    }
}

/// Every key, with `null` in place of the values that there is no room for.
fn small_state(state: &Map<String, Value>) -> Map<String, Value> {
    let mut room = [0; STATE_BYTES_SENT];
    let mut used = 0;
    let mut sent = |value: &Value| {
        let mut rest = &mut room[used..];
        serde_json::to_writer(&mut rest, value).ok()?;
        used = STATE_BYTES_SENT - rest.len();
        Some(value.clone())
    };
    let stored = state.iter().filter(|(_, value)| !value.is_null());
    stored.map(|(key, value)| (key.clone(), sent(value).unwrap_or_default())).collect()
}
