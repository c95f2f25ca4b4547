//! The driver performs the steps that the turn machine names, and appends what happened.
//!
//! A turn passes through these, each of which adds methods to [`Driver`]:
//!
//! 1. `intake` holds the session, reads what the input means, and begins the turn.
//! 2. The loop, [`Driver::perform_steps`], asks the machine for each step.
//! 3. `ask` calls the model, and `calls` puts what it proposes before the guard.
//! 4. `committing` has `planning` run the tool, and `settlement` say what its plan leads to.
//! 5. `log` commits that. If a read has gone stale, it is back to 4.
//!
//! Beside that way are:
//!
//! - `actions` and `unknown`, for tools that change the outside world;
//! - `recovery`, for turns that have started before;
//! - `assessing`, `routing` and `watching`, for an agent's typed decisions;
//! - `direct`, `artifacts` and `restore`, for turns with no model;
//! - `tails`, which caches logs, and `spans`, for telemetry.

mod actions;
mod artifacts;
mod ask;
mod assessing;
mod calls;
mod committing;
mod direct;
mod intake;
mod log;
mod planning;
mod recovery;
mod restore;
mod routing;
mod settlement;
mod spans;
mod tails;
mod unknown;
mod watching;

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use biseo_core::event::{self, Event, EventKind, Input, Request};
use biseo_core::machine::{Halt, Run, Step};
use biseo_core::store::{CheckedCall, SessionKey};
use biseo_core::view;
use jiff::Timestamp;
use serde_json::{Map, Value};
use tokio::time::Instant;
use tracing::Instrument;

use self::log::Log;
pub(crate) use self::planning::{changes_to, isolated};
pub(crate) use self::tails::Tails;
pub(crate) use self::unknown::Finding;
use crate::agent::LoadedAgent;
use crate::decide::Predictions;
use crate::message::TextListener;
use crate::{Error, Runtime, Turn, Warning, handover};

/// Holds one session, from before a turn starts until it has ended.
pub(crate) struct Driver {
    runtime: Runtime,
    /// The session's agent. Its limits hold for its sub-agents too.
    agent: Arc<LoadedAgent>,
    /// The state that instructions are filled from. It stays for the turn, and so does the prompt.
    prompt_state: Option<Map<String, Value>>,
    log: Log,
    on_text: Option<TextListener>,
    started: Instant,
    /// The time of one-off work, such as a download, which does not count against the turn's.
    preparing: Mutex<Duration>,
    predictions: Predictions,
    halt: Option<Halt>,
    /// The turn's `temp:` state.
    temp: Map<String, Value>,
    /// The approvals that the user cannot have seen when they wrote. A plain yes is not for them (P4).
    unseen: Vec<String>,
    /// What the next turn has to say about the one before.
    news: Vec<Warning>,
}

impl Driver {
    /// Waits for the session to be free, and loads its tail.
    pub async fn open(runtime: &Runtime, session: SessionKey) -> Result<Self, Error> {
        let patience = Self::patience(runtime.agent(&session.agent)?);
        Self::open_within(runtime, session, patience).await
    }

    /// Long enough for the present holder's turn to reach its own limit.
    pub fn patience(agent: &LoadedAgent) -> Duration {
        agent.limits.turn_time.saturating_add(Duration::from_secs(30))
    }

    pub async fn open_within(
        runtime: &Runtime,
        session: SessionKey,
        patience: Duration,
    ) -> Result<Self, Error> {
        let (agent, arrived) = (runtime.agent(&session.agent)?.clone(), Timestamp::now());
        let log = Log::open(runtime, session, patience).await?;
        Ok(Self {
            unseen: unseen_approvals(&log, arrived),
            news: Vec::new(),
            prompt_state: None,
            log,
            runtime: runtime.clone(),
            on_text: None,
            started: Instant::now(),
            preparing: Mutex::default(),
            predictions: Predictions::default(),
            halt: None,
            temp: Map::new(),
            agent,
        })
    }

    /// Runs the newest turn to its end.
    async fn drive(&mut self) -> Result<Turn, Error> {
        (self.started, self.preparing) = (Instant::now(), Mutex::default());
        self.prompt_state = None;
        let span = spans::agent(self.runtime.model_of(&self.agent).name(), &self.log.key);
        let outcome = self.perform_steps().instrument(span.clone()).await;
        spans::agent_ended(&span, &outcome);
        outcome
    }

    async fn perform_steps(&mut self) -> Result<Turn, Error> {
        let request = self.request()?.id;
        self.log.reach_back(request).await?;
        // No model made a direct call, so none has to answer when it is approved.
        let is_direct = self.began_directly(request);
        loop {
            if self.log.live.take_cancel() {
                self.halt.get_or_insert(Halt::Cancelled);
            }
            if self.time_left().is_zero() {
                self.halt.get_or_insert(Halt::Time);
            }
            let structured = self.speaker()?.answer.is_some() && !is_direct;
            match self.turn_so_far()?.next(&self.agent.limits, structured, self.halt.as_ref()) {
                Step::Decide(decision) => self.apply_verdict(decision).await?,
                Step::AskModel => self.ask_model().await?,
                Step::RunCalls(calls) => self.run_calls(&calls).await?,
                Step::RunDirect(tool, args) => self.run_direct(tool, args).await?,
                Step::ActAgain(call) => self.act_again(call).await?,
                Step::Record(called) => self.log.push(EventKind::Called(*called)),
                Step::Judge(spoken) => self.judge(&spoken).await?,
                Step::Finish(ending) => self.end(ending).await?,
                Step::Done => break,
            }
        }
        self.log.finish(self.agent.memory).await?;
        view::turn(&self.log.key, self.log.turn()).ok_or_else(broken_log)
    }

    /// Whether a request began with a call that a program made.
    fn began_directly(&self, request: u64) -> bool {
        let since = self.log.events.partition_point(|event| event.seq < request);
        event::turns(&self.log.events[since..])
            .filter_map(event::start_of)
            .any(|it| it.request.id == request && matches!(it.input, Input::Direct { .. }))
    }

    fn turn_so_far(&self) -> Result<Run<'_>, Error> {
        Run::of(self.log.turn()).ok_or_else(broken_log)
    }

    fn request(&self) -> Result<&Request, Error> {
        Ok(&event::start_of(self.log.turn()).ok_or_else(broken_log)?.request)
    }

    /// The agent that has the request now, and is asked next.
    fn agent_in_charge(&self) -> Result<Arc<LoadedAgent>, Error> {
        Ok(handover::in_charge(&self.agent, &self.log.events, self.request()?.id).clone())
    }

    /// The agent that gave the newest reply. A handover among its calls counts only after them.
    fn speaker(&self) -> Result<Arc<LoadedAgent>, Error> {
        let (events, is_reply) =
            (&self.log.events, |it: &Event| matches!(it.kind, EventKind::Modelled(_)));
        let since = self.log.turn().iter().rev().position(is_reply).unwrap_or(0);
        Ok(handover::in_charge(&self.agent, &events[..events.len() - since], self.request()?.id)
            .clone())
    }

    /// The agent whose tool a call names, if the session's agent still has it.
    fn owner(&self, call: &CheckedCall) -> Option<&Arc<LoadedAgent>> {
        call.agent.as_ref().map_or(Some(&self.agent), |name| self.agent.member(name))
    }

    /// How a call notes its agent.
    fn sub_agent_name(&self, agent: &LoadedAgent) -> Option<String> {
        Some(agent.name.clone()).filter(|name| *name != self.agent.name)
    }

    fn spans_have_content(&self) -> bool {
        self.runtime.settings().hosting.span_content
    }

    fn time_left(&self) -> Duration {
        let preparing = *self.preparing.lock().unwrap_or_else(PoisonError::into_inner);
        self.agent.limits.turn_time.saturating_add(preparing).saturating_sub(self.started.elapsed())
    }

    async fn off_the_clock<T>(&self, work: impl Future<Output = T>) -> T {
        let started = Instant::now();
        let outcome = work.await;
        *self.preparing.lock().unwrap_or_else(PoisonError::into_inner) += started.elapsed();
        outcome
    }
}

/// The approvals that were stored too late to be seen by someone whose input came at `arrived`.
fn unseen_approvals(log: &Log, arrived: Timestamp) -> Vec<String> {
    // An approval's own time is from before its commit, so only its turn's end shows that it had
    // been stored.
    let had_ended = |it: &&Event| matches!(it.kind, EventKind::Finished(_)) && it.at < arrived;
    let seen_until = log.events.iter().rfind(had_ended).map_or(Timestamp::MIN, |it| it.at);
    let since_then =
        log.waiting.iter().filter(|it| seen_until < it.at && it.at <= Timestamp::now());
    since_then.map(|approval| approval.id.clone()).collect()
}

fn broken_log() -> Error {
    Error::Store("this session's log is damaged; start a new session".into())
}

/// The message of a panic.
fn panic_message(panic: &(dyn std::any::Any + Send)) -> String {
    let text = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied());
    format!("it panicked: {}", text.unwrap_or("no message"))
}
