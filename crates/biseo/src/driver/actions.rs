//! Outside actions. They cannot be planned: each is asked for as it stands, and logged before and
//! after it runs (P6).

use std::time::Duration;

use biseo_core::event::{EventKind, Outcome};
use biseo_core::machine::MAX_TRIES;
use biseo_core::plan::Plan;
use biseo_core::store::{CheckedCall, Commit};

use super::Driver;
use super::planning::Attempt;
use super::settlement::{Basis, Proposal};
use crate::Error;

/// The wait before the second try. It doubles for each further one.
const FIRST_PAUSE: Duration = Duration::from_millis(250);

impl Driver {
    pub(super) async fn act(&mut self, proposal: Proposal) -> Result<(), Error> {
        if proposal.must_ask(&Plan::default(), &self.occasion()?) {
            let (events, commit) = proposal.waiting(Plan::default(), &self.occasion()?);
            return Ok(self.log.commit(events, commit).await?);
        }
        let closed = proposal.go_ahead(&Plan::default());
        self.try_action(&proposal, closed).await
    }

    /// Goes on with an idempotent action whose process died, if today's tool is still one.
    pub(super) async fn act_again(&mut self, call: CheckedCall) -> Result<(), Error> {
        let may_act = !self.runtime.settings().read_only;
        match self.tool_for(&call).filter(|tool| tool.idempotent && may_act) {
            Some(tool) => {
                self.try_action(&Proposal::new(tool, call, Basis::Fresh), Vec::new()).await
            }
            None => {
                let unknown = self.turn_so_far()?.interrupted_action();
                unknown.into_iter().for_each(|called| self.log.push(EventKind::Called(called)));
                Ok(())
            }
        }
    }

    /// Runs it once; or, if it is idempotent, until its outcome is known or the tries are used up.
    async fn try_action(
        &mut self,
        proposal: &Proposal,
        mut events: Vec<EventKind>,
    ) -> Result<(), Error> {
        let Proposal { tool, call, .. } = proposal;
        let attempt = loop {
            events.push(EventKind::Intended {
                tool: call.tool.clone(),
                args: call.args.clone(),
                action: Some(call.seed.clone()),
                retry: tool.idempotent.then(|| call.clone()),
            });
            self.log.commit(std::mem::take(&mut events), Commit::default()).await?;
            let tries = self.turn_so_far()?.tries;
            let attempt = judged(self.attempt(tool, call).await?, tries);
            let pause = FIRST_PAUSE * 2_u32.saturating_pow(tries - 1);
            let tries_again = matches!(attempt.stop, Some(Outcome::Unknown(_)))
                && tool.idempotent
                && tries < MAX_TRIES
                && self.time_left() > pause
                && self.log.live.unless_cancelled(tokio::time::sleep(pause)).await.is_some();
            if !tries_again {
                break attempt;
            }
        };
        let state = attempt.plan.state.clone();
        let (events, commit) = proposal.settle_action(attempt, &self.occasion()?);
        self.commit_renumbering(events, commit).await?;
        self.keep_temp(state);
        Ok(())
    }
}

/// An action that broke may have changed the outside world first. And once that may have happened,
/// no later refusal shows that it did not.
fn judged(mut attempt: Attempt, tries: u32) -> Attempt {
    attempt.stop = attempt.stop.take().map(|stop| match stop {
        Outcome::Broke(reason) if tries == 1 && !attempt.not_done => Outcome::Unknown(reason),
        certain if tries == 1 => certain,
        Outcome::Broke(reason) | Outcome::Refused { reason, .. } => {
            Outcome::Unknown(format!("on try {tries}: {reason}"))
        }
        _ => Outcome::Unknown(format!("try {tries} did not finish either")),
    });
    attempt
}
