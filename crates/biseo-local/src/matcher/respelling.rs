//! Reads a mistyped word as the examples' word that is one slip away.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use biseo_core::example::Example;
use unicode_normalization::UnicodeNormalization;

use super::encoder::Encoded;
use super::labels::leaf;
use super::sentence::{Sentence, overlap};

/// A word must occur this often in the examples to be what another is taken for.
const LEAST_USES: usize = 3;
/// Shorter words are all one slip apart. A Hangul syllable counts its letters.
const LEAST_LETTERS: usize = 4;
const LETTERS_FOR_TWO_SLIPS: usize = 8;
/// A long word with so many uses is no name, and stays corrected in a value too.
const USES_OF_COMMON_NOUNS: usize = 25;
/// An argument whose values are used this often on average has only a few that make sense.
const USES_OF_KEYWORDS: usize = 4;

pub(super) struct Speller {
    /// Each word, in decomposed lower case, with its uses.
    words: BTreeMap<String, usize>,
    /// The uses of each value of each argument.
    values: HashMap<String, HashMap<String, usize>>,
}

/// A message with its slips corrected.
pub(super) struct Respelt<'a> {
    pub text: String,
    /// Where each correction stands in `text`, and what was typed there.
    slips: Vec<(Range<usize>, &'a str)>,
}

fn words(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        (start..start + word.len(), word)
    })
}

fn letters(word: &str) -> String {
    word.to_lowercase().nfd().collect()
}

impl Speller {
    pub fn new(examples: &[Example]) -> Self {
        let mut speller = Self { words: BTreeMap::new(), values: HashMap::new() };
        for example in examples {
            words(&example.text)
                .for_each(|(_, word)| *speller.words.entry(letters(word)).or_default() += 1);
            for mark in &example.marks {
                let values = speller.values.entry(leaf(&mark.path).into()).or_default();
                *values.entry(example.text[mark.range.clone()].to_lowercase()).or_default() += 1;
            }
        }
        speller
    }

    /// The values of an argument that has only a few.
    pub fn keywords(&self, path: &str) -> Option<&HashMap<String, usize>> {
        self.values
            .get(leaf(path))
            .filter(|values| values.values().sum::<usize>() >= USES_OF_KEYWORDS * values.len())
    }

    /// None if it finds no slip. A word that the encoder has in one piece is a real word.
    pub fn respell<'a>(&self, sentence: &Sentence<'a>, encoded: &Encoded) -> Option<Respelt<'a>> {
        let typed = sentence.text;
        let (mut text, mut slips, mut done) = (String::new(), Vec::new(), 0);
        for (range, word) in
            words(typed).filter(|(range, _)| !sentence.dates().any(|date| overlap(date, range)))
        {
            let is_real = encoded
                .pieces
                .iter()
                .any(|it| it.range.start <= range.start && range.end <= it.range.end);
            let is_name = range.start > 0 && word.starts_with(char::is_uppercase);
            if let Some(meant) =
                (!is_real && !is_name).then(|| self.meant_by(&letters(word))).flatten()
            {
                text += &typed[done..range.start];
                slips.push((text.len()..text.len() + meant.len(), word));
                text += &meant;
                done = range.end;
            }
        }
        (!slips.is_empty()).then(|| Respelt { text: text + &typed[done..], slips })
    }

    fn meant_by(&self, typed: &str) -> Option<String> {
        let first = typed.chars().next().filter(|_| {
            typed.chars().count() >= LEAST_LETTERS && !self.words.contains_key(typed)
        })?;
        let slips = if typed.is_ascii() && typed.len() >= LETTERS_FOR_TWO_SLIPS { 2 } else { 1 };
        let alike =
            self.words.range(first.to_string()..).take_while(|(word, _)| word.starts_with(first));
        let near = alike.filter(|(word, uses)| {
            **uses >= LEAST_USES && strsim::osa_distance(word, typed) <= slips
        });
        near.max_by_key(|(word, uses)| (strsim::osa_distance(word, typed) == 1, **uses))
            .map(|(word, _)| word.nfc().collect())
    }

    /// Gives a value back as it was typed, since it may be a name that no example has. Dates and
    /// keywords stay corrected.
    pub fn restore(&self, read: &mut Example, respelt: &Respelt) {
        for (range, typed) in respelt.slips.iter().rev() {
            let is_own_words =
                read.marks.iter().filter(|mark| overlap(&mark.range, range)).any(|mark| {
                    let words = read.text.get(mark.range.clone()).unwrap_or_default();
                    let is_keyword = self
                        .keywords(&mark.path)
                        .is_some_and(|all| all.contains_key(&words.to_lowercase()));
                    // A question that is looked up as a whole gains by the correction.
                    let is_whole = words.len() == read.text.len();
                    mark.fixed.is_none()
                        && !is_keyword
                        && !is_whole
                        && biseo_when::find(words).iter().all(|it| it.len() < words.len())
                });
            let ends = || read.marks.iter().flat_map(|mark| [mark.range.start, mark.range.end]);
            let is_cut = ends().any(|end| range.start < end && end < range.end);
            let is_common = typed.is_ascii()
                && self
                    .words
                    .get(&respelt.text[range.clone()])
                    .is_some_and(|uses| *uses >= USES_OF_COMMON_NOUNS)
                && typed.len() > LEAST_LETTERS + 1;
            if (!is_own_words || is_common) && !is_cut {
                continue;
            }
            // A mark that ends within the word keeps its number of characters.
            let moved = |end: usize| match end {
                _ if end <= range.start => end,
                _ if end >= range.end => end + typed.len() - range.len(),
                _ => {
                    range.start
                        + typed
                            .chars()
                            .take(read.text[range.start..end].chars().count())
                            .map(char::len_utf8)
                            .sum::<usize>()
                }
            };
            let ranges = Vec::from_iter(
                read.marks.iter().map(|mark| moved(mark.range.start)..moved(mark.range.end)),
            );
            read.marks.iter_mut().zip(ranges).for_each(|(mark, range)| mark.range = range);
            read.text.replace_range(range.clone(), typed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrasing_and_keywords_are_corrected_and_other_values_are_not() {
        let example = |item| {
            Example::parse(
                Some("order"),
                &format!("Order [size large] [item paper {item}] 주문해줘"),
            )
            .unwrap()
        };
        let speller = Speller::new(&["cups", "clips", "bags", "plates"].map(example));
        let no_real_words = Encoded { pieces: Vec::new(), sentence: Vec::new() };
        let respelt = speller
            .respell(&Sentence::new("ordr larg papre towels 주문헤줘 Ordet"), &no_real_words)
            .unwrap();
        assert_eq!(respelt.text, "order large paper towels 주문해줘 Ordet");

        let mut read =
            Example::parse(Some("order"), "order [size large] [item paper towels] 주문해줘 Ordet")
                .unwrap();
        speller.restore(&mut read, &respelt);
        assert_eq!(read.marked(), "order [size large] [item papre towels] 주문해줘 Ordet");
    }
}
