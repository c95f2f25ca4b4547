//! Widens phrases over what changes their meaning but cannot be read, so that they give a
//! question and not a wrong date.

use std::ops::Range;

use crate::language::is_hangul;
use crate::lex::Text;
use crate::lex::term::Amount;
use crate::parse;

/// Between two phrases, these make one that the grammar does not read.
const JOINING: &str = "말고|빼고|빼고는|제외|제외하고|을_제외하고|을_제외한|은_빼고|이_아니라|가_아니라|아니라|아니고|아니면|\
    또는|혹은|이나|나|or|,_or|not|,_not|but_not|except|except_on|except_for|,_except|excluding|instead_of|after|before|following|of";
/// The same, after one phrase.
const EXCLUDING: &str = "말고|빼고|제외|제외하고|만_빼고|은_빼고|을_제외하고|을_제외한";
const NEGATING: &str = "not|not_on|except|except_on|excluding|other_than";
/// After a phrase, these bring in some event: "the Tuesday after the launch".
const RELATING: &str = "after|before|following|preceding|prior_to|closest_to|nearest|nearest_to";
/// Before a phrase, these count or pick in a way that is not defined.
const VAGUE: &str = "다다다음|다다음|다음|담|다다담|지난|저번|그_다음|그_전|그_주|그_달|그_해|같은_주|어느|몇_주_뒤|몇_주_후|몇_달_뒤|며칠_뒤|며칠_후|\
    매_달|홀수_주|짝수_주|둘째|셋째|넷째|음력|next|next_next|following|some|that|every|other|second|third|fourth|lunar";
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
    second.start < first.end
        || second.start == first.end && !is_destination
        || JOINING.split('|').any(joined)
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
    if let Some(start) = text
        .any_word_before(start, VAGUE)
        .or(text.any_word_before(start, NEGATING))
    {
        return text.word_around(start, REACH).start;
    }
    // In "회의 30분 전" and "생일 다음 날" the word before is what the amount counts from.
    let follows_noun = text
        .get(start.wrapping_sub(1))
        .is_some_and(|c| is_hangul(c) && !"은는이가을를에서랑와과도만로고면".contains(c));
    if follows_noun && counts_from_event(text, phrase) {
        word_before(start)
    } else {
        start
    }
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
    if let Some(end) = text.any_word(phrase.end, EXCLUDING) {
        return end;
    }
    // "Friday after the meeting" is still Friday; "the Friday after the meeting" is not.
    let is_picked = text.any_word_before(phrase.start, "the").is_some();
    let related = text.any_word(phrase.end, RELATING).filter(|_| is_picked);
    let open_shift = text
        .any_word_before(phrase.end, "before|after")
        .map(|_| phrase.end);
    let Some(end) = related.or(open_shift) else {
        return phrase.end;
    };
    let event = text
        .any_word(end, "the|my|our|his|her|their")
        .unwrap_or(end);
    if text.get(event).is_some_and(char::is_alphanumeric) {
        text.word_around(event, REACH).end
    } else {
        end
    }
}
