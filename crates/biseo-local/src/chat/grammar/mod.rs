//! The Lark grammar that a turn is decoded under.
//!
//! Plain objects and arrays are spelled out here, so that their strings can be tied to the
//! conversation. Every other schema goes to llguidance's own JSON Schema compiler.

mod phrases;
mod shapes;

use std::collections::HashMap;

use biseo_core::example::Example;
use biseo_core::model::{Message, ModelRequest, ToolSpec};
use serde_json::{Value, json};

use super::habits::{Habit, child_path, lacks_cue};
use super::prompt::{Format, NO_TOOL, Stage};
use super::script::{CALL_END, CALL_START};
use super::vocabulary::Vocabulary;
use phrases::Phrases;
use shapes::{
    count_dates, has_only, is_plain_array, is_plain_object, reference, required_names, without_null,
};

/// Past these, a schema is left to llguidance.
const MOST_DEPTH: usize = 12;
const MOST_RULES: usize = 2000;

/// `is_loose` names the tools whose schemas do not compile. Their arguments are any object.
pub(super) fn for_turn(
    request: &ModelRequest,
    stage: Stage,
    vocabulary: &Vocabulary,
    is_loose: &dyn Fn(&ToolSpec) -> bool,
) -> String {
    let text = r"TEXT: /\S(?s:.*)/";
    let format = Format::of(vocabulary);
    let mut tools = format.tools_now(request);
    if stage == Stage::Words || tools.is_empty() {
        return format!("start: TEXT\n{text}\n");
    }
    let mut grammar = Builder::new(request, format);
    if tools.iter().any(|tool| grammar.can_fill(tool)) {
        tools.retain(|tool| grammar.can_fill(tool));
    }
    let calls = Vec::from_iter(tools.iter().map(|tool| grammar.call(tool, is_loose(tool))));
    let marker = |marker| match vocabulary.control(marker) {
        Some(token) => format!("<[{token}]>"),
        None => literal(marker),
    };
    let (open, close) = (marker(CALL_START), marker(CALL_END));
    let must_call = request.answer_tool.is_some();
    let tagged = format!(r#"{open} "\n" call "\n" {close}"#);
    let start = match (format, must_call) {
        (Format::Qwen, true) => format!("start: {tagged}"),
        (Format::Qwen, false) => format!("start: TEXT | {tagged} (\"\\n\" {tagged})*\n{text}"),
        // SmolLM2 gets one call a turn: it pads a longer list with calls that nobody asked for.
        (Format::SmolLm, true) => format!(r#"start: {open} "[" call "]" {close}"#),
        (Format::SmolLm, false) => {
            let no_call = literal(&format!(r#"{{"name": "{NO_TOOL}", "arguments": {{}}}}"#));
            format!(r#"start: {open} "[" (call | {no_call}) "]" {close}"#)
        }
    };
    format!("{start}\ncall: {}\n{}", calls.join(" | "), grammar.finish())
}

/// The grammar of one tool's call, to try whether it compiles.
pub(super) fn for_tool(request: &ModelRequest, format: Format, tool: &ToolSpec) -> String {
    let mut grammar = Builder::new(request, format);
    format!("start: {}\n{}", grammar.call(tool, false), grammar.finish())
}

struct Builder<'a> {
    examples: &'a [Example],
    phrases: Phrases,
    /// All that the user has written, for a model that sets keywords unasked.
    said: Option<String>,
    rules: Vec<String>,
    /// The name of each terminal, by its definition.
    terminals: HashMap<String, String>,
}

/// A value inside a tool's arguments.
#[derive(Clone, Copy)]
struct Place<'a> {
    tool: &'a ToolSpec,
    /// As in the marks of examples: `items.title`.
    path: &'a str,
    depth: usize,
    /// The value is required and nothing suitable was said, so any of the user's words will do.
    takes_any_words: bool,
}

impl Place<'_> {
    fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}

impl<'a> Builder<'a> {
    fn new(request: &'a ModelRequest, format: Format) -> Self {
        let written = request.messages.iter().filter_map(|message| match message {
            Message::User { text, .. } => Some(text.to_lowercase() + "\n"),
            _ => None,
        });
        Self {
            said: (format == Format::SmolLm).then(|| written.collect()),
            examples: &request.examples,
            phrases: Phrases::of(request, format),
            rules: Vec::new(),
            terminals: HashMap::new(),
        }
    }

    fn finish(self) -> String {
        let mut lines = self.rules;
        lines.extend(self.terminals.iter().map(|(body, name)| format!("{name}: {body}")));
        lines.join("\n")
    }

    fn rule(&mut self, body: String) -> String {
        let name = format!("rule{}", self.rules.len());
        self.rules.push(format!("{name}: {body}"));
        name
    }

    /// False for a tool that requires an id when the conversation holds none.
    fn can_fill(&self, tool: &ToolSpec) -> bool {
        let needs_code = |name| Habit::of(self.examples, tool, name) == Habit::Code;
        self.phrases.codes.as_ref().is_none_or(|codes| !codes.is_empty())
            || !required_names(&tool.parameters).any(needs_code)
    }

    fn call(&mut self, tool: &ToolSpec, is_loose: bool) -> String {
        let place = Place { tool, path: "", depth: 0, takes_any_words: false };
        let arguments = match is_loose {
            true => self.delegate(&json!({"type": "object"}), &Value::Null),
            false => self.required(&tool.parameters, place),
        };
        let head = format!(r#"{{"name": {}, "arguments": "#, literal(&tool.name));
        self.rule(format!(r#"{} {arguments} "}}""#, literal(&head)))
    }

    /// A value that must be written. Words that are no date make the tool ask for one, which is
    /// better than a date that the model made up.
    fn required(&mut self, schema: &Value, place: Place) -> String {
        let desperate = Place { takes_any_words: true, ..place };
        self.value(schema, place)
            .or_else(|| self.value(schema, desperate))
            .unwrap_or_else(|| self.delegate(schema, &place.tool.parameters))
    }

    /// `None` when the value has to come from the conversation, which has none.
    fn value(&mut self, schema: &Value, place: Place) -> Option<String> {
        let root = &place.tool.parameters;
        if place.depth >= MOST_DEPTH || self.rules.len() >= MOST_RULES {
            return Some(self.delegate(schema, root));
        }
        if let Some(target) = reference(schema, root) {
            return self.value(target, place.deeper());
        }
        if let Some(inner) = without_null(schema) {
            let inner = self.value(&inner, place.deeper()).map(|inner| format!("{inner} | "));
            return Some(self.rule(format!(r#"{}"null""#, inner.unwrap_or_default())));
        }
        match schema["type"].as_str() {
            Some("string") if has_only(schema, &["type", "format", "minLength", "maxLength"]) => {
                self.string(schema, place)
            }
            Some("array") if is_plain_array(schema) => self.array(schema, place),
            Some("object") if is_plain_object(schema) => Some(self.object(schema, place)),
            _ => Some(self.delegate(schema, root)),
        }
    }

    fn string(&mut self, schema: &Value, place: Place) -> Option<String> {
        let habit = Habit::of(self.examples, place.tool, place.path);
        let phrases = match (schema["format"].as_str(), habit) {
            (Some("when"), _) | (None, Habit::Code) if place.takes_any_words => {
                &self.phrases.quotes
            }
            (Some("when"), _) => &self.phrases.dates,
            (None, Habit::Code) => &self.phrases.codes,
            (None, Habit::Quote) => &self.phrases.quotes,
            _ => &None,
        };
        let Some(phrases) = phrases else {
            return Some(self.delegate(schema, &place.tool.parameters));
        };
        let lengths = schema["minLength"].as_u64().unwrap_or(0)
            ..=schema["maxLength"].as_u64().unwrap_or(u64::MAX);
        let fitting =
            phrases.iter().filter(|phrase| lengths.contains(&(phrase.chars().count() as u64)));
        let choices = Vec::from_iter(fitting.map(|phrase| literal(&json!(phrase).to_string())));
        let name = format!("PHRASE{}", self.terminals.len());
        (!choices.is_empty())
            .then(|| self.terminals.entry(choices.join(" | ")).or_insert(name).clone())
    }

    fn array(&mut self, schema: &Value, place: Place) -> Option<String> {
        let item = self.value(&schema["items"], place.deeper())?;
        let least = schema["minItems"].as_u64().unwrap_or(0);
        let most =
            schema["maxItems"].as_u64().map(|most| (most - 1).to_string()).unwrap_or_default();
        let items = format!(r#"{item} (", " {item}){{{},{most}}}"#, least.saturating_sub(1));
        let optional = if least == 0 { "?" } else { "" };
        Some(self.rule(format!(r#""[" ({items}){optional} "]""#)))
    }

    /// The declared properties in their order, and no others.
    fn object(&mut self, schema: &Value, place: Place) -> String {
        let mut fields = Vec::new();
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let path = child_path(place.path, name);
            let place = Place { path: &path, takes_any_words: false, ..place.deeper() };
            let is_required = required_names(schema).any(|required| required == name)
                || (path == *name && self.must_take_date(property, place.tool));
            let value = match is_required {
                true => Some(self.required(property, place)),
                false if *property == false || self.is_unasked(place) => None,
                false => self.value(&without_null(property).unwrap_or(property.clone()), place),
            };
            let key = literal(&format!("{}: ", json!(name)));
            fields.extend(value.map(|value| (format!("{key} {value}"), is_required)));
        }

        // One alternative for each field that can come first.
        let first_required = fields.iter().position(|(_, is_required)| *is_required);
        let later = |(field, is_required): &(String, bool)| {
            format!(r#" (", " {field}){}"#, if *is_required { "" } else { "?" })
        };
        let mut alternatives: Vec<_> = (0..first_required.map_or(fields.len(), |index| index + 1))
            .map(|first| {
                fields[first].0.clone() + &String::from_iter(fields[first + 1..].iter().map(later))
            })
            .collect();
        alternatives.extend(first_required.is_none().then(String::new));
        let braced = alternatives.iter().map(|fields| format!(r#""{{" {fields} "}}""#));
        self.rule(Vec::from_iter(braced).join(" | "))
    }

    fn is_unasked(&self, place: Place) -> bool {
        self.said
            .as_ref()
            .is_some_and(|said| lacks_cue(self.examples, place.tool, place.path, said))
    }

    /// A date that the user gave goes into a tool's only date. Left out, it would widen a search.
    fn must_take_date(&self, property: &Value, tool: &ToolSpec) -> bool {
        self.phrases.has_date && property["format"] == "when" && count_dates(&tool.parameters) == 1
    }

    fn delegate(&mut self, schema: &Value, root: &Value) -> String {
        let mut schema = schema.as_object().cloned().unwrap_or_default();
        for key in ["$defs", "definitions"] {
            schema.extend(root.get(key).map(|definitions| (key.to_owned(), definitions.clone())));
        }
        let options = json!({
            "item_separator": ", ",
            "key_separator": ": ",
            "whitespace_flexible": false,
            "coerce_one_of": true,
            "lenient": true,
        });
        schema.insert("x-guidance".into(), options);
        self.rule(format!("%json {}", Value::Object(schema)))
    }
}

/// A Lark literal is written like a JSON string.
fn literal(text: &str) -> String {
    json!(text).to_string().replace('\u{7f}', r"\u007f")
}
