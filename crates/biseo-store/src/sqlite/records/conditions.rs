//! Conditions as SQL on a row of `records`.

use std::collections::BTreeSet;

use biseo_core::filter::{Comparison, Condition};
use rusqlite::types::Value as Sql;
use serde_json::{Value, json};

/// The items of a parameter from [`list`].
pub(super) const LIST: &str = "(SELECT value FROM json_each(?))";

pub(super) fn list(items: &BTreeSet<String>) -> Sql {
    json!(items).to_string().into()
}

/// A text, number or boolean as SQLite reads it from JSON.
pub(super) fn scalar(value: &Value) -> Option<Sql> {
    match value {
        Value::String(text) => Some(text.clone().into()),
        Value::Bool(flag) => Some((*flag).into()),
        Value::Number(number) => number.as_i64().map(Sql::from).or(number.as_f64().map(Sql::from)),
        _ => None,
    }
}

fn json_types(value: &Value) -> &'static str {
    match value {
        Value::String(_) => "'text'",
        Value::Bool(_) => "'true', 'false'",
        _ => "'integer', 'real'",
    }
}

pub(super) fn operator(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "=",
        Comparison::AtLeast => ">=",
        Comparison::AtMost => "<=",
    }
}

/// A field's JSON path as an SQL literal.
fn path(field: &str) -> String {
    format!("'$.{}'", json!(field).to_string().replace('\'', "''"))
}

pub(super) fn all_sql(conditions: &[Condition], values: &mut Vec<Sql>) -> String {
    joined(conditions.iter().map(|condition| sql(condition, values)), " AND ", "1")
}

fn joined(parts: impl Iterator<Item = String>, operator: &str, if_none: &str) -> String {
    let parts: Vec<_> = parts.collect();
    if parts.is_empty() { if_none.to_owned() } else { format!("({})", parts.join(operator)) }
}

fn sql(condition: &Condition, values: &mut Vec<Sql>) -> String {
    let (sql, value) = match condition {
        Condition::Ids(ids) => (format!("id IN {LIST}"), list(ids)),
        Condition::Owner(users) => (format!("owner IN {LIST}"), list(users)),
        Condition::Session(session) => ("session = ?".into(), session.clone().into()),
        Condition::Compare(field, comparison, value) => {
            let (types, Some(value)) = (json_types(value), scalar(value)) else {
                return "0".into();
            };
            let operator = operator(*comparison);
            let path = path(field);
            (
                format!(
                    "fields ->> {path} {operator} ? AND json_type(fields, {path}) IN ({types})"
                ),
                value,
            )
        }
        Condition::Contains(field, parts) => {
            let path = path(field);
            let sql = format!(
                "iif(json_type(fields, {path}) = 'text', folded_contains_any(fields ->> {path}, ?), 0)"
            );
            (sql, list(parts))
        }
        Condition::Includes(field, items) => {
            let path = path(field);
            let sql = format!(
                "json_type(fields, {path}) IN ('text', 'array') AND EXISTS
                 (SELECT 1 FROM json_each(fields, {path}) WHERE type = 'text' AND value IN {LIST})"
            );
            (sql, list(items))
        }
        Condition::During(span, first, last) => {
            let text = |field: &str| {
                format!("iif(json_type(fields, {0}) = 'text', fields ->> {0}, NULL)", path(field))
            };
            let (since, end) = (text(&span.start), text(&span.end));
            let endless = span.endless_if.clone().map(Condition::Has);
            let endless = endless.map_or("0".into(), |has| sql(&has, values));
            values.push(last.clone().into());
            let sql = format!("{since} <= ? AND ({endless} OR coalesce({end}, {since}) >= ?)");
            (sql, first.clone().into())
        }
        Condition::Has(field) => return format!("fields ->> {} IS NOT NULL", path(field)),
        Condition::Any(groups) => {
            return joined(groups.iter().map(|group| all_sql(group, values)), " OR ", "0");
        }
    };
    values.push(value);
    sql
}
