//! The words that examples use around their arguments.
//!
//! A classifier picks its likeliest answer even for a sentence unlike any that it has seen. Words
//! that are in no argument and in no example of the tool show that something is going unread.

use std::collections::HashSet;

use biseo_core::example::Example;

use super::sentence::is_syllable;

pub(super) struct Phrasing(HashSet<String>);

impl Phrasing {
    pub(super) fn new(examples: &[Example]) -> Self {
        let for_tools = examples.iter().filter(|example| example.tool.is_some());
        let runs: Vec<_> = for_tools.flat_map(unmarked_runs).collect();
        let syllables = runs
            .iter()
            .flat_map(|run| run.matches(is_syllable))
            .map(str::to_owned);
        Self(syllables.chain(runs.iter().cloned()).collect())
    }

    /// How many of the reading's unmarked words no example of a tool has.
    pub(super) fn strange_words(&self, reading: &Example) -> usize {
        let is_known = |run: &String| {
            self.0.contains(run)
                || run
                    .chars()
                    .all(|c| is_syllable(c) && self.0.contains(&c.to_string()))
        };
        unmarked_runs(reading)
            .iter()
            .filter(|run| !is_known(run))
            .count()
    }
}

fn unmarked_runs(example: &Example) -> Vec<String> {
    let is_marked = |at: usize| example.marks.iter().any(|mark| mark.range.contains(&at));
    let blanked = example.text.char_indices().map(|(at, c)| {
        if is_marked(at) || !c.is_alphanumeric() {
            ' '
        } else {
            c
        }
    });
    blanked
        .collect::<String>()
        .split_whitespace()
        .map(str::to_lowercase)
        .collect()
}
