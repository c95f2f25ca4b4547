//! Structured output: an agent's answer as a value of a schema.
//!
//! The schema is offered as one more tool, and the model may answer by calling it or in text.
//! That works with every provider and beside other tools, which a response format does not.

use biseo_core::schema::Schema;
use schemars::JsonSchema;
use serde_json::{Value, json};

use crate::{Effect, ToolSpec};

/// The shape of an agent's final answer.
#[derive(Clone, Debug)]
pub struct Output {
    name: String,
    description: String,
    schema: Value,
}

impl Output {
    /// A value of a Rust type, which [`Session::ask`](crate::Session::ask) returns.
    pub fn of<T: JsonSchema>() -> Self {
        Self::from_schema(Schema::json_for::<T>())
    }

    /// A value of a JSON Schema (2020-12). A `$ref` is never fetched.
    pub fn from_schema(schema: Value) -> Self {
        Self { name: "final_answer".into(), description: "Give the final answer.".into(), schema }
    }

    /// The name and description under which the model is offered the schema, instead of
    /// `final_answer`. The agent's examples for that name apply.
    pub fn named(self, name: impl Into<String>, description: impl Into<String>) -> Self {
        Self { name: name.into(), description: description.into(), ..self }
    }

    pub(crate) fn compile(self) -> Result<AnswerTool, String> {
        let compile = |json| {
            Schema::new(json).map_err(|error| format!("the output schema is not valid: {error}"))
        };
        let answer = compile(self.schema.clone())?;
        let is_object = match self.schema.get("type") {
            Some(ty) => ty == "object",
            None => self.schema.get("properties").is_some(),
        };
        let arguments = if is_object { answer.clone() } else { compile(wrapped(self.schema))? };
        let spec =
            ToolSpec::new(self.name, self.description, Effect::Read, arguments.json().clone());
        Ok(AnswerTool { spec, arguments, answer, wrapped: !is_object })
    }
}

/// A tool's arguments are always an object, so any other answer goes into its field `value`.
fn wrapped(mut schema: Value) -> Value {
    // With an id of its own, the schema's `#/...` references keep their meaning inside another.
    if schema.to_string().contains("\"$ref\"")
        && let Some(keywords) = schema.as_object_mut()
    {
        keywords.entry("$id").or_insert_with(|| "urn:biseo:answer".into());
    }
    json!({
        "type": "object",
        "properties": {"value": schema},
        "required": ["value"],
        "additionalProperties": false,
    })
}

/// An [`Output`] as the guard needs it.
pub(crate) struct AnswerTool {
    pub spec: ToolSpec,
    pub arguments: Schema,
    pub answer: Schema,
    wrapped: bool,
}

impl AnswerTool {
    /// The answer within checked arguments.
    pub fn answer_in(&self, args: &Value) -> Value {
        if self.wrapped { args["value"].clone() } else { args.clone() }
    }
}
