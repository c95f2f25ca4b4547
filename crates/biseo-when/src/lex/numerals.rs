//! Numbers in digits, Sino-Korean, native Korean and English.

use super::text::Text;

/// How a number is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Script {
    Digits,
    Sino,
    Native,
    English,
    /// "3rd" and "third".
    Ordinal,
}

#[derive(Clone, Copy, Debug)]
pub struct Numeral {
    pub value: i32,
    pub script: Script,
    pub end: usize,
}

/// Enough for a fraction of a second, and few enough to fit an `i32`.
const MAX_DIGITS: usize = 9;

const SINO_ONES: [&str; 9] = ["일", "이", "삼", "사", "오", "육", "칠", "팔", "구"];
const NATIVE_ONES: [&str; 9] =
    ["한", "두", "세|석", "네|넉", "다섯", "여섯", "일곱", "여덟|여덜", "아홉"];
const NATIVE_TENS: [&str; 5] = ["열", "스물|스무", "서른", "마흔", "쉰"];
const ENGLISH_SMALL: &str = "one two three four five six seven eight nine ten eleven twelve \
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const ENGLISH_TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const ORDINAL_SMALL: &str = "first second third fourth fifth sixth seventh eighth ninth tenth \
    eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth";

/// Every number that starts at `at`. 십일 gives both 10 and 11, since 일 may be a unit.
pub fn numerals(text: &Text, at: usize) -> Vec<Numeral> {
    let mut found = Vec::new();
    let mut add = |value, script, end| found.push(Numeral { value, script, end });
    match text.get(at) {
        Some('0'..='9') => digits(text, at, &mut add),
        Some('a'..='z') => english(text, at, &mut add),
        Some('가'..='힣') => {
            sino(text, at, &mut add);
            native(text, at, &mut add);
        }
        _ => {}
    }
    found
}

type Add<'a> = dyn FnMut(i32, Script, usize) + 'a;

fn digits(text: &Text, at: usize, add: &mut Add) {
    if text.splits(at, |c| c.is_ascii_digit()) {
        return;
    }
    let (mut value, mut end, mut next) = (0, at, text.get(at));
    while let Some(digit) = next.and_then(|c| c.to_digit(10)) {
        if end - at == MAX_DIGITS {
            return;
        }
        (value, end) = (value * 10 + digit as i32, end + 1);
        next = text.attached(end);
    }
    add(value, Script::Digits, end);
    if let Some(end) = text.any_word(end, "st|nd|rd|th") {
        add(value, Script::Ordinal, end);
    }
}

/// The word of `words` that stands at `at`, numbered from 1, and its end.
fn numbered<'w>(
    text: &Text,
    at: usize,
    words: impl IntoIterator<Item = &'w str>,
) -> Option<(i32, usize)> {
    (1..).zip(words).find_map(|(value, word)| {
        Some((value, word.split('|').find_map(|word| text.word(at, word, true))?))
    })
}

fn sino(text: &Text, mut at: usize, add: &mut Add) {
    let mut total = 0;
    for (place, name) in [(1000, "천"), (100, "백"), (10, "십")] {
        let (factor, after) = numbered(text, at, SINO_ONES).unwrap_or((1, at));
        if let Some(end) = text.any_word(after, name) {
            (total, at) = (total + factor * place, end);
            add(total, Script::Sino, at);
        }
    }
    if let Some((ones, end)) = numbered(text, at, SINO_ONES) {
        add(total + ones, Script::Sino, end);
    }
}

fn native(text: &Text, at: usize, add: &mut Add) {
    let (tens, at) = numbered(text, at, NATIVE_TENS).unwrap_or((0, at));
    if tens > 0 {
        add(tens * 10, Script::Native, at);
    }
    if let Some((ones, end)) = numbered(text, at, NATIVE_ONES) {
        add(tens * 10 + ones, Script::Native, end);
    }
}

fn english(text: &Text, mut at: usize, add: &mut Add) {
    let mut tens = 0;
    if let Some((index, end)) = numbered(text, at, ENGLISH_TENS.split(' ')) {
        tens = (index + 1) * 10;
        add(tens, Script::English, end);
        at = text.any_word(end, "-").unwrap_or(end);
    } else if let Some((index, end)) = numbered(text, at, ["twentieth", "thirtieth"]) {
        add((index + 1) * 10, Script::Ordinal, end);
    }
    for (words, script) in [(ENGLISH_SMALL, Script::English), (ORDINAL_SMALL, Script::Ordinal)] {
        if let Some((ones, end)) = numbered(text, at, words.split(' '))
            && (tens == 0 || ones < 10)
        {
            add(tens + ones, script, end);
        }
    }
}
