//! What an agent's examples tell about how each argument is filled.

use std::cmp::Reverse;
use std::collections::HashMap;

use biseo_core::example::{Example, Mark};
use biseo_core::model::{Message, ModelRequest, ProposedCall, ToolSpec};
use biseo_core::schema::Schema;
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Habit {
    /// Always with the user's own words.
    Quote,
    /// Likewise, and mostly with something like an id.
    Code,
    /// Never, or with values that the user did not type.
    Free,
}

impl Habit {
    /// `path` is written as in the marks of examples: `items.title`.
    pub fn of(examples: &[Example], tool: &ToolSpec, path: &str) -> Self {
        let (mut quotes, mut codes) = (0, 0);
        for (example, mark) in marks(examples, tool, path) {
            if mark.fixed.is_some() {
                return Self::Free;
            }
            quotes += 1;
            codes += usize::from(example.text.get(mark.range.clone()).is_some_and(looks_like_code));
        }
        match quotes {
            0 => Self::Free,
            _ if 4 * codes >= 3 * quotes => Self::Code,
            _ => Self::Quote,
        }
    }
}

/// Whether the examples set an argument only by words such as `[kind=todo 할 일]`, and the user has
/// said none of them. `said` is in lower case.
pub(super) fn lacks_cue(examples: &[Example], tool: &ToolSpec, path: &str, said: &str) -> bool {
    let mut marks = marks(examples, tool, path).peekable();
    marks.peek().is_some()
        && marks.all(|(example, mark)| {
            let cue = example.text.get(mark.range.clone()).unwrap_or_default().to_lowercase();
            mark.fixed.is_some() && !said.contains(&cue)
        })
}

pub(super) fn looks_like_code(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && !text.contains(char::is_whitespace)
}

fn marks<'a>(
    examples: &'a [Example],
    tool: &'a ToolSpec,
    path: &'a str,
) -> impl Iterator<Item = (&'a Example, &'a Mark)> {
    let own = examples.iter().filter(|example| example.tool.as_ref() == Some(&tool.name));
    own.flat_map(move |example| {
        example.marks.iter().filter(move |mark| mark.path == path).map(move |mark| (example, mark))
    })
}

/// Words that were said once fill one argument. A small model may copy them into several, such as
/// a new time into the search for the old one. The argument that the examples use most keeps them.
///
/// Gives the new arguments, or `None` when there is no echo or the schema requires it.
pub(super) fn without_echoes(call: &ProposedCall, request: &ModelRequest) -> Option<String> {
    let tool = request.tools.iter().find(|tool| tool.name == call.tool)?;
    let said = request.messages.iter().rev().find_map(|message| match message {
        Message::User { text, .. } => Some(text),
        _ => None,
    })?;
    let uses = |path: &str| marks(&request.examples, tool, path).count();
    let mut arguments: Value = serde_json::from_str(&call.arguments).ok()?;

    let mut strings = Vec::new();
    retain_strings(&mut arguments, "", &mut |path, text| {
        if uses(path) > 0 && said.matches(text).count() == 1 {
            strings.push((path.to_owned(), text.to_owned()));
        }
        true
    });
    strings.sort_by_cached_key(|(path, _)| Reverse(uses(path)));
    let mut owners = HashMap::new();
    for (path, text) in &strings {
        // The start of a value that is used more, as "team" is of "team lunch", echoes it too.
        let whole = strings.iter().find(|(_, other)| other.starts_with(&format!("{text} ")));
        let owner = whole.map(|(owner, _)| owner).filter(|owner| uses(owner) > uses(path));
        owners.entry(&**text).or_insert(&**owner.unwrap_or(path));
    }

    let before = arguments.clone();
    retain_strings(&mut arguments, "", &mut |path, text| {
        uses(path) == 0 || owners.get(text).is_none_or(|owner| *owner == path)
    });
    let is_valid = || {
        Schema::new(tool.parameters.clone()).is_ok_and(|schema| schema.check(&arguments).is_ok())
    };
    (arguments != before && is_valid()).then(|| arguments.to_string())
}

/// Removes the strings that `keep` refuses, and lists that this leaves empty. False removes `value`.
fn retain_strings(value: &mut Value, path: &str, keep: &mut dyn FnMut(&str, &str) -> bool) -> bool {
    match value {
        Value::String(text) => keep(path, text),
        Value::Array(items) if !items.is_empty() => {
            items.retain_mut(|item| retain_strings(item, path, keep));
            !items.is_empty()
        }
        Value::Object(fields) => {
            fields.retain(|name, field| retain_strings(field, &child_path(path, name), keep));
            true
        }
        _ => true,
    }
}

pub(super) fn child_path(path: &str, name: &str) -> String {
    match path {
        "" => name.to_owned(),
        _ => format!("{path}.{name}"),
    }
}
