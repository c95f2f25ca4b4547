//! Adds entries and removes them, always together with their place in both indexes.

use std::collections::HashSet;

use biseo_core::event;
use biseo_core::memory::{COLLECTION, MemoryEntry, MemoryKind, Owner, conversation};
use biseo_core::store::{SessionKey, StoredReceipt};
use biseo_core::text::plain;

use super::{Shelf, terms, vectors};
use crate::error::{Error, Result};
use crate::paging::Listing;
use crate::sessions::{self, SESSION, read_key};
use crate::sql::{Db, Row, Value, params};

/// How many old sessions one transaction takes in, while other commits may wait for it.
const SESSIONS_AT_ONCE: usize = 16;

/// Adds a receipt's facts and removes what it forgets. It is stale if any of that has happened
/// since it was planned.
pub fn apply(db: &dyn Db, receipt: &StoredReceipt) -> Result<()> {
    let (owner, at) = (Owner::from(&receipt.session), receipt.request.asked_at.timestamp());
    let (mut facts, mut is_fresh) = (Vec::new(), true);
    for edit in receipt.edits.iter().filter(|edit| edit.collection == COLLECTION) {
        match edit.after.as_ref().and_then(|fields| fields.get("text")) {
            Some(text) => {
                facts.push(MemoryEntry::new(edit.id.clone(), MemoryKind::Fact, plain(text), at))
            }
            None => is_fresh &= remove(db, &owner, "id = ?", &edit.id)?,
        }
    }
    is_fresh &= add(db, &owner, &facts)? == facts.len();
    is_fresh.then_some(()).ok_or(Error::STALE)
}

/// Adds the passages of the session's finished turns that memory has not seen.
pub fn take_in(db: &dyn Db, session: &SessionKey) -> Result<()> {
    let SessionKey { agent, user, id } = session;
    let sql = format!("SELECT remembered FROM sessions WHERE key = {SESSION}");
    let seen: u64 = db.value(&sql, params![agent, user, id])?.unwrap_or_default();
    let events = sessions::events(db, session, seen + 1, usize::MAX)?;
    let (mut passages, mut last) = (Vec::new(), None);
    for turn in event::turns(&events) {
        if let Some(entries) = conversation::entries(id, turn) {
            passages.extend(entries);
            last = turn.last().map(|event| event.seq);
        }
    }
    add(db, &Owner::from(session), &passages)?;
    let sql = format!("UPDATE sessions SET remembered = ?4 WHERE key = {SESSION}");
    last.map_or(Ok(()), |last| db.send(&sql, params![agent, user, id, last]))
}

/// Some sessions with a finished turn, of which memory has seen nothing.
pub(super) fn sessions_behind(db: &dyn Db, owner: &Owner) -> Result<Vec<SessionKey>> {
    let sql = "SELECT agent, user_name, id FROM sessions
               WHERE remembered = 0 AND agent = ? AND user_name = ?
               AND (running = 0 OR window_start > 1) ORDER BY +key DESC LIMIT ?";
    db.list(sql, params![&owner.agent, &owner.user, SESSIONS_AT_ONCE], read_key)
}

/// Removes the passages of a session that is being deleted.
pub fn delete_session(db: &dyn Db, session: &SessionKey) -> Result<()> {
    remove(db, &Owner::from(session), "session = ?", &session.id).map(drop)
}

/// Removes all that an owner has.
pub fn delete_owner(db: &dyn Db, owner: &Owner) -> Result<()> {
    remove(db, owner, "id != ?", "")?;
    let sql = "DELETE FROM memory_owners WHERE agent = ? AND user_name = ?";
    db.send(sql, params![&owner.agent, &owner.user])
}

/// Makes the index by words for entries that have been copied in.
pub fn index_all(db: &dyn Db) -> Result<()> {
    let columns = "session IS NULL, text";
    let all = Listing { columns, from: "memories WHERE true", values: &[], cursor: "key" };
    let mut batch = Vec::new();
    let read = |row: &dyn Row| Ok((row.get(2)?, row.get(0)?, row.get(1)?));
    all.for_each(db, read, |entry| {
        batch.push(entry);
        if batch.len() < 1000 { Ok(()) } else { terms::add(db, &std::mem::take(&mut batch)) }
    })?;
    terms::add(db, &batch)
}

/// Says how many of the entries were new.
fn add(db: &dyn Db, owner: &Owner, entries: &[MemoryEntry]) -> Result<usize> {
    if entries.is_empty() {
        return Ok(0);
    }
    // With no conflict, since that would use up a key each time.
    let sql = "INSERT INTO memory_owners (agent, user_name) SELECT ?1, ?2
               WHERE NOT EXISTS (SELECT 1 FROM memory_owners WHERE agent = ?1 AND user_name = ?2)";
    db.send(sql, params![&owner.agent, &owner.user])?;
    let shelf = Shelf::find(db, owner)?.ok_or_else(|| Error::damaged("a lost owner"))?;
    let sql = "SELECT id FROM memories WHERE owner = ? AND id = ANY(?)";
    let ids = Value::list(entries.iter().map(|it| &it.id));
    let mut stored =
        HashSet::<String>::from_iter(db.list(sql, params![shelf.key, ids], |it| it.get(0))?);

    let mut new = Vec::new();
    let unstored = entries.iter().filter(|entry| stored.insert(entry.id.clone()));
    for (MemoryEntry { id, kind, text, at, session, .. }, key) in
        unstored.zip(shelf.keys().end() + 1..)
    {
        let values = params![key, shelf.key, id, Value::json(kind)?, *at, session.as_ref(), text];
        db.send("INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?, 0, ?)", values)?;
        new.push((key, *kind == MemoryKind::Fact, text.clone()));
    }
    terms::add(db, &new)?;
    let facts = new.iter().filter(|(_, is_fact, _)| *is_fact).count();
    let sql =
        "UPDATE memory_owners SET newest = newest + ?1, entries = entries + ?1, facts = facts + ?2
               WHERE key = ?3";
    db.send(sql, params![new.len(), facts, shelf.key])?;
    Ok(new.len())
}

/// Removes the entries that pass a test of `value`, and says whether there were any.
fn remove(db: &dyn Db, owner: &Owner, test: &str, value: &str) -> Result<bool> {
    let Some(shelf) = Shelf::find(db, owner)? else {
        return Ok(false);
    };
    let sql =
        format!("DELETE FROM memories WHERE owner = ? AND {test} RETURNING key, session IS NULL");
    let removed: Vec<(i64, i64)> =
        db.list(&sql, params![shelf.key, value], |it| Ok((it.get(0)?, it.get(1)?)))?;
    let (mut keys, facts): (Vec<i64>, Vec<i64>) = removed.into_iter().unzip();
    keys.sort_unstable();
    keys.iter().try_for_each(|key| terms::remove(db, *key))?;
    vectors::drop_sketches(db, &keys)?;
    let sql = "UPDATE memory_owners SET entries = entries - ?, facts = facts - ? WHERE key = ?";
    db.send(sql, params![keys.len(), facts.iter().sum::<i64>(), shelf.key])?;
    Ok(!keys.is_empty())
}
