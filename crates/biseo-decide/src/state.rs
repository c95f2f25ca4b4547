//! What questions are asked about.

use serde_json::{Map, Value, json};

use crate::json::Json;

/// What questions are asked about: a text, a JSON object, or a list of turns.
#[derive(Clone, Debug, PartialEq)]
pub struct State(pub(crate) Json);

impl State {
    /// A conversation, oldest first: who spoke, and what they said.
    pub fn turns<R: AsRef<str>, T: AsRef<str>>(turns: impl IntoIterator<Item = (R, T)>) -> Self {
        let turn = |(role, text): (R, T)| json!({"role": role.as_ref(), "content": text.as_ref()});
        Value::from_iter(turns.into_iter().map(turn)).into()
    }

    /// The text that an engine reads, in which an answer's places count.
    pub fn text(&self) -> String {
        self.0.text()
    }

    /// The end of a list matters most, and the start of anything else.
    pub(crate) fn keeps_end(&self) -> bool {
        matches!(self.0, Json::List(_))
    }
}

impl From<Value> for State {
    fn from(value: Value) -> Self {
        Self(value.into())
    }
}

impl From<Map<String, Value>> for State {
    fn from(fields: Map<String, Value>) -> Self {
        Value::Object(fields).into()
    }
}

impl From<String> for State {
    fn from(text: String) -> Self {
        Self(Json::Text(text))
    }
}

impl From<&str> for State {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}
