//! Centres the encoder's vectors and evens out their dimensions, a few of which would drown the rest.

use super::features::Row;
use super::weights::add_scaled;

/// How long a typical vector ends up, beside facts that count one each.
const LENGTH: f32 = 3.5;

pub(super) struct Scale {
    pub mean: Vec<f32>,
    pub factor: Vec<f32>,
}

impl Scale {
    fn of<'a>(rows: impl Iterator<Item = &'a Row>) -> Self {
        let vectors: Vec<_> =
            rows.map(|row| &row.vector).filter(|vector| !vector.is_empty()).collect();
        let width = vectors.first().map_or(0, |vector| vector.len());
        let share = 1.0 / vectors.len() as f32;
        let mut mean = vec![0.0; width];
        vectors.iter().for_each(|vector| add_scaled(&mut mean, vector, share));
        // The floor keeps a handful of similar examples from magnifying every difference.
        let mut variance = vec![1e-3; width];
        for vector in &vectors {
            for ((sum, value), mean) in variance.iter_mut().zip(*vector).zip(&mean) {
                *sum += share * (value - mean).powi(2);
            }
        }
        let factor = variance.iter().map(|variance| LENGTH / (variance * width as f32).sqrt());
        Self { factor: factor.collect(), mean }
    }

    fn apply(&self, row: &mut Row) {
        for ((value, mean), factor) in row.vector.iter_mut().zip(&self.mean).zip(&self.factor) {
            *value = (*value - mean) * factor;
        }
    }
}

/// The scales of a sentence's rows.
pub(super) struct Scales {
    pub unit: Scale,
    pub sentence: Scale,
}

impl Scales {
    pub(super) fn of<'a>(sentences: impl Iterator<Item = &'a [Row]> + Clone) -> Self {
        let split = sentences.filter_map(<[Row]>::split_last);
        Self {
            unit: Scale::of(split.clone().flat_map(|(_, units)| units)),
            sentence: Scale::of(split.map(|(whole, _)| whole)),
        }
    }

    pub(super) fn apply(&self, rows: &mut [Row]) {
        if let Some((whole, units)) = rows.split_last_mut() {
            self.sentence.apply(whole);
            units.iter_mut().for_each(|unit| self.unit.apply(unit));
        }
    }
}
