//! The loop that plans a call and commits it, until what it read still holds (P4, P5).

use std::time::Duration;

use biseo_core::event::{self, Outcome};
use biseo_core::plan::{Plan, StateScope};
use biseo_core::store::StoreError;
use serde_json::Value;

use super::Driver;
use super::planning::Attempt;
use super::settlement::{Basis, Occasion, Proposal};
use crate::Error;

/// How often a call is planned before others' commits count as too busy to get past.
const MAX_PLANS: u64 = 24;

impl Driver {
    /// Plans and commits, and plans again for as long as the commit finds a read stale.
    pub(super) async fn plan_and_commit(
        &mut self,
        mut proposal: Proposal,
        mut ready: Option<Attempt>,
    ) -> Result<(), Error> {
        if let Basis::Approved(shown) | Basis::Corrects(shown) = &proposal.basis {
            self.predictions.known().extend(shown.predictions.clone());
        }
        proposal.demands = self.demands(&proposal).await?;
        if proposal.is_action() {
            return self.act(proposal).await;
        }
        for round in 0..MAX_PLANS {
            let attempt = match ready.take().filter(|it| self.temp_reads_hold(&it.plan)) {
                Some(attempt) => attempt,
                None => self.attempt(&proposal.tool, &proposal.call).await?,
            };
            let state = attempt.plan.state.clone();
            let (events, commit) = proposal.settle(attempt, &self.occasion()?);
            match self.log.commit(events, commit).await {
                Err(StoreError::Stale) => {
                    tokio::time::sleep(Duration::from_millis(round * round / 4)).await
                }
                stored => {
                    stored?;
                    self.keep_temp(state);
                    return Ok(());
                }
            }
        }
        let busy =
            Outcome::Broke("the data kept changing while this was planned; try again".into());
        let (events, commit) = proposal.stopped(Plan::default(), busy, Vec::new());
        Ok(self.log.commit(events, commit).await?)
    }

    pub(super) fn occasion(&self) -> Result<Occasion<'_>, Error> {
        Ok(Occasion {
            session: &self.log.key,
            request: self.request()?,
            limits: &self.agent.limits,
            next_seq: self.log.next_seq(),
        })
    }

    /// Keeps the `temp:` keys that the newest call set, if it succeeded.
    pub(super) fn keep_temp(&mut self, state: serde_json::Map<String, Value>) {
        let newest = event::calls(self.log.turn()).next_back();
        if newest.is_some_and(|call| matches!(call.outcome, Outcome::Done { .. })) {
            self.temp.extend(
                state.into_iter().filter(|(key, _)| StateScope::of(key) == StateScope::Turn),
            );
        }
    }

    /// Whether a plan that was made beside others still saw the right `temp:` state.
    fn temp_reads_hold(&self, plan: &Plan) -> bool {
        plan.reads
            .state
            .iter()
            .all(|(key, seen)| self.temp.get(key).is_none_or(|value| value == seen))
    }
}
