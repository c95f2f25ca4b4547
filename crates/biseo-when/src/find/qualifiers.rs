//! Widens phrases over what changes their meaning but cannot be read, so that they give a
//! question and not a wrong date.

use std::ops::Range;

use crate::language::is_hangul;
use crate::lex::Text;
use crate::lex::term::Amount;
use crate::parse;

/// Between two phrases, these make one that the grammar does not read.
const JOINING: &str = "아니|말고|빼고|빼고는|제외|제외하고|을_제외하고|을_제외한|은_빼고|이_아니라|가_아니라|아니라|아니고|아니면|\
    또는|혹은|이나|or|,_or|not|,_not|but_not|except|except_on|except_for|,_except|excluding|instead_of|after|before|following|of";
/// The same, after one phrase.
const EXCLUDING: &str = "말고|빼고|제외|제외하고|만_빼고|은_빼고|을_제외하고|을_제외한";
const NEGATING: &str = "not|not_on|except|except_on|excluding|other_than";
/// After a phrase, these bring in some event: "the Tuesday after the launch".
const RELATING: &str = "after|before|following|preceding|prior_to|closest_to|nearest|nearest_to";
/// Before a phrase, these count or pick in a way that is not defined.
const VAGUE: &str = "영업일|영업일로|영업일_기준|현지_시간|현지_시간으로|미국_시간|미국_시간으로|그쪽_시간|그쪽_시간으로|\
    그|다다다음|다다음|다음|담|다다담|지난|저번|그_다음|그_전|그_주|그_달|그_해|같은_주|어느|몇_주_뒤|몇_주_후|몇_달_뒤|며칠_뒤|며칠_후|\
    매_달|홀수_주|짝수_주|음력|next|next_next|following|every|other|lunar";
/// Before an English phrase, one of these makes it the start of a count: "2 business days from".
const UNITS: &str = "days|weeks|months|weeks_on|days_from|weeks_from";
/// After a phrase, a zone or a count that is not known.
const FOREIGN: &str =
    "ist|their_time|your_time|his_time|her_time|us_time|현지_시간|미국_시간|그쪽_시간|from_now";
/// These make what stands before them the point to count from: "추석 끝나고 수요일".
const ENDED: &str = "끝나고|끝나고_나서|끝나고_바로|끝나면|끝나자마자|끝난_뒤|끝난_후|끝난_다음|끝나는_날|마치고|\
    지나고|지나고_나서|지나고_바로|지나면|지난_뒤|지난_후|지난_다음";
/// The same in English, where they need one of `ONCE`: "the call tomorrow ends at 5" is tomorrow.
const ENDS: &str = "ends|end|has_ended|finishes|is_over|are_over";
const ONCE: &str = "after|after_the|once|once_the|when|when_the";
/// How far a widening reaches, in letters.
const REACH: usize = 20;

pub fn widen(text: &Text, phrases: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut widened: Vec<Range<usize>> = Vec::new();
    for phrase in phrases {
        let wide = qualified_start(text, &phrase)..qualified_end(text, &phrase);
        match widened.last_mut() {
            Some(last) if are_one(text, last, &wide) => {
                *last = last.start.min(wide.start)..last.end.max(wide.end)
            }
            _ => widened.push(wide),
        }
    }
    widened
}

fn are_one(text: &Text, first: &Range<usize>, second: &Range<usize>) -> bool {
    // In "내일 3시 4시로" the second is where the first moves to.
    let is_destination = text.any_word(second.end, "로|으로").is_some();
    let joined = |word| {
        text.word(first.end, word, false).is_some_and(|end| {
            end == second.start || text.any_word(end, "the|on|at") == Some(second.start)
        })
    };
    let is_either = text.attached(first.end) == Some('나') && second.start == first.end + 1;
    second.start < first.end
        || second.start == first.end
            && (text.any_word_before(first.end, EXCLUDING).is_some()
                || text.any_word_before(first.end, ENDED).is_some()
                || !is_destination && compete(text, first, second))
        || is_either
        || JOINING.split('|').any(joined)
}

/// Whether both name a day, or both an hour: "내일 7월 14일", "3시 4시".
fn compete(text: &Text, first: &Range<usize>, second: &Range<usize>) -> bool {
    let kinds = |letters: &Range<usize>| {
        let start = parse::words(text.original(letters.clone()))
            .map(|phrase| phrase.start)
            .unwrap_or_default();
        (start.day.is_exact() && start.day.holiday.is_none(), start.hour.clock.is_some())
    };
    let (first, second) = (kinds(first), kinds(second));
    first.0 && second.0 && !first.1 || first.1 && second == (false, true)
}

fn qualified_start(text: &Text, phrase: &Range<usize>) -> usize {
    let word_before = |at: usize| text.word_around(at.saturating_sub(1), REACH).start;
    // The extra syllables of 다다다음 and 저저저번.
    let stutters = (1..=REACH).take_while(|&back| {
        phrase.start.checked_sub(back).is_some_and(|at| {
            text.attached(at + 1).is_some() && text.get(at) == text.get(phrase.start)
        })
    });
    let start = phrase.start - stutters.count();
    let qualifier = text.any_word_before(start, VAGUE).or(text.any_word_before(start, NEGATING));
    // The 담 of 상담 is not one, nor the 그 of "그 3시 회의".
    let qualifies = |&at: &usize| {
        !text.splits(at, is_hangul)
            && (text.get(at) != Some('그')
                || start - at > 1
                || text.any_word(start, "다음|담|전").is_some())
    };
    if let Some(start) = qualifier.filter(qualifies) {
        return start;
    }
    // In "출장 끝나고 이틀 뒤" the days do not count from today.
    let ending = text
        .any_word_before(start, ENDED)
        .or(text.any_word_before(start, "끝난|끝나는"))
        .filter(|_| needs_origin(text, phrase));
    if let Some(ending) = ending {
        return word_before(ending);
    }
    let counts_from = text.any_word(start, "from|after|before").is_some()
        || text.any_word_before(start, "on|from").is_some();
    if let Some(start) = text.any_word_before(start, UNITS).filter(|_| counts_from) {
        return start;
    }
    // In "회의 30분 전" and "생일 다음 날" the word before is what the amount counts from.
    let follows_noun = text
        .get(start.wrapping_sub(1))
        .is_some_and(|c| is_hangul(c) && !"은는이가을를에서랑와과도만로고면".contains(c));
    if follows_noun && counts_from_event(text, phrase) { word_before(start) } else { start }
}

/// Whether the phrase is an amount or a bare weekday, whose date depends on where one counts from.
fn needs_origin(text: &Text, phrase: &Range<usize>) -> bool {
    parse::words(text.original(phrase.clone())).is_ok_and(|phrase| {
        let parse::Point { day, lead, shift, .. } = phrase.start;
        let is_unanchored = day == parse::Day { weekdays: day.weekdays, ..Default::default() };
        is_unanchored && (!day.is_empty() || lead.or(shift).is_some())
    })
}

/// Where a Korean word for "after it ends" that stands at `at` ends.
pub fn ended(text: &Text, at: usize) -> Option<usize> {
    let after_particle = text.any_word(at, "이|가|만|다");
    text.any_word(at, ENDED).or_else(|| text.any_word(after_particle?, ENDED))
}

fn counts_from_event(text: &Text, phrase: &Range<usize>) -> bool {
    let is_move = text.any_word(phrase.end, "로|으로").is_some();
    let is_earlier = text.any_word_before(phrase.end, "전").is_some();
    let counts = |point: parse::Point| {
        point.day.is_empty()
            && point.hour.clock.is_none()
            && (point.shift.is_some()
                || point.lead.is_some_and(|lead| lead != Amount::default()) && is_earlier)
    };
    !is_move && parse::words(text.original(phrase.clone())).is_ok_and(|phrase| counts(phrase.start))
}

fn qualified_end(text: &Text, phrase: &Range<usize>) -> usize {
    if let Some(end) = text.any_word(phrase.end, EXCLUDING).or(text.any_word(phrase.end, FOREIGN)) {
        return end;
    }
    let follows_once =
        || (phrase.start..phrase.end).any(|at| text.any_word_before(at, ONCE).is_some());
    if let Some(end) =
        ended(text, phrase.end).or(text.any_word(phrase.end, ENDS).filter(|_| follows_once()))
    {
        return end;
    }
    // The 27 of "7/14/27".
    if text.attached(phrase.end).is_some_and(|c| "/.:-".contains(c))
        && text.attached(phrase.end + 1).is_some_and(|c| c.is_ascii_digit())
    {
        return (phrase.end + 1..phrase.end + REACH)
            .find(|&at| text.attached(at).is_none_or(|c| !c.is_ascii_digit()))
            .unwrap_or(phrase.end);
    }
    // "Friday after the meeting" is still Friday; "the Friday after the meeting" is not.
    let is_picked = text.any_word_before(phrase.start, "the").is_some();
    let related = text.any_word(phrase.end, RELATING).filter(|_| is_picked);
    let open_shift = text.any_word_before(phrase.end, "before|after").map(|_| phrase.end);
    let Some(end) = related.or(open_shift) else {
        return phrase.end;
    };
    let event = text.any_word(end, "the|my|our|his|her|their").unwrap_or(end);
    if text.get(event).is_some_and(char::is_alphanumeric) {
        text.word_around(event, REACH).end
    } else {
        end
    }
}
