//! A linear model that scores intents and taggings together, and its gradient step.

use super::chain::{Chain, highest};
use super::dots::add_dots;
use super::facts::Facts;
use super::features::Row;
use super::labels::{After, Intent, Labels, OUTSIDE};

/// Gradients below this are skipped, which keeps the fit quick.
const NEGLIGIBLE: f32 = 0.003;

pub(super) struct Weights {
    columns: usize,
    pub facts: Facts,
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
#[derive(Clone)]
pub(super) struct Lesson {
    pub rows: Vec<Row>,
    pub intent: usize,
    pub tags: Vec<usize>,
}

impl Weights {
    pub(super) fn zero(columns: usize, width: usize) -> Self {
        Self {
            columns,
            facts: Facts::default(),
            vectors: vec![0.0; columns * width],
            steps: vec![0.0; columns * columns],
        }
    }

    fn width(&self) -> usize {
        self.vectors.len() / self.columns
    }

    /// Each row's score in each column.
    fn scores(&self, rows: &[Row]) -> Vec<f32> {
        let mut scores = vec![0.0; rows.len() * self.columns];
        add_dots(
            &self.vectors,
            self.width(),
            &Vec::from_iter(rows.iter().map(|row| &row.vector[..])),
            &mut scores,
        );
        // Compiled once more for the widest vectors that the processor has.
        pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                for (row, scores) in rows.iter().zip(scores.chunks_exact_mut(self.columns)) {
                    for fact in &row.facts {
                        self.facts.score(*fact, scores);
                    }
                }
            },
        );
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
        temperature: f64,
    ) -> Vec<Candidate> {
        let scores = self.scores(rows);
        let Some(whole) = scores.len().checked_sub(self.columns) else { return Vec::new() };
        let (units, whole) = scores.split_at(whole);
        let sum = |values: &[f32], [own, shared]: [usize; 2]| values[own] + values[shared];
        let mut unit_scores = Vec::new();
        let accounts = rivals.iter().map(|&index| {
            let intent = &labels.intents[index];
            unit_scores.clear();
            for unit in units.chunks_exact(self.columns) {
                unit_scores.extend(intent.tags.iter().map(|tag| sum(unit, *tag)));
            }
            let step_score =
                |previous, tag| sum(&self.steps, self.step_indices(intent, previous, tag));
            let chain = Chain::new(intent.tags.len(), &unit_scores, step_score);
            ((chain.log_total + f64::from(whole[intent.column])) / temperature, chain)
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
        let rivals = labels.rivals(match (&answer.kind.tool, &answer.kind.refers) {
            (Some(tool), _) if answer.kind.amends => After::Proposal(tool),
            (_, Some(_)) => After::Change,
            _ => After::Unclear,
        });
        let candidates = self.candidates(labels, &rivals, &lesson.rows, 1.0);

        let whole = lesson.tags.len();
        let mut gradients = vec![vec![0.0; self.columns]; lesson.rows.len()];
        gradients[whole][answer.column] += 1.0;
        let mut previous = OUTSIDE;
        for (gradient, &tag) in gradients.iter_mut().zip(&lesson.tags) {
            self.credit(answer, previous, tag, 1.0, rate, gradient);
            previous = tag;
        }
        for candidate in candidates.iter().filter(|each| each.probability > 1e-3) {
            let intent = &labels.intents[candidate.intent];
            gradients[whole][intent.column] -= candidate.probability as f32;
            candidate.chain.marginals(|unit, previous, tag, probability| {
                let amount = (candidate.probability * probability) as f32;
                if amount > 1e-5 {
                    self.credit(intent, previous, tag, -amount, rate, &mut gradients[unit]);
                }
            });
        }

        let width = self.width();
        for (row, gradient) in lesson.rows.iter().zip(&gradients) {
            let moved = (0..).zip(gradient).filter(|(_, value)| value.abs() > NEGLIGIBLE);
            let moved = Vec::from_iter(moved.map(|(column, value)| (column, rate * value)));
            for &(column, amount) in &moved {
                add_scaled(
                    &mut self.vectors[column as usize * width..][..width],
                    &row.vector,
                    amount,
                );
            }
            for fact in row.facts.iter().filter(|_| !moved.is_empty()) {
                self.facts.add(*fact, &moved, self.columns);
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

    /// Adds `share` of another model's weights to these.
    pub(super) fn absorb(&mut self, other: &Self, share: f32) {
        add_scaled(&mut self.vectors, &other.vectors, share);
        add_scaled(&mut self.steps, &other.steps, share);
        for (fact, mut weights) in other.facts.iter() {
            weights.iter_mut().for_each(|(_, weight)| *weight *= share);
            self.facts.add(fact, &weights, self.columns);
        }
    }
}

pub(super) fn add_scaled(sum: &mut [f32], values: &[f32], scale: f32) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}
