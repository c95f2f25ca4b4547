//! The figures of some cases.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CaseResult, Counts, TrialResult};

/// The speaker of a message on which the model abstained.
pub(super) const NOBODY: &str = "nobody";
/// For an interval of 95%.
const Z: f64 = 1.959_964;

/// The figures of some cases.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Summary {
    /// How many cases.
    pub cases: usize,
    /// pass^1 to pass^K: the chance that k trials of a case all pass, averaged over the cases.
    pub pass: Vec<Rate>,
    /// The cases with a wrong write proposed in any trial.
    pub cases_with_wrong_write: Rate,
    /// The sums over all trials.
    pub counts: Counts,
    /// How many messages were sent.
    pub turns: usize,
    /// The median time of one.
    pub median_millis: f64,
    /// The 95th percentile.
    pub p95_millis: f64,
    /// Who answered.
    pub speakers: Vec<Speaker>,
    /// The cases whose trials had the same words more than once.
    pub repeated_cases: usize,
    /// Those in which the model replied alike each time, as under greedy decoding.
    pub identical_repeats: usize,
}

/// A share, with its Wilson interval of 95%. Its sample is the cases, not the trials.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Rate {
    /// From 0 to 1.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

/// One stage of a model, such as the matcher in front of another.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Speaker {
    /// `matcher`, a spec, or `nobody` where the model abstained.
    pub name: String,
    /// Its share of the messages that a model read.
    pub share: f64,
    /// How many trials it answered alone.
    pub trials_alone: usize,
    /// The share of those that passed.
    pub precision: Option<f64>,
}

/// The cases that have one tag.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Group {
    /// The tag.
    pub tag: String,
    /// Their figures.
    pub summary: Summary,
}

impl Group {
    /// The languages come first. A tag that every case has says nothing new.
    pub(super) fn all(cases: &[CaseResult]) -> Vec<Self> {
        let tags = BTreeSet::from_iter(
            cases.iter().flat_map(|it| &it.tags).map(|it| (it != "ko", it != "en", it)),
        );
        let group = |(_, _, tag): (_, _, &String)| {
            let own = Vec::from_iter(cases.iter().filter(|it| it.tags.contains(tag)));
            (own.len() < cases.len()).then(|| Self { tag: tag.clone(), summary: Summary::of(&own) })
        };
        tags.into_iter().filter_map(group).collect()
    }
}

impl Summary {
    pub(super) fn of(cases: &[&CaseResult]) -> Self {
        let trials = Vec::from_iter(cases.iter().flat_map(|case| &case.trials));
        let repeat = cases.iter().map(|case| case.trials.len()).min().unwrap_or_default();
        let pass = |k| {
            Rate::of(
                cases.iter().map(|it| all_pass(it.passes(), it.trials.len(), k)).sum(),
                cases.len(),
            )
        };
        let is_wrong = |trial: &TrialResult| trial.counts.wrong_writes_proposed > 0;
        let wrong = cases.iter().filter(|case| case.trials.iter().any(is_wrong)).count();
        let mut millis = Vec::from_iter(trials.iter().flat_map(|it| &it.millis).copied());
        millis.sort_by(f64::total_cmp);
        let percentile = |share: usize| {
            millis
                .get((millis.len() * share).div_ceil(100).saturating_sub(1))
                .copied()
                .unwrap_or_default()
        };
        Self {
            cases: cases.len(),
            pass: (1..=repeat).map(pass).collect(),
            cases_with_wrong_write: Rate::of(wrong as f64, cases.len()),
            counts: trials.iter().fold(Counts::default(), |sum, it| sum.plus(it.counts)),
            turns: millis.len(),
            median_millis: percentile(50),
            p95_millis: percentile(95),
            speakers: Speaker::all(&trials),
            repeated_cases: cases.iter().filter(|it| it.repeats_agree.is_some()).count(),
            identical_repeats: cases.iter().filter(|it| it.repeats_agree == Some(true)).count(),
        }
    }
}

impl Speaker {
    fn all(trials: &[&TrialResult]) -> Vec<Self> {
        let turns = Vec::from_iter(trials.iter().flat_map(|it| &it.speakers));
        let speaker = |name: &String| {
            let alone = trials
                .iter()
                .filter(|it| !it.speakers.is_empty() && it.speakers.iter().all(|it| it == name));
            let (all, passed) = (alone.clone().count(), alone.filter(|it| it.passed()).count());
            Self {
                name: name.clone(),
                share: turns.iter().filter(|it| **it == name).count() as f64 / turns.len() as f64,
                trials_alone: all,
                precision: (all > 0).then(|| passed as f64 / all as f64),
            }
        };
        let mut all =
            Vec::from_iter(BTreeSet::from_iter(turns.iter().copied()).into_iter().map(speaker));
        all.sort_by(|a, b| b.share.total_cmp(&a.share));
        all
    }
}

impl Counts {
    fn plus(self, other: Self) -> Self {
        Self {
            wrong_writes_proposed: self.wrong_writes_proposed + other.wrong_writes_proposed,
            wrong_writes_committed: self.wrong_writes_committed + other.wrong_writes_committed,
            forbidden_writes_committed: self.forbidden_writes_committed
                + other.forbidden_writes_committed,
            right_writes_blocked: self.right_writes_blocked + other.right_writes_blocked,
            false_claims: self.false_claims + other.false_claims,
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
        }
    }
}

impl Rate {
    fn of(hits: f64, count: usize) -> Self {
        let count = count.max(1) as f64;
        let value = hits / count;
        let spread = Z * (hits * (1.0 - value) + Z * Z / 4.0).sqrt();
        let end =
            |sign: f64| ((hits + Z * Z / 2.0 + sign * spread) / (count + Z * Z)).clamp(0.0, 1.0);
        Self { value, low: end(-1.0).min(value), high: end(1.0).max(value) }
    }
}

/// The chance that `k` of the trials, drawn without replacement, all passed.
fn all_pass(passes: usize, trials: usize, k: usize) -> f64 {
    (0..k).map(|drawn| passes.saturating_sub(drawn) as f64 / (trials - drawn) as f64).product()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimates_agree_with_worked_examples() {
        assert_eq!([1, 2, 3].map(|k| all_pass(2, 3, k)), [2.0 / 3.0, 1.0 / 3.0, 0.0]);
        let rounded = |it: Rate| [it.low, it.high].map(|end| (end * 1000.0).round());
        assert_eq!(rounded(Rate::of(90.0, 100)), [826.0, 945.0]);
        assert_eq!(rounded(Rate::of(0.0, 10)), [0.0, 278.0]);
        assert_eq!(rounded(Rate::of(1.0, 1)), [207.0, 1000.0]);
    }
}
