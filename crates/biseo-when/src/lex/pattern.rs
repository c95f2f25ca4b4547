//! The notation of the lexicon, and its matcher.
//!
//! A pattern is a row of elements with spaces between them. `a|b` is a choice of words, `<name>`
//! is a class from [`super::classes`] and captures its number, and a final `?` makes an element
//! optional (an absent class captures 0).

use super::classes::Class;
use super::numerals::{Numeral, Script};
use super::term::Term;
use super::text::Text;

/// How much a match says about a sentence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strength {
    /// It is a date, wherever it stands.
    Sure,
    /// It is a date only beside other date words: "may", 월.
    Weak,
    /// It means nothing: particles, articles, commas.
    Glue,
    /// Glue that only an answer to a question has: "I mean", 해 줘.
    Chat,
}

pub struct Rule {
    pub strength: Strength,
    /// Of two readings of the same words, the one with the lower penalties wins.
    pub penalty: u32,
    pub elements: Vec<Element>,
    pub build: fn(&[i32]) -> Option<Vec<Term>>,
}

/// Lines of `Strength +penalty "pattern" [captures] if condition => terms;`.
macro_rules! rules {
    ($($strength:ident $(+$penalty:literal)? $pattern:literal $([$($capture:pat),*])?
        $(if $condition:expr)? => $($term:expr),*;)*) => {
        vec![$($crate::lex::pattern::Rule {
            strength: $crate::lex::pattern::Strength::$strength,
            penalty: 0 $(+ $penalty)?,
            elements: $pattern.split(' ').map($crate::lex::pattern::Element::new).collect(),
            build: |captures| match *captures {
                [$($($capture),*)?] $(if $condition)? => Some(vec![$($term),*]),
                _ => None,
            },
        }),*]
    };
}
pub(super) use rules;

pub struct Element {
    class: Class,
    optional: bool,
}

impl Element {
    pub fn new(notation: &'static str) -> Self {
        let bare = notation.strip_suffix('?').filter(|bare| !bare.is_empty());
        let name = bare.unwrap_or(notation);
        let class = match name.strip_prefix('<').and_then(|name| name.strip_suffix('>')) {
            Some(name) => Class::named(name),
            None => Class::literals(name),
        };
        Self { class, optional: bare.is_some() }
    }
}

/// One way in which a rule fits.
#[derive(Clone, Default)]
pub struct Match {
    pub end: usize,
    pub captures: Vec<i32>,
    /// Its first number.
    pub numeral: Option<Numeral>,
}

/// A text, with the numbers that start at each position.
pub struct Input<'a> {
    pub text: Text<'a>,
    pub numerals: Vec<Vec<Numeral>>,
    pub any_spacing: bool,
}

impl Input<'_> {
    /// Adds to `found` every way in which `elements` go on from `so_far`.
    pub fn extend(&self, elements: &[Element], so_far: Match, found: &mut Vec<Match>) {
        let Some((element, rest)) = elements.split_first() else {
            return found.push(so_far);
        };
        let at = so_far.end;
        let mut go_on = |end: usize, captures: &[i32], numeral: Option<Numeral>| {
            let captures = [&so_far.captures, captures].concat();
            let numeral = so_far.numeral.or(numeral);
            self.extend(rest, Match { end, captures, numeral }, found);
        };
        match &element.class {
            Class::Words(words) => {
                let first = self.text.get(at);
                for word in words.iter().filter(|word| Some(word.first) == first) {
                    if let Some(end) = self.text.word(at, word.spelling, self.any_spacing) {
                        go_on(end, word.value.as_slice(), None);
                    }
                }
            }
            Class::Number { scripts, digits, tells_padding } => {
                for numeral in self.numerals.get(at).into_iter().flatten() {
                    let length = numeral.end - at;
                    let fits = match numeral.script {
                        Script::Digits => digits.contains(&length),
                        script => scripts.contains(&script) && numeral.value < 10_000,
                    };
                    if fits {
                        let padded = i32::from(self.text.get(at) == Some('0'));
                        let captures = &[numeral.value, padded][..1 + usize::from(*tells_padding)];
                        go_on(numeral.end, captures, Some(*numeral));
                    }
                }
            }
        }
        if element.optional {
            go_on(at, element.class.captures().then_some(0).as_slice(), None);
        }
    }
}
