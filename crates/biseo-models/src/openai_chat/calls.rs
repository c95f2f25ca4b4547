//! Puts calls together from their fragments, however a server numbers them.

use std::collections::HashMap;

use biseo_core::model::ProposedCall;
use rig_core::ProviderError;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::adapter::relay::MAX_CALLS;

#[derive(Default)]
pub(super) struct Calls(Vec<Call>);

/// A call so far, or one fragment of it. What was not stated is empty.
#[derive(Default)]
struct Call {
    index: Option<u64>,
    id: String,
    name: String,
    arguments: String,
    /// Those beyond the standard ones, such as a signature.
    fields: Map<String, Value>,
}

impl Calls {
    /// `written` gives the fragment's arguments exactly as they stand in its frame.
    pub fn add<'a>(
        &mut self,
        fragment: &Value,
        written: impl FnOnce() -> Option<&'a str>,
        is_whole: bool,
    ) -> Result<(), ProviderError> {
        let Value::Object(fields) = fragment else {
            return Err(ProviderError::Response("a call that is not an object".into()));
        };
        let function = &fragment["function"];
        let is_standard = |name: &str| ["index", "id", "type", "function"].contains(&name);
        let further = fields.iter().filter(|(name, value)| !is_standard(name) && !value.is_null());
        let stated = Call {
            index: fragment["index"].as_u64(),
            id: match &fragment["id"] {
                Value::Number(id) => id.to_string(),
                id if id == "null" => String::new(),
                id => string(id).into(),
            },
            name: string(&function["name"]).into(),
            arguments: match &function["arguments"] {
                text @ (Value::String(_) | Value::Null) => string(text).into(),
                // Some servers send the object itself in place of its text.
                other => written().map_or_else(|| other.to_string(), String::from),
            },
            fields: further.map(|(name, value)| (name.clone(), value.clone())).collect(),
        };
        let Some(owner) = self.owner(&stated).filter(|_| !is_whole) else {
            if self.0.len() >= MAX_CALLS {
                return Err(ProviderError::Response(format!("over {MAX_CALLS} calls")));
            }
            self.0.push(stated);
            return Ok(());
        };
        let call = &mut self.0[owner];
        call.index = call.index.or(stated.index);
        call.arguments.push_str(&stated.arguments);
        call.fields.extend(stated.fields);
        for (held, new) in [(&mut call.id, stated.id), (&mut call.name, stated.name)] {
            if held.is_empty() {
                *held = new;
            }
        }
        Ok(())
    }

    pub fn has_nameless(&self) -> bool {
        self.0.iter().any(|call| call.name.is_empty())
    }

    /// Each with its further fields. An id that an earlier call has is left out.
    pub fn named(self) -> impl Iterator<Item = (ProposedCall, Map<String, Value>)> {
        let mut ids = Vec::new();
        self.0.into_iter().filter(|call| !call.name.is_empty()).map(move |call| {
            let id = if ids.contains(&call.id) { String::new() } else { call.id.clone() };
            ids.push(call.id);
            (ProposedCall::new(id, call.name, call.arguments), call.fields)
        })
    }

    /// The call that a fragment continues: by id, else by index, else the last. `None` starts one.
    fn owner(&self, fragment: &Call) -> Option<usize> {
        let has_index = |call: &Call| fragment.index.is_none() || call.index == fragment.index;
        let has_id = |call: &Call| !call.id.is_empty() && call.id == fragment.id;
        let is_named = !fragment.name.is_empty();
        // Some servers give every call the same id, and tell them apart by index alone.
        let by_id = |call: &Call| has_id(call) && (has_index(call) || !is_named);
        let exact = self.0.iter().rposition(|call| has_id(call) && has_index(call));
        if let Some(at) = exact.or_else(|| self.0.iter().rposition(by_id)) {
            return Some(at);
        }
        let Some(at) = self.0.iter().rposition(has_index) else {
            let last = self.0.len().checked_sub(1)?;
            let continues = fragment.id.is_empty() && !is_named && !self.0[last].is_complete();
            return continues.then_some(last);
        };
        let held = &self.0[at];
        let starts_another = if !fragment.id.is_empty() && !held.id.is_empty() {
            // A few servers make up a fresh id for each piece of one call's arguments.
            is_named || fragment.arguments.is_empty() || held.is_complete()
        } else {
            // With no ids and one index for all, only names are left, and some servers repeat them.
            let restarts = !fragment.id.is_empty() || fragment.arguments.starts_with('{');
            is_named
                && !held.name.is_empty()
                && (fragment.name != held.name || restarts && held.is_complete())
        };
        (!starts_another).then_some(at)
    }
}

impl Call {
    fn is_complete(&self) -> bool {
        self.arguments.trim_end().ends_with('}')
            && serde_json::from_str::<IgnoredAny>(&self.arguments).is_ok()
    }
}

pub(super) fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The `arguments` of one call in a frame's delta or message, exactly as they were written.
pub(super) fn written_arguments<'a>(frame: &'a str, key: &str, place: usize) -> Option<&'a str> {
    let field = |object: &'a str, key: &str| {
        let mut fields: HashMap<String, &RawValue> = serde_json::from_str(object).ok()?;
        fields.remove(key).map(RawValue::get)
    };
    let item = |array: &'a str, place: usize| {
        Some(serde_json::from_str::<Vec<&RawValue>>(array).ok()?.get(place)?.get())
    };
    let choice = item(field(frame, "choices")?, 0)?;
    field(field(item(field(field(choice, key)?, "tool_calls")?, place)?, "function")?, "arguments")
}
