//! Simplifies what `schemars` derives into the form that models are shown.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

type Object = Map<String, Value>;

/// Keywords whose subschemas describe the same value as their parent.
const COMBINATORS: [&str; 3] = ["allOf", "anyOf", "oneOf"];

pub(super) fn schema<T: schemars::JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let generator = settings.into_generator();
    let mut schema = generator.into_root_schema_for::<T>().to_value();
    simplify(&mut schema, false);
    schema
}

/// `is_flattened` says that a parent adds fields to the same object, so this part must stay open.
fn simplify(schema: &mut Value, is_flattened: bool) {
    let Some(schema) = schema.as_object_mut() else {
        return;
    };
    schema.shift_remove("title");
    if has_type(schema, "integer") || has_type(schema, "number") {
        schema.shift_remove("format");
    }
    merge_unit_variants(schema);
    make_optional_fields_plain(schema);
    let is_object = has_type(schema, "object");
    if is_object && !is_flattened {
        close(schema);
    }

    let has_fields = is_flattened || is_object;
    for (keyword, value) in schema {
        match (keyword.as_str(), value) {
            (keyword, Value::Array(parts)) if COMBINATORS.contains(&keyword) => {
                parts.iter_mut().for_each(|part| simplify(part, has_fields));
            }
            ("prefixItems", Value::Array(items)) => {
                items.iter_mut().for_each(|item| simplify(item, false));
            }
            ("properties" | "patternProperties" | "$defs", Value::Object(named)) => {
                named.values_mut().for_each(|child| simplify(child, false));
            }
            ("items" | "additionalProperties" | "unevaluatedProperties", child) => {
                simplify(child, false);
            }
            _ => {}
        }
    }
}

fn has_type(schema: &Object, name: &str) -> bool {
    match schema.get("type") {
        Some(Value::Array(names)) => names.iter().any(|each| each == name),
        other => other.is_some_and(|only| only == name),
    }
}

/// Refuses unknown fields, unless the type says what to do with them, as a map does.
fn close(schema: &mut Object) {
    let has = |keyword: &&str| schema.contains_key(*keyword);
    let open = ["additionalProperties", "unevaluatedProperties", "patternProperties"];
    if open.iter().any(has) {
        return;
    }
    if COMBINATORS.iter().any(has) || has(&"$ref") {
        // `additionalProperties` would not see the fields of a flattened enum.
        schema.insert("unevaluatedProperties".into(), false.into());
    } else {
        schema.entry("properties").or_insert_with(|| json!({}));
        schema.insert("additionalProperties".into(), false.into());
    }
}

fn make_optional_fields_plain(schema: &mut Object) {
    let required = schema.get("required").and_then(Value::as_array).cloned();
    let required = required.unwrap_or_default();
    let Some(Value::Object(fields)) = schema.get_mut("properties") else {
        return;
    };
    for (name, field) in fields {
        if let Value::Object(field) = field
            && !required.iter().any(|each| each == name)
        {
            remove_null(field);
        }
    }
}

fn remove_null(field: &mut Object) {
    if field.get("default") == Some(&Value::Null) {
        field.shift_remove("default");
    }
    if let Some(Value::Array(values)) = field.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::Array(types)) = field.get_mut("type") {
        types.retain(|name| name != "null");
        if let [only] = types.as_slice() {
            field["type"] = only.clone();
        }
    }
    if let Some(Value::Array(forms)) = field.get_mut("anyOf") {
        forms.retain(|form| form["type"] != "null");
        if let [Value::Object(only)] = forms.as_slice() {
            let only = only.clone();
            field.shift_remove("anyOf");
            for (keyword, value) in only {
                field.entry(keyword).or_insert(value);
            }
        }
    }
}

/// Turns a `oneOf` of string constants into an `enum`, with their docs in the description.
fn merge_unit_variants(schema: &mut Object) {
    let Some(Value::Array(variants)) = schema.get("oneOf") else {
        return;
    };
    let mut names = Vec::new();
    let description = schema.get("description").and_then(Value::as_str);
    let mut lines: Vec<String> = description.map(String::from).into_iter().collect();
    for variant in variants {
        match (&variant["const"], &variant["enum"]) {
            (Value::String(name), _) => {
                names.push(Value::from(name.as_str()));
                let doc = variant["description"].as_str();
                lines.extend(doc.map(|doc| format!("{name}: {doc}")));
            }
            (_, Value::Array(group)) if group.iter().all(Value::is_string) => {
                names.extend(group.iter().cloned());
            }
            _ => return,
        }
    }
    schema.shift_remove("oneOf");
    schema.insert("type".into(), "string".into());
    schema.insert("enum".into(), names.into());
    if !lines.is_empty() {
        schema.insert("description".into(), lines.join("\n").into());
    }
}
