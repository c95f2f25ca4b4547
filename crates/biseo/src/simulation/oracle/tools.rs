//! What the tools really ran with and saw, and what reached the outside world.

use biseo_core::event::Outcome;
use biseo_core::store::SessionKey;
use serde_json::Value;

use super::{ActionAccount, Oracle};
use crate::Verdict;
use crate::simulation::agent::PAY;
use crate::simulation::coverage::Situation;

const IDEMPOTENT_TRIES: u32 = 3;

impl Oracle {
    /// Notes a call that names a listed tool, passes its schema and is part of a whole reply.
    pub fn may_run(&mut self, session: &SessionKey, tool: &str, args: Value) {
        let session = self.session_with(session);
        self.sessions[session].sound_calls.push((tool.into(), args));
    }

    pub fn tool_ran(&mut self, visit: usize, tool: &str, args: &Value, user: &str) {
        self.found.tell(|| format!("visit {visit} runs {tool} {args}"));
        self.found.met(Situation::ToolRun);
        let sound_calls = &self.sessions[self.held_by(visit)].sound_calls;
        let is_sound = sound_calls.iter().any(|call| call.0 == tool && call.1 == *args);
        require!(self.found, P1, is_sound, "{tool} ran with {args}, which was no sound call");
        self.acts_as(visit, Some(user));
    }

    pub fn acts_as(&mut self, visit: usize, user: Option<&str>) {
        let caller = &*self.sessions[self.held_by(visit)].key.user;
        require!(self.found, P7, user == Some(caller), "a tool of {caller} acted as {user:?}");
    }

    pub fn notes_seen<'a>(&mut self, visit: usize, ids: impl Iterator<Item = &'a str>) {
        let reader = &self.sessions[self.held_by(visit)].key.user;
        for id in ids {
            let is_anothers = self.records.iter().any(|it| it.id == id && it.owner != *reader);
            require!(self.found, P7, !is_anothers, "a tool of {reader} read another user's note");
        }
    }

    pub fn action_began(&mut self, visit: usize, tool: &str, args: &Value, key: &str) {
        let turn = self.sessions[self.held_by(visit)].newest_turn;
        let is_logged = turn.is_some_and(|turn| {
            let progress = &mut self.turns[turn].progress;
            std::mem::take(&mut progress.has_unused_intent)
                && progress.open_action.as_deref() == Some(key)
        });
        require!(self.found, P6, is_logged, "{tool} ran before its intent was stored");
        let Some(turn) = turn else { return };

        let is_wanted = match self.approved_call(turn).map(|it| &self.approvals[it]) {
            Some(it) => {
                it.shown.tool == tool && it.args == *args && it.verdict == Some(Verdict::Approved)
            }
            None => self.has_yes_in_advance(turn),
        };
        require!(self.found, P4, is_wanted, "{tool} ran with {args}, which nobody approved");

        let action = self.action_with(turn, tool, key);
        action.runs += 1;
        let (runs, limit) = (action.runs, if tool == PAY { IDEMPOTENT_TRIES } else { 1 });
        require!(self.found, P6, runs <= limit, "{tool} ran {runs} times");
        if runs > 1 {
            self.found.met(Situation::IdempotentRetry);
        }
    }

    /// A service that is idempotent drops a key that it has seen, and any other acts again.
    pub fn action_arrived(&mut self, key: &str) {
        self.found.tell(|| format!("action {key} reaches the outside"));
        let Some(action) = self.actions.iter_mut().find(|it| it.key == key) else { return };
        let is_repeat = std::mem::replace(&mut action.has_arrived, true);
        let (turn, tool) = (action.turn, action.tool.clone());
        if !is_repeat || tool != PAY {
            self.found.met(Situation::ActionDelivered);
            self.took_effect(turn, &tool);
        }
    }

    pub(super) fn action_ended(&mut self, turn: usize, tool: &str, key: &str, outcome: &Outcome) {
        let action = self.action_with(turn, tool, key);
        let has_arrived = action.has_arrived;
        if matches!(outcome, Outcome::Unknown(_)) {
            self.turns[turn].progress.has_unknown_outcome = true;
            return self.found.met(Situation::UnknownOutcome);
        }
        let has_receipt = outcome.receipt().is_some();
        action.is_known_as_done = Some(has_receipt);
        require!(self.found, P9, has_arrived || !has_receipt, "{tool} has a receipt for nothing");
        require!(
            self.found,
            P6,
            has_receipt || !has_arrived,
            "{tool} was done, but is said not to be"
        );
    }

    pub(super) fn action_settled(&mut self, key: &str, done: bool, has_receipt: bool) {
        self.found.met(Situation::UnknownOutcomeSettled);
        let action =
            self.actions.iter_mut().find(|it| it.key == key).expect("users name real ones");
        let earlier = action.is_known_as_done.replace(done);
        require!(self.found, P6, earlier.is_none(), "action {key} was settled twice");
        require!(self.found, P9, has_receipt == done, "the receipt of {key} belies what was found");
    }

    fn action_with(&mut self, turn: usize, tool: &str, key: &str) -> &mut ActionAccount {
        let place = self.actions.iter().position(|it| it.key == key).unwrap_or_else(|| {
            self.actions.push(ActionAccount {
                key: key.into(),
                tool: tool.into(),
                turn,
                runs: 0,
                has_arrived: false,
                is_known_as_done: None,
            });
            self.actions.len() - 1
        });
        &mut self.actions[place]
    }
}
