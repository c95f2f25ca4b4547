//! A linear model that scores intents and taggings together, and its gradient step.

use std::collections::HashMap;

use super::chain::{Chain, highest};
use super::features::Row;
use super::labels::{Intent, Labels, OUTSIDE};

/// Gradients below this are skipped, which keeps the fit quick.
const NEGLIGIBLE: f32 = 0.003;
const FAINT: f32 = 0.003;

pub(super) struct Weights {
    columns: usize,
    /// A weight for each column, by fact.
    pub facts: HashMap<u64, Vec<f32>>,
    /// `[column * width + dimension]`, for the encoder's vectors.
    pub vectors: Vec<f32>,
    /// `[previous column * columns + column]`
    pub steps: Vec<f32>,
}

/// One intent's account of a sentence.
pub(super) struct Candidate {
    pub intent: usize,
    pub probability: f64,
    pub chain: Chain,
}

/// A sentence with its right answer.
pub(super) struct Lesson {
    pub rows: Vec<Row>,
    pub intent: usize,
    pub tags: Vec<usize>,
}

impl Weights {
    pub(super) fn zero(columns: usize, width: usize) -> Self {
        Self {
            columns,
            facts: HashMap::new(),
            vectors: vec![0.0; columns * width],
            steps: vec![0.0; columns * columns],
        }
    }

    fn width(&self) -> usize {
        self.vectors.len() / self.columns
    }

    fn score(&self, row: &Row) -> Vec<f32> {
        let width = self.width();
        let columns = 0..self.columns;
        let mut scores: Vec<f32> = columns
            .map(|column| dot(&self.vectors[column * width..][..width], &row.vector))
            .collect();
        for weights in row.facts.iter().filter_map(|fact| self.facts.get(fact)) {
            add_scaled(&mut scores, weights, 1.0);
        }
        scores
    }

    /// The two places in `steps` that score one tag after another.
    fn step_indices(&self, intent: &Intent, previous: usize, tag: usize) -> [usize; 2] {
        [0, 1].map(|kind| intent.tags[previous][kind] * self.columns + intent.tags[tag][kind])
    }

    /// An intent's probability sums over all its taggings, so words that make a good title say
    /// little about which tool is meant.
    pub(super) fn candidates(
        &self,
        labels: &Labels,
        rivals: &[usize],
        rows: &[Row],
    ) -> Vec<Candidate> {
        let scores: Vec<_> = rows.iter().map(|row| self.score(row)).collect();
        let Some((whole, units)) = scores.split_last() else {
            return Vec::new();
        };
        let sum =
            |values: &[f32], [own, shared]: [usize; 2]| f64::from(values[own] + values[shared]);
        let accounts = rivals.iter().map(|&index| {
            let intent = &labels.intents[index];
            let unit_scores =
                units.iter().map(|unit| intent.tags.iter().map(|tag| sum(unit, *tag)).collect());
            let step_score =
                |previous, tag| sum(&self.steps, self.step_indices(intent, previous, tag));
            let chain = Chain::new(intent.tags.len(), unit_scores, step_score);
            (chain.log_total + f64::from(whole[intent.column]), chain)
        });
        let accounts: Vec<_> = accounts.collect();
        let (_, top) = highest(accounts.iter().map(|(score, _)| *score));
        let total: f64 = accounts.iter().map(|(score, _)| (score - top).exp()).sum();
        let candidates = rivals.iter().zip(accounts).map(|(&intent, (score, chain))| Candidate {
            intent,
            probability: (score - top).exp() / total,
            chain,
        });
        candidates.collect()
    }

    /// One step of gradient ascent on the log-likelihood of the lesson's answer.
    pub(super) fn learn(&mut self, labels: &Labels, lesson: &Lesson, rate: f32) {
        let answer = &labels.intents[lesson.intent];
        let rivals = labels.rivals(answer.tool.as_deref().filter(|_| answer.amends));
        let candidates = self.candidates(labels, &rivals, &lesson.rows);

        let whole = lesson.tags.len();
        let mut gradients = vec![vec![0.0; self.columns]; lesson.rows.len()];
        gradients[whole][answer.column] += 1.0;
        let mut previous = OUTSIDE;
        for (gradient, &tag) in gradients.iter_mut().zip(&lesson.tags) {
            self.credit(answer, previous, tag, 1.0, rate, gradient);
            previous = tag;
        }
        for candidate in candidates.iter().filter(|each| each.probability > 1e-4) {
            let intent = &labels.intents[candidate.intent];
            gradients[whole][intent.column] -= candidate.probability as f32;
            candidate.chain.marginals(|unit, previous, tag, probability| {
                let amount = (candidate.probability * probability) as f32;
                if amount > 1e-6 {
                    self.credit(intent, previous, tag, -amount, rate, &mut gradients[unit]);
                }
            });
        }

        let width = self.width();
        for (row, gradient) in lesson.rows.iter().zip(&gradients) {
            let moved = gradient.iter().enumerate().filter(|(_, value)| value.abs() > NEGLIGIBLE);
            let mut is_moved = false;
            for (column, value) in moved {
                add_scaled(&mut self.vectors[column * width..][..width], &row.vector, rate * value);
                is_moved = true;
            }
            for fact in row.facts.iter().filter(|_| is_moved) {
                let weights = self.facts.entry(*fact).or_insert_with(|| vec![0.0; gradient.len()]);
                add_scaled(weights, gradient, rate);
            }
        }
    }

    fn credit(
        &mut self,
        intent: &Intent,
        previous: usize,
        tag: usize,
        amount: f32,
        rate: f32,
        gradient: &mut [f32],
    ) {
        for index in self.step_indices(intent, previous, tag) {
            self.steps[index] += rate * amount;
        }
        for column in intent.tags[tag] {
            gradient[column] += amount;
        }
    }

    /// Most facts were seen once and barely moved; without them the fit is a fraction of the size.
    pub(super) fn drop_faint_facts(&mut self) {
        self.facts.retain(|_, weights| weights.iter().any(|weight| weight.abs() > FAINT));
    }

    /// Adds `share` of another model's weights to these.
    pub(super) fn absorb(&mut self, other: &Self, share: f32) {
        add_scaled(&mut self.vectors, &other.vectors, share);
        add_scaled(&mut self.steps, &other.steps, share);
        for (fact, weights) in &other.facts {
            let sum = self.facts.entry(*fact).or_insert_with(|| vec![0.0; weights.len()]);
            add_scaled(sum, weights, share);
        }
    }
}

pub(super) fn add_scaled(sum: &mut [f32], values: &[f32], scale: f32) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

/// Sums in lanes, which the compiler may not do by itself for floats.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<16>(), b[..length].as_chunks::<16>());
    let mut lanes = [0.0; 16];
    for (a, b) in a.iter().zip(b) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}
