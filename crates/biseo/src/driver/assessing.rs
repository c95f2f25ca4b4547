//! Makes one of the agent's own decisions, and those that may demand a yes.

use biseo_core::assessment::WARNING;
use biseo_core::event::{self, EventKind, Start};
use biseo_core::machine::Halt;
use serde_json::json;
use tokio::time::timeout;

use super::Driver;
use super::settlement::{Basis, Proposal, is_demand};
use crate::agent::LoadedAgent;
use crate::decide::{Assessment, Decision, Job, Predictor, Request, State};
use crate::{Error, Warning};

impl Driver {
    pub(super) fn predictor(&self, agent: &LoadedAgent) -> Predictor {
        self.runtime.predictor(agent, self.predictions.clone())
    }

    /// Loads an engine, outside the turn's time. What is wrong with it shows again in its answer.
    pub(super) async fn prepare_engine(&self, agent: &LoadedAgent, request: &Request) {
        let predictor = self.predictor(agent);
        self.off_the_clock(self.log.live.unless_cancelled(predictor.prepare(request))).await;
    }

    pub(super) async fn assess(
        &mut self,
        agent: &LoadedAgent,
        decision: &Decision,
        state: State,
    ) -> Result<Assessment, Error> {
        self.log.flush().await?;
        let (request, predictor) =
            (decision.request(state, self.request()?.language), self.predictor(agent));
        self.prepare_engine(agent, &request).await;
        let answering = timeout(self.agent.limits.turn_time, predictor.answer(&request));
        let outcome = match self.log.live.unless_cancelled(answering).await {
            Some(Ok(outcome)) => outcome.map_err(|fault| fault.to_string()),
            Some(Err(_)) => Err("it ran out of time".into()),
            None => {
                self.halt = Some(Halt::Cancelled);
                Err("the turn was stopped".into())
            }
        };
        let assessment = decision.assess(outcome);
        self.log.push(EventKind::Assessed(assessment.clone()));
        Ok(assessment)
    }

    /// Why this call must wait for a yes, whatever its tool or its user has said.
    pub(super) async fn demands(
        &mut self,
        Proposal { call, basis, .. }: &Proposal,
    ) -> Result<Vec<Warning>, Error> {
        // A correction does not shake off what was demanded of the call that it replaces.
        let mut demands = match basis {
            Basis::Approved(shown) | Basis::Corrects(shown) => shown.warnings.clone(),
            Basis::Fresh => Vec::new(),
        };
        demands.retain(is_demand);
        let is_new = !call.direct && !matches!(basis, Basis::Approved(_));
        let Some(agent) = self.owner(call).filter(|_| is_new).cloned() else { return Ok(demands) };
        let guards =
            |it: &&Decision| matches!(&it.job, Job::Confirm(tools) if tools.contains(&call.tool));
        for decision in agent.decisions.iter().filter(guards) {
            let (id, language) = self.request().map(|it| (it.id, it.language))?;
            let starts = event::turns(&self.log.events).filter_map(event::start_of);
            let said =
                Vec::from_iter(starts.filter(|it| it.request.id == id).filter_map(Start::message));
            let state =
                json!({"message": said.join("\n"), "tool": call.tool, "arguments": call.args});
            let assessment = self.assess(&agent, decision, state.into()).await?;
            let demand = Warning::new(WARNING, assessment.concern(language));
            if assessment.ruling.needs_a_person() && !demands.contains(&demand) {
                demands.push(demand);
            }
        }
        Ok(demands)
    }
}
