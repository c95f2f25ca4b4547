//! Checks that the dates, numbers and lists of a marking say what its words do.

use std::ops::Range;

use biseo_core::example::{Example, Mark, numerals};
use biseo_core::model::{Effect, ModelRequest, ToolSpec};
use serde_json::Value;

use super::call::Doubt;
use super::labels::leaf;
use super::sentence::{Sentence, Shape, Unit, overlap};
use super::{clauses, dates};

/// Each date argument is what the grammar has found, and a change uses every date that is meant.
pub(super) fn check_date_marks(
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
pub(super) fn is_number_as_in_examples(
    mark: &Mark,
    read: &Example,
    tool: &ToolSpec,
    request: &ModelRequest,
) -> bool {
    let numeral = numerals(&read.text).into_iter().find(|it| overlap(&it.range, &mark.range));
    let Some(numeral) = numeral.filter(|_| mark.is_number(&tool.parameters)) else { return true };
    let (Some(before), Some(after)) = (
        read.text.get(mark.range.start..numeral.range.start),
        read.text.get(numeral.range.end..mark.range.end),
    ) else {
        // It is only a part, as the "two" of "two thousand" is.
        return false;
    };
    let pieces = match mark.fixed {
        Some(_) => vec![&read.text[mark.range.clone()]],
        None => [before, after].into_iter().filter(|it| it.contains(char::is_alphabetic)).collect(),
    };
    let shape = |text: &str| {
        text.to_lowercase().replace(
            |c: char| c == ' ' || mark.fixed.is_none() && (c.is_ascii_digit() || c == '.'),
            "",
        )
    };
    let has_slot = |example: &&Example| {
        example.marks.iter().any(|it| leaf(&it.path) == leaf(&mark.path) && it.fixed == mark.fixed)
    };
    pieces.into_iter().all(|piece| {
        request.examples.iter().filter(has_slot).any(|it| shape(&it.text).contains(&shape(piece)))
    })
}

pub(super) fn check_lists_and_dates(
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

pub(super) fn first_of_each_path(example: &Example) -> Vec<&Mark> {
    let mut marks: Vec<_> = example.marks.iter().filter(|mark| !mark.is_ignored()).collect();
    marks.sort_by_key(|mark| &mark.path);
    marks.dedup_by_key(|mark| &mark.path);
    marks
}

/// The value at a dotted path, once for each object of the lists on the way.
pub(super) fn values_at<'a>(value: &'a mut Value, path: &str) -> Vec<Option<&'a mut Value>> {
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
