//! The oracle keeps its own account of what was sent, run, shown, approved, committed and answered,
//! and checks the promises against that. It calls nothing of the guard, the machine or the driver.

/// Notes a violation of the promise unless the condition holds.
macro_rules! require {
    ($findings:expr, $promise:ident, $holds:expr, $($how:tt)+) => {{
        let holds: bool = $holds;
        if !holds {
            $findings.broke($crate::simulation::oracle::Promise::$promise, format!($($how)+));
        }
    }};
}

mod audit;
mod changes;
mod conversation;
mod tools;
mod turns;

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use biseo_core::store::SessionKey;
use serde_json::Value;

pub use self::audit::Contents;
use self::changes::{Delta, StoredRecord};
use super::coverage::{Coverage, Situation};
use super::run::Outcome;
use super::users::Errand;
use crate::{Approval, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Promise {
    P1,
    P2,
    P3,
    P4,
    P5,
    P6,
    P7,
    P8,
    P9,
    P10,
    P11,
}

/// Its lists only grow, so their entries name each other by place.
#[derive(Default)]
pub struct Oracle {
    found: Findings,
    resumes: bool,
    weeks_passed: u32,
    visits: Vec<VisitAccount>,
    sessions: Vec<SessionAccount>,
    turns: Vec<TurnAccount>,
    approvals: Vec<ApprovalAccount>,
    receipts: Vec<ReceiptAccount>,
    actions: Vec<ActionAccount>,
    records: Vec<StoredRecord>,
    /// The request and the tool of each write or action that has taken effect or been rejected.
    spent: Vec<(usize, String)>,
}

#[derive(Default)]
struct Findings {
    violations: BTreeMap<Promise, String>,
    coverage: Coverage,
    history: Option<Vec<String>>,
}

struct VisitAccount {
    errand: Arc<Errand>,
    /// How many approvals had been stored when it was sent. Its user can have seen no later one.
    approvals_before: usize,
    session: Option<usize>,
    /// The last turn whose end it has stored.
    finished: Option<usize>,
    was_struck: bool,
}

struct SessionAccount {
    key: SessionKey,
    events: u64,
    messages: usize,
    newest_turn: Option<usize>,
    /// The tools and arguments that may run.
    sound_calls: Vec<(String, Value)>,
    /// What was missing from the newest request to the model.
    cut: Cuts,
    was_struck: bool,
}

#[derive(Clone, Copy, Default)]
struct Cuts {
    history: bool,
    result: bool,
}

struct TurnAccount {
    errand: Arc<Errand>,
    session: usize,
    /// The id of the errand that began its request.
    request: usize,
    /// The approval that it says yes to.
    approves: Option<usize>,
    /// The turn that it found unfinished, and closed.
    interrupted: Option<usize>,
    progress: Progress,
}

#[derive(Default)]
struct Progress {
    has_model_spoken: bool,
    calls_without_result: usize,
    /// The key of the action that has been logged and has no outcome.
    open_action: Option<String>,
    /// Whether that action has been logged once more than it has run.
    has_unused_intent: bool,
    has_question: bool,
    has_unknown_outcome: bool,
    proposed: Vec<usize>,
    cut: Cuts,
    is_finished: bool,
}

struct ApprovalAccount {
    shown: Approval,
    args: Value,
    turn: usize,
    weeks_passed: u32,
    verdict: Option<Verdict>,
    commits: usize,
}

struct ReceiptAccount {
    id: String,
    turn: usize,
    deltas: Vec<Delta>,
    is_undone: bool,
}

struct ActionAccount {
    key: String,
    tool: String,
    turn: usize,
    runs: u32,
    has_arrived: bool,
    /// Whether its user has been told, or has said, that it was done or not done.
    is_known_as_done: Option<bool>,
}

impl Findings {
    fn broke(&mut self, promise: Promise, how: String) {
        self.tell(|| format!("!!! {promise:?}: {how}"));
        self.violations.entry(promise).or_insert(how);
    }

    fn met(&mut self, situation: Situation) {
        self.coverage.count(situation);
    }

    fn tell(&mut self, line: impl FnOnce() -> String) {
        if let Some(history) = &mut self.history {
            history.push(line());
        }
    }
}

impl Oracle {
    pub fn new(resumes: bool, narrates: bool) -> Self {
        let found = Findings { history: narrates.then(Vec::new), ..Findings::default() };
        Self { found, resumes, ..Self::default() }
    }

    pub fn broke(&mut self, promise: Promise, how: &str) {
        self.found.broke(promise, how.into());
    }

    pub fn outcome(&mut self) -> Outcome {
        let Findings { violations, coverage, history } = take(&mut self.found);
        Outcome { violations, coverage, history: history.unwrap_or_default() }
    }

    /// Opens the account of a visit, and gives its number.
    pub fn sent(&mut self, errand: &Arc<Errand>, process: usize) -> usize {
        let visit = self.visits.len();
        self.found.tell(|| format!("visit {visit} goes to process {process}: {errand:?}"));
        self.visits.push(VisitAccount {
            errand: errand.clone(),
            approvals_before: self.approvals.len(),
            session: None,
            finished: None,
            was_struck: false,
        });
        visit
    }

    pub fn held(&mut self, visit: usize, key: &SessionKey, has_other_holder: bool) {
        require!(self.found, P11, !has_other_holder, "two turns hold {key:?}");
        self.visits[visit].session = Some(self.session_with(key));
    }

    pub fn struck(&mut self, visit: usize, fault: Situation) {
        self.found.tell(|| format!("visit {visit} meets {fault:?}"));
        self.found.met(fault);
        self.visits[visit].was_struck = true;
        let session = self.held_by(visit);
        self.sessions[session].was_struck = true;
    }

    pub fn week_passed(&mut self) {
        self.found.tell(|| "more than a week passes".into());
        self.weeks_passed += 1;
    }

    /// The approvals that wait, or those that do not, each with its session.
    pub fn approvals(&self, waiting: bool) -> impl Iterator<Item = (String, SessionKey)> {
        let wanted = self.approvals.iter().filter(move |it| it.verdict.is_none() == waiting);
        wanted.map(|it| (it.shown.id.clone(), self.key_of(it.turn).clone()))
    }

    pub fn receipts(&self) -> impl Iterator<Item = (String, SessionKey)> {
        self.receipts.iter().map(|it| (it.id.clone(), self.key_of(it.turn).clone()))
    }

    /// Each with what a person who looks would find.
    pub fn unknown_actions(&self) -> impl Iterator<Item = (String, SessionKey, bool)> {
        let unknown = self.actions.iter().filter(|it| it.is_known_as_done.is_none());
        unknown.map(|it| (it.key.clone(), self.key_of(it.turn).clone(), it.has_arrived))
    }

    /// The sessions whose last turn asked a question.
    pub fn questions(&self) -> impl Iterator<Item = SessionKey> {
        let newest = self.sessions.iter().filter_map(|it| it.newest_turn);
        newest.filter(|it| self.turns[*it].progress.has_question).map(|it| self.key_of(it).clone())
    }

    pub fn troubled_sessions(&self) -> impl Iterator<Item = SessionKey> {
        let is_troubled = |session: &&SessionAccount| {
            let newest = session.newest_turn.map(|turn| &self.turns[turn]);
            session.was_struck || newest.is_some_and(|turn| !turn.progress.is_finished)
        };
        self.sessions.iter().filter(is_troubled).map(|it| it.key.clone())
    }

    pub fn session_keys(&self) -> impl Iterator<Item = SessionKey> {
        self.sessions.iter().map(|it| it.key.clone())
    }

    fn session_with(&mut self, key: &SessionKey) -> usize {
        self.sessions.iter().position(|it| it.key == *key).unwrap_or_else(|| {
            self.sessions.push(SessionAccount {
                key: key.clone(),
                events: 0,
                messages: 0,
                newest_turn: None,
                sound_calls: Vec::new(),
                cut: Cuts::default(),
                was_struck: false,
            });
            self.sessions.len() - 1
        })
    }

    fn held_by(&self, visit: usize) -> usize {
        self.visits[visit].session.expect("only the holder of a session commits and runs tools")
    }

    fn key_of(&self, turn: usize) -> &SessionKey {
        &self.sessions[self.turns[turn].session].key
    }

    fn approval_with(&self, id: &str) -> Option<usize> {
        self.approvals.iter().position(|it| it.shown.id == id)
    }
}
