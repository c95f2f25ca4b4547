//! The collections that `agent.yaml` declares.

use serde_json::{Map, Value, json};

use super::file::{AgentFile, CollectionFile, GrantFile, ScopeFile};
use super::yaml::{Yaml, choices};
use crate::{Agent, Collection, Error, Grant, Scope};

pub(super) const TYPES: [&str; 8] =
    ["text", "integer", "number", "boolean", "date", "time", "list", "object"];

pub(super) fn add(mut agent: Agent, file: &AgentFile, yaml: &Yaml) -> Result<Agent, Error> {
    for (name, declared) in &file.collections {
        let fault = |path: &[&str], fault: String| {
            yaml.fault(&[&["collections", name], path].concat(), fault)
        };
        crate::agent::check_names("collection", [name].into_iter()).map_err(|it| fault(&[], it))?;
        let schema = match (&declared.fields, &declared.schema) {
            (Some(fields), None) => schema(fields).map_err(|(field, it)| fault(&["fields", field], it))?,
            (None, Some(schema)) => schema.clone().into(),
            _ => return Err(fault(&[], "a collection has either `fields:`, such as `{title: text, due?: date}`, or `schema:`".into())),
        };
        let collection = described(Collection::from_schema(name, schema), declared);
        collection.check_definition().map_err(|it| fault(&[], it))?;
        agent = agent.collection(collection);
    }
    Ok(agent)
}

fn schema(fields: &Map<String, Value>) -> Result<Value, (&str, String)> {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for (written, kind) in fields {
        // People put the mark after the name or after the type.
        let type_name = kind.as_str().unwrap_or_default().to_lowercase();
        let is_optional = written.ends_with('?') || type_name.ends_with('?');
        let schema = match (type_name.trim_end_matches('?'), kind) {
            ("text" | "string" | "str", _) => json!({"type": "string"}),
            ("integer" | "int", _) => json!({"type": "integer"}),
            ("number" | "float", _) => json!({"type": "number"}),
            ("boolean" | "bool", _) => json!({"type": "boolean"}),
            ("date", _) => {
                json!({"type": "string", "format": "date", "pattern": r"^\d{4}-\d\d-\d\d$"})
            }
            ("time", _) => {
                json!({"type": "string", "format": "clock-time", "pattern": r"^\d\d:\d\d$"})
            }
            ("list", _) => json!({"type": "array", "items": {"type": "string"}}),
            ("object" | "dict", _) => json!({"type": "object"}),
            (_, Value::Array(values))
                if !values.is_empty() && values.iter().all(Value::is_string) =>
            {
                json!({"type": "string", "enum": values})
            }
            _ => {
                let advice =
                    format!("{kind} is no type{}, or a list of the allowed texts", choices(TYPES));
                return Err((written, advice));
            }
        };
        let name = written.trim_end_matches('?').trim();
        required.extend((!is_optional).then_some(name));
        properties.insert(name.into(), schema);
    }
    Ok(
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false}),
    )
}

fn described(collection: Collection, declared: &CollectionFile) -> Collection {
    let grant = |grant: &GrantFile| match grant {
        GrantFile::Role { role } => Grant::Role(role.clone()),
        GrantFile::Field { field } => Grant::Field(field.clone()),
    };
    let collection = collection.scope(match declared.scope {
        ScopeFile::User => Scope::User,
        ScopeFile::Session => Scope::Session,
        ScopeFile::Shared => Scope::Shared,
    });
    let collection = declared.readers.iter().map(grant).fold(collection, Collection::reader);
    let collection = declared.writers.iter().map(grant).fold(collection, Collection::writer);
    let collection =
        if declared.users_may_import { collection.users_may_import() } else { collection };
    let collection = declared.about.iter().fold(collection, Collection::about);
    let collection = declared.index.iter().fold(collection, Collection::index);
    declared.labels.iter().fold(collection, |collection, (name, words)| {
        collection.label(name, words.both().0, words.both().1)
    })
}
