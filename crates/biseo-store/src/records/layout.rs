//! Brings the store in line with a collection's definition: its indexes and its schema version.

use std::collections::BTreeSet;

use biseo_core::record::Row;
use biseo_core::store::Layout;

use super::index::{self, Index, OWNER};
use super::{COLUMNS, read_row};
use crate::error::{Error, Result};
use crate::paging::Listing;
use crate::sql::{Claim, Db, Value, params};

const UPGRADE_BATCH: usize = 1000;

/// Whether the store already matches a layout, which is so at nearly every start.
pub fn is_declared(db: &dyn Db, layout: &Layout) -> Result<bool> {
    let Layout { agent, collection, schema_version, opened_to, subject, .. } = layout;
    let sql = "SELECT schema_version, opened_to = ? AND subject = ? FROM collections
               WHERE agent = ? AND name = ?";
    let values = params![Value::json(opened_to)?, Value::json(subject)?, agent, collection];
    match db.one(sql, values, |row| Ok((row.get::<u32>(0)?, row.get(1)?)))? {
        Some((stored, _)) if stored > *schema_version => Err(Error::failed(format!(
            "{collection} of {agent} is stored in schema version {stored}, but this version of \
             the agent knows only {schema_version}; upgrade the agent"
        ))),
        Some((stored, true)) if stored == *schema_version => is_indexed(db, layout),
        _ => Ok(false),
    }
}

pub fn opened_to(db: &dyn Db, agent: &str, collection: &str) -> Result<Option<Vec<String>>> {
    let sql = "SELECT opened_to FROM collections WHERE agent = ? AND name = ?";
    db.one(sql, params![agent, collection], |row| row.json(0))
}

/// Returns some rows that still follow an older schema. With none left, the layout is stored.
pub fn declare(db: &dyn Db, layout: &Layout) -> Result<Vec<Row>> {
    let Layout { agent, collection, schema_version, span, opened_to, subject, .. } = layout;
    db.claim(&[Claim::collection(agent, collection)])?;
    // Another process may have got here first.
    if is_declared(db, layout)? {
        return Ok(Vec::new());
    }
    let sql = format!(
        "SELECT {COLUMNS} FROM records WHERE agent = ? AND collection = ? AND schema_version < ? LIMIT ?"
    );
    let outdated =
        db.list(&sql, params![agent, collection, *schema_version, UPGRADE_BATCH], read_row)?;
    if outdated.is_empty() {
        let was_indexed = is_indexed(db, layout)?;
        let [span, opened_to, subject] =
            [Value::json(span)?, Value::json(opened_to)?, Value::json(subject)?];
        db.send(
            "INSERT INTO collections VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (agent, name)
             DO UPDATE SET schema_version = ?3, span = ?4, opened_to = ?5, subject = ?6",
            params![agent, collection, *schema_version, span, opened_to, subject],
        )?;
        if !was_indexed {
            index_anew(db, layout)?;
        }
    }
    Ok(outdated)
}

pub fn rewrite(db: &dyn Db, layout: &Layout, rows: &[Row]) -> Result<()> {
    let Layout { agent, collection, schema_version, .. } = layout;
    db.claim(&[Claim::collection(agent, collection)])?;
    let index = Index::of(db, agent, collection)?;
    let sql = "UPDATE records SET schema_version = ?1, fields = ?2
               WHERE agent = ?3 AND collection = ?4 AND id = ?5 AND version = ?6 AND schema_version < ?1
               RETURNING position";
    for row in rows {
        let fields = Value::json(&row.fields)?;
        let values = params![*schema_version, fields, agent, collection, &row.id, &row.version];
        if let Some(position) = db.value(sql, values)? {
            index::remove(db, position)?;
            index.add(db, position, &row.owner, &row.fields)?;
        }
    }
    Ok(())
}

/// Gives one of a user's records to nobody.
pub fn disown(db: &dyn Db, agent: &str, collection: &str, row: &Row) -> Result<()> {
    let sql = "UPDATE records SET owner = '', session = ''
               WHERE agent = ? AND collection = ? AND id = ? RETURNING position";
    let Some(position) = db.value(sql, params![agent, collection, &row.id])? else { return Ok(()) };
    index::remove(db, position)?;
    Index::of(db, agent, collection)?.add(db, position, "", &row.fields)
}

fn fields_to_index(layout: &Layout) -> BTreeSet<&str> {
    layout.indexes.iter().map(String::as_str).chain(layout.span.as_ref().map(|_| OWNER)).collect()
}

fn is_indexed(db: &dyn Db, layout: &Layout) -> Result<bool> {
    let Index { fields, span } = Index::of(db, &layout.agent, &layout.collection)?;
    Ok(span == layout.span && fields.keys().eq(fields_to_index(layout)))
}

fn index_anew(db: &dyn Db, layout: &Layout) -> Result<()> {
    let Layout { agent, collection, .. } = layout;
    let values = params![agent, collection];
    db.send("DELETE FROM indexed_fields WHERE agent = ? AND collection = ?", values)?;
    for field in fields_to_index(layout) {
        let sql = "INSERT INTO indexed_fields (agent, collection, field) VALUES (?, ?, ?)";
        db.send(sql, params![agent, collection, field])?;
    }
    let index = Index::of(db, agent, collection)?;
    let from = "records WHERE agent = ? AND collection = ?";
    Listing { columns: COLUMNS, from, values, cursor: "position" }.for_each(
        db,
        |row| Ok((read_row(row)?, row.get(6)?)),
        |(row, position)| index.add(db, position, &row.owner, &row.fields),
    )
}
