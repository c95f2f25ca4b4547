//! Finds the weights for an agent's examples. The same examples always give the same weights.
//!
//! Two models are trained apart and then averaged: one knows spelling, the other the encoder's
//! vectors. Trained as one, spelling would explain every example and leave the encoder unused.

use biseo_core::example::Example;
use candle_core::Result;
use fastrand::Rng;

use super::encoder::Encoder;
use super::features::{add_meaning, add_spelling, layout, words};
use super::labels::{Labels, OUTSIDE};
use super::phrasing::Phrasing;
use super::recombine::Recombiner;
use super::scale::Scales;
use super::sentence::Sentence;
use super::weights::{Lesson, Weights};
use crate::progress::Bar;

const SPELLING_PASSES: usize = 30;
const SPELLING_RATE: f32 = 0.05;
const MEANING_PASSES: usize = 16;
const MEANING_RATE: f32 = 0.04;
/// Real values are mostly words that no example has, so this share of them is hidden.
const HIDDEN_VALUES: f32 = 0.3;
const HIDDEN_PHRASING: f32 = 0.03;
const DROPPED_FACTS: f32 = 0.2;
const SENTENCES_PER_STEP: usize = 250;

/// All that there is to learn.
pub(super) struct Course<'a> {
    pub examples: &'a [Example],
    pub labels: &'a Labels,
    pub phrasing: &'a Phrasing,
}

impl Course<'_> {
    /// Advances `bar` by one for each example.
    pub(super) fn train(&self, encoder: &Encoder, bar: &Bar) -> Result<(Weights, Scales)> {
        let (meaning, spelling) =
            rayon::join(|| self.learn_meaning(encoder, bar), || self.learn_spelling());
        let (meaning, scales) = meaning?;
        let mut weights = Weights::zero(self.labels.columns, scales.unit.mean.len());
        weights.absorb(&spelling, 0.5);
        weights.absorb(&meaning, 0.5);
        weights.drop_faint_facts();
        Ok((weights, scales))
    }

    fn learn_meaning(&self, encoder: &Encoder, bar: &Bar) -> Result<(Weights, Scales)> {
        let mut lessons = Vec::new();
        for chunk in self.examples.chunks(SENTENCES_PER_STEP) {
            let texts: Vec<_> = chunk.iter().map(|example| &*example.text).collect();
            for (example, encoded) in chunk.iter().zip(encoder.encode(&texts)?) {
                let sentence = Sentence::new(&example.text);
                let mut lesson = self.lesson(example, &sentence);
                add_meaning(&mut lesson.rows, &sentence, &encoded);
                lessons.push(lesson);
            }
            bar.advance(chunk.len() as u64);
        }
        let scales = Scales::of(lessons.iter().map(|lesson| &lesson.rows[..]));
        lessons.iter_mut().for_each(|lesson| scales.apply(&mut lesson.rows));

        let mut weights = Weights::zero(self.labels.columns, scales.unit.mean.len());
        for (index, rate) in schedule(lessons.len(), MEANING_PASSES, MEANING_RATE) {
            weights.learn(self.labels, &lessons[index], rate);
        }
        Ok((weights, scales))
    }

    /// Spelling needs no encoder, so every pass can afford fresh sentences.
    fn learn_spelling(&self) -> Weights {
        let recombiner = Recombiner::new(self.examples);
        let mut weights = Weights::zero(self.labels.columns, 0);
        let mut rng = Rng::with_seed(1);
        for (index, rate) in schedule(self.examples.len(), SPELLING_PASSES, SPELLING_RATE) {
            let example = recombiner.vary(&self.examples[index], &mut rng);
            let sentence = Sentence::new(&example.text);
            let mut lesson = self.lesson(&example, &sentence);
            // Any word can turn up in small talk, as in a value.
            let is_small_talk = example.tool.is_none() && example.marks.is_empty();
            let share = |tag: &usize| {
                if *tag != OUTSIDE || is_small_talk { HIDDEN_VALUES } else { HIDDEN_PHRASING }
            };
            let mut hidden = Vec::new();
            for word in words(&sentence) {
                let luck = rng.f32();
                hidden.extend(lesson.tags[word].iter().map(|tag| luck < share(tag)));
            }
            add_spelling(&mut lesson.rows, &sentence, &hidden);
            lesson.rows.iter_mut().for_each(|row| row.facts.retain(|_| rng.f32() >= DROPPED_FACTS));
            weights.learn(self.labels, &lesson, rate);
        }
        weights
    }

    fn lesson(&self, example: &Example, sentence: &Sentence) -> Lesson {
        let intent = self.labels.intent_of(example);
        let tags = self.labels.intents[intent].tags_of(sentence, &example.marks);
        Lesson { rows: layout(sentence, self.phrasing), intent, tags }
    }
}

/// Every lesson's index `passes` times in random order, with a rate that falls to zero.
fn schedule(lessons: usize, passes: usize, rate: f32) -> impl Iterator<Item = (usize, f32)> {
    let mut rng = Rng::with_seed(2);
    let mut order: Vec<_> = (0..passes).flat_map(|_| 0..lessons).collect();
    order.chunks_mut(lessons.max(1)).for_each(|pass| rng.shuffle(pass));
    let total = order.len() as f32;
    order
        .into_iter()
        .enumerate()
        .map(move |(done, index)| (index, rate * (1.0 - done as f32 / total)))
}
