//! How long a model is trained, and what is kept from it so that it relies on no single thing.

use fastrand::Rng;

use super::weights::Lesson;
use crate::progress::Bar;

pub(super) struct Regimen {
    pub passes: usize,
    pub rate: f32,
    /// Real values are mostly words that no example has, so this share of them is hidden.
    pub hidden_values: f32,
    pub hidden_phrasing: f32,
    pub dropped_facts: f32,
    /// Of the encoder's vectors.
    pub dropped_numbers: f32,
}

impl Regimen {
    /// Every lesson's index once for each pass, in random order, with a rate that falls to zero.
    /// In all, it advances `bar` by the number of lessons.
    pub fn schedule(&self, lessons: usize, bar: &Bar) -> impl Iterator<Item = (usize, f32)> {
        let mut rng = Rng::with_seed(2);
        let mut order: Vec<_> = (0..self.passes).flat_map(|_| 0..lessons).collect();
        order.chunks_mut(lessons.max(1)).for_each(|pass| rng.shuffle(pass));
        let total = order.len() as f32;
        order.into_iter().enumerate().map(move |(done, index)| {
            if done.is_multiple_of(self.passes) {
                bar.advance(1);
            }
            (index, self.rate * (1.0 - done as f32 / total))
        })
    }

    pub fn thinned(&self, mut lesson: Lesson, rng: &mut Rng) -> Lesson {
        let (least, factor) =
            ((self.dropped_numbers * 256.0) as u8, (1.0 - self.dropped_numbers).recip());
        for row in &mut lesson.rows {
            let mut luck = vec![0; row.vector.len()];
            rng.fill(&mut luck);
            row.vector
                .iter_mut()
                .zip(luck)
                .for_each(|(value, luck)| *value *= if luck < least { 0.0 } else { factor });
            row.facts.retain(|_| rng.f32() >= self.dropped_facts);
        }
        lesson
    }
}
