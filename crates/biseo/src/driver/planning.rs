//! Runs a tool, apart from the driver, and collects its plan.

use std::time::Duration;

use biseo_core::event::{Input, Outcome};
use biseo_core::guard;
use biseo_core::plan::{Edit, Plan, Timing};
use biseo_core::store::CheckedCall;
use jiff::Timestamp;
use serde_json::Value;
use tokio::task::JoinSet;
use tracing::Instrument;

use super::{Driver, broken_log, panic_message, spans};
use crate::tool::Scene;
use crate::{Change, Check, Effect, Error, Read, Reply, Result, Tool, ToolError, builtin};

/// One run of a tool.
#[derive(Default)]
pub(super) struct Attempt {
    pub plan: Plan,
    /// Why it stopped short. Only the plan's dates count then.
    pub stop: Option<Outcome>,
    /// It broke, but surely had no effect outside.
    pub not_done: bool,
    /// The request whose engine it has stopped for.
    unprepared: Option<Box<crate::decide::Request>>,
}

impl Driver {
    pub(super) async fn attempt(&self, tool: &Tool, call: &CheckedCall) -> Result<Attempt, Error> {
        let first = self.run_tool(tool, call, tool.spec().effect != Effect::Action).await?;
        let Some(request) = &first.unprepared else { return Ok(first) };
        // An engine's download is no part of the tool's time.
        self.prepare_engine(self.owner(call).ok_or_else(broken_log)?, request).await;
        self.run_tool(tool, call, false).await
    }

    async fn run_tool(
        &self,
        tool: &Tool,
        call: &CheckedCall,
        may_run_again: bool,
    ) -> Result<Attempt, Error> {
        let mut state = self.runtime.store().state(&self.log.key).await?;
        state.extend(self.temp.clone());
        let agent = self.owner(call).ok_or_else(broken_log)?.clone();
        let limit = self.agent.limits.tool_time.min(self.time_left());
        let scene = Scene {
            store: self.runtime.store().clone(),
            records_session: self.agent.session_for(&agent, &self.log.key.id),
            predictor: self.predictor(&agent),
            may_run_again,
            agent,
            clock: self.runtime.clock().clone(),
            embedding: self.runtime.settings().embedding.clone(),
            stubs: self.runtime.settings().hosting.stubs.clone(),
            session: self.log.key.clone(),
            request: self.request()?.clone(),
            seed: call.seed.clone(),
            effect: tool.spec().effect,
            as_administrator: builtin::is_administrators(call),
            time_allowed: limit,
            state,
        };
        let cx = Read::new(scene, tool.all_users);
        let work = plan(tool.clone(), cx.share(tool.all_users), call.args.clone());
        let span = spans::tool(tool, call, self.spans_have_content());
        let running = isolated(work.instrument(span.clone()), limit);

        // An action may be half done, and what the user has approved is wanted.
        let may_stop = tool.spec().effect != Effect::Action
            && !matches!(self.turn_so_far()?.start.input, Input::Decision(_));
        let stopped = || Err(ToolError::refused_by(Check::Limit, "the turn stopped while it ran"));
        let started_at = Timestamp::now();
        let outcome = match may_stop {
            true => self.log.live.unless_cancelled(running).await.unwrap_or_else(stopped),
            false => running.await,
        };
        let mut plan = std::mem::take(&mut cx.draft().plan);
        plan.timing = Some(Timing::new(started_at, Timestamp::now()));
        let not_done = outcome.as_ref().is_err_and(|error| error.not_done);
        let (stop, unprepared) =
            (outcome.err().map(|it| *it.outcome), cx.draft().unprepared.take().map(Box::new));
        let attempt = Attempt { plan, stop, not_done, unprepared };
        spans::tool_ended(&span, &attempt, self.spans_have_content());
        Ok(attempt)
    }
}

/// Runs user code in a task of its own, where neither a panic nor a hang reaches the turn.
pub(crate) async fn isolated<T: Send + 'static>(
    work: impl Future<Output = Result<T>> + Send + 'static,
    limit: Duration,
) -> Result<T> {
    // Unlike a bare task, a set stops its task when it is dropped.
    let mut task = JoinSet::new();
    task.spawn(work);
    match tokio::time::timeout(limit, task.join_next()).await {
        Ok(Some(Ok(outcome))) => outcome,
        Ok(Some(Err(error))) if error.is_panic() => {
            Err(ToolError::failed(panic_message(&*error.into_panic())))
        }
        Ok(_) => Err(ToolError::failed("it was cancelled")),
        Err(_) => Err(ToolError::failed(format!("it did not finish within {limit:.1?}"))),
    }
}

/// The tool, then the checks on what it staged.
async fn plan(tool: Tool, cx: Read, args: Value) -> Result<()> {
    let stubbed = cx.scene.stubs.as_ref().and_then(|it| it.tool(tool.spec(), tool.remote, &args));
    let reply = match stubbed {
        Some(answer) => Reply::default().data(answer.map_err(ToolError::not_done)?),
        None => (tool.body)(cx.share(cx.all_users), args).await?,
    };
    reply.complete(&mut cx.draft().plan)?;
    if guard::sweeps_a_collection(&cx.draft().plan) {
        return Err(cx.no_condition());
    }
    for collection in &cx.scene.agent.collections {
        for rule in &collection.rules {
            let changes = changes_to(&collection.name, &cx.draft().plan.edits);
            if !changes.is_empty() {
                rule(cx.share(true), changes).await?;
            }
        }
    }
    Ok(())
}

/// A rule sees whole records, also those that are hidden from the user.
pub(crate) fn changes_to(collection: &str, edits: &[Edit]) -> Vec<Change> {
    let own = edits.iter().filter(|edit| edit.collection == collection);
    own.map(|edit| Edit { hidden: false, ..edit.clone() }.shown()).collect()
}
