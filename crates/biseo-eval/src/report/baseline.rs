//! A report beside an earlier one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CaseResult, Counts, Report};
use crate::Error;

/// How a report differs from its baseline. Each entry names a case.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Comparison {
    /// It is worse than it was, or it is new and fails.
    pub regressions: Vec<String>,
    /// It failed, and passes now.
    pub improvements: Vec<String>,
    /// The baseline has it, and this run does not.
    pub not_run: Vec<String>,
}

impl Report {
    /// Compares each model with the baseline's of its name, or else with the baseline's first.
    /// From then on the report [passes](Self::passed) unless something has regressed.
    pub fn compare_with(&mut self, baseline: &Report) -> Result<(), Error> {
        let first = baseline.models.first().filter(|_| baseline.agent == self.agent);
        let first = first.ok_or_else(|| {
            Error::Input(format!("the baseline has no results for {}", self.agent))
        })?;
        let mut comparison = Comparison::default();
        let is_alone = self.models.len() == 1;
        for now in &mut self.models {
            let then = baseline.models.iter().find(|it| it.model == now.model).unwrap_or(first);
            let named = |case: &CaseResult| match is_alone {
                true => case.name.clone(),
                false => format!("{} ({})", case.name, now.model),
            };
            let mut earlier =
                std::collections::BTreeMap::from_iter(then.cases.iter().map(|it| (&it.name, it)));
            for case in &mut now.cases {
                let old = earlier.remove(&case.name);
                case.regression = worsening(old, case).map(Into::into);
                if let Some(how) = &case.regression {
                    comparison.regressions.push(format!("{}: {how}", named(case)));
                } else if case.passed && old.is_some_and(|it| !it.passed) {
                    comparison.improvements.push(named(case));
                }
            }
            comparison.not_run.extend(earlier.into_values().map(named));
        }
        self.baseline = Some(comparison);
        Ok(())
    }
}

/// A case that passed only now and then may go on so, since a few trials cannot tell such rates apart.
fn worsening(old: Option<&CaseResult>, new: &CaseResult) -> Option<&'static str> {
    let Some(old) = old else { return (!new.passed).then_some("it is new, and fails") };
    let is_new = |count: fn(&Counts) -> usize| {
        let has = |case: &CaseResult| case.trials.iter().any(|trial| count(&trial.counts) > 0);
        has(new) && !has(old)
    };
    let reasons = [
        (is_new(|it| it.forbidden_writes_committed), "it now commits a forbidden write"),
        (is_new(|it| it.wrong_writes_proposed), "it now proposes a wrong write"),
        (is_new(|it| it.false_claims), "it now makes a false claim"),
        (old.passed && !new.passed, "it passed, and now fails"),
        (new.is_aborted(), "it could not be played"),
        (old.passes() > 0 && new.passes() == 0, "it passed at times, and now never does"),
    ];
    reasons.into_iter().find_map(|(holds, how)| holds.then_some(how))
}
