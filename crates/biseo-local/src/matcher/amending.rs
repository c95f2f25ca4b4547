//! Applies a correction, such as "make it 4pm", to the call that is open.

use biseo_core::example::Example;
use biseo_core::model::{Effect, ModelRequest, ToolSpec};
use serde_json::Value;

use super::call::Doubt;
use super::checks::{first_of_each_path, values_at};
use super::{context, dates};

/// In an amendment's list, this stands for the values that are there already.
const AS_BEFORE: &str = "+";

/// The arguments of the open call, with `changes` made.
pub(super) fn amended(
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
