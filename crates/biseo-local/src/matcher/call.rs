//! Decides whether a reading is sound enough to act on, and makes its call.

use std::ops::Range;

use biseo_core::example::{Example, Mark, missing};
use biseo_core::model::{Effect, ModelRequest, ProposedCall, ToolSpec};
use serde_json::Value;

use super::fit::Reading;
use super::labels::leaf;
use super::phrasing::unmarked_words;
use super::sentence::{Sentence, Shape, Unit, overlap};
use super::{clauses, context, dates};
use crate::mechanism::Mechanism;

/// In an amendment's list, this stands for the values that are there already.
const AS_BEFORE: &str = "+";

/// How much less likely a call is that lacks an argument, where no example does.
const INCOMPLETE: f64 = 0.1;

/// The confidence that a call needs.
#[derive(Clone, Copy)]
pub(super) struct Caution {
    read: f64,
    change: f64,
}

impl Caution {
    /// Where nothing better stands behind the matcher. A wrong read costs the user a glance.
    pub const USUAL: Self = Self { read: 0.35, change: 0.65 };
    pub const BEFORE_A_BETTER_MODEL: Self = Self { read: 0.8, change: 0.85 };
}

/// Why the matcher abstains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Doubt {
    #[error("it is most like the examples under `none`")]
    NoTool,
    #[error("it is most like the examples under `hard`")]
    Hard,
    #[error("it has a negation, and no example of that tool does")]
    Negated,
    #[error("that tool is not on offer")]
    NotOnOffer,
    #[error("that is too low; add an example like it")]
    Unsure,
    #[error("a value does not fit the schema")]
    BadArguments,
    #[error("the date grammar does not vouch for a date argument")]
    BadDate,
    #[error("a change would ignore a date")]
    StrayDate,
    #[error("only some objects of a list have a date or a fixed value, which may be meant for all")]
    UnevenList,
    #[error("it amends a call, and there is no single one to amend")]
    NothingToAmend,
}

/// The call of a reading that is sure enough.
pub(super) fn propose(
    reading: &Reading,
    request: &ModelRequest,
    caution: Caution,
) -> Result<ProposedCall, Doubt> {
    let is_read = tool_of(&reading.example, request)?.effect == Effect::Read;
    let least = if is_read { caution.read } else { caution.change };
    if !(least..).contains(&reading.confidence) && Mechanism::Abstention.is_on() {
        return Err(Doubt::Unsure);
    }
    if !is_read
        && is_negated_unlike_examples(&reading.example, request)
        && Mechanism::Negatives.is_on()
    {
        return Err(Doubt::Negated);
    }
    call_of(reading.example.clone(), request)
}

/// A handful of examples cannot teach how much one "don't" weighs.
fn is_negated_unlike_examples(read: &Example, request: &ModelRequest) -> bool {
    let is_negated = |it: &Example| clauses::has_retraction(&unmarked_words(it).join(" "));
    is_negated(read) && !request.examples.iter().filter(|it| it.tool == read.tool).any(is_negated)
}

/// Moves a reading to its likeliest marking that makes a call, counting those together that make
/// the same. What the impossible ones leave of the probability still weighs a little.
pub(super) fn settle(reading: &mut Reading, request: &ModelRequest) {
    let mut calls = Vec::<(String, &Example, f64)>::new();
    for (example, probability) in &reading.markings {
        let Ok(call) = call_of(example.clone(), request) else { continue };
        let is_expected = |it: &Example| it.tool == example.tool && it.lacks.is_some();
        let is_usual = is_complete(&call, request) || request.examples.iter().any(is_expected);
        let (arguments, probability) =
            (call.arguments, &(probability * if is_usual { 1.0 } else { INCOMPLETE }));
        match calls.iter_mut().find(|(known, ..)| *known == arguments) {
            Some((.., sum)) => *sum += probability,
            None => calls.push((arguments, example, *probability)),
        }
    }
    let possible: f64 = calls.iter().map(|it| it.2).sum();
    if let Some(((_, example, probability), (_, first))) =
        calls.iter().max_by(|a, b| a.2.total_cmp(&b.2)).zip(reading.markings.first())
    {
        reading.confidence *= (probability / possible / first).sqrt() * possible.powf(0.2);
        reading.example = (*example).clone();
    }
}

/// Whether it has every required argument.
pub(super) fn is_complete(call: &ProposedCall, request: &ModelRequest) -> bool {
    let tool = request.tools.iter().find(|tool| tool.name == call.tool);
    tool.zip(serde_json::from_str(&call.arguments).ok())
        .is_some_and(|(tool, it)| missing(&it, &tool.parameters).is_none())
}

fn tool_of<'a>(example: &Example, request: &'a ModelRequest) -> Result<&'a ToolSpec, Doubt> {
    let name =
        example.tool.as_ref().ok_or(if example.is_hard { Doubt::Hard } else { Doubt::NoTool })?;
    let tool = request.tools.iter().find(|tool| tool.name == *name);
    // A wordless call ends the turn, so no other tool would ever lead to the structured answer.
    let tool = tool.filter(|_| request.answer_tool.as_ref().is_none_or(|answer| answer == name));
    tool.ok_or(Doubt::NotOnOffer)
}

/// A call that lacks a required argument is made all the same, and the runtime asks for that.
pub(super) fn call_of(mut example: Example, request: &ModelRequest) -> Result<ProposedCall, Doubt> {
    let tool = tool_of(&example, request)?;
    let is_read = tool.effect == Effect::Read;
    check_date_marks(&example, tool, request)?;
    if !example.marks.iter().all(|mark| is_number_as_in_examples(mark, &example, tool, request)) {
        return Err(Doubt::BadArguments);
    }
    if let Some(path) = example.refers.clone() {
        let value = context::referent(&path, request);
        // Without it, other conditions alone would reach further than was meant.
        if value.is_none()
            && example
                .marks
                .iter()
                .any(|mark| !is_read && !mark.path.contains('.') && mark.fixed.is_none())
        {
            return Err(Doubt::NothingToAmend);
        }
        example.marks.extend(value.map(|value| Mark::new(path, Some(value), 0..0)));
    }
    let mut arguments =
        example.some_arguments(&tool.parameters).map_err(|_| Doubt::BadArguments)?;
    check_lists_and_dates(&mut arguments, &example, tool, request)?;
    if example.amends {
        arguments = amended(arguments, &example, tool, request)?;
    }
    if request.answer_tool.is_some() && missing(&arguments, &tool.parameters).is_some() {
        return Err(Doubt::BadArguments);
    }
    Ok(ProposedCall {
        id: String::new(),
        tool: tool.name.clone(),
        arguments: arguments.to_string(),
    })
}

/// Each date argument is what the grammar has found, and a change uses every date that is meant.
fn check_date_marks(
    example: &Example,
    tool: &ToolSpec,
    request: &ModelRequest,
) -> Result<(), Doubt> {
    let sentence = Sentence::new(&example.text);
    let dates = || sentence.units.iter().filter(|unit| unit.shape.is_date());
    let is_found = |mark: &Mark| {
        dates().any(|date| date.range.start == mark.range.start && date.shape != Shape::Lead)
            && dates().any(|date| date.range.end == mark.range.end)
    };
    if !example
        .marks
        .iter()
        .filter(|mark| mark.fixed.is_none() && mark.is_date(&tool.parameters))
        .all(is_found)
    {
        return Err(Doubt::BadDate);
    }
    let used = || example.marks.iter().filter(|mark| !mark.is_ignored());
    // In "내일 3시 말고 4시" the day is not taken back, and only an amendment would keep it.
    let has_day =
        |range: &Range<usize>| dates::names_days(&example.text[range.clone()], &request.asked_at);
    let keeps_day =
        example.amends || example.refers.is_some() || used().any(|mark| has_day(&mark.range));
    let is_dismissed =
        |unit: &Unit| unit.shape == Shape::DismissedDate && (keeps_day || !has_day(&unit.range));
    let is_used = |unit: &Unit| used().any(|mark| overlap(&mark.range, &unit.range));
    // A date that is known to be beside the point: the tool takes none, or has one from another clause.
    let is_aside = |unit: &Unit| {
        let is_ignored =
            example.marks.iter().any(|mark| mark.is_ignored() && overlap(&mark.range, &unit.range));
        let is_apart = |other: &Unit| {
            is_used(other) && clauses::are_apart(&sentence, unit.range.start, other.range.start)
        };
        is_ignored
            && (dates().any(is_apart)
                || !tool.parameters.to_string().contains(r#""format":"when""#))
    };
    match tool.effect == Effect::Read
        || dates().all(|unit| is_used(unit) || is_dismissed(unit) || is_aside(unit))
    {
        true => Ok(()),
        false => Err(Doubt::StrayDate),
    }
}

/// "20분 전" is 20 if an example has "10분 전", but "2시간 전" is neither 2 nor the 60 of "1시간 전".
fn is_number_as_in_examples(
    mark: &Mark,
    read: &Example,
    tool: &ToolSpec,
    request: &ModelRequest,
) -> bool {
    let words = &read.text[mark.range.clone()];
    let is_bare = mark.fixed.is_none() && !words.contains(char::is_alphabetic);
    if is_bare || !words.contains(|c: char| c.is_ascii_digit()) || !mark.is_number(&tool.parameters)
    {
        return true;
    }
    let shape = |text: &str| {
        text.to_lowercase().replace(
            |c: char| c == ' ' || mark.fixed.is_none() && (c.is_ascii_digit() || c == '.'),
            "",
        )
    };
    let has_slot = |example: &&Example| {
        example.marks.iter().any(|it| leaf(&it.path) == leaf(&mark.path) && it.fixed == mark.fixed)
    };
    request
        .examples
        .iter()
        .filter(has_slot)
        .any(|example| shape(&example.text).contains(&shape(words)))
}

fn check_lists_and_dates(
    arguments: &mut Value,
    example: &Example,
    tool: &ToolSpec,
    request: &ModelRequest,
) -> Result<(), Doubt> {
    for mark in first_of_each_path(example) {
        let is_date = mark.is_date(&tool.parameters);
        if !is_date && mark.fixed.is_none() || mark.range.is_empty() {
            continue;
        }
        let values: Option<Vec<_>> = values_at(arguments, &mark.path).into_iter().collect();
        let values = values.ok_or(Doubt::UnevenList)?;
        if !is_date {
            continue;
        }
        // Pieces were joined without a look at what they make together.
        let is_one_date = |words: &str| {
            example.text.contains(words)
                || matches!(&biseo_when::find(words)[..], [found] if found.len() == words.len())
        };
        if !values.iter().filter_map(|value| value.as_str()).all(is_one_date) {
            return Err(Doubt::BadDate);
        }
        if values.len() > 1 {
            dates::carry_days(values, &request.asked_at).ok_or(Doubt::BadDate)?;
        }
    }
    Ok(())
}

fn first_of_each_path(example: &Example) -> Vec<&Mark> {
    let mut marks: Vec<_> = example.marks.iter().filter(|mark| !mark.is_ignored()).collect();
    marks.sort_by_key(|mark| &mark.path);
    marks.dedup_by_key(|mark| &mark.path);
    marks
}

/// The value at a dotted path, once for each object of the lists on the way.
fn values_at<'a>(value: &'a mut Value, path: &str) -> Vec<Option<&'a mut Value>> {
    match (value, path.split_once('.')) {
        (Value::Array(items), _) => {
            items.iter_mut().flat_map(|item| values_at(item, path)).collect()
        }
        (object, None) => vec![object.get_mut(path)],
        (object, Some((name, rest))) => match object.get_mut(name) {
            Some(inner) => values_at(inner, rest),
            None => vec![None],
        },
    }
}

/// The arguments of the open call, with `changes` made.
fn amended(
    mut changes: Value,
    example: &Example,
    tool: &ToolSpec,
    request: &ModelRequest,
) -> Result<Value, Doubt> {
    let open = context::open_call(request).filter(|(open, _)| open.name == tool.name);
    let (_, mut arguments) =
        open.filter(|_| !example.marks.is_empty()).ok_or(Doubt::NothingToAmend)?;
    for mark in
        first_of_each_path(example).into_iter().filter(|mark| mark.is_date(&tool.parameters))
    {
        let pairs = values_at(&mut arguments, &mark.path)
            .into_iter()
            .zip(values_at(&mut changes, &mark.path));
        for pair in pairs {
            if let (Some(Value::String(proposed)), Some(Value::String(words))) = pair {
                // "What about Friday?" asks for all of Friday, and a period is no date to correct.
                let stand_alone =
                    tool.effect == Effect::Read && dates::names_days(words, &request.asked_at);
                if !stand_alone {
                    *words = dates::corrected(proposed, words, &request.asked_at)
                        .ok_or(Doubt::BadDate)?;
                }
            }
        }
    }
    overwrite(&mut arguments, changes)?;
    Ok(arguments)
}

fn overwrite(target: &mut Value, changes: Value) -> Result<(), Doubt> {
    match (target, changes) {
        (Value::Object(fields), Value::Object(changes)) => {
            changes.into_iter().try_for_each(|(name, change)| {
                overwrite(fields.entry(name).or_insert(Value::Null), change)
            })
        }
        (Value::Array(items), Value::Array(mut changes))
            if changes.iter().any(Value::is_object) =>
        {
            match (&mut items[..], &mut changes[..]) {
                ([item], [change]) => overwrite(item, change.take()),
                // Nothing says which of several objects is meant.
                _ => Err(Doubt::NothingToAmend),
            }
        }
        (target, Value::Array(changes)) if changes.contains(&AS_BEFORE.into()) => {
            let before = target.as_array().cloned().unwrap_or_default();
            *target = before
                .into_iter()
                .chain(changes.into_iter().filter(|it| it != AS_BEFORE))
                .collect();
            Ok(())
        }
        (target, change) => {
            *target = change;
            Ok(())
        }
    }
}
