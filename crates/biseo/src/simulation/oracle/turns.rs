//! Follows each commit's events: how turns begin and end, and what becomes of calls and approvals.

use biseo_core::event::{Called, EventKind, Fault, Input, Outcome, Start};
use biseo_core::store::{self, Commit, StoreError};

use super::changes::Delta;
use super::{ApprovalAccount, Oracle, Progress, TurnAccount};
use crate::simulation::coverage::Situation;
use crate::simulation::model::SPEAKER;
use crate::simulation::users::{Deed, YES};
use crate::{Approval, Check, Verdict};

impl Oracle {
    pub fn committed(&mut self, visit: usize, commit: &Commit, stored: &store::Result<()>) {
        self.found.tell(|| format!("visit {visit} commits: {stored:?}"));
        match stored {
            Ok(()) => self.found.met(Situation::Commit),
            Err(StoreError::Stale) => return self.found.met(Situation::StaleCommit),
            Err(error) => return require!(self.found, P11, false, "a commit failed: {error}"),
        }
        let session = self.held_by(visit);
        let mut approved_here = None;
        for event in &commit.events {
            self.found.tell(|| format!("    {}", described(&event.kind)));
            self.sessions[session].events += 1;
            if let EventKind::Started(start) = &event.kind {
                self.turn_started(visit, session, start);
            }
            let turn = self.sessions[session].newest_turn.expect("a log begins with a turn");
            self.follow(visit, turn, &event.kind);
            match &event.kind {
                EventKind::Decided { approval, verdict: Verdict::Approved, .. } => {
                    approved_here = self.approval_with(approval);
                }
                EventKind::Called(called) => {
                    let is_last = Some(event) == commit.events.last();
                    let applied = commit.receipt.as_ref().filter(|_| is_last);
                    let shown = called.outcome.receipt().map(|it| &it.id);
                    let (tool, is_stored) = (&called.tool, shown == applied.map(|it| &it.id));
                    require!(self.found, P5, is_stored, "{tool} is stored apart from its receipt");
                    if let Some(receipt) = applied {
                        self.receipt_stored(turn, called, receipt, approved_here);
                    }
                }
                _ => {}
            }
        }
    }

    fn turn_started(&mut self, visit: usize, session: usize, start: &Start) {
        self.found.met(Situation::Turn);
        let (errand, closed) = (self.visits[visit].errand.clone(), self.visits[visit].finished);
        let owner = &self.sessions[session].key.user;
        require!(self.found, P7, *owner == errand.user, "{errand:?} ran in a session of {owner}");
        let is_again = errand.is_keyed && self.turns.iter().any(|it| it.errand.id == errand.id);
        require!(self.found, P3, !is_again, "{errand:?} began a second turn");
        let previous = self.sessions[session].newest_turn.map(|turn| &self.turns[turn]);
        let has_ended = previous.is_none_or(|turn| turn.progress.is_finished);
        require!(self.found, P11, has_ended, "a turn began before the last had ended");
        let asking = previous.filter(|turn| turn.progress.has_question).map(|turn| turn.request);

        let decision = match (&errand.deed, &start.input) {
            (Deed::Decide { approval, approve }, _) => {
                self.approval_with(approval).zip(Some(*approve))
            }
            (Deed::Say { text, .. }, Input::Decision(read)) => {
                let approval = self.approval_with(&read.approval);
                let is_yes = YES.contains(&&**text);
                if let Some(approval) = approval.filter(|_| is_yes) {
                    self.check_plain_yes(visit, session, approval);
                }
                approval.zip(Some(is_yes))
            }
            _ => None,
        };
        let request = match (decision, &errand.deed, asking) {
            (Some((approval, _)), ..) => self.turns[self.approvals[approval].turn].request,
            (None, Deed::Say { .. }, Some(request)) => {
                self.found.met(Situation::AnsweredQuestion);
                request
            }
            _ => errand.id,
        };
        self.sessions[session].messages += usize::from(matches!(start.input, Input::Message(_)));
        self.sessions[session].newest_turn = Some(self.turns.len());
        self.turns.push(TurnAccount {
            errand,
            session,
            request,
            approves: decision.filter(|(_, is_yes)| *is_yes).map(|(approval, _)| approval),
            interrupted: closed.filter(|_| !self.resumes),
            progress: Progress::default(),
        });
    }

    fn check_plain_yes(&mut self, visit: usize, session: usize, approval: usize) {
        self.found.met(Situation::PlainYes);
        let was_there = approval < self.visits[visit].approvals_before;
        require!(self.found, P4, was_there, "a yes approved what was stored after it was sent");
        let waits_here =
            |it: &&ApprovalAccount| it.verdict.is_none() && self.turns[it.turn].session == session;
        // Once time has passed, the others may have expired.
        let is_clear =
            self.weeks_passed > 0 || self.approvals.iter().filter(waits_here).count() == 1;
        require!(self.found, P4, is_clear, "a plain yes chose among several approvals");
    }

    fn follow(&mut self, visit: usize, turn: usize, event: &EventKind) {
        let TurnAccount { errand, session, progress, .. } = &mut self.turns[turn];
        match event {
            EventKind::Modelled(reply) => {
                let left = std::mem::replace(&mut progress.calls_without_result, reply.calls.len());
                require!(self.found, P11, left == 0, "{left} calls were left with no result");
                progress.has_model_spoken = true;
                // A model that writes no prose reads only the newest message.
                if reply.model == SPEAKER && !reply.wordless {
                    progress.cut.history |= self.sessions[*session].cut.history;
                    progress.cut.result |= self.sessions[*session].cut.result;
                }
            }
            EventKind::SentBack { fault: Fault::UnbackedClaim, .. } => {
                self.found.met(Situation::FalseClaimSentBack);
            }
            EventKind::Intended { tool, action, .. } => {
                let is_same = progress.open_action.is_none() || progress.open_action == *action;
                require!(self.found, P6, is_same, "{tool} is tried again with another key");
                (progress.open_action, progress.has_unused_intent) = (action.clone(), true);
            }
            EventKind::Called(called) => self.call_ended(turn, called),
            EventKind::Decided { approval, verdict, .. } => self.decided(turn, approval, *verdict),
            EventKind::Finished(ending) => {
                let is_whole = progress.calls_without_result == 0 && progress.open_action.is_none();
                require!(self.found, P11, is_whole, "a turn ended with a call that has no result");
                require!(self.found, P11, !progress.is_finished, "a turn ended twice");
                progress.is_finished = true;
                self.visits[visit].finished = Some(turn);
                if ending.warnings.iter().any(|it| it.code == "cancelled") {
                    self.found.met(Situation::TurnCancelled);
                } else if self.resumes && self.visits[visit].errand.id != errand.id {
                    self.found.met(Situation::TurnResumed);
                }
            }
            _ => {}
        }
    }

    fn call_ended(&mut self, turn: usize, called: &Called) {
        let progress = &mut self.turns[turn].progress;
        let is_expected = progress.calls_without_result > 0 || !progress.has_model_spoken;
        require!(self.found, P11, is_expected, "a call of {} got two results", called.tool);
        progress.calls_without_result = progress.calls_without_result.saturating_sub(1);
        progress.has_question |= matches!(called.outcome, Outcome::Asked(_));
        progress.has_unused_intent = false;
        if let Some(key) = progress.open_action.take() {
            self.action_ended(turn, &called.tool, &key, &called.outcome);
        }
        match &called.outcome {
            Outcome::Done { receipt, .. } => {
                if let Deed::Settle { action, done } = &self.turns[turn].errand.clone().deed {
                    self.action_settled(action, *done, receipt.is_some());
                }
            }
            Outcome::Waiting(shown) => self.proposed(turn, called, shown),
            Outcome::Refused { check, reason } => self.found.met(match check {
                Check::Allowlist => Situation::InventedToolRefused,
                Check::Schema => Situation::BrokenArgumentsRefused,
                Check::CutOff => Situation::CutOffReplyRefused,
                Check::Budget => Situation::RepeatedWriteRefused,
                Check::Access => Situation::OthersRecordRefused,
                Check::NoCondition => Situation::NoConditionRefused,
                Check::Tool if reason.starts_with("That is over") => Situation::RuleRefusal,
                _ => return,
            }),
            _ => {}
        }
    }

    fn proposed(&mut self, turn: usize, called: &Called, shown: &Approval) {
        let deltas = Vec::from_iter(shown.changes.iter().map(Delta::from));
        self.check_plan(turn, called, &deltas);
        let approval = self.approval_with(&shown.id).unwrap_or_else(|| {
            let (tool, is_allowed) = (&shown.tool, self.has_budget(turn, &shown.tool));
            require!(self.found, P3, is_allowed, "{tool} is proposed again in one request");
            self.approvals.push(ApprovalAccount {
                shown: shown.clone(),
                args: called.args.clone(),
                turn,
                weeks_passed: self.weeks_passed,
                verdict: None,
                commits: 0,
            });
            self.approvals.len() - 1
        });
        let known = &self.approvals[approval];
        require!(self.found, P4, known.shown == *shown, "approval {} has two faces", shown.id);
        let TurnAccount { progress, approves, .. } = &mut self.turns[turn];
        if !progress.has_model_spoken && approves.is_none() {
            self.found.met(Situation::EarlyYesShownAgain);
        }
        if !progress.proposed.contains(&approval) {
            progress.proposed.push(approval);
        }
    }

    fn decided(&mut self, turn: usize, id: &str, verdict: Verdict) {
        let place = self.approval_with(id).expect("the store closes only approvals that it has");
        let (approval, turn) = (&mut self.approvals[place], &mut self.turns[turn]);
        turn.progress.proposed.retain(|it| *it != place);
        let earlier = approval.verdict.replace(verdict);
        require!(self.found, P5, earlier.is_none(), "approval {id} was decided twice");
        match verdict {
            Verdict::Approved if turn.approves == Some(place) => {
                let is_in_time = approval.weeks_passed == self.weeks_passed;
                require!(self.found, P4, is_in_time, "approval {id} was approved after it expired");
            }
            Verdict::Rejected => {
                self.found.met(Situation::Rejected);
                self.spent.push((turn.request, approval.shown.tool.clone()));
            }
            Verdict::Expired => self.found.met(Situation::Expired),
            Verdict::Replaced => self.found.met(Situation::Replaced),
            Verdict::Outdated => self.found.met(Situation::Outdated),
            _ => {}
        }
    }
}

/// An event without its times, which come from the real clock.
fn described(event: &EventKind) -> String {
    match event {
        EventKind::Started(start) => format!("Started {:?}", start.input),
        EventKind::Modelled(reply) => {
            format!("{} says {:?} {:?} ({:?})", reply.model, reply.text, reply.calls, reply.finish)
        }
        EventKind::Called(Called { tool, args, outcome, .. }) => {
            format!("Called {tool} {args}: {}", serde_json::json!(outcome))
        }
        other => serde_json::json!(other).to_string(),
    }
}
