//! The steps that run tools: a model's calls, a direct call, and an approved one.

use std::sync::Arc;

use biseo_core::event::{self, Called, Decision, EventKind, Input, Outcome, Start};
use biseo_core::guard::Guard;
use biseo_core::machine::Run;
use biseo_core::model::ProposedCall;
use biseo_core::question::Question;
use biseo_core::store::{CheckedCall, StoredApproval};
use biseo_core::{example, id, meaning, phrases};
use futures::future::try_join_all;
use serde_json::Value;

use super::settlement::{Basis, Proposal, decided};
use super::{Driver, broken_log};
use crate::agent::LoadedAgent;
use crate::{Check, Effect, Error, Tool, Verdict, builtin, handover};

impl Driver {
    /// Runs the first call, and with it all that follow if they change nothing.
    pub(super) async fn run_calls(&mut self, calls: &[ProposedCall]) -> Result<(), Error> {
        let (run, agent) = (self.turn_so_far()?, self.speaker()?);
        let guard = Guard {
            offers: agent.offers(run.start.request.read_only),
            answer_tool: agent.answer.as_ref().map(|it| it.spec.name.as_str()),
            limits: &self.agent.limits,
            run: &run,
            events: &self.log.events,
        };
        let mut batch = Vec::new();
        for (call, position) in calls.iter().zip(run.settled().len()..) {
            let admitted = self.admit(&guard, &agent, call, position);
            let changes = admitted.as_ref().is_ok_and(|it| it.tool.spec().effect != Effect::Read);
            if !changes || batch.is_empty() {
                batch.push(admitted);
            }
            if changes {
                break;
            }
        }

        let reads = batch.iter().flatten().filter(|it| it.tool.spec().effect == Effect::Read);
        let mut attempts =
            try_join_all(reads.map(|it| self.attempt(&it.tool, &it.call))).await?.into_iter();
        for admitted in batch {
            match admitted {
                Ok(proposal) => self.plan_and_commit(proposal, attempts.next()).await?,
                Err(called) => self.log.push(EventKind::Called(*called)),
            }
        }
        Ok(())
    }

    /// The proposal for the call at this position of a reply, or its outcome if it is not to run.
    fn admit(
        &self,
        guard: &Guard<'_>,
        agent: &Arc<LoadedAgent>,
        call: &ProposedCall,
        position: usize,
    ) -> Result<Proposal, Box<Called>> {
        let run = guard.run;
        let args = guard.admit(call, position).map_err(|it| asking(it, agent, run))?;
        let hands_over = |call: &ProposedCall| handover::target(agent, &call.tool).is_some();
        let mut earlier = run.spoken.iter().flat_map(|spoken| &spoken.calls).take(position);
        if hands_over(call) && earlier.any(hands_over) {
            let reason = "A request goes to one agent only, and this one has gone.";
            return Err(
                Called::new(&call.tool, args, Outcome::refused(Check::Limit, reason)).into()
            );
        }
        let call = CheckedCall {
            agent: self.sub_agent_name(agent),
            tool: call.tool.clone(),
            args,
            seed: id::derive(&[&run.start.seed, &run.steps.to_string(), &position.to_string()]),
            direct: false,
            wordless: run.spoken.is_some_and(|spoken| spoken.wordless) && !hands_over(call),
        };
        self.proposal(agent, call, run.start)
    }

    /// The proposal for an admitted call; or its outcome, if it is the structured answer.
    fn proposal(
        &self,
        agent: &LoadedAgent,
        mut call: CheckedCall,
        start: &Start,
    ) -> Result<Proposal, Box<Called>> {
        let Some(tool) = agent.tool(&call.tool).cloned() else {
            let answer = agent.answer.as_ref().map(|it| it.answer_in(&call.args));
            return Err(Box::new(Called::new(
                call.tool,
                call.args,
                Outcome::Answered(answer.unwrap_or_default()),
            )));
        };
        let repeated = |id: &str| {
            event::calls(self.log.turn())
                .any(|it| matches!(&it.outcome, Outcome::Waiting(again) if again.id == id))
        };
        let same_tool = self.log.waiting.iter().filter(|it| {
            !it.call.direct && (&it.call.agent, &it.call.tool) == (&call.agent, &call.tool)
        });
        let message = start.input.text().unwrap_or_default();
        let mut earlier = same_tool.clone().filter(|it| {
            // A wrong update or delete is never left waiting beside the right one.
            let only_adds =
                !it.edits.is_empty() && it.edits.iter().all(|edit| edit.before.is_none());
            let related = !only_adds
                || meaning::corrects(&it.call.args, &call.args, &tool.spec().parameters, message);
            related && it.request.id != start.request.id && !repeated(&it.id)
        });
        // Of several that wait, nothing says which one is being corrected.
        let corrected = earlier.next().filter(|_| earlier.next().is_none());
        // A program's calls stand side by side.
        let corrected = corrected.filter(|_| !matches!(start.input, Input::Direct { .. }));
        let basis = match same_tool.clone().find(|it| it.call.args == call.args).or(corrected) {
            Some(earlier) => {
                // With the same seed, the same change gets the same ids and is recognised.
                call.seed = earlier.call.seed.clone();
                Basis::Corrects(earlier.clone())
            }
            None => Basis::Fresh,
        };
        Ok(Proposal::new(tool, call, basis))
    }

    pub(super) async fn run_direct(&mut self, tool: String, args: Value) -> Result<(), Error> {
        match tool.as_str() {
            event::CALL => return self.propose_directly(args),
            event::SETTLE => return self.record_finding(args).await,
            _ => {}
        }
        let seed = self.turn_so_far()?.start.seed.clone();
        let agent = match tool.as_str() {
            event::UNDO => args["agent"].as_str().map(String::from),
            event::IMPORT => self
                .sub_agent_name(self.agent.keeper(args["collection"].as_str().unwrap_or_default())),
            _ => None,
        };
        let call = CheckedCall { tool, args, seed, direct: true, wordless: true, agent };
        self.run_if_offered(call, Basis::Fresh).await
    }

    pub(super) async fn apply_verdict(&mut self, decision: Decision) -> Result<(), Error> {
        let shown = self.log.waiting.iter().find(|it| it.id == decision.approval);
        let shown = shown.cloned().ok_or_else(broken_log)?;
        let language = self.request()?.language;
        let (verdict, reason) = if !decision.approve {
            (Verdict::Rejected, phrases::rejected(language))
        } else if self.has_expired(&shown) {
            (Verdict::Expired, phrases::expired(language))
        } else {
            return self.run_if_offered(shown.call.clone(), Basis::Approved(shown)).await;
        };
        self.log.push(decided(&shown, verdict));
        self.refuse(shown.call, Check::Approval, reason);
        Ok(())
    }

    /// Runs a call that did not come through the guard just now, by today's list of tools.
    async fn run_if_offered(&mut self, call: CheckedCall, basis: Basis) -> Result<(), Error> {
        let request = self.request()?;
        match self.tool_for(&call).filter(|_| !request.read_only) {
            Some(tool) => {
                return self.plan_and_commit(Proposal::new(tool, call, basis), None).await;
            }
            None => {
                let reason = phrases::not_offered(&call.tool, request.language);
                self.refuse(call, Check::Allowlist, &reason);
            }
        }
        Ok(())
    }

    pub(super) fn tool_for(&self, call: &CheckedCall) -> Option<Tool> {
        let agent = self.owner(call)?;
        if call.direct {
            return builtin::tool(call, &self.request().ok()?.user, agent);
        }
        let offers = agent.offers(false);
        let offer = offers.iter().find(|offer| offer.spec.name == call.tool)?;
        offer.schema.check(&call.args).ok().and(agent.tool(&call.tool).cloned())
    }

    fn refuse(&mut self, call: CheckedCall, check: Check, reason: &str) {
        let called = Called::new(&call.tool, call.shown_args(), Outcome::refused(check, reason));
        self.log.push(EventKind::Called(called));
    }

    pub(super) fn has_expired(&self, approval: &StoredApproval) -> bool {
        self.runtime.has_expired(approval, &self.agent.limits)
    }
}

/// A model that writes no prose cannot ask for an argument that the user left out, so code does.
fn asking(mut refused: Box<Called>, agent: &LoadedAgent, run: &Run<'_>) -> Box<Called> {
    let is_wordless =
        matches!(run.start.input, Input::Message(_)) && run.spoken.is_some_and(|it| it.wordless);
    if is_wordless
        && matches!(refused.outcome, Outcome::Refused { check: Check::Schema, .. })
        && let Some(tool) = agent.tool(&refused.tool)
        && let Some(missing) = example::missing(&refused.args, &tool.spec().parameters)
    {
        let language = run.start.request.language;
        let name = missing.path.rsplit('.').next().unwrap_or_default();
        let mut labels = agent.collections.iter().map(|it| it.label_of(name, language));
        let label = labels.find(|label| *label != name).unwrap_or(name);
        let question = phrases::ask_for((!missing.is_date).then_some(label), language);
        refused.outcome = Outcome::Asked(Question::open(question));
    }
    refused
}
