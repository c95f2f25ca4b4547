//! The answer to "which one?" over a numbered list.

use super::{LONGEST_ANSWER_BYTES, folded, is_decoration};

const FILLERS: &str = "the one that this with on at in for please pls thanks i i'll mean meant want \
    take pick choose number option item from works better is fine 그 저 맨 제일 님 씨 좋겠다 좋아요 번호 해 해줘 해줘요 해주세요 줘 주세요 할게 할게요 \
    할래 할래요 선택 부탁해 부탁해요 부탁합니다 있는 하는 ㅎㅎ ㅋㅋ";

/// What may follow a Korean word, in any combination. Longer ones come first.
const PARTICLES: &str = "입니다 이에요 이랑 으로 하고 에서 이요 이야 예요 거 것 걸 꺼 건 님 씨 요 로 랑 와 과 \
    이 가 을 를 은 는 의 에 야";

const ENGLISH_ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth";
const ENGLISH_NUMBERS: &str = "one two three four five six seven eight nine ten";
const KOREAN_ORDINALS: &str =
    "첫번째 두번째 세번째 네번째 다섯번째 여섯번째 일곱번째 여덟번째 아홉번째 열번째";
const KOREAN_SHORT_ORDINALS: &str = "첫째 둘째 셋째 넷째 다섯째 여섯째 일곱째 여덟째 아홉째 열째";
const SHORTENED: &str = "monday tuesday wednesday thursday friday saturday sunday january february march \
    april june july august september october november december";

/// Reads which of `labels`, shown as a list numbered from 1, the user picked, as an index from 0.
///
/// The answer is a position ("2", "두 번째 거요", "the last one") or words that occur in exactly
/// one label. Anything else, such as "2번 말고" or a new request, is `None`.
pub fn choice(text: &str, labels: &[&str]) -> Option<usize> {
    if text.len() > LONGEST_ANSWER_BYTES {
        return None;
    }
    let text = folded(text).replace(" 번", "번");
    if text.contains('?') || text.trim_start().starts_with('-') {
        return None;
    }
    let all_words = words(&text);
    let typed: Vec<&str> = all_words.iter().copied().filter(|word| !is_filler(word)).collect();
    let count = labels.len();
    match typed[..] {
        // "one" is a filler in "the second one", and a number in "one" and "number one".
        [] => {
            let is_one = matches!(all_words[..], ["one"] | ["number" | "option", "one"]);
            return (is_one && count > 0).then_some(0);
        }
        [word] => {
            let position = ordinal(word, count).or_else(|| stems(word).find_map(cardinal));
            if let Some(position) = position {
                return position.checked_sub(1).filter(|index| *index < count);
            }
        }
        _ => {}
    }

    let labels: Vec<String> = labels.iter().map(|label| folded(label)).collect();
    let mut fitting = (0..count).filter(|index| has_all(&labels[*index], &typed));
    if let (Some(only), None) = (fitting.next(), fitting.next()) {
        return Some(only);
    }

    // "the second meeting": a position, and words that agree with it.
    let (first, others) = typed.split_first()?;
    let index = ordinal(first, count)?.checked_sub(1)?;
    has_all(labels.get(index)?, others).then_some(index)
}

/// Times and dates (15:00, 2026-07-14, 1.5) stay whole.
fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| (is_decoration(c) && c != '.') || "#()[]\"“”‘「」·–—".contains(c))
        .map(|word| word.trim_matches(|c: char| ".:-'".contains(c)))
        .filter(|word| !word.is_empty())
        .collect()
}

/// The word, then the word with one more particle taken off each time.
fn stems(word: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(word), |word| {
        PARTICLES.split(' ').find_map(|particle| word.strip_suffix(particle))
    })
}

fn is_filler(word: &str) -> bool {
    stems(word).any(|stem| stem.is_empty() || FILLERS.split(' ').any(|filler| filler == stem))
}

fn position_in(list: &str, word: &str) -> Option<usize> {
    Some(list.split(' ').position(|entry| entry == word)? + 1)
}

fn digits(word: &str) -> Option<usize> {
    word.parse().ok().filter(|_| !word.starts_with('+'))
}

fn cardinal(word: &str) -> Option<usize> {
    digits(word).or_else(|| position_in(ENGLISH_NUMBERS, word))
}

fn ordinal(word: &str, count: usize) -> Option<usize> {
    stems(word).find_map(|stem| match stem {
        "last" | "bottom" | "마지막" => Some(count),
        "top" | "처음" => Some(1),
        "former" | "전자" | "위" if count == 2 => Some(1),
        "latter" | "후자" | "아래" if count == 2 => Some(2),
        _ => [ENGLISH_ORDINALS, KOREAN_ORDINALS, KOREAN_SHORT_ORDINALS]
            .iter()
            .find_map(|list| position_in(list, stem))
            .or_else(|| {
                ["번째", "번", "st", "nd", "rd", "th"]
                    .iter()
                    .find_map(|suffix| digits(stem.strip_suffix(suffix)?))
            }),
    })
}

fn has_all(label: &str, typed: &[&str]) -> bool {
    let label_words = words(label);
    typed.iter().all(|word| {
        stems(word).any(|stem| label_words.iter().any(|shown| is_same_word(stem, shown)))
    })
}

fn is_same_word(typed: &str, shown: &str) -> bool {
    // Korean compounds are written with or without spaces, so 회의 is in 팀회의; 2시 is not in 12시.
    let is_korean_noun =
        typed.chars().count() > 1 && typed.chars().all(|c| ('가'..='힣').contains(&c));
    let shortened =
        typed.strip_suffix("요일").or_else(|| position_in(SHORTENED, typed).and(typed.get(..3)));
    !typed.is_empty()
        && (stems(shown).any(|stem| stem == typed)
            || (is_korean_noun && shown.contains(typed))
            || shortened == Some(shown))
}
