//! What a message leans on: the call that it amends, the question that it answers, or "it".

use biseo_core::example::{Example, Mark, Missing, missing};
use biseo_core::model::{Effect, ModelRequest, ToolSpec};
use biseo_core::view::{CallOutcome, Check};
use serde_json::Value;

use super::fit::Reading;
use super::labels::{After, leaf};
use super::sentence::{Sentence, Shape};
use crate::mechanism::Mechanism;

/// What people add to a bare answer.
const COURTESIES: [&str; 9] =
    [" please", "입니다", "이에요", "예요", "이요", "으로 해줘", "로 해줘", "으로", "요"];
const MAX_ANSWER_WORDS: usize = 6;

/// The one call that an amendment would change: it waits, read something, or did not happen.
pub(super) fn open_call(request: &ModelRequest) -> Option<(&ToolSpec, Value)> {
    let tool = |name: &str| request.tools.iter().find(|tool| tool.name == name);
    match (&request.waiting[..], &request.earlier[..]) {
        ([call], _) => Some((tool(&call.tool)?, serde_json::from_str(&call.arguments).ok()?)),
        ([], [.., call]) if Mechanism::Context.is_on() => {
            let tool = tool(&call.tool)?;
            let is_open = tool.effect == Effect::Read || call.outcome == CallOutcome::Refused;
            is_open.then(|| (tool, call.args.clone()))
        }
        _ => None,
    }
}

pub(super) fn after(request: &ModelRequest) -> After<'_> {
    match open_call(request) {
        Some((tool, _)) if tool.effect == Effect::Read => After::Read(&tool.name),
        Some((tool, _)) => After::Proposal(&tool.name),
        None if !request.waiting.is_empty() => After::Unclear,
        None if request.earlier.is_empty() => After::Nothing,
        None => After::Change,
    }
}

/// The one value of this name that the last call gave back or, failing that, was given.
pub(super) fn referent(path: &str, request: &ModelRequest) -> Option<String> {
    let is_usable = Mechanism::Context.is_on() && request.waiting.is_empty();
    let [call] = &request.earlier[..] else { return None };
    let of = |value: &Value| {
        // Of a result with several lists, the first is what it is about.
        let mut fields =
            value.as_object().into_iter().flatten().map(|(name, it)| named(leaf(path), name, it));
        fields.find(|values| !values.is_empty())
    };
    let mut values = call.result.as_ref().and_then(of).or_else(|| of(&call.args))?;
    values.dedup();
    values.pop().filter(|_| values.is_empty() && is_usable)
}

/// The texts and numbers under `wanted` or its plural, in a field called `name`.
fn named(wanted: &str, name: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(|item| named(wanted, name, item)).collect(),
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, it)| named(wanted, name, it)).collect()
        }
        Value::String(_) | Value::Number(_)
            if name == wanted || name.strip_suffix('s') == Some(wanted) =>
        {
            vec![biseo_core::text::plain(value)]
        }
        _ => Vec::new(),
    }
}

/// The message as the value that the user has just been asked for, unless it is something else.
pub(super) fn answer(
    reading: &Reading,
    is_call: bool,
    sentence: &Sentence,
    request: &ModelRequest,
) -> Option<Example> {
    let is_asked =
        request.earlier.last()?.refused_by == Some(Check::Question) && request.waiting.is_empty();
    let (tool, arguments) = open_call(request).filter(|_| is_asked)?;
    let Missing { path, is_date } = missing(&arguments, &tool.parameters)?;
    let read = &reading.example;
    let is_own = read.tool.as_ref() == Some(&tool.name);
    if is_call && (!is_own || read.amends)
        || sentence.text.split_whitespace().count() > MAX_ANSWER_WORDS
    {
        return None;
    }
    if is_call {
        let mut amendment = read.clone();
        amendment.amends = true;
        return (!amendment.marks.is_empty()).then_some(amendment);
    }
    let marks = if is_date {
        let dates = sentence.dates().filter(|_| is_all_dates(sentence));
        dates.map(|range| Mark::new(&path, None, range.clone())).collect()
    } else {
        let bare = sentence.text.trim_end_matches(['.', '!', ' ']);
        let bare = COURTESIES.iter().find_map(|it| bare.strip_suffix(it)).unwrap_or(bare);
        let is_talk = read.tool.is_none() && !read.is_hard && reading.confidence > 0.9;
        let is_value = !is_talk
            && !bare.is_empty()
            && !bare.ends_with('?')
            && sentence.dates().next().is_none();
        Vec::from_iter(is_value.then(|| Mark::new(&path, None, 0..bare.len())))
    };
    let mut example = Example::new(Some(tool.name.clone()), sentence.text.into(), marks);
    example.amends = true;
    (!example.marks.is_empty()).then_some(example)
}

/// "내일은 안 돼" has a date too.
pub(super) fn is_all_dates(sentence: &Sentence) -> bool {
    let others = sentence
        .units
        .iter()
        .filter(|unit| !unit.shape.is_date() && unit.shape != Shape::Punctuation);
    let others = String::from_iter(others.map(|unit| sentence.words_of(unit))).to_lowercase();
    ["", "on", "for", "at", "에", "로", "에요", "로요"]
        .iter()
        .chain(&COURTESIES)
        .any(|it| it.replace(' ', "") == others)
}
