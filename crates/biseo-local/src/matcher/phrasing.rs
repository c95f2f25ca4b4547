//! The words that examples use around their arguments.
//!
//! Weights exist only for what was seen, so they cannot say that "니랑" is no particle or that a
//! word of the request is going unread. This vocabulary can.

use std::collections::{HashMap, HashSet};

use biseo_core::example::Example;

use super::sentence::is_syllable;

#[derive(Default)]
pub(super) struct Phrasing {
    /// How often each unmarked word occurs in the examples of tools.
    words: HashMap<String, usize>,
    syllables: HashSet<char>,
    /// The unmarked rest of each word that begins in a mark.
    particles: HashSet<String>,
    /// The tools with an example that is all values.
    need_no_cue: HashSet<String>,
}

impl Phrasing {
    pub(super) fn new(examples: &[Example]) -> Self {
        let mut phrasing = Self::default();
        for example in examples {
            phrasing.need_no_cue.extend(example.tool.clone().filter(|_| is_all_values(example)));
            let after_marks =
                example.marks.iter().filter_map(|mark| example.text.get(mark.range.end..));
            let particles = after_marks.filter_map(|rest| rest.split(|c| !is_syllable(c)).next());
            phrasing.particles.extend(particles.map(str::to_owned));
        }
        for word in
            examples.iter().filter(|example| example.tool.is_some()).flat_map(unmarked_words)
        {
            phrasing.syllables.extend(word.chars().filter(|c| is_syllable(*c)));
            *phrasing.words.entry(word).or_default() += 1;
        }
        let fillers =
            super::vary::fillers().flat_map(|all| all.split(|c: char| !c.is_alphanumeric()));
        for word in fillers.filter(|word| !word.is_empty()) {
            phrasing.syllables.extend(word.chars().filter(|c| is_syllable(*c)));
            *phrasing.words.entry(word.to_lowercase()).or_default() += 1;
        }
        phrasing
    }

    /// Words that occur once do not count, so that training, too, meets phrasing that looks new.
    pub(super) fn is_common(&self, word: &str) -> bool {
        self.words.get(&word.to_lowercase()).is_some_and(|count| *count > 1)
    }

    /// Whether a unit is a small word, a syllable or a mark that the phrasing has again and again.
    pub(super) fn is_usual(&self, unit: &str) -> bool {
        unit.chars().all(|c| self.syllables.contains(&c) || !c.is_alphanumeric())
            || self.is_common(unit)
            || super::english::class(unit) > 0
    }

    pub(super) fn is_particle(&self, rest_of_word: &str) -> bool {
        self.particles.contains(rest_of_word)
    }

    /// Whether a particle or a common word starts here, as when the spaces were left out.
    pub(super) fn starts(&self, rest_of_word: &str) -> bool {
        let mut heads =
            rest_of_word.char_indices().take(4).map(|(at, c)| &rest_of_word[..at + c.len_utf8()]);
        heads.any(|head| self.is_particle(head) || head.chars().count() > 1 && self.is_common(head))
    }

    /// Whether nothing in a reading asks for its tool, as something does in each of its examples.
    pub(super) fn lacks_cue(&self, reading: &Example) -> bool {
        reading.tool.as_ref().is_some_and(|tool| !self.need_no_cue.contains(tool))
            && is_all_values(reading)
    }

    /// How many of the reading's unmarked words no example of a tool has.
    pub(super) fn strange_words(&self, reading: &Example) -> usize {
        let is_known = |word: &String| {
            self.words.contains_key(word)
                || super::english::class(word) > 0
                || word.chars().all(|c| self.syllables.contains(&c))
        };
        unmarked_words(reading).iter().filter(|word| !is_known(word)).count()
    }
}

fn is_all_values(example: &Example) -> bool {
    example.marks.iter().all(|mark| mark.fixed.is_none()) && unmarked_words(example).is_empty()
}

pub(super) fn unmarked_words(example: &Example) -> Vec<String> {
    let is_marked = |at: usize| example.marks.iter().any(|mark| mark.range.contains(&at));
    let blank = |(at, c): (usize, char)| {
        if c.is_alphanumeric() && !is_marked(at) { c } else { ' ' }
    };
    let blanked: String = example.text.char_indices().map(blank).collect();
    blanked.split_whitespace().map(str::to_lowercase).collect()
}
