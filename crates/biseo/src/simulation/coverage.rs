//! Counts the situations that the checks are about, since one that never occurs proves nothing.

use std::collections::BTreeMap;
use std::fmt;

macro_rules! situations {
    (faults: [$($fault:ident),+ $(,)?], others: [$($other:ident),+ $(,)?] $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Situation { $($fault,)+ $($other,)+ }

        const FAULTS: &[Situation] = &[$(Situation::$fault),+];
        const ALL: &[Situation] = &[$(Situation::$fault,)+ $(Situation::$other,)+];
    };
}

situations! {
    faults: [
        CrashBeforeCommit, CrashAfterCommit, CrashBeforeAction, CrashAfterAction,
        ErrorBeforeCommit, ErrorAfterCommit, ErrorBeforeAction, ErrorAfterAction,
        CrashWhilePlanning, ErrorWhilePlanning,
    ],
    others: [
        Turn, Commit, ToolRun, RecordChange, Undo,
        InventedToolRefused, BrokenArgumentsRefused, CutOffReplyRefused,
        RepeatedWriteRefused, RepeatedRequest, AnsweredQuestion,
        ApprovedChange, PlainYes, EarlyYesShownAgain, Rejected, Expired, Replaced, Outdated,
        RepeatedDecision, StaleCommit, RuleRefusal,
        ActionDelivered, IdempotentRetry, UnknownOutcome, UnknownOutcomeSettled,
        OthersRecordRefused, OthersApprovalOrReceiptRefused,
        NoConditionRefused, BulkChangeConfirmed,
        FalseClaimSentBack, FalseClaimFlagged,
        HistoryTrimmed, ResultTrimmed,
        TurnResumed, InterruptionReported, TurnCancelled,
    ],
}

#[derive(Default)]
pub struct Coverage(BTreeMap<Situation, u64>);

impl Coverage {
    pub fn count(&mut self, situation: Situation) {
        *self.0.entry(situation).or_default() += 1;
    }

    pub fn add(&mut self, other: &Self) {
        for (situation, count) in &other.0 {
            *self.0.entry(*situation).or_default() += count;
        }
    }

    pub fn times(&self, situation: Situation) -> u64 {
        self.0.get(&situation).copied().unwrap_or_default()
    }

    pub fn faults(&self) -> u64 {
        FAULTS.iter().map(|fault| self.times(*fault)).sum()
    }

    pub fn missing(&self) -> Vec<Situation> {
        self.missing_of(ALL)
    }

    pub fn missing_faults(&self) -> Vec<Situation> {
        self.missing_of(FAULTS)
    }

    fn missing_of(&self, wanted: &[Situation]) -> Vec<Situation> {
        wanted.iter().copied().filter(|it| !self.0.contains_key(it)).collect()
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(situation, count)| writeln!(f, "{count:>9} {situation:?}"))
    }
}
