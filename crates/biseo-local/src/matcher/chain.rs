//! The arithmetic of a linear-chain conditional random field, for one intent and one sentence.

use super::labels::{OUTSIDE, may_follow};

/// How well each tag suits each unit and the tag before it, as factors that multiply.
pub(super) struct Chain {
    tags: usize,
    /// `[unit * tags + tag]`, rescaled so that each unit's row of `forward` sums to one.
    units: Vec<f64>,
    /// `[previous * tags + tag]`
    steps: Vec<f64>,
    /// Like `units`, after a row for the start.
    forward: Vec<f64>,
    /// The logarithm of the summed weight of all taggings.
    pub log_total: f64,
}

/// Keeps one absurd score from underflowing every tagging to zero.
const LOWEST_SCORE: f32 = -80.0;
/// A beginning with less probability than this is not followed up.
const UNLIKELY: f64 = 1e-9;

impl Chain {
    /// `unit_scores` has a row of `tags` scores for each unit.
    pub(super) fn new(
        tags: usize,
        unit_scores: &[f32],
        step_score: impl Fn(usize, usize) -> f32,
    ) -> Self {
        let mut steps = vec![0.0; tags * tags];
        for (previous, row) in steps.chunks_exact_mut(tags).enumerate() {
            for (tag, step) in row.iter_mut().enumerate().filter(|it| may_follow(previous, it.0)) {
                *step = f64::from(step_score(previous, tag).exp());
            }
        }
        let (mut units, mut forward) =
            (vec![0.0; unit_scores.len()], vec![0.0; tags + unit_scores.len()]);
        // A sentence starts outside every argument.
        forward[OUTSIDE] = 1.0;
        let mut log_total = 0.0;
        for (unit, (scores, factors)) in
            unit_scores.chunks_exact(tags).zip(units.chunks_exact_mut(tags)).enumerate()
        {
            let (behind, reached) = forward[unit * tags..][..2 * tags].split_at_mut(tags);
            // Row by row, which the compiler can vectorise.
            for (weight, steps) in behind.iter().zip(steps.chunks_exact(tags)) {
                reached.iter_mut().zip(steps).for_each(|(sum, step)| *sum += weight * step);
            }
            let highest = scores.iter().copied().fold(f32::MIN, f32::max);
            for ((factor, score), reached) in factors.iter_mut().zip(scores).zip(&mut *reached) {
                *factor = f64::from((score - highest).max(LOWEST_SCORE).exp());
                *reached *= *factor;
            }
            let sum: f64 = reached.iter().sum();
            reached.iter_mut().chain(factors).for_each(|value| *value *= sum.recip());
            log_total += f64::from(highest) + sum.ln();
        }
        Self { tags, units, steps, forward, log_total }
    }

    fn step(&self, previous: usize, tag: usize) -> f64 {
        self.steps[previous * self.tags + tag]
    }

    /// Calls `visit(unit, previous, tag, probability)` for every pair of neighbouring tags.
    pub(super) fn marginals(&self, mut visit: impl FnMut(usize, usize, usize, f64)) {
        let mut ahead = vec![1.0; self.tags];
        for (unit, factors) in self.units.chunks_exact(self.tags).enumerate().rev() {
            let behind = &self.forward[unit * self.tags..];
            let from = |previous: usize| {
                let onward = (0..self.tags).map(|tag| {
                    let weight = self.step(previous, tag) * factors[tag] * ahead[tag];
                    visit(unit, previous, tag, behind[previous] * weight);
                    weight
                });
                onward.sum()
            };
            ahead = (0..self.tags).map(from).collect();
        }
    }

    /// The likeliest taggings, best first, each with its probability.
    pub(super) fn best(&self, count: usize) -> Vec<(Vec<usize>, f64)> {
        let likeliest = |mut paths: Vec<(Vec<usize>, f64)>| {
            paths.sort_by(|a, b| b.1.total_cmp(&a.1));
            paths.truncate(count);
            paths
        };
        // The best ones that end in each tag.
        let mut paths = vec![(Vec::new(), 1.0)];
        for factors in self.units.chunks_exact(self.tags) {
            let arrive = |tag: usize| {
                let weight = |(path, weight): &(Vec<usize>, f64)| {
                    weight * self.step(*path.last().unwrap_or(&OUTSIDE), tag) * factors[tag]
                };
                let likely = paths
                    .iter()
                    .map(|path| (path, weight(path)))
                    .filter(|(_, weight)| *weight > UNLIKELY);
                likeliest(
                    likely
                        .map(|((path, _), weight)| ([&path[..], &[tag]].concat(), weight))
                        .collect(),
                )
            };
            paths = (0..self.tags).flat_map(arrive).collect();
        }
        likeliest(paths)
    }
}

/// The index and value of the largest number.
pub(super) fn highest(values: impl Iterator<Item = f64>) -> (usize, f64) {
    values.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, 0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sums_agree_with_listing_every_tagging() {
        let (tags, length) = (5_usize, 4);
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20 {
            let mut table = |rows| -> Vec<Vec<f32>> {
                (0..rows).map(|_| (0..tags).map(|_| rng.f32() * 6.0 - 3.0).collect()).collect()
            };
            let (units, steps) = (table(length), table(tags));
            let chain = Chain::new(tags, &units.concat(), |a, b| steps[a][b]);

            let mut all: Vec<(Vec<usize>, f64)> = vec![(vec![OUTSIDE], 1.0)];
            for scores in &units {
                let mut longer = Vec::new();
                for (path, weight) in all {
                    let last = path[path.len() - 1];
                    for tag in (0..tags).filter(|tag| may_follow(last, *tag)) {
                        let factor = f64::from(scores[tag] + steps[last][tag]).exp();
                        longer.push(([&path[..], &[tag]].concat(), weight * factor));
                    }
                }
                all = longer;
            }
            let total: f64 = all.iter().map(|(_, weight)| weight).sum();
            assert!((chain.log_total - total.ln()).abs() < 1e-5);

            all.sort_by(|a, b| b.1.total_cmp(&a.1));
            let best = chain.best(5);
            assert_eq!(best.len(), 5);
            for ((tags, probability), (path, weight)) in best.iter().zip(&all) {
                assert_eq!(*tags, path[1..]);
                assert!((probability - weight / total).abs() < 1e-5);
            }

            chain.marginals(|unit, previous, tag, probability| {
                let through =
                    all.iter().filter(|(path, _)| path[unit..unit + 2] == [previous, tag]);
                let weight: f64 = through.map(|(_, weight)| weight).sum();
                assert!((probability - weight / total).abs() < 1e-5);
            });
        }
    }
}
