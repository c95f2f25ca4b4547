//! Refuses a case that names what the agent does not have, since it could never pass, or never fail.

use biseo::{ToolSpec, host};
use biseo_core::index::items;
use serde_json::{Map, Value, json};

use crate::Error;
use crate::case::{CallPattern, Expected, RECORDS};
use crate::changes::{BY, FILES, MEMORY, Snapshot, Wanted};
use crate::world::World;

const OUTCOMES: [&str; 5] = ["ok", "waiting", "refused", "error", "unknown"];

struct Names<'a> {
    world: &'a World,
    tools: Vec<ToolSpec>,
    /// Each with the schema of its records.
    collections: Map<String, Value>,
}

pub(crate) fn check(world: &World, start: &Snapshot) -> Result<(), Error> {
    let only = |field: &str| json!({"properties": {field: {}}, "additionalProperties": false});
    let kept =
        host::collections(&world.runtime).into_iter().map(|it| (world.name_of(&it), it.schema));
    let mut collections =
        Map::from_iter(kept.chain([(MEMORY.into(), only("text")), (FILES.into(), only("name"))]));
    for schema in collections.values_mut().filter(|it| it["properties"].is_object()) {
        (schema["properties"][BY], schema["properties"]["id"]) = (json!({}), json!({}));
    }
    let names =
        Names { world, tools: host::all_tools(&world.runtime, world.agent())?, collections };
    names.check(start).map_err(|fault| Error::Input(format!("{}: {fault}", world.case.place)))
}

impl Names<'_> {
    fn check(&self, start: &Snapshot) -> Result<(), String> {
        let case = &self.world.case;
        let of_steps = case.says().flat_map(|say| say.proposes.iter().chain([&say.expect]));
        of_steps.chain([&case.expect]).try_for_each(|it| self.expected(it))?;
        for Wanted { collection, id, .. } in Wanted::all_of(&case.expect) {
            if let Some(id) =
                id.filter(|id| !start.contains_key(&(collection.into(), (*id).into())))
            {
                return Err(format!("no starting record of {collection} has the id {id}"));
            }
        }
        let tools = || self.tools.iter().map(|it| &*it.name);
        for setting in &case.settings {
            setting.ignore.iter().try_for_each(|entry| self.ignored(entry))?;
            // Any other name may be a service's.
            if let Some((stub, tool)) =
                setting.stubs.keys().find_map(|it| Some((it, slip_for(it, tools())?)))
            {
                return Err(format!("the stub {stub} answers nothing; the tool is {tool}"));
            }
        }
        let users = || {
            case.settings
                .iter()
                .flat_map(|it| it.users.keys())
                .chain([&case.user])
                .map(String::as_str)
        };
        match case.speakers().find_map(|it| Some((it, slip_for(it, users())?))) {
            Some((speaker, user)) => {
                Err(format!("is {speaker} meant to be {user}? If not, list them under `users`"))
            }
            None => Ok(()),
        }
    }

    fn expected(&self, expected: &Expected) -> Result<(), String> {
        let schema = |name: &str| {
            self.collections.get(name).ok_or_else(|| self.world.unknown(name).to_string())
        };
        for Wanted { collection, fields, .. } in Wanted::all_of(expected) {
            could_fit(&json!(fields), schema(collection)?, collection)?;
        }
        for (name, patterns) in &expected.forbid {
            let schema = self.tool(name).map(|it| &it.parameters).or_else(|_| schema(name))?;
            items(patterns).iter().try_for_each(|it| could_fit(it, schema, name))?;
        }
        expected
            .calls
            .iter()
            .flatten()
            .chain(&expected.actions)
            .try_for_each(|call| self.call(call))
    }

    fn tool(&self, name: &str) -> Result<&ToolSpec, String> {
        let known = || Vec::from_iter(self.tools.iter().map(|it| &*it.name)).join(", ");
        self.tools
            .iter()
            .find(|it| it.name == name)
            .ok_or_else(|| format!("there is no tool {name}; there are: {}", known()))
    }

    fn call(&self, call: &CallPattern) -> Result<(), String> {
        let (name, outcome) = (call.tool(), &call.0["outcome"]);
        let tool = self.tool(name);
        match outcome.as_str() {
            Some(word) if !OUTCOMES.contains(&word) => {
                Err(format!("an outcome is one of {}", OUTCOMES.join(", ")))
            }
            // The guard refuses the very arguments that do not fit.
            Some("refused") => tool.map(drop),
            _ => could_fit(&call.0["args"], &tool?.parameters, name),
        }
    }

    fn ignored(&self, entry: &str) -> Result<(), String> {
        let (collection, field) =
            entry.rsplit_once('.').map_or((None, entry), |it| (Some(it.0), it.1));
        let has_it = |(name, schema): (&String, &Value)| {
            collection.is_none_or(|it| it == name) && has_field(schema, field)
        };
        let is_state = entry == "state" || entry.starts_with("state.");
        match is_state || entry == RECORDS || self.collections.iter().any(has_it) {
            true => Ok(()),
            false => Err(format!("`ignore` names {entry}, which is no field of a collection")),
        }
    }
}

fn has_field(schema: &Value, field: &str) -> bool {
    schema["additionalProperties"] != false || schema["properties"].get(field).is_some()
}

/// Whether any value of the schema fits the pattern. What the schema leaves open passes.
fn could_fit(pattern: &Value, schema: &Value, place: &str) -> Result<(), String> {
    let types = items(&schema["type"]);
    let may_be = |kinds: &[&str]| {
        schema["type"].is_null() || types.iter().any(|it| kinds.iter().any(|kind| it == kind))
    };
    let only = pattern.as_object().filter(|it| it.len() == 1).and_then(|it| it.iter().next());
    let fits = match (only.map(|(name, operand)| (&**name, operand)), pattern) {
        (Some(("one_of", Value::Array(choices))), _) => {
            return choices.iter().try_for_each(|it| could_fit(it, schema, place));
        }
        (Some(("any", Value::Bool(true))), _) | (_, Value::Null) => true,
        (Some(("contains", _)), _) => may_be(&["string", "array"]),
        (_, Value::Object(fields)) if may_be(&["object"]) => {
            return fields.iter().try_for_each(|(name, inner)| match has_field(schema, name) {
                true => could_fit(inner, &schema["properties"][name], &format!("{place}.{name}")),
                false => {
                    let known = Vec::from_iter(
                        schema["properties"].as_object().into_iter().flat_map(Map::keys).cloned(),
                    );
                    Err(format!("{place} has no {name}; it has: {}", known.join(", ")))
                }
            });
        }
        (_, Value::Object(_)) => {
            return Err(format!("{place} takes a value, or one_of, contains or any"));
        }
        (_, Value::Array(all)) if may_be(&["array"]) => {
            return all.iter().try_for_each(|it| could_fit(it, &schema["items"], place));
        }
        (_, Value::Array(_)) => false,
        (_, Value::String(_)) => may_be(&["string"]),
        (_, Value::Number(_)) => may_be(&["integer", "number", "string"]),
        (_, Value::Bool(_)) => may_be(&["boolean"]),
    };
    let kind = || biseo_core::text::plain(&types[0]);
    fits.then_some(()).ok_or_else(|| {
        format!("{place} is of the type {}, and can never be {}", kind(), crate::shown(pattern))
    })
}

/// The known name that a word is a slip for, unless it is one of them.
pub(crate) fn slip_for<'a>(
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let (known, typed) =
        (Vec::from_iter(known), word.trim().to_lowercase().replace([' ', '-'], "_"));
    let is_near = |name: &&str| {
        name.len() > 3
            && typed.len() <= name.len() + 1
            && strsim::osa_distance(&typed, &name.to_lowercase()) <= 1
    };
    known.iter().copied().find(is_near).filter(|_| !known.contains(&word))
}
