//! From text to rows of [`Term`]s.
//!
//! Korean is often typed without spaces, and a syllable such as 일 is a number, a unit and a
//! weekday. So the lexer keeps every reading, and the parser takes the simplest one that fits.

mod classes;
mod english;
mod korean;
mod numerals;
mod pattern;
mod symbols;
pub mod term;
mod text;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use numerals::Numeral;
pub use numerals::Script;
pub use pattern::Strength;
use pattern::{Input, Match, Rule};
use term::Term;
pub use text::{Text, is_latin};

use crate::language::is_hangul;

static LEXICON: LazyLock<Vec<Rule>> = LazyLock::new(symbols::lexicon);

/// How many readings are kept for each position, and how many tokens one may have.
/// Together they bound the work for each letter.
const MAX_READINGS: usize = 24;
const MAX_TOKENS: usize = 32;

/// What a token costs before its rule's penalty, so that longer words win.
const TOKEN_COST: u32 = 10;

/// What the text is.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// A date and nothing else.
    Phrase,
    /// An answer to a question, with its politeness.
    Reply,
    /// A sentence, where spaces tell 내 일 from 내일.
    Sentence,
}

/// One meaning of some letters.
#[derive(Debug)]
pub struct Token {
    pub letters: Range<usize>,
    pub terms: Vec<Term>,
    pub strength: Strength,
    /// Its first number.
    pub numeral: Option<Numeral>,
    cost: u32,
}

/// Tokens that follow one another.
pub type Reading<'t> = Vec<&'t Token>;

pub fn terms(reading: &[&Token]) -> Vec<Term> {
    reading.iter().flat_map(|token| token.terms.iter().copied()).collect()
}

pub struct Lexer<'a> {
    input: Input<'a>,
    mode: Mode,
    tokens: Vec<OnceCell<Vec<Token>>>,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str, mode: Mode) -> Self {
        let text = Text::new(source);
        let numerals = (0..text.len()).map(|at| numerals::numerals(&text, at)).collect();
        let tokens = (0..text.len()).map(|_| OnceCell::new()).collect();
        Self { input: Input { text, numerals, any_spacing: mode != Mode::Sentence }, mode, tokens }
    }

    pub fn text(&self) -> &Text<'a> {
        &self.input.text
    }

    /// Every token that starts at `at`.
    pub fn tokens(&self, at: usize) -> &[Token] {
        self.tokens.get(at).map_or(&[], |cell| cell.get_or_init(|| self.scan(at)))
    }

    fn scan(&self, at: usize) -> Vec<Token> {
        let mut tokens: Vec<Token> = Vec::new();
        if self.text().splits(at, is_latin) {
            return tokens;
        }
        let mut matches = Vec::new();
        for rule in LEXICON
            .iter()
            .filter(|rule| rule.strength != Strength::Chat || self.mode == Mode::Reply)
        {
            self.input.extend(&rule.elements, Match { end: at, ..Match::default() }, &mut matches);
            for Match { end, captures, numeral } in matches.drain(..) {
                let Some(terms) = (rule.build)(&captures) else {
                    continue;
                };
                let cost = TOKEN_COST + rule.penalty;
                let token =
                    Token { letters: at..end, terms, strength: rule.strength, numeral, cost };
                match tokens
                    .iter_mut()
                    .find(|old| old.letters == token.letters && old.terms == token.terms)
                {
                    Some(old) if old.cost > cost => *old = token,
                    Some(_) => {}
                    None => tokens.push(token),
                }
            }
        }
        // The 3 of 3일 is not an hour before a Sunday.
        let has_unit = |token: &Token| {
            self.text().get(token.letters.end).is_some_and(|c| "년월일주달시분".contains(c))
        };
        tokens.retain(|token| !(matches!(token.terms[..], [Term::Number(_)]) && has_unit(token)));
        // "다음 날 이틀" is not "the next two days".
        tokens.retain(|token| {
            !(matches!(token.terms[..], [Term::Nearest(_)])
                && self.text().get(token.letters.end) == Some('날'))
        });
        // 내일 is never 내 and 일, nor 금요일 a Friday and a Sunday.
        let is_word = |token: &Token| token.strength == Strength::Sure && token.numeral.is_none();
        if self.text().get(at).is_some_and(is_hangul)
            && tokens.iter().any(|token| is_word(token) && token.letters.len() > 1)
        {
            tokens.retain(|token| is_word(token) || token.letters.len() > 1);
        }
        tokens
    }

    /// The readings that start at `start`, by where they end, the simplest first.
    /// `may_follow` is asked before a token joins a reading.
    pub fn readings(
        &self,
        start: usize,
        may_follow: impl Fn(&[&Token], &Token) -> bool,
    ) -> BTreeMap<usize, Vec<Reading<'_>>> {
        let mut open = BTreeMap::from([(start, vec![Reading::new()])]);
        let mut done = BTreeMap::new();
        while let Some((at, mut readings)) = open.pop_first() {
            readings
                .sort_by_cached_key(|reading| reading.iter().map(|token| token.cost).sum::<u32>());
            readings.truncate(MAX_READINGS);
            for token in self.tokens(at) {
                for reading in &readings {
                    // Nothing that has a meaning is said twice in a row.
                    let stutters = !token.terms.is_empty()
                        && reading.last().is_some_and(|last| last.terms == token.terms);
                    if reading.len() < MAX_TOKENS && !stutters && may_follow(reading, token) {
                        open.entry(token.letters.end)
                            .or_default()
                            .push([reading, &[token][..]].concat());
                    }
                }
            }
            done.insert(at, readings);
        }
        done
    }
}
