//! Finds a title that the user has not typed to the letter.

use crate::words::squeezed;

/// What people add to a title when they speak of it.
const GENERIC: [&str; 17] = [
    "one",
    "thing",
    "appointment",
    "appt",
    "event",
    "task",
    "reminder",
    "session",
    "the",
    "my",
    "일정",
    "약속",
    "예약",
    "마감",
    "건",
    "거",
    "스케줄",
];
/// English words are compared without these.
const ENDINGS: [&str; 3] = ["ed", "s", "e"];

/// Any title that `is_meant` holds one of these, unless it is all single letters.
pub(super) fn parts(words: &str) -> Vec<String> {
    let letters = Vec::from_iter(telling(words).concat().chars().take(40));
    letters.windows(2).map(String::from_iter).collect()
}

/// Whether the title has all the telling words, in any order and however spaced ("인턴면접",
/// "the passport one"), or they have all of its own and one more ("trade fair run").
pub(super) fn is_meant(title: &str, words: &str) -> bool {
    let (own, said) = (telling(title), telling(words));
    // Korean is spaced freely, but "on" is not in "Python".
    let is_in_title =
        |word: &String| own.contains(word) || !word.is_ascii() && squeezed(title).contains(word);
    let has_title = own.len() + 1 >= said.len() && own.iter().all(|word| said.contains(word));
    let is_telling = |words: &[String]| words.iter().any(|word| word.len() > 2);
    is_telling(&own) && has_title || is_telling(&said) && said.iter().all(is_in_title)
}

fn telling(words: &str) -> Vec<String> {
    let stem = |word: String| {
        let korean = GENERIC.iter().filter(|it| it.chars().count() > 1 && !it.is_ascii());
        let stem = korean
            .chain(&ENDINGS)
            .find_map(|it| word.strip_suffix(it).filter(|stem| stem.len() > 3));
        stem.unwrap_or(&word).to_owned()
    };
    words
        .split(' ')
        .map(squeezed)
        .filter(|word| !word.is_empty() && !GENERIC.contains(&&**word))
        .map(stem)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacing_order_endings_and_generic_words_make_no_difference_but_other_words_do() {
        assert!(
            is_meant("인턴 면접", "인턴면접일정")
                && is_meant("Renew passport", "renewed my passport")
        );
        assert!(
            is_meant("Budget review", "review budget") && is_meant("Trade fair", "trade fair run")
        );
        assert!(!is_meant("Team lunch", "team dinner") && !is_meant("Dentist", "appointment"));
        assert!(
            !is_meant("Lunch on Friday", "one on one")
                && !is_meant("Plan B review", "plan A review")
        );
    }
}
