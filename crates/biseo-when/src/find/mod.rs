//! Date phrases inside a sentence.

mod evidence;
mod qualifiers;
mod words;

use std::ops::Range;

use crate::lex::term::Term;
use crate::lex::{self, Lexer, Mode, Strength, Text, Token};
use crate::parse;

/// After one of these, "Friday to Monday" is an old day and a new one, not a range.
const MOVING: &str = "move|moved|reschedule|change|push|shift|postpone|switch|bump|delay";

const PREPOSITIONS: &str = "at|on|in|for|during|@";

/// The byte ranges of the longest date phrases in a sentence, in order.
///
/// Phrases that would give a question are found too. Where something that cannot be read
/// qualifies a phrase ("화요일 말고 수요일"), the range holds it, so that it gives one.
///
/// ```
/// let sentence = "내일 3시 회의를 4시로 옮겨 줘";
/// let found: Vec<_> = biseo_when::find(sentence).into_iter().map(|at| &sentence[at]).collect();
/// assert_eq!(found, ["내일 3시", "4시"]);
/// ```
pub fn find(sentence: &str) -> Vec<Range<usize>> {
    let lexer = Lexer::new(sentence, Mode::Sentence);
    let text = lexer.text();
    let (mut found, mut at, mut is_moving) = (Vec::new(), 0, false);
    while at < text.len() {
        is_moving |= text.any_word(at, MOVING).is_some();
        // The "at 12" of "at 12:30" gives way to the phrase that goes further.
        let is_outrun = |end| {
            text.any_word(at, PREPOSITIONS).and_then(|next| longest(&lexer, next, is_moving))
                > Some(end)
        };
        match longest(&lexer, at, is_moving).filter(|&end| !is_outrun(end)) {
            Some(end) => {
                found.push(without_preposition(text, at..end, is_moving)..end);
                at = end;
            }
            None => at += 1,
        }
    }
    without_overlaps(qualifiers::widen(text, found).into_iter().map(|letters| text.bytes(letters)))
}

/// A widening may reach back over several phrases, and two phrases may share a character such as ½.
fn without_overlaps(ranges: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
    let mut apart: Vec<Range<usize>> = Vec::new();
    for mut range in ranges {
        while let Some(last) = apart.pop_if(|last| range.start < last.end) {
            range = last.start.min(range.start)..last.end.max(range.end);
        }
        apart.push(range);
    }
    apart
}

/// Where the longest phrase that starts at `start` ends.
fn longest(lexer: &Lexer, start: usize, is_moving: bool) -> Option<usize> {
    let text = lexer.text();
    let follows_to = text.any_word_before(start, "to|to_be|to_run").is_some();
    let parts_old_from_new = |token: &Token| is_moving && !follows_to && token.terms == [Term::To];
    let may_follow = |before: &[&Token], token: &Token| match before {
        [] => {
            token.strength != Strength::Glue
                && token.terms != [Term::To]
                && words::may_start(text, token)
        }
        _ => !parts_old_from_new(token) && words::may_follow(text, before, token),
    };
    let is_phrase = |reading: &Vec<&Token>| {
        let is_new_hour = is_moving
            && follows_to
            && matches!(lex::terms(reading)[..], [Term::Number(_)])
            && words::ends_clause(text, reading[0].letters.end);
        is_new_hour
            || words::may_end(text, reading)
                && evidence::is_date(text, reading)
                && parse::phrase(&lex::terms(reading)).is_some()
    };
    let readings = lexer.readings(start, may_follow);

    let (end, _) = readings.into_iter().rfind(|(_, readings)| readings.iter().any(is_phrase))?;
    let opens_bracket = (start..end)
        .filter_map(|at| text.get(at))
        .rfind(|c| "()[]".contains(*c))
        .is_some_and(|c| "([".contains(c));
    Some(text.any_word(end, ")|]").filter(|_| opens_bracket).unwrap_or(end))
}

/// Where the phrase starts without an "at" or "on" that adds nothing. "At 3" needs its "at".
fn without_preposition(text: &Text, letters: Range<usize>, is_moving: bool) -> usize {
    let reads = |start| parse::words(text.original(start..letters.end)).ok();
    let old_time = text
        .any_word(letters.start, "from")
        .filter(|_| is_moving && text.any_word(letters.end, "to").is_some());
    let needless = text
        .any_word(letters.start, PREPOSITIONS)
        .filter(|&start| reads(start) == reads(letters.start));
    old_time.or(needless).unwrap_or(letters.start)
}
