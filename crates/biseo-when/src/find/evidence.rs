//! Whether a row of words that can be read as a date is likely to be one.

use super::qualifiers::ended;
use super::words::{has, is_amount, is_english, is_homonym, is_link, is_one_of, is_short_weekday};
use crate::language::is_hangul;
use crate::lex::term::Term;
use crate::lex::{self, Script, Strength, Text, Token};
use crate::parse;

/// What a word often ends in, where a date follows with no space.
const WORD_ENDINGS: &str = "랑|와|과|을|를|은|는|에|서|고|도|의|한테|에게";

/// Whether the tokens are more likely a date than not.
pub fn is_date(text: &Text, reading: &[&Token]) -> bool {
    let (start, end) = (reading[0].letters.start, reading[reading.len() - 1].letters.end);
    // The 내일 of 안내일.
    let starts_inside_word =
        text.splits(start, is_hangul) && text.any_word_before(start, WORD_ENDINGS).is_none();
    if starts_inside_word
        && (end - start < 3
            || reading[0].strength == Strength::Weak && reading[0].letters.len() == 1)
        || !numbers_are_explained(reading)
    {
        return false;
    }
    if is_one_of(text, reading[0], "낼") {
        // "돈 낼 거야".
        return reading.len() > 1 || text.any_word(end, "수|거|것|때|돈|예정|생각").is_none();
    }
    if is_short_weekday(reading[0])
        && is_one_of(text, reading[0], "일|수")
        && !reading.get(1).is_some_and(|next| is_short_weekday(next) || is_link(next))
    {
        return false;
    }
    reading.iter().any(|token| token.strength == Strength::Sure && !is_homonym(token))
        || add_up_to_date(text, reading)
}

/// A bare number belongs to a date only in a range, or in "8 tonight".
fn numbers_are_explained(reading: &[&Token]) -> bool {
    let names_part =
        |token: &Token| has(token, |term| matches!(term, Term::Part(_) | Term::Meridiem(_)));
    (0..reading.len()).filter(|&at| matches!(reading[at].terms[..], [Term::Number(_)])).all(|at| {
        let (before, after) =
            (at.checked_sub(1).map(|at| reading[at]), reading.get(at + 1).copied());
        before.is_some_and(is_link)
            || after.is_some_and(|after| is_link(after) || names_part(after))
    })
}

/// Words that say nothing alone, but do together or in their place.
fn add_up_to_date(text: &Text, reading: &[&Token]) -> bool {
    let (first, end) = (reading[0], reading[reading.len() - 1].letters.end);
    let follows_preposition =
        text.any_word_before(first.letters.start, "on|to|for|is|on_the|to_the|for_the").is_some();
    let terms = parse::join_amounts(&lex::terms(reading));
    let is_counted = |term: &Term| {
        matches!(term, Term::Later(_) | Term::FromNow(_) | Term::Length(_) | Term::Shift(_))
    };
    match terms[..] {
        [Term::Part(_)] | [Term::Portion(_), ..] if !is_english(text, first) => {
            text.any_word(end, "에|엔").is_some()
        }
        [Term::Day(_)] | [Term::Till | Term::From | Term::Bound(_), Term::Day(_)] => {
            is_english(text, first)
                && (follows_preposition
                    || terms.len() > 1
                    || text.any_word(first.letters.start, "the").is_some()
                        && text.any_word_before(end, "st|nd|rd|th").is_some())
                && !is_one_of(text, first, "first|second|the_first|the_second")
        }
        [Term::Clock(_)] => first.numeral.is_some_and(|numeral| numeral.script == Script::English),
        [Term::Holiday(_)] => ended(text, end).is_some(),
        [Term::Amount(_)] => first.terms == [Term::Till],
        [Term::Month(_), Term::Day(_)] => reading.len() > 1 || text.any_word(end, "에|.").is_some(),
        [Term::Weekday(_)] | [Term::Week(_)] | [Term::Every(..)] => false,
        [
            Term::Lean(_) | Term::Every(..) | Term::Till | Term::Portion(_),
            Term::Weekday(_)
            | Term::Month(_)
            | Term::Holiday(_)
            | Term::Part(_)
            | Term::Portion(_)
            | Term::Day(_)
            | Term::Nth(_),
            ..,
        ]
        | [Term::Weekday(_), Term::Weekday(_), Term::Weekday(_), ..]
        | [Term::Weekday(_), Term::Dash | Term::To | Term::Every(..), ..]
        | [Term::Month(_), Term::Day(_), ..]
        | [Term::Holiday(_), Term::DaysOff(_), ..]
        | [Term::Week(_), Term::Weekday(_), ..]
        | [Term::Today(_), Term::Part(_), ..]
        | [Term::Part(_), Term::Every(..)]
        | [Term::Lunar, Term::Month(_), ..]
        | [Term::Now, Term::Since, _, ..]
        | [
            Term::From | Term::Between,
            Term::Number(_) | Term::Day(_),
            _,
            Term::Number(_) | Term::Day(_),
        ]
        | [Term::Clock(_), Term::Meridiem(_)] => true,
        _ => {
            terms.iter().any(is_counted)
                || reading.iter().any(|token| is_amount(token))
                    && terms.iter().any(|term| matches!(term, Term::Every(..)))
        }
    }
}
