//! Changes the notation of a value where its schema rules out the one that was used.
//!
//! This reads only enough of a schema to know which types a place can hold. Whatever it does not
//! understand allows everything, and so changes nothing. Validation comes afterwards.

use serde_json::{Map, Value};

use super::{number, parse};

/// How many subschemas are followed for one place, which also ends `$ref` cycles.
const MAX_SUBSCHEMAS: usize = 512;
/// How many times a value may have been encoded as a string.
const MAX_ENCODINGS: usize = 3;

/// One way to satisfy a schema: all of these subschemas at once.
type Form<'a> = Vec<&'a Value>;

/// Unquotes what cannot be a string, writes `3.0` as `3`, and drops nulls that mean "absent".
pub(super) fn to_schema(mut value: Value, schema: &Value) -> Value {
    Place::root(schema).coerce(&mut value, 0);
    value
}

/// Whether a top-level field may hold a string.
pub(super) fn field_allows_string(schema: &Value, key: &str) -> bool {
    let field = Place::root(schema).child(|part| field_schema(part, key));
    field.allows("string")
}

/// A position in a value, with every form that the schema allows there.
struct Place<'a> {
    root: &'a Value,
    forms: Vec<Form<'a>>,
}

impl<'a> Place<'a> {
    fn root(root: &'a Value) -> Self {
        Self::new(root, vec![vec![root]])
    }

    fn new(root: &'a Value, unexpanded: Vec<Form<'a>>) -> Self {
        let forms = expand(root, unexpanded).unwrap_or_else(|| vec![Form::new()]);
        Self { root, forms }
    }

    fn child(&self, step: impl Fn(&'a Value) -> Option<&'a Value>) -> Self {
        let step_into = |form: &Form<'a>| form.iter().copied().filter_map(&step).collect();
        Self::new(self.root, self.forms.iter().map(step_into).collect())
    }

    /// Only the forms that `keep` accepts, or all of them if it accepts none.
    fn narrow(&self, keep: impl Fn(&'a Value) -> bool) -> Self {
        let mut forms = self.forms.clone();
        forms.retain(|form| form.iter().copied().all(&keep));
        if forms.is_empty() {
            forms.clone_from(&self.forms);
        }
        Self { forms, ..*self }
    }

    fn allows(&self, kind: &str) -> bool {
        (self.forms.iter()).any(|form| form.iter().all(|part| part_allows(part, kind)))
    }

    fn coerce(&self, value: &mut Value, depth: usize) {
        if let Value::String(text) = value
            && !self.allows("string")
            && let Some(decoded) = decode(text, depth)
            && self.allows(kind_of(&decoded))
        {
            *value = decoded;
        }
        match value {
            Value::Number(float) if !self.allows("number") => {
                if let Some(integer) = number::as_integer(float) {
                    *float = integer;
                }
            }
            Value::Array(items) => self.coerce_items(items, depth + 1),
            Value::Object(fields) => self.coerce_fields(fields, depth + 1),
            _ => {}
        }
    }

    fn coerce_items(&self, items: &mut [Value], depth: usize) {
        let array = self.narrow(|part| part_allows(part, "array"));
        let tuples = array.forms.iter().flatten().map(|part| tuple(part).len());
        let tuple_length = tuples.max().unwrap_or(0);
        let others = array.child(|part| item_schema(part, tuple_length));
        for (index, item) in items.iter_mut().enumerate() {
            if index < tuple_length {
                let place = array.child(|part| item_schema(part, index));
                place.coerce(item, depth);
            } else {
                others.coerce(item, depth);
            }
        }
    }

    fn coerce_fields(&self, fields: &mut Map<String, Value>, depth: usize) {
        let object = self
            .narrow(|part| part_allows(part, "object"))
            .narrow(|part| could_describe(part, fields));
        fields.retain(|key, value| {
            let field = object.child(|part| field_schema(part, key));
            if value.is_null() {
                return field.allows("null") || !object.has_optional(key);
            }
            field.coerce(value, depth);
            true
        });
    }

    fn has_optional(&self, key: &str) -> bool {
        self.forms.iter().any(|form| {
            let declares = |part: &&Value| part["properties"].get(key).is_some();
            let requires = |part: &&Value| list(part, "required").iter().any(|name| name == key);
            form.iter().any(declares) && !form.iter().any(requires)
        })
    }
}

/// Follows `$ref` and `allOf`, and splits at `anyOf` and `oneOf`. `None` if there are too many.
fn expand<'a>(root: &'a Value, unexpanded: Vec<Form<'a>>) -> Option<Vec<Form<'a>>> {
    // Each entry is a form and how many of its parts have been expanded.
    let mut pending: Vec<_> = unexpanded.into_iter().map(|form| (form, 0)).collect();
    let mut forms = Vec::new();
    let mut followed = 0;
    while let Some((mut form, done)) = pending.pop() {
        let Some(&part) = form.get(done) else {
            let is_same = |other: &Form<'a>| {
                let address = |part: &&Value| std::ptr::from_ref(*part);
                other.iter().map(address).eq(form.iter().map(address))
            };
            if !forms.iter().any(is_same) {
                forms.push(form);
            }
            continue;
        };
        followed += 1;
        if followed > MAX_SUBSCHEMAS {
            return None;
        }
        let pointer = part["$ref"].as_str().and_then(|to| to.strip_prefix('#'));
        form.extend(pointer.and_then(|pointer| root.pointer(pointer)));
        form.extend(list(part, "allOf"));
        let mut unions = ["anyOf", "oneOf"].into_iter().map(|key| list(part, key));
        match unions.find(|branches| !branches.is_empty()) {
            Some(branches) => {
                let with = |branch| ([form.as_slice(), &[branch]].concat(), done + 1);
                pending.extend(branches.iter().map(with));
            }
            None => pending.push((form, done + 1)),
        }
    }
    Some(forms)
}

/// The value that a string spells, if it spells exactly one.
fn decode(text: &str, depth: usize) -> Option<Value> {
    let mut text = text.to_owned();
    for _ in 0..MAX_ENCODINGS {
        match parse::whole_at_depth(&text, depth).ok()? {
            Value::String(inner) => text = inner,
            Value::Null => return None,
            Value::Number(read) if !number::is_exact(&text, &read) => return None,
            value => return Some(value),
        }
    }
    None
}

/// A value's type. Every number counts as an integer, the type that both numeric types allow.
fn kind_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

fn part_allows(part: &Value, kind: &str) -> bool {
    let covers = |name: &Value| name == kind || (name == "number" && kind == "integer");
    let by_type = match part.get("type") {
        Some(Value::Array(names)) => names.iter().any(covers),
        name => name.is_none_or(covers),
    };
    let has_kind = |value: &Value| kind_of(value) == kind || (value.is_f64() && kind == "number");
    by_type && *part != false && choices(part).is_none_or(|values| values.iter().any(has_kind))
}

/// Whether an object's keys and string tags leave this branch of a union possible.
fn could_describe(part: &Value, fields: &Map<String, Value>) -> bool {
    let mut required = list(part, "required").iter().filter_map(Value::as_str);
    required.all(|key| fields.contains_key(key))
        && fields.iter().all(|(key, value)| {
            field_schema(part, key).is_none_or(|field| {
                let is_other_tag = |tags: &[Value]| {
                    value.is_string() && tags.iter().all(|tag| tag.is_string() && tag != value)
                };
                *field != false && !choices(field).is_some_and(is_other_tag)
            })
        })
}

fn choices(part: &Value) -> Option<&[Value]> {
    let constant = part.get("const").map(std::slice::from_ref);
    constant.or_else(|| part["enum"].as_array().map(Vec::as_slice))
}

fn field_schema<'a>(part: &'a Value, key: &str) -> Option<&'a Value> {
    if let Some(field) = part["properties"].get(key) {
        return Some(field);
    }
    let others = part.get("additionalProperties");
    match part["patternProperties"].as_object() {
        None => others,
        // The one pattern of a closed object is the only schema that a valid key can have.
        Some(patterns) if patterns.len() == 1 && others.is_some_and(|rest| *rest == false) => {
            patterns.values().next()
        }
        Some(_) => None,
    }
}

fn item_schema(part: &Value, index: usize) -> Option<&Value> {
    let others = || part.get("items").filter(|items| !items.is_array());
    tuple(part).get(index).or_else(others)
}

/// The schemas of an array's first items. Drafts before 2020-12 list them under `items`.
fn tuple(part: &Value) -> &[Value] {
    match list(part, "prefixItems") {
        [] => list(part, "items"),
        items => items,
    }
}

fn list<'a>(part: &'a Value, keyword: &str) -> &'a [Value] {
    part[keyword].as_array().map_or(&[], Vec::as_slice)
}
