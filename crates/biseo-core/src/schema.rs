//! Compiled JSON Schemas, with errors that tell a model what to change.

mod for_type;

use std::fmt;
use std::sync::Arc;

use jsonschema::error::ValidationErrorKind;
use jsonschema::{ValidationError, Validator};
use serde_json::{Map, Value};

/// How many faults one report lists.
const MAX_FAULTS: usize = 8;
/// How many characters one fault may take.
const MAX_FAULT_CHARS: usize = 400;
/// How many characters of a bad value or of its path are quoted.
const MAX_QUOTE_CHARS: usize = 60;
/// How many ways through a schema's unions may be tried in order to explain a fault.
const MAX_EXPLAINED_PATHS: usize = 100_000;

/// A compiled JSON Schema. Cloning it is cheap.
#[derive(Clone)]
pub struct Schema(Arc<Compiled>);

struct Compiled {
    json: Value,
    validator: Validator,
}

/// Why a document is not a usable JSON Schema.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a usable JSON Schema: {0}")]
pub struct SchemaError(String);

impl Schema {
    /// Compiles a schema, as draft 2020-12 unless it names another. No `$ref` is ever fetched.
    pub fn new(json: Value) -> Result<Self, SchemaError> {
        let validator = jsonschema::options()
            .offline()
            .build(&json)
            .map_err(|error| SchemaError(shorten(&describe(&error), MAX_FAULT_CHARS)))?;
        Ok(Self(Arc::new(Compiled { json, validator })))
    }

    /// The schema as it was given.
    pub fn json(&self) -> &Value {
        &self.0.json
    }

    /// Checks a value. The error names the first few bad fields and what was expected of each.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        if self.0.validator.is_valid(value) {
            return Ok(());
        }
        // A verdict is memoised, but explaining tries each branch of a recursive union at each level.
        if has_reference(self.json())
            && widest_union(self.json()).saturating_pow(depth(value)) > MAX_EXPLAINED_PATHS
        {
            return Err("the value fits no allowed form, and nests too deeply to say where".into());
        }
        let mut errors = self.0.validator.iter_errors(value);
        let mut faults: Vec<String> = errors
            .by_ref()
            .take(MAX_FAULTS)
            .map(|error| shorten(&describe(&error), MAX_FAULT_CHARS))
            .collect();
        if errors.next().is_some() {
            faults.push("and more".into());
        }
        Err(faults.join("; "))
    }

    /// The schema of a Rust type, in the plain form that models follow best.
    ///
    /// Subschemas are inlined unless they are recursive, structs take no unknown fields, an
    /// `Option` field is merely not required, and an enum of unit variants is an `enum`.
    pub fn json_for<T: schemars::JsonSchema>() -> Value {
        for_type::schema::<T>()
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Schema").field(self.json()).finish()
    }
}

fn describe(error: &ValidationError<'_>) -> String {
    let value = shorten(&error.instance().to_string(), MAX_QUOTE_CHARS);
    let fault = match error.kind() {
        ValidationErrorKind::Enum { options } => format!("{value} is not one of {options}"),
        ValidationErrorKind::AnyOf { context } | ValidationErrorKind::OneOfNotValid { context } => {
            // A model can act on the faults of the form that it came closest to.
            let closest = context.iter().min_by_key(|faults| distance(faults, error));
            match closest.and_then(|faults| faults.first()) {
                Some(fault) if fault.instance_path() != error.instance_path() => {
                    return describe(fault);
                }
                _ => {
                    let faults = context.iter().filter_map(|faults| faults.first());
                    let faults: Vec<_> = faults
                        .take(MAX_FAULTS)
                        .map(|fault| match fault.kind() {
                            ValidationErrorKind::Enum { options } => {
                                format!("it is not one of {options}")
                            }
                            _ => fault.masked_with("it").to_string(),
                        })
                        .collect();
                    format!("{value} fits no allowed form ({})", faults.join(", or "))
                }
            }
        }
        _ => error.masked_with(value).to_string(),
    };
    match error.instance_path().as_str().strip_prefix('/') {
        Some(field) => format!("{}: {fault}", shorten(field, MAX_QUOTE_CHARS)),
        None => fault,
    }
}

/// How far a value is from one form of a union. Another type or tag means another form.
fn distance(faults: &[ValidationError<'_>], union: &ValidationError<'_>) -> (bool, usize) {
    let is_other_form = faults.iter().any(|fault| match fault.kind() {
        ValidationErrorKind::Constant { .. } => true,
        ValidationErrorKind::Type { .. } => fault.instance_path() == union.instance_path(),
        _ => false,
    });
    (is_other_form, faults.len())
}

fn children(value: &Value) -> impl Iterator<Item = &Value> {
    let fields = value.as_object().into_iter().flat_map(Map::values);
    fields.chain(value.as_array().into_iter().flatten())
}

fn depth(value: &Value) -> u32 {
    children(value).map(|it| depth(it) + 1).max().unwrap_or(0)
}

fn has_reference(schema: &Value) -> bool {
    let keywords = ["$ref", "$dynamicRef", "$recursiveRef"];
    keywords.iter().any(|key| schema[key].is_string()) || children(schema).any(has_reference)
}

fn widest_union(schema: &Value) -> usize {
    let own = ["anyOf", "oneOf"].map(|key| schema[key].as_array().map_or(1, Vec::len));
    children(schema).map(widest_union).chain(own).fold(1, usize::max)
}

/// The first `limit` characters of `text`, with a mark if there were more.
pub(crate) fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
