//! Turns the marks of a sentence into the arguments that a tool's schema describes.

use serde_json::{Map, Value};

use super::{ExampleError, Mark, number};

const MAX_SCHEMA_HOPS: usize = 16;

/// One place in a tool's JSON Schema.
#[derive(Clone, Copy)]
pub(super) struct Schema<'a> {
    root: &'a Value,
    node: &'a Value,
}

impl<'a> Schema<'a> {
    pub(super) fn new(root: &'a Value) -> Self {
        Self { root, node: root }.at(root)
    }

    /// Steps to `node`, through any `$ref` and any "this or null".
    fn at(self, mut node: &'a Value) -> Self {
        for _ in 0..MAX_SCHEMA_HOPS {
            let referred = node["$ref"]
                .as_str()
                .and_then(|target| self.root.pointer(target.strip_prefix('#')?));
            let wrapped = ["anyOf", "oneOf", "allOf"].iter().find_map(|key| {
                let mut choices = node[key].as_array()?.iter().filter(|c| c["type"] != "null");
                choices.next().filter(|_| choices.next().is_none())
            });
            match referred.or(wrapped) {
                Some(next) if node["format"] != "when" => node = next,
                _ => break,
            }
        }
        Self { node, ..self }
    }

    fn is(self, kind: &str) -> bool {
        match &self.node["type"] {
            Value::Array(kinds) => kinds.iter().any(|each| each == kind),
            only => only == kind,
        }
    }

    fn is_object(self) -> bool {
        self.is("object") || self.node["properties"].is_object()
    }

    pub(super) fn is_date(self) -> bool {
        self.node["format"] == "when"
    }

    pub(super) fn is_number(self) -> bool {
        self.is("number") || self.is("integer")
    }

    pub(super) fn item(self) -> Option<Self> {
        self.is("array").then(|| self.at(&self.node["items"]))
    }

    pub(super) fn property(self, name: &str) -> Option<Self> {
        self.node["properties"].get(name).map(|node| self.at(node))
    }

    /// The schema of one value at a dotted path. Lists on the way are looked through.
    pub(super) fn find(self, path: &str) -> Option<Self> {
        path.split('.').try_fold(self, |schema, name| {
            let property = schema.property(name)?;
            Some(property.item().unwrap_or(property))
        })
    }

    /// The allowed values, as `enum` lists them or as `oneOf` does for documented variants.
    fn choices(self) -> Vec<&'a Value> {
        let variants = self.node["oneOf"].as_array().into_iter().flatten();
        std::iter::once(self.node)
            .chain(variants)
            .flat_map(|node| {
                let listed = node["enum"].as_array().into_iter().flatten();
                listed.chain(node.get("const"))
            })
            .collect()
    }
}

/// A required argument that a call lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Missing {
    /// Its path, as in a mark: `items.title`.
    pub path: String,
    /// Whether it takes a date in words.
    pub is_date: bool,
}

/// The first required value that these arguments lack. A missing object lacks its own first.
pub fn missing(arguments: &Value, parameters: &Value) -> Option<Missing> {
    first_missing(arguments, Schema::new(parameters), MAX_SCHEMA_HOPS)
}

fn first_missing(value: &Value, schema: Schema, room: usize) -> Option<Missing> {
    let room = room.checked_sub(1)?;
    if let Some(item) = schema.item() {
        return crate::index::items(value).iter().find_map(|it| first_missing(it, item, room));
    }
    let required = schema.node["required"].as_array().into_iter().flatten();
    required.filter_map(Value::as_str).find_map(|name| {
        let (inner, own) = (schema.property(name)?, &value[name]);
        match first_missing(own, inner, room) {
            Some(deeper) => Some(Missing { path: format!("{name}.{}", deeper.path), ..deeper }),
            None => own.is_null().then(|| Missing { path: name.into(), is_date: inner.is_date() }),
        }
    })
}

/// A mark on its way down the schema.
#[derive(Clone, Copy)]
struct Pending<'a> {
    mark: &'a Mark,
    /// The part of the mark's path that is still ahead.
    rest: &'a str,
    value: &'a str,
    /// The whole sentence, where a number may go on beyond its mark.
    text: &'a str,
}

impl<'a> Pending<'a> {
    fn step(self) -> (&'a str, Self) {
        let (name, rest) = self.rest.split_once('.').unwrap_or((self.rest, ""));
        (name, Self { rest, ..self })
    }

    fn error(self, problem: impl std::fmt::Display) -> ExampleError {
        ExampleError(format!("`{}` {problem}", self.mark.path))
    }
}

/// `partial` allows required arguments to be missing.
pub(super) fn build(
    text: &str,
    marks: &[Mark],
    parameters: &Value,
    partial: bool,
) -> Result<Value, ExampleError> {
    let pending = marks.iter().filter(|mark| !mark.is_ignored()).map(|mark| {
        let value = mark.fixed.as_deref().or(text.get(mark.range.clone()));
        let value = value.ok_or_else(|| ExampleError(format!("`{}` marks no text", mark.path)))?;
        let rest = &mark.path;
        Ok(Pending { mark, rest, value, text })
    });
    let pending = pending.collect::<Result<Vec<_>, ExampleError>>()?;
    object(Schema::new(parameters), &pending, partial)
}

fn object(schema: Schema, marks: &[Pending], partial: bool) -> Result<Value, ExampleError> {
    let properties = schema.node["properties"].as_object();
    let names: Vec<&str> = properties.into_iter().flatten().map(|(name, _)| &**name).collect();
    if let Some(stray) = marks.iter().find(|mark| !names.contains(&mark.step().0)) {
        return Err(stray.error(format_args!(
            "is not an argument of the tool; the names at that level are: {}",
            names.join(", ")
        )));
    }
    let mut fields = Map::new();
    for name in names {
        let steps = marks.iter().map(|mark| mark.step());
        let own: Vec<_> = steps.filter(|step| step.0 == name).map(|step| step.1).collect();
        if let Some(property) = schema.property(name).filter(|_| !own.is_empty()) {
            fields.insert(name.to_owned(), value(property, &own, partial)?);
        }
    }
    let required = schema.node["required"].as_array().into_iter().flatten();
    match required.filter_map(Value::as_str).find(|name| !fields.contains_key(*name)) {
        Some(name) if !partial => Err(ExampleError(format!(
            "`{name}` is required: mark it, make it optional, or write `[{name}?]` to have it asked for"
        ))),
        _ => Ok(Value::Object(fields)),
    }
}

fn value(schema: Schema, marks: &[Pending], partial: bool) -> Result<Value, ExampleError> {
    match schema.item() {
        Some(item) if item.is_object() => {
            let objects = marks.split(|mark| mark.rest.is_empty()).flat_map(repeats);
            objects.map(|marks| object(item, marks, partial)).collect()
        }
        Some(item) => marks.iter().map(|mark| scalar(item, *mark)).collect(),
        None if schema.is_object() => object(schema, marks, partial),
        None => single(schema, marks),
    }
}

/// Cuts "date, title, date, title" into objects, where no separator stands between them.
fn repeats<'m, 'a>(marks: &'m [Pending<'a>]) -> impl Iterator<Item = &'m [Pending<'a>]> {
    let repeats_every = |period: &usize| {
        let mut pairs = marks.iter().zip(&marks[*period..]);
        marks.len().is_multiple_of(*period)
            && marks[..*period].iter().any(|mark| mark.rest != marks[0].rest)
            && pairs.all(|(earlier, later)| earlier.rest == later.rest)
    };
    let period = (2..=marks.len() / 2).find(repeats_every);
    marks.chunks(period.unwrap_or(marks.len().max(1)))
}

/// The one value of an argument. The pieces of a date are joined.
fn single(schema: Schema, marks: &[Pending]) -> Result<Value, ExampleError> {
    if let (Some(sign), 2, true) =
        (marks.iter().position(|it| it.value == "-"), marks.len(), schema.is_number())
    {
        let amount = marks[1 - sign];
        let value = format!("-{}", scalar(schema, amount)?);
        let mark = &Mark { fixed: Some(value.clone()), ..amount.mark.clone() };
        return scalar(schema, Pending { mark, value: &value, ..amount });
    }
    let values = marks.iter().map(|mark| scalar(schema, *mark));
    let mut values = values.collect::<Result<Vec<_>, _>>()?;
    if schema.is_date() {
        let pieces: Vec<_> = marks.iter().map(|mark| mark.value).collect();
        return Ok(pieces.join(" ").into());
    }
    if marks.iter().all(|mark| mark.mark.fixed.is_some()) {
        values.dedup();
    }
    match marks.get(1) {
        Some(second) if values.len() > 1 => Err(second.error(
            "takes one value but is marked twice; between the objects of a list, \
             mark the separator with the list's name, as in `[items ,]`",
        )),
        _ => Ok(values.pop().unwrap_or_default()),
    }
}

fn scalar(schema: Schema, mark: Pending) -> Result<Value, ExampleError> {
    if !mark.rest.is_empty() {
        return Err(mark.error("is not an argument of the tool: its parent has no fields"));
    }
    let json = serde_json::from_str::<Value>(mark.value).ok();
    let literal = match mark.mark.fixed {
        _ if !schema.is_number() => json,
        Some(_) => json.or_else(|| number::read(mark.value, 0..mark.value.len())),
        None => number::read(mark.text, mark.mark.range.clone()).or(json.filter(Value::is_boolean)),
    };
    let literal = literal.unwrap_or_default();
    let choices = schema.choices();
    if !choices.is_empty() {
        let is_chosen = |choice: &&&Value| match choice {
            Value::String(name) => name.eq_ignore_ascii_case(mark.value),
            other => !other.is_null() && **other == &literal,
        };
        return match choices.iter().find(is_chosen) {
            Some(choice) => Ok((*choice).clone()),
            None => Err(mark.error(format_args!(
                "must be one of {}; write `[{}=VALUE words]`",
                Value::from_iter(choices.iter().copied().cloned()),
                mark.mark.path
            ))),
        };
    }
    let fits = match &literal {
        _ if schema.is("string") || schema.node["type"].is_null() => return Ok(mark.value.into()),
        Value::Bool(_) => schema.is("boolean"),
        Value::Number(number) => schema.is("number") || schema.is("integer") && !number.is_f64(),
        _ => false,
    };
    if fits {
        return Ok(literal);
    }
    if schema.is_number() && literal.is_null() && mark.mark.fixed.is_none() {
        return Err(mark.error(format_args!(
            "takes a number, and `{}` is not all of one clear number; mark it with its sign and \
             every digit, or write `[{}=VALUE words]`",
            mark.value, mark.mark.path
        )));
    }
    Err(mark.error(format_args!(
        "has the type {}, which `{}` is not; write `[{}=VALUE words]`",
        schema.node["type"], mark.value, mark.mark.path
    )))
}
