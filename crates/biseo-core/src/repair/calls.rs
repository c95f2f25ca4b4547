//! Recovers calls that a model wrote as text, because its server did not parse them.

use serde_json::{Map, Value, json};

use super::parse::{self, Fault};
use super::{coerce, prose};
use crate::model::{ProposedCall, ToolSpec};
use crate::schema::shorten;

const OPEN: &str = "<tool_call>";
const CLOSE: &str = "</tool_call>";
const FUNCTION: &str = "<function=";
/// What Mistral and Llama models put before a message that is only calls.
const CALL_MARKERS: [&str; 2] = ["[TOOL_CALLS]", "<|python_tag|>"];

const BROKEN: &str = "The tool call is cut off or malformed. Make the whole call again.";

/// Splits text without reasoning into what is said and what is called.
pub(super) fn recover(
    text: &str,
    tools: &[ToolSpec],
) -> Result<(String, Vec<ProposedCall>), String> {
    let mut reader = Reader { tools, calls: Vec::new() };
    if reader.untagged(text)? {
        return Ok((String::new(), reader.calls));
    }
    let mut said = String::new();
    let (mut rest, mut from) = (text, 0);
    while let Some(at) = prose::next_tag(rest, from) {
        let (before, tag) = rest.split_at(at);
        let is_line_start = prose::starts_line(before);
        let after = match tag.strip_prefix(OPEN).map(str::trim_start) {
            Some(body) if is_line_start || body.is_empty() || body.starts_with(['{', '[', '<']) => {
                reader.tagged(body)?
            }
            None if tag.starts_with(FUNCTION) => {
                // Qwen models at times leave out the opening tag alone.
                let after = reader.function(tag)?;
                after.trim_start().strip_prefix(CLOSE).unwrap_or(after)
            }
            None if tag.starts_with(CLOSE)
                && (is_line_start || before.trim_end().ends_with(['}', ']', '>', ')'])) =>
            {
                return Err(BROKEN.into());
            }
            _ => {
                from = at + 1;
                continue;
            }
        };
        let next = after.trim_start_matches([' ', '\t', '\r']);
        if !is_line_start && !next.is_empty() && !next.starts_with(['\n', '<']) {
            return Err("A call inside a sentence may be only an example. \
                Make the call by itself, or put the example in a code block."
                .into());
        }
        said.push_str(before);
        (rest, from) = (after, 0);
    }
    said.push_str(rest);
    Ok((said.trim().to_owned(), reader.calls))
}

struct Reader<'a> {
    tools: &'a [ToolSpec],
    calls: Vec<ProposedCall>,
}

impl<'a> Reader<'a> {
    /// Reads a message that is nothing but calls in JSON. Other JSON is left as text.
    fn untagged(&mut self, text: &str) -> Result<bool, String> {
        if let Some(body) = CALL_MARKERS.iter().find_map(|mark| text.strip_prefix(mark)) {
            self.json(parse::whole(body).map_err(|fault| fault.to_string())?)?;
            return Ok(true);
        }
        match parse::whole(text) {
            Ok(value) => {
                let first = value.get(0).unwrap_or(&value);
                let is_call = self.tools.iter().any(|tool| first["name"] == *tool.name)
                    && (first.get("arguments").is_some()
                        || first.get("parameters").is_some() && first.get("description").is_none());
                if is_call {
                    self.json(value)?;
                }
                Ok(is_call)
            }
            Err(fault) if self.opens_like_call(text) => Err(match fault {
                Fault::Syntax(_) => BROKEN.into(),
                _ => fault.to_string(),
            }),
            Err(_) => Ok(false),
        }
    }

    fn opens_like_call(&self, text: &str) -> bool {
        let mut words = text.split(|c: char| c.is_whitespace() || "[{\"':,".contains(c));
        let mut next = || words.find(|word| !word.is_empty());
        text.starts_with(['{', '['])
            && next() == Some("name")
            && next().is_some_and(|name| self.tools.iter().any(|tool| tool.name == name))
    }

    /// Reads what follows `<tool_call>`, and returns the text after its closing tag.
    fn tagged<'t>(&mut self, mut body: &'t str) -> Result<&'t str, String> {
        loop {
            body = if body.starts_with(FUNCTION) {
                self.function(body)?
            } else if let Some(fenced) = body.strip_prefix("```") {
                let after = self.leading_json(fenced.strip_prefix("json").unwrap_or(fenced))?;
                after.trim_start().strip_prefix("```").ok_or(BROKEN)?
            } else {
                self.leading_json(body)?
            }
            .trim_start();
            if let Some(after) = body.strip_prefix(CLOSE) {
                return Ok(after);
            }
        }
    }

    fn leading_json<'t>(&mut self, text: &'t str) -> Result<&'t str, String> {
        let (value, length) = parse::prefix(text);
        self.json(value.map_err(|fault| format!("The tool call was not run. {fault}"))?)?;
        Ok(&text[length..])
    }

    /// Reads `{"name": …, "arguments": …}`, or a list of them.
    fn json(&mut self, value: Value) -> Result<(), String> {
        const SHAPE: &str = "A tool call must be an object with only \"name\" and \"arguments\".";
        let mut call = match value {
            Value::Array(calls) => return calls.into_iter().try_for_each(|call| self.json(call)),
            Value::Object(call) => call,
            _ => return Err(SHAPE.into()),
        };
        call.retain(|key, _| key != "id" && key != "type");
        if call.len() == 1
            && let Some(function) = call.remove("function")
        {
            return self.json(function);
        }
        let arguments = (call.remove("arguments"))
            .or_else(|| call.remove("parameters"))
            .unwrap_or_else(|| json!({}));
        match call.remove("name") {
            Some(Value::String(name)) if call.is_empty() => {
                self.push(self.tool(&name)?, arguments);
                Ok(())
            }
            _ => Err(SHAPE.into()),
        }
    }

    /// Reads `<function=NAME><parameter=KEY>VALUE</parameter></function>`.
    fn function<'t>(&mut self, text: &'t str) -> Result<&'t str, String> {
        let (name, mut body) = text[FUNCTION.len()..].split_once('>').ok_or(BROKEN)?;
        let tool = self.tool(name.trim())?;
        let mut fields = Map::new();
        while let Some(parameter) = body.trim_start().strip_prefix("<parameter=") {
            let (key, rest) = parameter.split_once('>').ok_or(BROKEN)?;
            let (value, rest) = rest.split_once("</parameter>").ok_or(BROKEN)?;
            // Either a closing tag is missing or the value quotes a tag.
            if value.contains("<parameter=") {
                return Err(BROKEN.into());
            }
            // One line break on each side belongs to the notation.
            let value = value.strip_prefix('\n').unwrap_or(value);
            let value = value.strip_suffix('\n').unwrap_or(value);
            let key = key.trim();
            let is_null = matches!(value.trim(), "null" | "None")
                && !coerce::field_allows_string(&tool.parameters, key);
            let value = if is_null { Value::Null } else { value.into() };
            if fields.insert(key.to_owned(), value).is_some() {
                return Err(Fault::DuplicateKey(shorten(key, 60)).to_string());
            }
            body = rest;
        }
        let mut arguments = Value::Object(fields);
        // Llama models put a JSON object in place of the parameters.
        if arguments == json!({}) && body.trim_start().starts_with('{') {
            let (value, length) = parse::prefix(body);
            arguments = value.map_err(|fault| fault.to_string())?;
            body = &body[length..];
        }
        self.push(tool, arguments);
        Ok(body.trim_start().strip_prefix("</function>").ok_or(BROKEN)?)
    }

    fn tool(&self, name: &str) -> Result<&'a ToolSpec, String> {
        let tools = self.tools;
        tools.iter().find(|tool| tool.name == name).ok_or_else(|| {
            let names: Vec<_> = tools.iter().map(|tool| &tool.name).collect();
            let name = shorten(name, 64);
            format!("There is no tool named {name:?}. The tools on offer are {names:?}.")
        })
    }

    fn push(&mut self, tool: &ToolSpec, arguments: Value) {
        self.calls.push(ProposedCall {
            id: String::new(),
            tool: tool.name.clone(),
            arguments: coerce::to_schema(arguments, &tool.parameters).to_string(),
        });
    }
}
