//! The index by words: FTS5 in SQLite, and a row for each term in PostgreSQL.

use biseo_core::memory::terms::{self, Term};

use crate::error::Result;
use crate::sql::{Db, Dialect, Value, params};

/// An entry's key, whether it is a fact, and its text.
pub(super) type Entry = (i64, bool, String);

/// Facts have lists of their own, so that no amount of conversation crowds them out.
fn indexed(owner: i64, is_fact: bool, term: &str) -> String {
    format!("{owner}{}{term}", if is_fact { 'f' } else { 'c' })
}

pub(super) fn add(db: &dyn Db, entries: &[Entry]) -> Result<()> {
    let terms = entries.iter().map(|(key, is_fact, text)| {
        let terms = terms::of_entry(text).into_iter().map(|it| indexed(key >> 32, *is_fact, &it));
        (*key, Vec::from_iter(terms))
    });
    match db.dialect() {
        // In one statement, since FTS5 writes a segment for each.
        Dialect::Sqlite => db.send(
            "INSERT INTO memory_terms (rowid, terms) SELECT value ->> 0, value ->> 1 FROM json_each(?)",
            &[Value::json(&Vec::from_iter(terms.map(|(key, terms)| (key, terms.join(" ")))))?],
        ),
        Dialect::Postgres => { terms }.try_for_each(|(key, terms)| {
            let sql = "INSERT INTO memory_terms SELECT DISTINCT unnest(?::text[]), ?::bigint";
            db.send(sql, params![Value::list(terms), key])
        }),
    }
}

pub(super) fn remove(db: &dyn Db, key: i64) -> Result<()> {
    let sql = match db.dialect() {
        Dialect::Sqlite => "DELETE FROM memory_terms WHERE rowid = ?",
        Dialect::Postgres => "DELETE FROM memory_terms WHERE key = ?",
    };
    db.send(sql, params![key])
}

/// An owner's newest facts, or passages, that have all these terms.
pub(super) fn having(
    db: &dyn Db,
    owner: i64,
    is_fact: bool,
    terms: &[&Term],
    limit: usize,
) -> Result<Vec<i64>> {
    let terms = terms.iter().map(|term| indexed(owner, is_fact, &term.text));
    let (sql, mut values) = match db.dialect() {
        Dialect::Sqlite => {
            // A term has only letters and digits, so nothing in it is FTS5's syntax.
            let all = Vec::from_iter(terms.map(|it| format!("\"{it}\""))).join(" AND ");
            let sql =
                "SELECT rowid FROM memory_terms WHERE memory_terms MATCH ? ORDER BY rowid DESC";
            (sql.to_owned(), vec![all.into()])
        }
        Dialect::Postgres => {
            let also = " AND key IN (SELECT key FROM memory_terms WHERE term = ?)";
            let others = also.repeat(terms.len().saturating_sub(1));
            let sql =
                format!("SELECT key FROM memory_terms WHERE term = ?{others} ORDER BY key DESC");
            (sql, terms.map(Value::from).collect())
        }
    };
    values.push(limit.into());
    db.list(&format!("{sql} LIMIT ?"), &values, |row| row.get(0))
}
