//! Records as SQL rows: their queries and edits.
//!
//! An index only narrows which rows are read. The conditions' own definition then tests each, so the
//! two databases cannot disagree.

mod index;
pub(crate) mod layout;
mod lookup;

use std::collections::HashMap;

use biseo_core::filter::all_hold;
use biseo_core::page::{Page, Paging};
use biseo_core::plan::Edit;
use biseo_core::record::{Query, Row};
use biseo_core::store::StoredReceipt;
use biseo_core::text::fold;
use serde_json::Value as Json;

use self::index::Index;
use crate::error::{Error, Result};
use crate::mailbox;
use crate::paging::Listing;
use crate::sql::{self, Db, Value, params};

pub(crate) const COLUMNS: &str = "id, owner, session, version, schema_version, fields";

pub(crate) fn find(db: &dyn Db, query: &Query) -> Result<Vec<Row>> {
    select(db, query, |row| row)
}

/// What [`find`] would return, as ids and versions alone.
pub(crate) fn versions(db: &dyn Db, query: &Query) -> Result<Vec<(String, String)>> {
    select(db, query, |row| (row.id, row.version))
}

/// A page of what [`find`] would return, of the rows that have each word in their id or a value.
pub(crate) fn search(
    db: &dyn Db,
    query: &Query,
    words: &[Vec<String>],
    paging: Paging,
) -> Result<Page<Row>> {
    let has_words = |row: &Row| {
        let mut text = row.id.clone();
        row.fields.values().for_each(|value| append_values(value, &mut text));
        let text = fold(&text);
        words.iter().all(|spellings| spellings.iter().any(|it| text.contains(it)))
    };
    let is_wanted =
        |row: &Row| all_hold(&query.conditions, row) && (words.is_empty() || has_words(row));
    let (from, values) = candidates(db, query)?;
    Listing { columns: COLUMNS, from: &from, values: &values, cursor: "position" }.filtered(
        db,
        paging,
        |row| Ok(Some(read_row(row)?).filter(is_wanted)),
    )
}

fn append_values(value: &Json, text: &mut String) {
    match value {
        Json::Array(items) => items.iter().for_each(|it| append_values(it, text)),
        Json::Object(fields) => fields.values().for_each(|it| append_values(it, text)),
        Json::String(words) => text.extend([" ", words]),
        other => text.extend([" ", &other.to_string()]),
    }
}

fn select<T>(db: &dyn Db, query: &Query, keep: fn(Row) -> T) -> Result<Vec<T>> {
    let ((from, values), mut found) = (candidates(db, query)?, Vec::new());
    db.scan(&format!("SELECT {COLUMNS} FROM {from} ORDER BY position"), &values, |row| {
        found.extend(Some(read_row(row)?).filter(|it| all_hold(&query.conditions, it)).map(keep));
        Ok(())
    })?;
    Ok(found)
}

/// The table and the `WHERE` clause of the rows to test.
fn candidates<'a>(db: &dyn Db, query: &'a Query) -> Result<(String, Vec<Value<'a>>)> {
    Ok(match lookup::narrowest(db, query)? {
        Some(lookup) => (format!("records WHERE position IN ({})", lookup.sql), lookup.values),
        None => (
            "records WHERE agent = ? AND collection = ?".into(),
            params![&query.agent, &query.collection].into(),
        ),
    })
}

pub(crate) fn read_row(row: &dyn sql::Row) -> Result<Row> {
    Ok(Row {
        id: row.get(0)?,
        owner: row.get(1)?,
        session: row.get(2)?,
        version: row.get(3)?,
        schema_version: row.get(4)?,
        fields: row.json(5)?,
    })
}

/// Applies edits of a receipt, with their keys and timers. Finding a row otherwise than planned
/// makes the plan stale.
pub(crate) fn apply(
    db: &dyn Db,
    agent: &str,
    receipt: &StoredReceipt,
    edits: &[&Edit],
) -> Result<()> {
    for edits in edits.chunk_by(|a, b| a.collection == b.collection) {
        let stored = positions(db, agent, edits)?;
        for edit in edits {
            write(db, agent, receipt, edit, stored.get(&edit.id).copied())?;
        }
        let (index, stored) =
            (Index::of(db, agent, &edits[0].collection)?, positions(db, agent, edits)?);
        for edit in edits {
            let Some((after, &position)) = edit.after.as_ref().zip(stored.get(&edit.id)) else {
                continue;
            };
            index.add(db, position, &edit.owner, after)?;
            edit.due.iter().try_for_each(|due| mailbox::set_timer(db, position, agent, due))?;
        }
    }
    Ok(())
}

/// In one statement, so that an import waits for no answer about each of its rows.
fn positions(db: &dyn Db, agent: &str, edits: &[&Edit]) -> Result<HashMap<String, i64>> {
    let sql = "SELECT id, position FROM records WHERE agent = ? AND collection = ? AND id = ANY(?)";
    let values = params![agent, &edits[0].collection, Value::list(edits.iter().map(|it| &it.id))];
    Ok(db.list(sql, values, |row| Ok((row.get(0)?, row.get(1)?)))?.into_iter().collect())
}

fn write(
    db: &dyn Db,
    agent: &str,
    receipt: &StoredReceipt,
    edit: &Edit,
    position: Option<i64>,
) -> Result<()> {
    let Edit { collection, id, owner, session, schema_version, .. } = edit;
    match (position, &edit.before, edit.after.as_ref().map(Value::json).transpose()?) {
        (None, None, Some(after)) => db.send(
            &format!(
                "INSERT INTO records (agent, collection, {COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
            ),
            params![agent, collection, id, owner, session, &receipt.id, *schema_version, after],
        ),
        (Some(position), Some(_), Some(after)) => {
            index::remove(db, position)?;
            mailbox::stop_timer(db, position, receipt.request.asked_at.timestamp())?;
            db.send(
                "UPDATE records SET version = ?, schema_version = ?, fields = ? WHERE position = ?",
                params![&receipt.id, *schema_version, after, position],
            )
        }
        (Some(position), _, None) => {
            db.send("DELETE FROM records WHERE position = ?", params![position])
        }
        _ => Err(Error::STALE),
    }
}
