//! As much Korean grammar as it takes to say a request another way.

const FIRST: u32 = '가' as u32;
const VOWELS: u32 = 21;
const FINALS: u32 = 28;
/// What follows the verb in a request. Longer ones come first.
const FAVOURS: [&str; 9] =
    ["주세요", "주실래요", "줄래요", "줄래", "줘요", "주라", "줘", "봐", "놔"];

/// The numbers of a syllable's first consonant, vowel and final consonant.
pub(super) fn letters(syllable: char) -> Option<[u32; 3]> {
    let code = ('가'..='힣').contains(&syllable).then(|| syllable as u32 - FIRST)?;
    Some([code / FINALS / VOWELS, code / FINALS % VOWELS, code % FINALS])
}

pub(super) fn syllable([first, vowel, last]: [u32; 3]) -> Option<char> {
    char::from_u32(FIRST + (first * VOWELS + vowel) * FINALS + last)
}

/// Whether a syllable ends in a consonant, which decides the form of a particle after it.
pub(super) fn ends_in_consonant(syllable: char) -> Option<bool> {
    letters(syllable).map(|[_, _, last]| last != 0)
}

/// A request up to the end of its verb: "지워" of "지워 주세요.".
pub(super) fn before_favour(request: &str) -> Option<&str> {
    let bare = request.trim_end_matches(['.', '?', '!', ' ']);
    let verb = FAVOURS.iter().find_map(|favour| bare.strip_suffix(favour))?.trim_end();
    verb.ends_with(|last| letters(last).is_some()).then_some(verb)
}

/// The same with the verb's stem, to which 고 or 지 can be joined: "지우".
pub(super) fn with_stem(request: &str) -> Option<String> {
    // ㅕ to ㅣ, ㅘ to ㅗ, ㅝ to ㅜ
    const CONTRACTED: [(u32, u32); 3] = [(6, 20), (9, 8), (14, 13)];
    let mut stem = before_favour(request)?.to_owned();
    match stem.pop()? {
        '해' => stem.push('하'),
        '써' => stem.push('쓰'),
        '아' | '어' => {}
        last => {
            let [first, vowel, end] = letters(last)?;
            let plain = CONTRACTED.iter().find(|it| it.0 == vowel).map_or(vowel, |it| it.1);
            stem.extend(syllable([first, plain, end]));
        }
    }
    Some(stem)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_gives_its_verbs_stem() {
        let requests =
            ["취소해줘", "지워 주세요.", "옮겨줄래?", "잡아 줘", "바꿔줘", "빼줘", "써줘"];
        let stems = requests.map(|it| with_stem(it).unwrap());
        assert_eq!(stems, ["취소하", "지우", "옮기", "잡", "바꾸", "빼", "쓰"]);
        assert_eq!(["언제야?", "줘", "OK 줘"].map(with_stem), [None, None, None]);
    }
}
