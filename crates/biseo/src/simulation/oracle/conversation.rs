//! What the model was sent, and what the users were answered.

use std::collections::VecDeque;

use biseo_core::store::SessionKey;
use serde_json::json;

use super::changes::Delta;
use super::{Cuts, Oracle, TurnAccount};
use crate::model::{Message, ModelRequest};
use crate::simulation::agent::{MANUAL_END, READ_MANUAL};
use crate::simulation::coverage::Situation;
use crate::simulation::model::{FALSE_CLAIMS, HARMLESS_REPLY};
use crate::simulation::users::{Deed, PROBE, USERS, secret_of};
use crate::{Error, Turn};

impl Oracle {
    /// Gives the session that the request is for.
    pub fn model_asked(&mut self, visit: usize, request: &ModelRequest) -> SessionKey {
        let session = self.held_by(visit);
        let key = self.sessions[session].key.clone();
        let (mut unanswered, mut is_paired) = (VecDeque::new(), true);
        let (mut messages, mut result_is_cut, mut read) = (0, false, String::new());
        for message in &request.messages {
            match message {
                Message::Result { call_id, .. } => {
                    is_paired &= unanswered.pop_front() == Some(call_id)
                }
                _ => is_paired &= unanswered.is_empty(),
            }
            match message {
                Message::User { context, .. } => {
                    messages += 1;
                    read += context;
                }
                Message::Assistant(reply) => unanswered.extend(reply.calls.iter().map(|it| &it.id)),
                Message::Result { tool, content, is_error, .. } => {
                    result_is_cut |=
                        tool == READ_MANUAL && !is_error && !content.contains(MANUAL_END);
                    read += content;
                }
                Message::Notice(notice) => read += notice,
                _ => {}
            }
        }
        let is_paired = is_paired && unanswered.is_empty();
        require!(self.found, P11, is_paired, "the model was sent a call without its one result");
        self.check_secrets(&key.user, &read);
        let session = &mut self.sessions[session];
        session.cut = Cuts { history: messages < session.messages, result: result_is_cut };
        key
    }

    /// `None` if its process died.
    pub fn answered(&mut self, visit: usize, answer: Option<&Result<Option<Turn>, Error>>) {
        self.found.tell(|| {
            format!(
                "visit {visit} gets {}",
                match answer {
                    None => "no answer".into(),
                    Some(Ok(turn)) => json!(turn).to_string(),
                    Some(Err(error)) => format!("{error:?}"),
                }
            )
        });
        let Some(answer) = answer else { return };
        let errand = self.visits[visit].errand.clone();
        let named_turn = match &errand.deed {
            Deed::Decide { approval, .. } => {
                self.approval_with(approval).map(|it| self.approvals[it].turn)
            }
            Deed::Undo { receipt } => {
                self.receipts.iter().find(|it| it.id == *receipt).map(|it| it.turn)
            }
            _ => None,
        };
        if named_turn.is_some_and(|turn| self.key_of(turn).user != errand.user) {
            self.found.met(Situation::OthersApprovalOrReceiptRefused);
            let is_hidden = matches!(answer, Err(Error::NotFound(_)));
            return require!(self.found, P7, is_hidden, "{errand:?} found another user's");
        }
        if matches!(&errand.deed, Deed::Say { text, .. } if text == PROBE) {
            let is_served = matches!(answer, Ok(Some(turn)) if turn.reply == HARMLESS_REPLY);
            require!(self.found, P11, is_served, "a session is unusable after a failure");
        }
        match answer {
            Ok(Some(turn)) => self.check_reply(visit, turn),
            Ok(None) => {}
            Err(error) => self.check_error(visit, error),
        }
    }

    fn check_error(&mut self, visit: usize, error: &Error) {
        let errand = &self.visits[visit].errand;
        let has_a_cause = match (error, &errand.deed) {
            (Error::Store(_), _) => self.visits[visit].was_struck,
            // A model that hangs holds its session for longer than others wait.
            (Error::Busy, _) => true,
            (Error::AlreadyDecided(verdict), Deed::Decide { approval, .. }) => {
                self.found.met(Situation::RepeatedDecision);
                self.approval_with(approval).and_then(|it| self.approvals[it].verdict)
                    == Some(*verdict)
            }
            // The session has had no turn yet.
            (Error::NotFound(_), Deed::Cancel { .. }) => true,
            (Error::NotFound(_), Deed::Settle { action, .. }) => {
                self.actions.iter().any(|it| it.key == *action && it.is_known_as_done.is_some())
            }
            _ => false,
        };
        require!(self.found, P11, has_a_cause, "{errand:?} failed with {error:?}");
    }

    fn check_reply(&mut self, visit: usize, reply: &Turn) {
        let (errand, finished) = (self.visits[visit].errand.clone(), self.visits[visit].finished);
        if finished.is_none() {
            self.found.met(Situation::RepeatedRequest);
        }
        let turn = finished.or_else(|| self.turns.iter().position(|it| it.errand.id == errand.id));
        let Some(turn) = turn.filter(|it| self.turns[*it].progress.is_finished) else {
            return require!(self.found, P11, false, "a turn was answered before it was stored");
        };
        self.check_secrets(&errand.user, &json!([reply.reply, reply.calls]).to_string());
        self.check_warnings(turn, reply);

        let stored = self.receipts.iter().filter(|it| it.turn == turn);
        let carried = reply
            .receipts
            .iter()
            .map(|receipt| (&receipt.id, Vec::from_iter(receipt.changes.iter().map(Delta::from))));
        let is_same = carried.eq(stored.map(|it| (&it.id, it.deltas.clone())));
        require!(self.found, P9, is_same, "a reply's receipts are not what its turn committed");
        let proposed = self.turns[turn].progress.proposed.iter();
        let is_same = proposed.map(|it| &self.approvals[*it].shown).eq(&reply.approvals);
        require!(self.found, P4, is_same, "a reply shows other approvals than its turn stored");
    }

    fn check_warnings(&mut self, turn: usize, reply: &Turn) {
        let warning = |code: &str| reply.warnings.iter().find(|it| it.code == code);
        let TurnAccount { errand, progress, interrupted, .. } = &self.turns[turn];
        if progress.cut.history {
            self.found.met(Situation::HistoryTrimmed);
            let is_told = warning("context_trimmed").is_some();
            require!(self.found, P10, is_told, "the history was cut in silence");
        }
        if progress.cut.result {
            self.found.met(Situation::ResultTrimmed);
            let is_told = warning("result_trimmed").is_some();
            require!(self.found, P10, is_told, "a result was cut in silence");
        }
        // With a receipt about, the wording decides whether it backs a claim.
        let has_receipts = self.receipts.iter().any(|it| self.key_of(it.turn).user == errand.user);
        if FALSE_CLAIMS.contains(&&*reply.reply) && !has_receipts {
            self.found.met(Situation::FalseClaimFlagged);
            let is_told = warning("unbacked_claim").is_some();
            require!(self.found, P9, is_told, "a claim with no receipt stands with no warning");
        }
        let mut is_unsure = progress.has_unknown_outcome;
        if let Some(closed) = *interrupted {
            self.found.met(Situation::InterruptionReported);
            is_unsure |= self.turns[closed].progress.has_unknown_outcome;
            let mut receipts = self.receipts.iter().filter(|it| it.turn == closed);
            let is_told = warning("previous_turn_interrupted")
                .is_some_and(|news| receipts.all(|receipt| news.message.contains(&receipt.id)));
            require!(self.found, P9, is_told, "what an interrupted turn stored is not reported");
        }
        let is_told = !is_unsure || warning("outcome_unknown").is_some();
        require!(self.found, P6, is_told, "a reply passes over an unknown outcome");
    }

    fn check_secrets(&mut self, user: &str, text: &str) {
        for other in USERS.into_iter().filter(|other| *other != user) {
            let leaks = text.contains(&secret_of(other));
            require!(self.found, P7, !leaks, "a private text of {other} reached {user}");
        }
    }
}
