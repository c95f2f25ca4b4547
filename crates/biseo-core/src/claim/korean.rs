//! Korean claims: a verb of change, in the past tense, with an ending that asserts it.

use super::text::{Clause, Sentence, ends_with_any, is_hangul, is_in};
use super::{Act, Claim};

/// Nouns that become verbs with 하다 or 되다.
const NOUNS: &[(Act, &str)] = &[
    (Act::Save, "저장 등록 추가 생성 예약 신청 접수 제출 기록 입력 설정 예매 주문 상신 반영"),
    (Act::Change, "수정 변경 이동 연기 조정 업데이트 갱신"),
    (Act::Delete, "삭제"),
    (Act::Remove, "제거 제외"),
    (Act::Cancel, "취소 철회"),
    (Act::Send, "전송 발송 송부 회신 답장"),
    (Act::Decide, "승인 반려"),
    (Act::Finish, "처리 완료"),
];

/// Native verbs: the form before an auxiliary, then the other stems.
const VERBS: &[(Act, &str, &str)] = &[
    (Act::Save, "잡아", "잡고 잡았 잡혔"),
    (Act::Save, "넣어", "넣고 넣었"),
    (Act::Save, "만들어", "만들고 만들었"),
    (Act::Save, "적어", "적고"),
    (Act::Save, "올려", "올리고 올렸"),
    (Act::Save, "맞춰", "맞추고 맞췄"),
    (Act::Change, "바꿔", "바꾸고 바꿨 바꾸었 바뀌었"),
    (Act::Change, "옮겨", "옮기고 옮겼"),
    (Act::Change, "미뤄", "미루고 미뤘 미루었"),
    (Act::Change, "당겨", "당기고 당겼"),
    (Act::Change, "앞당겨", "앞당기고 앞당겼"),
    (Act::Change, "고쳐", "고치고 고쳤"),
    (Act::Delete, "지워", "지우고 지웠"),
    (Act::Delete, "없애", "없애고 없앴"),
    (Act::Remove, "빼", "빼고 뺐"),
    (Act::Send, "보내", "보내고 보냈"),
];

const PAST_AUXILIARIES: &str = "드렸 두었 뒀 놓았 놨 주었 줬 버렸";
/// Not 는지, 다면, 다고, 을, 던 or 나요, which ask, suppose, report or describe.
const ASSERTING_ENDINGS: &str = "어 어요 어용 습니다 다 음 고 고요 구요 으며 으니 으니까 으므로 는데 는데요 지만 \
    답니다 죠 지요 네요 거든요 었어 었어요 었습니다 었는데";
/// What may stand between the noun and its verb: "예약이 모두 완료되었습니다".
const INFIXES: &str = "을 를 이 가 은 는 도 까지 모두 잘 다 정상적으로 성공적으로 완료 처리";
/// Endings of a word that closes a clause of its own, whose subject is not the next verb's.
const CLAUSE_ENDINGS: &str =
    "한 신 는 던 된 린 친 낸 할 될 서 고 니 며 데 지만 므로 라 어 아 해 도록 게";
/// Cancelling one of these drops a proposal, and changes nothing.
const PENDING_STEPS: &str = "저장 삭제 변경 수정 작업 제안";

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// 저장했어요
    Active,
    /// 저장됐어요, 저장 완료
    Passive,
    /// 저장하고: its tense is that of the sentence's last verb.
    Joined,
}

pub(super) fn claims(sentence: &Sentence) -> Vec<Claim<'_>> {
    let mut claims = Vec::new();
    let mut joined = Vec::new();
    for (index, clause) in sentence.clauses.iter().enumerate() {
        let is_a_status =
            sentence.clauses[..index].last().is_some_and(|label| label.has_any("상태"));
        if is_a_status {
            continue;
        }
        let text = clause.words.join(" ");
        for (at, act, rest) in verbs(&text) {
            let before = &text[..at];
            let Some(form) = form(act, &text[at..], rest, clause) else {
                continue;
            };
            let Some(act) = meant_act(act, form, before) else {
                continue;
            };
            let claim = Claim { act, sentence, clause: index };
            if form == Form::Joined {
                joined.push(claim);
            } else {
                claims.append(&mut joined);
                claims.push(claim);
            }
        }
    }
    claims
}

/// The acts that a text names in any form, each with the text from its verb on.
pub(super) fn mentions(text: &str) -> impl Iterator<Item = (Act, &str)> {
    verbs(text).map(|(at, act, _)| (act, &text[at..]))
}

/// What follows a verb's stem.
#[derive(Clone, Copy)]
enum Rest<'a> {
    AfterNoun(&'a str),
    BeforeAuxiliary(&'a str),
    AfterPast(&'a str),
    AfterJoining(&'a str),
}

fn verbs(text: &str) -> impl Iterator<Item = (usize, Act, Rest<'_>)> {
    let starts = text.char_indices().filter(|(_, c)| is_hangul(*c));
    starts.filter_map(|(at, _)| {
        let (before, here) = text.split_at(at);
        let noun = NOUNS
            .iter()
            .find_map(|(act, nouns)| Some((at, *act, Rest::AfterNoun(strip_any(here, nouns)?))));
        // A native verb starts a word or follows a particle: 붙잡았 is another verb.
        let stands_free = !before.ends_with(is_hangul) || ends_with_any(before, "을 를 로 에");
        noun.or_else(|| {
            let (act, rest) = native_verb(here).filter(|_| stands_free)?;
            Some((at, act, rest))
        })
    })
}

fn native_verb(text: &str) -> Option<(Act, Rest<'_>)> {
    VERBS.iter().find_map(|(act, linking, stems)| {
        let stem = stems.split(' ').find(|stem| text.starts_with(stem));
        let rest = match stem {
            Some(stem) if stem.ends_with('고') => Rest::AfterJoining(&text[stem.len()..]),
            Some(stem) => Rest::AfterPast(&text[stem.len()..]),
            None => Rest::BeforeAuxiliary(text.strip_prefix(linking)?),
        };
        Some((*act, rest))
    })
}

fn strip_any<'a>(text: &'a str, list: &str) -> Option<&'a str> {
    list.split(' ').find_map(|entry| text.strip_prefix(entry))
}

fn form(act: Act, verb: &str, rest: Rest, clause: &Clause) -> Option<Form> {
    let asserted = |ending: &str, form| {
        let (ending, later) = ending.split_once(' ').unwrap_or((ending, ""));
        let is_asked = later.is_empty() && clause.is_question();
        (is_in(ASSERTING_ENDINGS, ending) && !is_asked).then_some(form)
    };
    let with_auxiliary = |rest: &str| match rest.strip_prefix('졌') {
        Some(ending) => asserted(ending, Form::Passive),
        None => asserted(strip_any(rest.trim_start(), PAST_AUXILIARIES)?, Form::Active),
    };
    let joined = |rest: &str| {
        let next = rest.strip_prefix(' ').or(rest.is_empty().then_some(""))?;
        strip_any(next, "싶 있 계").is_none().then_some(Form::Joined)
    };
    let mut rest = match rest {
        Rest::AfterPast(ending) if strip_any(verb, "잡혔 바뀌었").is_some() => {
            return asserted(ending, Form::Passive);
        }
        Rest::AfterPast(ending) => return asserted(ending, Form::Active),
        Rest::BeforeAuxiliary(rest) => return with_auxiliary(rest),
        Rest::AfterJoining(rest) => return joined(rest),
        Rest::AfterNoun(rest) => rest.trim_start(),
    };
    let mut is_complete = false;
    for _ in 0..6 {
        let Some(after) = strip_any(rest, INFIXES) else {
            break;
        };
        is_complete = rest.starts_with("완료");
        rest = after.trim_start();
    }
    // A long line that ends in 취소됨 is a row of a listing.
    let is_headline = (is_in("함 됨", rest) && clause.words.len() <= 2)
        || (is_complete && is_in(" 요 입니다 예요", rest));
    if is_headline {
        (!clause.is_question() && act != Act::Finish).then_some(Form::Passive)
    } else if let Some(ending) = strip_any(rest, "했 하였 마쳤 끝냈 드렸 시켰") {
        asserted(ending, Form::Active)
    } else if let Some(ending) = strip_any(rest, "됐 되었 됬 끝났") {
        asserted(ending, Form::Passive)
    } else if let Some(rest) = rest.strip_prefix("하고") {
        joined(rest)
    } else {
        with_auxiliary(rest.strip_prefix('해')?)
    }
}

/// The act as its context shows it, or `None` when that makes the verb no claim of ours.
fn meant_act(act: Act, form: Form, before: &str) -> Option<Act> {
    let words: Vec<&str> = before.split_whitespace().collect();
    let last = words.last().copied().unwrap_or("");
    let says = |list: &str| list.split(' ').any(|noun| before.contains(noun));
    let last_is =
        |list| strip_any(last, list).is_some_and(|rest| is_in(" 을 를 이 가 은 는", rest));
    if is_in("안 못", last) || (form != Form::Passive && has_other_subject(&words)) {
        return None;
    }
    match act {
        // A request that "was approved" was approved by its manager.
        Act::Decide if form == Form::Passive => None,
        Act::Cancel if last_is(PENDING_STEPS) || (last_is("요청") && words.len() == 1) => None,
        Act::Save | Act::Change if last_is("초안 요약 표 제안 예시 문장") => None,
        Act::Send | Act::Save if before.contains("승인 요청") => None,
        Act::Send if last_is("시간 하루 주말") => None,
        Act::Send if says("신청 요청") => Some(Act::Finish),
        Act::Delete if says("참석자 멤버") => Some(Act::Remove),
        Act::Finish if says("조회 검색 확인") => None,
        _ => Some(act),
    }
}

/// Whether somebody other than the speaker is the subject: "민수가 회의를 옮겼어요".
fn has_other_subject(words: &[&str]) -> bool {
    words
        .iter()
        .rev()
        .take_while(|word| {
            ends_with_any(word, "께서 에서 에게") || !ends_with_any(word, CLAUSE_ENDINGS)
        })
        .any(|word| {
            let is_long = word.chars().count() >= 3;
            let is_noun = ends_with_any(
                word,
                "휴가 요가 평가 추가 참가 들이 놀이 없이 같이 사이 저희가 비서가",
            );
            ends_with_any(word, "께서 님이 씨가")
                || (is_long && !is_noun && ends_with_any(word, "이 가"))
        })
}
