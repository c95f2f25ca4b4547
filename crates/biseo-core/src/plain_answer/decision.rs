//! A plain yes or no.

use super::{LONGEST_ANSWER_BYTES, folded, is_decoration};

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Yes,
    /// A yes that may also be a mere "I see" before a new request, as in "ok, delete it".
    Okay,
    No,
    /// Repeats what was offered. Alone it may be a new request, so it needs a yes beside it.
    Echo,
    /// An echo that could also mean "throw the proposal away", so it needs a firm yes.
    RemovalEcho,
    /// Softens a no, but is unclear alone or beside a yes.
    Declining,
    /// Finishes the verb before it.
    Ending,
    NegativeEnding,
    Courtesy,
    /// Would otherwise be read as a shorter phrase.
    Unclear,
}

/// A space in a phrase is optional in the message.
const PHRASES: &[(Part, &str)] = &[
    (
        Part::Yes,
        "응|웅|엉|네|넵|넹|넴|네에|예|옙|예스|ㅇ|그럼요|물론|물론이지|물론이죠|물론입니다|맞아|맞아요|맞습니다|\
         승인|진행|그렇게 해|그렇게 해요|그렇게 해 줘|그렇게 해 주세요|그렇게 하자|그렇게 하세요|그대로 해 줘|\
         그대로 해 주세요|ㄱㄱ|고고|yes|y|yeah|yea|yep|yup|approve|approved|i approve|confirm|confirmed|\
         correct|that's right|of course|absolutely|definitely|go ahead|go for it|do it|please do|proceed",
    ),
    (
        Part::Okay,
        "ㅇㅋ|오케이|오키|그래|그래요|그러자|그러세요|좋아|좋아요|좋습니다|좋네요|콜|ok|okay|sure|sure thing|\
         alright|all right|sounds good|looks good|👍|👌|✅",
    ),
    (
        Part::No,
        "아니|아니요|아니오|아뇨|아니야|아냐|아니에요|아닙니다|ㄴ|노|취소|거절|거부|싫어|싫어요|싫습니다|안 돼|\
         안 돼요|안 됩니다|안 해|안 해요|안 할래|안 할래요|안 할게|안 할게요|\
         no|n|nope|nah|no way|cancel|cancel it|cancel that|reject|reject it|\
         deny|decline|don't|dont|do not|don't do it|don't do that|don't save it|don't delete it|\
         not now|never mind|👎|❌",
    ),
    (
        Part::Echo,
        "저장|등록|추가|예약|신청|수정|변경|전송|해 줘|해 줘요|해 주세요|바꿔|옮겨|잡아|넣어|보내|\
         save|save it|save that|save them|book it|add it|send it|move it|change it|update it|submit it",
    ),
    (Part::RemovalEcho, "삭제|지워|delete it|delete that|delete them|remove it|remove them"),
    (Part::Declining, "됐어|됐어요|됐습니다|괜찮아|괜찮아요|괜찮습니다"),
    (
        Part::Ending,
        "해|해요|하자|하세요|할게|할게요|할래|할래요|합니다|하겠습니다|줘|줘요|주세요|주십시오|요|이요",
    ),
    (Part::NegativeEnding, "하지 마|하지 마요|하지 마세요|하지 말아 줘|하지 말아 주세요"),
    (
        Part::Courtesy,
        "ㅎ|ㅋ|부탁해|부탁해요|부탁합니다|부탁드려요|부탁드립니다|고마워|고마워요|고맙습니다|감사|감사해요|\
         감사합니다|그대로|이대로|please|pls|plz|thanks|thank you|thx",
    ),
    (Part::Unclear, "ㅇㅎ"),
];

/// Reads a plain yes (`true`) or no (`false`) to a waiting approval.
///
/// A message that says anything more ("응 근데 4시로"), asks back ("네?") or contradicts itself
/// is `None`.
pub fn decision(text: &str) -> Option<bool> {
    if text.len() > LONGEST_ANSWER_BYTES {
        return None;
    }
    let parts = parts(&folded(text))?;
    let has = |part| parts.contains(&part);
    let only = |allowed: &[Part]| {
        parts.iter().all(|part| *part == Part::Courtesy || allowed.contains(part))
    };
    if has(Part::No) {
        only(&[Part::No, Part::Declining]).then_some(false)
    } else if has(Part::Yes) {
        only(&[Part::Yes, Part::Okay, Part::Echo, Part::RemovalEcho]).then_some(true)
    } else {
        (has(Part::Okay) && only(&[Part::Okay, Part::Echo])).then_some(true)
    }
}

/// The whole text as known phrases, with each ending folded into its verb.
fn parts(text: &str) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    let mut rest = text.trim_start_matches(is_decoration);
    while !rest.is_empty() {
        let (part, after) = longest_phrase(rest)?;
        let continues_word =
            text.strip_suffix(rest).is_some_and(|before| !before.ends_with(is_decoration));
        match (parts.last_mut(), part) {
            (Some(verb @ (Part::Echo | Part::RemovalEcho)), Part::NegativeEnding) => {
                *verb = Part::No;
            }
            (_, Part::NegativeEnding) => parts.push(Part::No),
            (Some(Part::Yes | Part::No | Part::Echo | Part::RemovalEcho), Part::Ending) => {}
            // "취소해 줘" is one verb, but in "아니, 해 줘" the second half is a request.
            (Some(Part::No), Part::Echo) if continues_word && rest.starts_with('해') => {}
            _ => parts.push(part),
        }
        rest = after.trim_start_matches(is_decoration);
    }
    Some(parts)
}

/// Of equally long matches the one listed last wins.
fn longest_phrase(text: &str) -> Option<(Part, &str)> {
    PHRASES
        .iter()
        .flat_map(|(part, phrases)| phrases.split('|').map(move |phrase| (*part, phrase)))
        .filter_map(|(part, phrase)| Some((part, after_phrase(text, phrase)?)))
        .max_by_key(|(_, rest)| std::cmp::Reverse(rest.len()))
}

fn after_phrase<'a>(text: &'a str, phrase: &str) -> Option<&'a str> {
    let rest =
        phrase.split(' ').try_fold(text, |rest, word| rest.trim_start().strip_prefix(word))?;
    let is_latin = |c: char| c.is_ascii_alphanumeric();
    let cuts_a_word = phrase.ends_with(is_latin) && rest.starts_with(is_latin);
    (!cuts_a_word).then_some(rest)
}
