//! Decides whether a reading is sound enough to act on, and makes its call.

use biseo_core::example::{Example, Mark, missing};
use biseo_core::model::{Effect, ModelRequest, ProposedCall, ToolSpec};

use super::amending::amended;
use super::checks::{check_date_marks, check_lists_and_dates, is_number_as_in_examples};
use super::fit::Reading;
use super::phrasing::unmarked_words;
use super::{clauses, context};
use crate::mechanism::Mechanism;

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
    Ok(ProposedCall::new("", tool.name.clone(), arguments.to_string()))
}
