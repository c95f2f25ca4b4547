//! What a plan leads to: a result, an approval that waits, or a receipt. No I/O happens here.

use biseo_core::event::{Called, EventKind, Outcome, Request};
use biseo_core::plan::{Plan, Reads, StateScope};
use biseo_core::store::{CheckedCall, Commit, SessionKey, StoredApproval, StoredReceipt};
use biseo_core::{assessment, guard, id, memory, phrases};
use jiff::Timestamp;

use super::planning::Attempt;
use crate::{Check, Effect, Limits, NotificationInfo, Tool, Verdict, Warning};

/// A call on its way from the guard to the store.
pub(super) struct Proposal {
    pub tool: Tool,
    pub call: CheckedCall,
    pub basis: Basis,
    /// Why the agent's decisions want it confirmed.
    pub demands: Vec<Warning>,
}

/// How a call relates to the approvals that wait.
pub(super) enum Basis {
    /// It is new.
    Fresh,
    /// It repeats or corrects this one.
    Corrects(StoredApproval),
    /// It is this one, and the user has said yes.
    Approved(StoredApproval),
}

/// The events and effects of one commit.
pub(super) type Settlement = (Vec<EventKind>, Commit);

/// What a settlement needs to know of the turn.
pub(super) struct Occasion<'a> {
    pub session: &'a SessionKey,
    pub request: &'a Request,
    pub limits: &'a Limits,
    pub next_seq: u64,
}

impl Proposal {
    pub fn new(tool: Tool, call: CheckedCall, basis: Basis) -> Self {
        Self { tool, call, basis, demands: Vec::new() }
    }

    pub fn is_action(&self) -> bool {
        self.tool.spec().effect == Effect::Action
    }

    /// Whether the user must be asked before this plan takes effect.
    pub fn must_ask(&self, plan: &Plan, at: &Occasion<'_>) -> bool {
        match &self.basis {
            Basis::Approved(shown) => !self.is_as_shown(plan, shown),
            _ if !self.demands.is_empty() => true,
            _ => !at.request.approved && (self.tool.confirmed || guard::is_bulk(plan, at.limits)),
        }
    }

    /// The settlement of a read or a write.
    pub fn settle(&self, Attempt { mut plan, stop, .. }: Attempt, at: &Occasion<'_>) -> Settlement {
        let shown = match &self.basis {
            Basis::Approved(shown) => Some(shown),
            _ => None,
        };
        let outdated = || shown.iter().map(|it| decided(it, Verdict::Outdated)).collect();
        match stop {
            // A breakdown may pass, so it leaves the approval open.
            Some(outcome @ Outcome::Broke(_)) => self.stopped(plan, outcome, Vec::new()),
            Some(Outcome::Asked(question))
                if question.keeps_state && self.tool.spec().effect == Effect::Read =>
            {
                self.asked_with_state(plan, Outcome::Asked(question))
            }
            Some(outcome) => self.stopped(plan, outcome, outdated()),
            None if shown.is_some_and(|shown| is_fickle(&plan, shown)) => {
                let fault = format!(
                    "{} plans a different change on the same data; it must store no time or random \
                     value other than its context's asked_at and new_id()",
                    self.call.tool
                );
                self.stopped(plan, Outcome::Broke(fault), outdated())
            }
            None if plan.edits.is_empty() => {
                let nothing = phrases::nothing_changed(at.request.language);
                if shown.is_some() {
                    return self.stopped(
                        plan,
                        Outcome::refused(Check::Tool, nothing.message),
                        outdated(),
                    );
                }
                let meant_to_change = self.tool.spec().effect == Effect::Write
                    && plan.state.is_empty()
                    && plan.artifacts.is_empty();
                plan.warnings.extend((meant_to_change && !self.call.direct).then_some(nothing));
                self.done(plan, None, Vec::new())
            }
            None if self.must_ask(&plan, at) => self.waiting(plan, at),
            None => {
                let (receipt, closed) = (self.receipt(&plan, at), self.go_ahead(&plan));
                self.done(plan, Some(receipt), closed)
            }
        }
    }

    /// The settlement of an action that has run. Whatever it read, it has happened.
    pub fn settle_action(
        &self,
        Attempt { plan, stop, .. }: Attempt,
        at: &Occasion<'_>,
    ) -> Settlement {
        let reads = Reads { memories_seen: plan.reads.memories_seen, ..Reads::default() };
        let plan = Plan { reads, ..plan };
        match stop {
            Some(outcome) => self.stopped(plan, outcome, Vec::new()),
            None => {
                let receipt = self.receipt(&plan, at);
                self.done(plan, Some(receipt), Vec::new())
            }
        }
    }

    /// The events that close the earlier approval when this call takes effect.
    pub fn go_ahead(&self, plan: &Plan) -> Vec<EventKind> {
        match &self.basis {
            Basis::Fresh => Vec::new(),
            Basis::Corrects(earlier) if !self.is_as_shown(plan, earlier) => {
                vec![decided(earlier, Verdict::Replaced)]
            }
            Basis::Corrects(shown) | Basis::Approved(shown) => {
                vec![decided(shown, Verdict::Approved)]
            }
        }
    }

    pub fn waiting(&self, plan: Plan, at: &Occasion<'_>) -> Settlement {
        let closed = match &self.basis {
            Basis::Fresh => Vec::new(),
            Basis::Corrects(earlier) if self.is_as_shown(&plan, earlier) => {
                return self.stopped(plan, Outcome::Waiting(earlier.shown()), Vec::new());
            }
            Basis::Corrects(earlier) => vec![decided(earlier, Verdict::Replaced)],
            Basis::Approved(shown) => vec![decided(shown, Verdict::Outdated)],
        };
        let approval = StoredApproval {
            id: id::derive(&[&self.call.seed, "approval", &at.next_seq.to_string()]),
            session: at.session.clone(),
            at: Timestamp::now(),
            request: at.request.clone(),
            call: self.call.clone(),
            summary: self.summary(&plan, at),
            edits: plan.edits.clone(),
            warnings: [&self.demands[..], &plan.warnings].concat(),
            reads: plan.reads.digest(),
            predictions: plan.reads.predictions.clone(),
        };
        let (events, commit) = self.stopped(plan, Outcome::Waiting(approval.shown()), closed);
        (events, Commit { approval: Some(approval), ..commit })
    }

    /// A settlement that stores nothing of the plan.
    pub fn stopped(&self, plan: Plan, outcome: Outcome, mut events: Vec<EventKind>) -> Settlement {
        let Plan { dates, services, timing, assessments, .. } = plan;
        events.extend(assessments.into_iter().map(EventKind::Assessed));
        events.push(EventKind::Called(Called { dates, services, timing, ..self.called(outcome) }));
        (events, Commit::default())
    }

    fn asked_with_state(&self, plan: Plan, outcome: Outcome) -> Settlement {
        let Plan { mut state, reads, dates, services, timing, assessments, .. } = plan;
        let reads = Reads { state: reads.state, ..Reads::default() };
        state.retain(|key, _| StateScope::of(key) != StateScope::Turn);
        let called = Called { dates, services, state, timing, ..self.called(outcome) };
        let events =
            assessments.into_iter().map(EventKind::Assessed).chain([EventKind::Called(called)]);
        (events.collect(), Commit { reads, ..Commit::default() })
    }

    fn done(
        &self,
        plan: Plan,
        receipt: Option<StoredReceipt>,
        mut events: Vec<EventKind>,
    ) -> Settlement {
        let Plan {
            result,
            sentence,
            warnings,
            mut state,
            mut reads,
            dates,
            services,
            timing,
            artifacts,
            assessments,
            ..
        } = plan;
        events.extend(assessments.into_iter().map(EventKind::Assessed));
        if receipt.is_none() {
            // A plain read does not have to be repeated because others go on writing.
            reads.records.clear();
            reads.next_versions.retain(|name, _| artifacts.iter().any(|it| it.info.name == *name));
        }
        state.retain(|key, _| StateScope::of(key) != StateScope::Turn);
        let outcome = Outcome::Done {
            result,
            sentence,
            warnings,
            receipt: receipt.as_ref().map(StoredReceipt::shown),
        };
        let mut called = Called { dates, services, state, timing, ..self.called(outcome) };
        called.artifacts = artifacts.iter().map(|it| it.info.clone()).collect();
        called.recalled = !reads.memories_seen.is_empty();
        events.push(EventKind::Called(called));
        let notifications = receipt.iter().flat_map(notifications).collect();
        (events, Commit { reads, receipt, artifacts, notifications, ..Commit::default() })
    }

    fn called(&self, outcome: Outcome) -> Called {
        let called = Called::new(&self.call.tool, self.call.shown_args(), outcome);
        let (all_users, agent) = (self.tool.all_users, self.call.agent.clone());
        let has_run = self.is_action() && !matches!(called.outcome, Outcome::Waiting(_));
        let action = has_run.then(|| self.call.seed.clone());
        Called { action, all_users, agent, wordless: self.call.wordless, ..called }
    }

    /// P4: a yes covers exactly the changes and warnings that were shown.
    fn is_as_shown(&self, plan: &Plan, shown: &StoredApproval) -> bool {
        let same_action = !self.is_action() || self.call.args == shown.call.args;
        let [now, then] =
            [&plan.warnings, &shown.warnings].map(|all| all.iter().filter(|it| !is_demand(it)));
        same_action && plan.edits == shown.edits && now.eq(then)
    }

    fn receipt(&self, plan: &Plan, at: &Occasion<'_>) -> StoredReceipt {
        StoredReceipt {
            id: id::derive(&[&self.call.seed, "receipt"]),
            session: at.session.clone(),
            at: Timestamp::now(),
            request: at.request.clone(),
            tool: self.call.tool.clone(),
            summary: self.summary(plan, at),
            edits: plan.edits.clone(),
            undoable: self.tool.undoable
                && !self.is_action()
                && !plan.edits.iter().any(memory::forgets),
            all_users: self.tool.all_users,
            undoes: plan.undoes.clone(),
            agent: self.call.agent.clone(),
            notifications: plan.notifications.clone(),
        }
    }

    fn summary(&self, plan: &Plan, at: &Occasion<'_>) -> String {
        plan.summary.clone().unwrap_or_else(|| match self.is_action() {
            true => phrases::action(&self.call.tool, &self.call.args),
            false => phrases::summary(&plan.edits, at.request.language),
        })
    }
}

fn notifications(receipt: &StoredReceipt) -> impl Iterator<Item = NotificationInfo> {
    let agent = receipt.agent.as_ref().unwrap_or(&receipt.session.agent);
    receipt.notifications.iter().enumerate().map(|(place, notification)| {
        let at = receipt.request.asked_at.timestamp();
        NotificationInfo::new(&[&receipt.id, &place.to_string()], agent, at, notification.clone())
    })
}

/// Whether a tool planned another change although nothing that it could know has changed.
fn is_fickle(plan: &Plan, shown: &StoredApproval) -> bool {
    let upgraded = plan
        .edits
        .iter()
        .zip(&shown.edits)
        .any(|(now, then)| now.schema_version != then.schema_version);
    plan.edits != shown.edits && plan.reads.digest() == shown.reads && !upgraded
}

pub(super) fn is_demand(warning: &Warning) -> bool {
    warning.code == assessment::WARNING
}

pub(super) fn decided(approval: &StoredApproval, verdict: Verdict) -> EventKind {
    EventKind::Decided { approval: approval.id.clone(), summary: approval.summary.clone(), verdict }
}
