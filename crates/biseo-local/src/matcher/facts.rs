//! The weights of facts. Most facts are rare and move few columns, so only those are kept.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// Below this, a weight is not worth storing.
const FAINT: f32 = 0.002;

#[derive(Default)]
pub(super) struct Facts(HashMap<u64, Columns, BuildHasherDefault<AsItIs>>);

enum Columns {
    /// In the order of the columns.
    Few(Vec<(u32, f32)>),
    All(Vec<f32>),
}

/// A fact is a hash already.
#[derive(Default)]
pub(super) struct AsItIs(u64);

impl Hasher for AsItIs {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, byte| hash.rotate_left(8) ^ u64::from(*byte));
    }

    fn write_u64(&mut self, fact: u64) {
        self.0 = fact ^ fact >> 32;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl Facts {
    /// Adds a fact's weights to the columns' scores.
    #[inline(always)]
    pub fn score(&self, fact: u64, scores: &mut [f32]) {
        match self.0.get(&fact) {
            Some(Columns::Few(few)) => {
                few.iter().for_each(|(column, it)| scores[*column as usize] += it)
            }
            Some(Columns::All(all)) => {
                scores.iter_mut().zip(all).for_each(|(score, it)| *score += it)
            }
            None => {}
        }
    }

    /// Moves some of a fact's weights, of which there are `columns` in all.
    pub fn add(&mut self, fact: u64, amounts: &[(u32, f32)], columns: usize) {
        let own = self.0.entry(fact).or_insert(Columns::Few(Vec::new()));
        match own {
            Columns::All(all) => {
                amounts.iter().for_each(|(column, it)| all[*column as usize] += it)
            }
            Columns::Few(few) => {
                for &(column, amount) in amounts {
                    match few.binary_search_by_key(&column, |it| it.0) {
                        Ok(place) => few[place].1 += amount,
                        Err(place) => few.insert(place, (column, amount)),
                    }
                }
                if few.len() > columns / 4 {
                    let mut all = vec![0.0; columns];
                    few.iter().for_each(|(column, it)| all[*column as usize] = *it);
                    *own = Columns::All(all);
                }
            }
        }
    }

    /// Each fact with those of its weights that are not faint.
    pub fn iter(&self) -> impl Iterator<Item = (u64, Vec<(u32, f32)>)> {
        let all = self.0.iter().map(|(fact, columns)| {
            let mut weights = match columns {
                Columns::Few(few) => few.clone(),
                Columns::All(all) => (0..).zip(all.iter().copied()).collect(),
            };
            weights.retain(|(_, weight)| weight.abs() > FAINT);
            (*fact, weights)
        });
        all.filter(|(_, weights)| !weights.is_empty())
    }
}
