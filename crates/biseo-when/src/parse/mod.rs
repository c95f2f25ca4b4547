//! From rows of terms to a [`Phrase`].

mod amounts;
mod point;
mod range;
mod repeat;
mod tree;

pub use amounts::join as join_amounts;
pub use tree::{Day, Hour, Phrase, Point, Repeat};

use crate::MAX_CHARS;
use crate::lex::term::{Portion, Term};
use crate::lex::{self, Lexer, Mode, Reading};
use crate::unclear::Doubt;

/// How much of an unknown word a question quotes, on either side of where reading stopped.
const QUOTED_LETTERS: usize = 20;

pub fn words(words: &str) -> Result<Phrase, Doubt> {
    let lexer = lexer(words, Mode::Phrase)?;
    whole(&lexer).map(|(_, phrase)| phrase)
}

pub fn lexer(words: &str, mode: Mode) -> Result<Lexer<'_>, Doubt> {
    match words.chars().nth(MAX_CHARS) {
        None => Ok(Lexer::new(words, mode)),
        Some(_) => Err(Doubt::TooLong),
    }
}

/// The simplest reading that covers all of the text and makes a phrase.
pub fn whole<'t>(lexer: &'t Lexer) -> Result<(Reading<'t>, Phrase), Doubt> {
    let text = lexer.text();
    let (reached, readings) = lexer.readings(0, |_, _| true).pop_last().unwrap_or_default();
    if reached < text.len() && !lexer.tokens(reached).is_empty() {
        return Err(Doubt::Tangled);
    }
    if reached < text.len() {
        return Err(Doubt::Unknown(
            text.original(text.word_around(reached, QUOTED_LETTERS)).to_owned(),
        ));
    }
    let parsed =
        |reading: Reading<'t>| phrase(&lex::terms(&reading)).map(|phrase| (reading, phrase));
    let doubt = if reached == 0 { Doubt::NoDate } else { Doubt::Tangled };
    readings.into_iter().find_map(parsed).ok_or(doubt)
}

pub fn phrase(terms: &[Term]) -> Option<Phrase> {
    let mut terms = amounts::join(terms);
    if terms.iter().any(|term| matches!(term, Term::Every(..))) || is_weekday_habit(&terms) {
        // A repeat starts from now anyway: "앞으로 목요일마다".
        terms.retain(|term| *term != Term::Upcoming);
        repeat::phrase(&terms)
    } else {
        range::phrase(&terms)
    }
}

/// "평일 아침 7시" is a repeat without a word for "every".
fn is_weekday_habit(terms: &[Term]) -> bool {
    let mut days = terms.iter().filter(|term| term.is_day());
    days.next() == Some(&Term::Portion(Portion::Workweek))
        && terms.iter().any(|term| matches!(term, Term::Clock(_)))
}
