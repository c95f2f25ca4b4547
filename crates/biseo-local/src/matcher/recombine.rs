//! Makes new examples from the written ones, so that a phrasing is learnt apart from its values.

use std::collections::HashMap;

use biseo_core::example::{Example, Mark};
use fastrand::Rng;

use super::labels::leaf;
use super::sentence::{ends_in_consonant, is_syllable};

/// Values can stand in for each other when their arguments have the same name and language.
type Kind<'a> = (&'a str, Option<&'a str>, bool);

pub(super) struct Recombiner<'a> {
    values: HashMap<Kind<'a>, Vec<&'a str>>,
}

fn kind<'a>(example: &Example, mark: &'a Mark) -> Kind<'a> {
    (leaf(&mark.path), mark.fixed.as_deref(), example.text.contains(is_syllable))
}

impl<'a> Recombiner<'a> {
    pub(super) fn new(examples: &'a [Example]) -> Self {
        let mut values: HashMap<_, Vec<_>> = HashMap::new();
        for example in examples {
            for mark in &example.marks {
                let words = example.text.get(mark.range.clone());
                values.entry(kind(example, mark)).or_default().extend(words);
            }
        }
        Self { values }
    }

    /// The example with other values, and now and then typed another way.
    pub(super) fn vary(&self, example: &'a Example, rng: &mut Rng) -> Example {
        let is_unspaced = rng.f32() < 0.1;
        let is_lower_case = rng.f32() < 0.25;
        let retype = |words: &str| {
            let words = if is_unspaced { close_spaces(words) } else { words.to_owned() };
            if is_lower_case { words.to_lowercase() } else { words }
        };
        let is_closed = is_unspaced && example.text.contains(is_syllable);
        let frame = |words: &str| {
            if is_closed { retype(words.trim()) } else { retype(words) }
        };

        let mut varied = example.clone();
        varied.text.clear();
        let mut done = 0;
        for (mark, moved) in example.marks.iter().zip(&mut varied.marks) {
            varied.text += &frame(example.text.get(done..mark.range.start).unwrap_or(""));
            let start = varied.text.len();
            varied.text += &retype(self.other_value(example, mark, rng));
            moved.range = start..varied.text.len();
            done = mark.range.end;
        }
        let ending = example.text.get(done..).unwrap_or("");
        match rng.f32() {
            ..0.15 => varied.text += &frame(ending.trim_end_matches(['.', '!'])),
            ..0.3 if !ending.ends_with(['.', '?', '!']) => varied.text += &(frame(ending) + "."),
            _ => varied.text += &frame(ending),
        }
        varied
    }

    fn other_value(&self, example: &'a Example, mark: &'a Mark, rng: &mut Rng) -> &'a str {
        let own = example.text.get(mark.range.clone()).unwrap_or("");
        let has_particle =
            example.text.get(mark.range.end..).is_some_and(|rest| rest.starts_with(is_syllable));
        let consonant = |words: &str| words.chars().next_back().and_then(ends_in_consonant);
        let fits = |other: &&str| {
            !has_particle || consonant(other).is_none_or(|c| consonant(own) != Some(!c))
        };
        // Cue words and separators belong to the phrasing, not to the values.
        let is_phrasing = mark.fixed.is_some()
            || example.marks.iter().any(|other| {
                other.path.strip_prefix(&mark.path).is_some_and(|rest| rest.starts_with('.'))
            });
        let pool = self.values.get(&kind(example, mark)).filter(|_| !is_phrasing);
        let mut draws = (0..8).filter_map(|_| rng.choice(pool?).copied());
        draws.find(fits).unwrap_or(own)
    }
}

/// Drops the spaces after syllables, as people in a hurry do.
fn close_spaces(words: &str) -> String {
    let mut closed = String::new();
    for character in words.chars() {
        if character != ' ' || !closed.ends_with(is_syllable) {
            closed.push(character);
        }
    }
    closed
}
