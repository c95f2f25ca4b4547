//! Keeps `record_keys` in step with the records.

use std::collections::BTreeMap;

use biseo_core::index::{Span, items};
use biseo_core::record::Fields;
use biseo_core::text::clipped;
use serde_json::Value as Json;

use crate::error::Result;
use crate::sql::{Db, params};

/// Stands for a record's owner among the indexed fields.
pub(super) const OWNER: &str = "";
/// A key holds only the start of a text, since PostgreSQL limits an index entry to 2,700 bytes.
pub(super) const KEY_CHARS: usize = 200;

/// How a collection is indexed. It is read from the store, so every process agrees with it.
#[derive(Default)]
pub(super) struct Index {
    /// Each field's key in `indexed_fields`.
    pub fields: BTreeMap<String, i64>,
    pub span: Option<Span>,
}

impl Index {
    pub fn of(db: &dyn Db, agent: &str, collection: &str) -> Result<Self> {
        let sql = "SELECT field, key, span FROM indexed_fields i
                   JOIN collections c ON c.agent = i.agent AND name = collection
                   WHERE i.agent = ? AND collection = ?";
        let mut index = Self::default();
        db.scan(sql, params![agent, collection], |row| {
            index.fields.insert(row.get(0)?, row.get(1)?);
            row.json(2).map(|span| index.span = span)
        })?;
        Ok(index)
    }

    pub fn add(&self, db: &dyn Db, position: i64, owner: &str, fields: &Fields) -> Result<()> {
        let (since, until) = self.span.as_ref().and_then(|it| it.of(fields)).unwrap_or_default();
        for (name, field) in &self.fields {
            let keys: Vec<_> = match name.as_str() {
                OWNER => vec![text_key(owner)],
                _ => fields.get(name).into_iter().flat_map(items).filter_map(key).collect(),
            };
            for key in keys {
                let sql = "INSERT INTO record_keys VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
                db.send(sql, params![*field, key, start(until), position, start(since)])?;
            }
        }
        Ok(())
    }
}

pub(super) fn remove(db: &dyn Db, position: i64) -> Result<()> {
    db.send("DELETE FROM record_keys WHERE position = ?", params![position])
}

/// A text that orders as the value does among those of its type. Near values may share one.
pub(super) fn key(value: &Json) -> Option<String> {
    match value {
        Json::String(text) => Some(text_key(text)),
        Json::Bool(flag) => Some(format!("b{flag}")),
        Json::Number(number) => {
            // Adding zero turns -0 into 0.
            let bits = (number.as_f64()? + 0.0).to_bits();
            Some(format!("n{:016x}", if bits >> 63 == 1 { !bits } else { bits | 1 << 63 }))
        }
        _ => None,
    }
}

pub(super) fn text_key(text: &str) -> String {
    format!("t{}", start(text))
}

pub(super) fn start(text: &str) -> &str {
    clipped(text, KEY_CHARS).unwrap_or(text)
}
