//! Reads what sessions have stored: events, state, approvals and receipts.

use biseo_core::event::Event;
use biseo_core::store::{SessionKey, StoredApproval, StoredReceipt, Tail};
use biseo_core::view::Verdict;
use jiff::Timestamp;
use serde_json::{Map, Value};

use crate::error::Result;
use crate::sql::{Db, Row, params};

/// The row key of the session that parameters 1 to 3 name.
pub(crate) const SESSION: &str =
    "(SELECT key FROM sessions WHERE agent = ?1 AND user_name = ?2 AND id = ?3)";
pub(crate) const UNDONE: &str =
    "EXISTS (SELECT 1 FROM receipts AS later WHERE later.undoes = receipts.id)";

pub(crate) fn read_key(row: &dyn Row) -> Result<SessionKey> {
    Ok(SessionKey { agent: row.get(0)?, user: row.get(1)?, id: row.get(2)? })
}

pub(crate) fn read_event(row: &dyn Row) -> Result<Event> {
    Ok(Event { seq: row.get(0)?, at: row.get(1)?, kind: row.json(2)? })
}

pub(crate) fn events(db: &dyn Db, key: &SessionKey, from: u64, limit: usize) -> Result<Vec<Event>> {
    let sql = format!(
        "SELECT seq, at, body FROM events WHERE session = {SESSION} AND seq >= ?4 ORDER BY seq LIMIT ?5"
    );
    db.list(&sql, params![&key.agent, &key.user, &key.id, from, limit], read_event)
}

/// An event is known again by its time, since its session may have been deleted and begun anew.
pub(crate) fn tail(db: &dyn Db, key: &SessionKey, known: Option<(u64, Timestamp)>) -> Result<Tail> {
    let sql = "SELECT key, window_start, last_seq,
                   EXISTS (SELECT 1 FROM events WHERE session = key AND seq = ?4 AND at = ?5),
                   EXISTS (SELECT 1 FROM approvals
                           WHERE user_name = ?2 AND session = key AND verdict IS NULL)
               FROM sessions WHERE agent = ?1 AND user_name = ?2 AND id = ?3";
    let (seq, at) = known.unwrap_or_default();
    let read = |it: &dyn Row| Ok((it.get(0)?, it.get(1)?, it.get(2)?, it.get(3)?, it.get(4)?));
    let found: Option<(i64, u64, u64, bool, bool)> =
        db.one(sql, params![&key.agent, &key.user, &key.id, seq, at], read)?;
    let Some((session, window, last, is_known, waits)) = found else {
        return Ok(Tail { window: 1, ..Tail::default() });
    };
    let continues = is_known && seq + 1 >= window;
    let mut tail = Tail { window, continues, ..Tail::default() };
    let from = if continues { seq + 1 } else { window };
    if from <= last {
        tail.events = events(db, key, from, usize::MAX)?;
    }
    if waits {
        let sql = "SELECT body FROM approvals
                   WHERE user_name = ? AND session = ? AND verdict IS NULL ORDER BY position";
        tail.waiting = db.list(sql, params![&key.user, session], |row| row.json(0))?;
    }
    Ok(tail)
}

pub(crate) fn keyed_turn(db: &dyn Db, key: &SessionKey, turn_key: &str) -> Result<Option<u64>> {
    let sql = format!("SELECT seq FROM turn_keys WHERE session = {SESSION} AND key = ?4");
    db.value(&sql, params![&key.agent, &key.user, &key.id, turn_key])
}

pub(crate) fn keyed(db: &dyn Db, agent: &str, user: &str, key: &str) -> Result<Option<String>> {
    let sql = "SELECT id FROM sessions JOIN turn_keys ON turn_keys.session = sessions.key
               WHERE agent = ? AND user_name = ? AND turn_keys.key = ? ORDER BY +sessions.key LIMIT 1";
    db.value(sql, params![agent, user, key])
}

pub(crate) fn latest(db: &dyn Db, agent: &str, user: &str) -> Result<Option<String>> {
    let sql = "SELECT id FROM sessions WHERE agent = ? AND user_name = ? AND wrote_at IS NOT NULL
               ORDER BY wrote_at DESC LIMIT 1";
    db.value(sql, params![agent, user])
}

pub(crate) fn state(db: &dyn Db, key: &SessionKey) -> Result<Map<String, Value>> {
    // With `IN`, SQLite builds two temporary indexes, which takes longer than the search.
    let sql = "SELECT key, value FROM state WHERE agent = ?1 AND user_name = '' AND session = ''
     UNION ALL SELECT key, value FROM state WHERE agent = ?1 AND user_name = ?2 AND session = ''
     UNION ALL SELECT key, value FROM state WHERE agent = ?1 AND user_name = ?2 AND session = ?3";
    let read = |row: &dyn Row| Ok((row.get(0)?, row.json(1)?));
    let mut state = Map::from_iter(db.list(sql, params![&key.agent, &key.user, &key.id], read)?);
    state.sort_keys();
    Ok(state)
}

pub(crate) fn approval(
    db: &dyn Db,
    user: &str,
    id: &str,
) -> Result<Option<(StoredApproval, Option<Verdict>)>> {
    let sql =
        "SELECT body, coalesce(verdict, 'null') FROM approvals WHERE user_name = ? AND id = ?";
    db.one(sql, params![user, id], |row| Ok((row.json(0)?, row.json(1)?)))
}

pub(crate) fn open_approvals(db: &dyn Db, user: &str) -> Result<Vec<StoredApproval>> {
    let sql =
        "SELECT body FROM approvals WHERE user_name = ? AND verdict IS NULL ORDER BY +position";
    db.list(sql, params![user], |row| row.json(0))
}

pub(crate) fn receipt(db: &dyn Db, user: &str, id: &str) -> Result<Option<(StoredReceipt, bool)>> {
    let sql = format!("SELECT body, {UNDONE} FROM receipts WHERE user_name = ? AND id = ?");
    db.one(&sql, params![user, id], |row| Ok((row.json(0)?, row.get(1)?)))
}

pub(crate) fn recent_receipts(
    db: &dyn Db,
    agent: &str,
    user: &str,
    limit: usize,
) -> Result<Vec<StoredReceipt>> {
    let sql = format!(
        "SELECT body FROM receipts WHERE agent = ? AND user_name = ? AND NOT {UNDONE}
         ORDER BY position DESC LIMIT ?"
    );
    db.list(&sql, params![agent, user, limit], |row| row.json(0))
}
