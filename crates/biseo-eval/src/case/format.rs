//! What a file of cases may say. `docs/cases.md` explains each key.

use std::collections::BTreeMap;
use std::fmt;

use biseo::Language;
use jiff::SignedDuration;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::{Map, Value};

use crate::mistakes::slip_for;

pub(crate) type Fields = Map<String, Value>;

/// A file or one of its cases. A file with no `cases` is one case.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Entry {
    pub name: Option<String>,
    pub now: Option<String>,
    pub user: Option<String>,
    pub users: BTreeMap<String, Option<Person>>,
    /// In the file's order, since one collection's checks may read another.
    pub records: Map<String, Value>,
    pub state: Fields,
    pub documents: BTreeMap<String, Document>,
    pub stubs: BTreeMap<String, Value>,
    pub ignore: Vec<String>,
    pub tags: Vec<String>,
    pub cases: Vec<serde_saphyr::Spanned<Entry>>,
    pub steps: Vec<Step>,
    pub say: Option<Value>,
    pub decide: Option<Decide>,
    pub proposes: Option<Expected>,
    pub reference: Option<Vec<CallPattern>>,
    pub expect: Expected,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Person {
    pub name: Option<String>,
    pub roles: Vec<String>,
    pub zone: Option<String>,
    pub language: Option<Language>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "expected a document's text, or `{file: PATH}`")]
pub(crate) enum Document {
    Text(String),
    File { file: String },
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stub {
    pub when: Option<Value>,
    #[serde(default)]
    pub result: Value,
    pub error: Option<String>,
}

#[derive(Clone)]
pub(crate) enum Step {
    Say(Box<Say>),
    /// Yes or no to all that waits for this user, or else for the speaker.
    Decide(bool, Option<String>),
    NewConversation,
    Restart,
    Later(SignedDuration),
}

#[derive(Clone, Default)]
pub(crate) struct Say {
    /// The message, and its paraphrases.
    pub wordings: Vec<String>,
    pub speaker: Option<String>,
    pub decide: Decide,
    pub proposes: Option<Expected>,
    pub expect: Expected,
    pub reference: Option<Vec<CallPattern>>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Decide {
    #[default]
    Approve,
    Reject,
    Wait,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Expected {
    pub added: BTreeMap<String, Vec<Fields>>,
    pub changed: BTreeMap<String, BTreeMap<String, Fields>>,
    pub deleted: BTreeMap<String, Vec<String>>,
    pub state: Fields,
    pub actions: Vec<CallPattern>,
    pub unchanged: bool,
    pub forbid: BTreeMap<String, Value>,
    pub calls: Option<Vec<CallPattern>>,
    pub asks: Option<bool>,
    pub reply: Value,
    pub reply_not: Value,
}

impl Expected {
    pub fn has_writes(&self) -> bool {
        self.added.values().any(|it| !it.is_empty())
            || self.changed.values().any(|it| !it.is_empty())
            || self.deleted.values().any(|it| !it.is_empty())
            || !self.actions.is_empty()
    }

    pub fn is_about_the_store(&self) -> bool {
        self.has_writes() || !self.state.is_empty() || self.unchanged || !self.forbid.is_empty()
    }

    pub fn is_about_the_turn(&self) -> bool {
        let has_words = !items(&self.reply).is_empty() || !items(&self.reply_not).is_empty();
        has_words || self.calls.is_some() || self.asks.is_some()
    }
}

/// A tool's name, or a map with `tool` and any of `args`, `result` and `outcome`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Value")]
pub(crate) struct CallPattern(pub Value);

impl CallPattern {
    pub fn tool(&self) -> &str {
        self.0["tool"].as_str().unwrap_or_default()
    }
}

impl TryFrom<Value> for CallPattern {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let is_known = |key: &String| ["tool", "args", "result", "outcome"].contains(&&**key);
        match &value {
            Value::String(_) => Ok(Self(serde_json::json!({"tool": value}))),
            Value::Object(call) if value["tool"].is_string() && call.keys().all(is_known) => {
                Ok(Self(value))
            }
            _ => Err(
                "a call is a tool's name, or `{tool: NAME, args: {…}}` with perhaps `result` and `outcome`",
            ),
        }
    }
}

/// A list's items, nothing for null, or any other value alone.
pub(crate) fn items(value: &Value) -> &[Value] {
    if value.is_null() { &[] } else { biseo_core::index::items(value) }
}

/// A number is text too: "2" answers "which one?".
pub(crate) fn wordings(say: &Value) -> Result<Vec<String>, &'static str> {
    let text = |value: &Value| {
        Some(biseo_core::text::plain(value))
            .filter(|it| !value.is_object() && !value.is_array() && !it.trim().is_empty())
    };
    let all: Option<Vec<_>> = items(say).iter().map(text).collect();
    all.filter(|it| !it.is_empty())
        .ok_or("`say` takes a message or a list of them; put quotes around one that holds `: `")
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StepFields {
    say: Option<Value>,
    r#as: Option<String>,
    decide: Option<Decide>,
    proposes: Option<Expected>,
    expect: Option<Expected>,
    reference: Option<Vec<CallPattern>>,
    later: Option<String>,
}

impl StepFields {
    fn step(self) -> Result<Step, String> {
        let has_more = self.proposes.is_some() || self.expect.is_some() || self.reference.is_some();
        match (self.say, self.later, self.decide) {
            (Some(say), None, decide) => Ok(Step::Say(Box::new(Say {
                wordings: wordings(&say)?,
                speaker: self.r#as,
                decide: decide.unwrap_or_default(),
                proposes: self.proposes,
                expect: self.expect.unwrap_or_default(),
                reference: self.reference,
            }))),
            (None, Some(time), None) if !has_more && self.r#as.is_none() => {
                let span = time.parse::<jiff::Span>().ok();
                let time = span
                    .and_then(|it| it.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok());
                let time = time.filter(SignedDuration::is_positive);
                time.map(Step::Later).ok_or("write `later` like 10m, 3h or 2d".into())
            }
            (None, None, Some(decide)) if !has_more && decide != Decide::Wait => {
                Ok(Step::Decide(decide == Decide::Approve, self.r#as))
            }
            _ => Err("a step has either `say`, with what goes beside it, or `later`".into()),
        }
    }
}

impl<'de> Deserialize<'de> for Step {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StepVisitor)
    }
}

struct StepVisitor;

impl<'de> Visitor<'de> for StepVisitor {
    type Value = Step;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a message, `say: …`, approve, reject, new_conversation or restart")
    }

    fn visit_u64<E: serde::de::Error>(self, number: u64) -> Result<Step, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<Step, E> {
        Ok(match text {
            "approve" | "reject" => Step::Decide(text == "approve", None),
            "new_conversation" => Step::NewConversation,
            "restart" => Step::Restart,
            _ if let Some(word) =
                slip_for(text, ["approve", "reject", "new_conversation", "restart"]) =>
            {
                return Err(E::custom(format!(
                    "write the step as `{word}`, or a message as `say: {text}`"
                )));
            }
            _ => StepFields { say: Some(text.into()), ..Default::default() }
                .step()
                .map_err(E::custom)?,
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Step, A::Error> {
        let fields = StepFields::deserialize(MapAccessDeserializer::new(map))?;
        fields.step().map_err(serde::de::Error::custom)
    }
}
