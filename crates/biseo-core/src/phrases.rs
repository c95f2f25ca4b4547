//! The runtime's own sentences for users, in Korean and English.

use std::collections::BTreeMap;

use crate::Language;
use crate::event::{Called, Outcome};
use crate::machine::Halt;
use crate::model::Warning;
use crate::outline::{is_empty, outline};
use crate::plan::Edit;
use crate::store::StoredApproval;
use crate::text::{clipped, plain};
use crate::view::{Approval, CallOutcome, Receipt, Turn, Verdict};

/// Formats the Korean or the English wording.
#[macro_export]
macro_rules! worded {
    ($language:expr, $korean:literal, $english:literal $(,)?) => {
        match $language {
            $crate::Language::Korean => ::std::format!($korean),
            _ => ::std::format!($english),
        }
    };
}

/// What the user is told of a call when no model words it.
pub fn sentence(call: &Called, language: Language) -> String {
    let tool = &call.tool;
    match &call.outcome {
        Outcome::Done { sentence: Some(sentence), .. } => sentence.text.clone(),
        Outcome::Done { result, receipt: Some(receipt), .. } if !result.is_string() => {
            let summary = &receipt.summary;
            let done = worded!(language, "처리했어요: {summary}", "Done: {summary}");
            // A write's receipt shows its records. An action has only its result to show.
            match receipt.changes.is_empty() && !is_empty(result) {
                true => format!("{done}\n\n{}", outline(result, language)),
                false => done,
            }
        }
        Outcome::Done { result, .. } => outline(result, language),
        Outcome::Answered(answer) => plain(answer),
        Outcome::Waiting(approval) => {
            let summary = &approval.summary;
            worded!(language, "{summary}\n이대로 진행할까요?", "{summary}\nShall I go ahead?")
        }
        Outcome::Asked(question) => question.wording(),
        Outcome::Refused { reason, .. } => reason.clone(),
        Outcome::Broke(reason) => worded!(
            language,
            "{tool} 실행 중에 오류가 나서 아무것도 바뀌지 않았어요: {reason}",
            "{tool} failed, and nothing was changed: {reason}"
        ),
        Outcome::Unknown(_) => unknown(tool, language).message,
    }
}

/// Asks for an argument that the user has left out. A date needs no `label`.
pub fn ask_for(label: Option<&str>, language: Language) -> String {
    let Some(label) = label else { return language.pick("언제인가요?", "For when?").into() };
    let is_open =
        |c: char| ('가'..='힣').contains(&c) && (c as u32 - '가' as u32).is_multiple_of(28);
    let topic = if label.ends_with(is_open) { "는" } else { "은" };
    let lower = label.to_lowercase().replace('_', " ");
    worded!(language, "{label}{topic} 무엇으로 할까요?", "What should the {lower} be?")
}

/// An action in one line. Its values keep their quotes, so none can pass for another argument.
pub fn action(tool: &str, args: &serde_json::Value) -> String {
    let args = args.as_object().into_iter().flatten();
    let args =
        Vec::from_iter(args.map(|(name, value)| format!("{}: {value}", name.escape_debug())));
    format!("{tool}({})", args.join(", "))
}

/// A plan in one line, for a tool that gives no summary of its own.
pub fn summary(edits: &[Edit], language: Language) -> String {
    let mut counts = BTreeMap::new();
    for edit in edits {
        let verb = match (&edit.before, &edit.after) {
            (None, _) => language.pick("추가", "add"),
            (_, None) => language.pick("삭제", "delete"),
            _ => language.pick("수정", "update"),
        };
        let is_memory = edit.collection == crate::memory::COLLECTION;
        let collection =
            if is_memory { language.pick("기억", "memory") } else { &edit.collection };
        *counts.entry((collection, verb)).or_insert(0) += 1;
    }
    let parts = counts.into_iter().map(|((collection, verb), count)| {
        worded!(language, "{collection} {count}건 {verb}", "{verb} {count} in {collection}")
    });
    let counted = parts.collect::<Vec<_>>().join(", ");
    match edits {
        [only] if let Some(name) = name_of(only) => format!("{counted}: {name}"),
        _ => counted,
    }
}

/// The start of a record's first text. What is hidden or forgotten stays out of a summary.
fn name_of(edit: &Edit) -> Option<String> {
    const MAX_CHARS: usize = 40;
    let may_show = !edit.hidden && edit.collection != crate::memory::COLLECTION;
    let fields = edit.after.as_ref().or(edit.before.as_ref()).filter(|_| may_show)?;
    let text = fields.values().find_map(|value| value.as_str()?.trim().lines().next())?;
    Some(clipped(text, MAX_CHARS).map_or(text.into(), |start| format!("{start}…")))
}

/// Why a turn stopped short.
pub fn halted(halt: &Halt, language: Language) -> Warning {
    let (code, korean, english) = match halt {
        Halt::Interrupted => (
            "interrupted",
            "요청을 처리하던 중에 프로그램이 멈췄어요.",
            "The program stopped in the middle of this request.",
        ),
        Halt::Cancelled => ("cancelled", "요청을 중단했어요.", "Stopped."),
        Halt::Time => (
            "time_limit",
            "시간이 너무 오래 걸려서 멈췄어요. 다시 요청해 주세요.",
            "That took too long, so I stopped. Please try again.",
        ),
        Halt::Steps => (
            "step_limit",
            "단계가 너무 많아져서 멈췄어요. 요청을 나눠서 말씀해 주세요.",
            "That took too many steps, so I stopped. Please ask for less at a time.",
        ),
        Halt::Repeats => (
            "repeat_limit",
            "모델이 같은 호출을 되풀이해서 멈췄어요. 다르게 말씀해 주세요.",
            "The model kept making the same call, so I stopped. Please put it another way.",
        ),
        Halt::Unusable => (
            "unusable_output",
            "모델이 쓸 수 있는 답을 내지 못했어요. 다르게 말씀해 주세요.",
            "The model gave no usable answer. Please put it another way.",
        ),
        Halt::Context => (
            "context_overflow",
            "이 요청은 모델이 읽기에 너무 길어요. 더 짧게 나눠 주세요.",
            "This request is too long for the model. Please split it up.",
        ),
        Halt::Abstained(_) => (
            "not_understood",
            "무슨 요청인지 확실하지 않아요. 조금 다르게 말씀해 주시겠어요?",
            "I'm not sure what you mean. Could you put it another way?",
        ),
        Halt::Model(cause) => {
            let message = worded!(
                language,
                "모델의 답을 받지 못했어요: {cause}",
                "The model did not answer: {cause}"
            );
            return Warning::new("model_failed", message);
        }
    };
    Warning::new(code, language.pick(korean, english))
}

/// The warning for an approval that ended otherwise than its user said.
pub fn verdict_warning(verdict: Verdict, summary: &str, language: Language) -> Option<Warning> {
    let (code, korean, english) = match verdict {
        Verdict::Approved | Verdict::Rejected => return None,
        Verdict::Expired => ("approval_expired", "승인 기한이 지났어요", "This waited too long"),
        Verdict::Replaced => (
            "approval_replaced",
            "먼저 기다리던 제안은 새 제안으로 바뀌어 진행하지 않아요",
            "The new proposal replaces the one that was waiting",
        ),
        Verdict::Outdated => (
            "approval_outdated",
            "보여 드린 그대로 할 수 없게 되어서 승인하신 내용은 진행하지 않았어요",
            "This can no longer be done as it was shown, so it was not carried out",
        ),
    };
    Some(Warning::new(code, format!("{}: {summary}", language.pick(korean, english))))
}

/// The reply to a no.
pub fn rejected(language: Language) -> &'static str {
    language.pick("알겠어요. 아무것도 바꾸지 않았어요.", "All right. Nothing was changed.")
}

/// The reply to a yes that came too late.
pub fn expired(language: Language) -> &'static str {
    language.pick(
        "승인 기한이 지나서 아무것도 바꾸지 않았어요. 다시 요청해 주세요.",
        "That approval has expired, so nothing was changed. Please ask again.",
    )
}

/// The reply to a plain yes or no while several approvals wait.
pub fn several_wait(waiting: &[StoredApproval], language: Language) -> String {
    let intro = language.pick(
        "승인을 기다리는 변경이 여러 건이에요. 하나씩 골라서 승인하거나 거절해 주세요.",
        "Several changes are waiting. Please approve or reject each one by its id.",
    );
    waiting.iter().fold(intro.to_owned(), |text, it| format!("{text}\n{}  {}", it.id, it.summary))
}

/// The refusal of a tool that this request has used up.
pub fn over_budget(tool: &str, most: usize, language: Language) -> String {
    worded!(
        language,
        "{tool} 도구는 요청 하나에 {most}번까지만 쓸 수 있어서 이 호출은 실행하지 않았어요. 필요하면 따로 요청해 주세요.",
        "This call was not run: {tool} takes effect at most {most} time(s) in one request. If it is needed, ask for it separately."
    )
}

/// The refusal of an update or delete with no condition.
pub fn no_condition(language: Language) -> &'static str {
    language.pick(
        "조건 없이 전부 바꾸거나 지울 수는 없어요. 어떤 것인지 알려 주세요.",
        "I can't change or delete everything at once. Please say which one you mean.",
    )
}

/// The refusal of a change to a record that the user may not write.
pub fn no_access(collection: &str, language: Language) -> String {
    worded!(
        language,
        "{collection}의 이 기록을 바꿀 권한이 없어요.",
        "You may not change this record of {collection}."
    )
}

/// An action whose outcome is not known (P6).
pub fn unknown(tool: &str, language: Language) -> Warning {
    let message = worded!(
        language,
        "{tool} 작업이 실제로 처리됐는지 알 수 없어요. 다시 요청하기 전에 직접 확인해 주세요.",
        "It is not known whether {tool} took effect. Please check before you ask again."
    );
    Warning::new("outcome_unknown", message)
}

/// What a person has found out about an action with an unknown outcome.
pub fn settled(action: &str, done: bool, language: Language) -> String {
    match done {
        true => {
            worded!(language, "처리된 것으로 기록했어요: {action}", "Recorded as done: {action}")
        }
        false => worded!(
            language,
            "처리되지 않은 것으로 기록했어요. 필요하면 다시 요청해 주세요: {action}",
            "Recorded as not done, so you can ask for it again: {action}"
        ),
    }
}

/// Why an action cannot be settled.
pub fn nothing_to_settle(language: Language) -> &'static str {
    language.pick(
        "이 작업의 결과는 이미 기록되어 있어요.",
        "The outcome of this action is on record already.",
    )
}

/// What the user has to know of a turn whose reply never reached them.
pub fn after_interruption(turn: &Turn) -> Vec<Warning> {
    let language = turn.language;
    let mut message = worded!(
        language,
        "바로 앞 요청은 중간에 끊겼어요.",
        "The request before this one was interrupted."
    );
    if turn.receipts.is_empty() {
        message += language.pick(" 저장된 변경은 없어요.", " It stored no change.");
    }
    for Receipt { id, summary, .. } in &turn.receipts {
        message += &worded!(language, " 처리됨({id}): {summary}.", " Done ({id}): {summary}.");
    }
    for Approval { id, summary, .. } in &turn.approvals {
        message +=
            &worded!(language, " 승인 대기({id}): {summary}.", " Waiting ({id}): {summary}.");
    }
    let unsure = turn.calls.iter().filter(|call| call.outcome == CallOutcome::Unknown);
    let unsure = unsure.map(|call| unknown(&call.tool, language));
    [Warning::new("previous_turn_interrupted", message)].into_iter().chain(unsure).collect()
}

/// A write tool that ran and found nothing to change, whatever it says (P9).
pub fn nothing_changed(language: Language) -> Warning {
    Warning::new("nothing_changed", language.pick("바뀐 기록은 없어요.", "No record was changed."))
}

/// A reply that claims a change with no receipt behind it.
pub fn unbacked_claim(language: Language) -> Warning {
    let message = language.pick(
        "답변은 무언가 바꿨다고 하지만 그런 영수증이 없어요. 영수증에 없는 변경은 일어나지 않았어요.",
        "The reply claims a change that has no receipt. A change without a receipt did not happen.",
    );
    Warning::new("unbacked_claim", message)
}

/// The model no longer sees the start of the conversation (P10).
pub fn context_trimmed(language: Language) -> Warning {
    let message = language.pick(
        "대화가 길어져서 모델은 앞부분을 보지 못했어요. 저장된 기록은 그대로예요.",
        "The conversation is long, so the model did not see its start. Stored records are unaffected.",
    );
    Warning::new("context_trimmed", message)
}

/// The model saw only the start of a tool's result (P10).
pub fn result_trimmed(language: Language) -> Warning {
    let message = language.pick(
        "도구 결과가 너무 길어서 모델은 앞부분만 봤어요.",
        "A tool's result was too long, so the model saw only its start.",
    );
    Warning::new("result_trimmed", message)
}

/// The refusal of an approved or direct call whose tool is not on offer.
pub fn not_offered(tool: &str, language: Language) -> String {
    worded!(
        language,
        "지금은 {tool} 도구를 실행할 수 없어요. 읽기 전용이거나 에이전트가 바뀌었어요.",
        "{tool} cannot run now: this is read-only, or the agent has changed."
    )
}
