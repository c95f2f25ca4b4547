//! The store's one write: repeat the reads, apply the changes, append the events.

use biseo_core::event::{self, Event, EventKind, Input, Outcome};
use biseo_core::memory::COLLECTION;
use biseo_core::plan::{Reads, StateScope};
use biseo_core::store::{Commit, SessionKey, StoreError, StoredReceipt};
use biseo_core::text::clipped;
use serde_json::Value as Json;

use crate::error::{Error, Result};
use crate::sql::{Claim, Db, Value, params};
use crate::{artifacts, mailbox, memory, records, sessions};

/// How much of its first message a session's title has.
const TITLE_CHARS: usize = 80;

pub(crate) fn commit(db: &dyn Db, key: &SessionKey, commit: &Commit) -> Result<()> {
    db.claim(&claims(key, commit))?;
    let writer = Writer { db, key, session: advance(db, key, &commit.events)? };
    check_reads(db, key, &commit.reads)?;
    for event in &commit.events {
        writer.append(event, commit.turn_key.as_deref())?;
    }
    if let Some(receipt) = &commit.receipt {
        writer.apply(receipt)?;
    }
    commit.notifications.iter().try_for_each(|it| mailbox::put(db, it))?;
    commit.artifacts.iter().try_for_each(|file| artifacts::save(db, key, file))?;
    if let Some(name) = &commit.deleted_artifact {
        artifacts::delete(db, key, name)?;
    }
    if let Some((action, done)) = &commit.settled {
        db.send("UPDATE unknown_actions SET done = ? WHERE id = ?", params![*done, action])?;
    }
    if commit.remember_conversation {
        memory::write::take_in(db, key)?;
    }
    if let Some(approval) = &commit.approval {
        db.send(
            "INSERT INTO approvals (id, session, user_name, body) VALUES (?, ?, ?, ?)",
            params![&approval.id, writer.session, &key.user, Value::json(approval)?],
        )?;
    }
    Ok(())
}

pub(crate) fn delete(db: &dyn Db, key: &SessionKey) -> Result<bool> {
    db.claim(&[Claim::belongings(&key.agent, &key.user)])?;
    memory::write::delete_session(db, key)?;
    let key = params![&key.agent, &key.user, &key.id];
    db.send("DELETE FROM artifacts WHERE agent = ? AND user_name = ? AND session = ?", key)?;
    db.send("DELETE FROM state WHERE agent = ? AND user_name = ? AND session = ?", key)?;
    Ok(db.execute("DELETE FROM sessions WHERE agent = ? AND user_name = ? AND id = ?", key)? == 1)
}

/// All that the commit reads or changes and that another session could too. While it has these,
/// what it has checked stays true, so two plans cannot break a rule together.
fn claims<'a>(key: &'a SessionKey, commit: &'a Commit) -> Vec<Claim<'a>> {
    let own = || Claim::belongings(&key.agent, &key.user);
    let of_state = |name: &String| match StateScope::of(name) {
        StateScope::User => Some(own()),
        StateScope::App => Some(Claim::belongings(&key.agent, "")),
        StateScope::Session | StateScope::Turn => None,
    };
    let queries = commit.reads.records.iter().map(|read| &read.query);
    let read = queries.map(|query| Claim::collection(&query.agent, &query.collection));
    let read = read.chain(commit.reads.state.keys().filter_map(of_state));
    let mut claims = Vec::from_iter(read.map(Claim::for_reading));

    claims.extend(event::calls(&commit.events).flat_map(|it| it.state.keys()).filter_map(of_state));
    if let Some(receipt) = &commit.receipt {
        let agent = receipt.agent.as_ref().unwrap_or(&key.agent);
        let by_collection = receipt.edits.chunk_by(|a, b| a.collection == b.collection);
        claims.extend(by_collection.map(|edits| match &*edits[0].collection {
            COLLECTION => own(),
            collection => Claim::collection(agent, collection),
        }));
    }
    let touches_files = !commit.artifacts.is_empty()
        || !commit.reads.next_versions.is_empty()
        || commit.deleted_artifact.is_some();
    claims.extend((touches_files || commit.remember_conversation).then(own));
    claims
}

/// Moves the session's row on past these events, which must directly follow its last. Gives its key.
fn advance(db: &dyn Db, key: &SessionKey, events: &[Event]) -> Result<i64> {
    let (Some(first), Some(last)) = (events.first(), events.last()) else {
        return Err(Error::failed("a commit needs an event"));
    };
    let starts = events.iter().filter_map(|event| match &event.kind {
        EventKind::Started(start) => Some((event.at, &start.input)),
        _ => None,
    });
    let mut messages = starts.clone().filter_map(|(at, input)| match input {
        Input::Message(text) => Some((at, text.trim())),
        _ => None,
    });
    let title = messages.clone().next().map(|it| clipped(it.1, TITLE_CHARS).unwrap_or(it.1));
    let (began, wrote) = (starts.clone().next_back(), messages.next_back());
    let running = !matches!(last.kind, EventKind::Finished(_));
    let values = params![
        &key.agent,
        &key.user,
        &key.id,
        first.seq.saturating_sub(1),
        last.seq,
        running,
        began.map_or(first.at, |it| it.0),
        wrote.map(|it| it.0),
        title,
    ];
    const ROW: &str =
        "WHERE agent = ?1 AND user_name = ?2 AND id = ?3 AND last_seq = ?4 RETURNING key";
    let session = if first.seq == 1 {
        let sql = "INSERT INTO sessions (agent, user_name, id, last_seq, running, updated_at, wrote_at, title)
                   VALUES (?1, ?2, ?3, CAST(?4 AS BIGINT) + ?5, ?6, ?7, ?8, ?9)
                   ON CONFLICT DO NOTHING RETURNING key";
        db.value(sql, values)?
    } else if began.is_some() {
        let turn =
            "updated_at = ?7, wrote_at = coalesce(?8, wrote_at), title = coalesce(title, ?9)";
        db.value(&format!("UPDATE sessions SET last_seq = ?5, running = ?6, {turn} {ROW}"), values)?
    } else {
        db.value(&format!("UPDATE sessions SET last_seq = ?5, running = ?6 {ROW}"), &values[..6])?
    };
    session.ok_or(Error(StoreError::Busy))
}

fn check_reads(db: &dyn Db, key: &SessionKey, reads: &Reads) -> Result<()> {
    for read in &reads.records {
        if records::versions(db, &read.query)? != read.seen {
            return Err(Error::STALE);
        }
    }
    for (name, next) in &reads.next_versions {
        if artifacts::next_version(db, key, name)? != *next {
            return Err(Error::STALE);
        }
    }
    if !reads.state.is_empty() {
        let state = sessions::state(db, key)?;
        let stored = reads.state.iter().filter(|(key, _)| StateScope::of(key) != StateScope::Turn);
        for (key, seen) in stored {
            if state.get(key).unwrap_or(&Json::Null) != seen {
                return Err(Error::STALE);
            }
        }
    }
    Ok(())
}

struct Writer<'a> {
    db: &'a dyn Db,
    key: &'a SessionKey,
    session: i64,
}

impl Writer<'_> {
    /// Stores an event, and keeps the tables that follow from events in step with it.
    fn append(&self, event: &Event, turn_key: Option<&str>) -> Result<()> {
        let (&Self { db, session, .. }, Event { seq, at, kind }) = (self, event);
        let values = params![session, *seq, *at, Value::json(kind)?];
        db.send("INSERT INTO events VALUES (?, ?, ?, ?)", values)?;
        match kind {
            EventKind::Started(_) if turn_key.is_some() => {
                db.send("INSERT INTO turn_keys VALUES (?, ?, ?)", params![session, turn_key, *seq])
            }
            EventKind::Intended { tool, args, action: Some(action), .. } => db.send(
                "INSERT INTO unknown_actions (id, session, user_name, at, tool, args)
                 VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                params![action, session, &self.key.user, *at, tool, args.to_string()],
            ),
            EventKind::Called(called) => {
                called.action.iter().try_for_each(|id| self.end_action(id, &called.outcome))?;
                called.state.iter().try_for_each(|(key, value)| self.set_state(key, value))
            }
            EventKind::Decided { approval, verdict, .. } => {
                let sql = "UPDATE approvals SET verdict = ? WHERE id = ? AND session = ? AND verdict IS NULL";
                match db.execute(sql, params![Value::json(verdict)?, approval, session])? {
                    1 => Ok(()),
                    _ => Err(Error::failed(format!("approval {approval} is not waiting"))),
                }
            }
            EventKind::Trimmed { from } => db.send(
                "UPDATE sessions SET window_start = ? WHERE key = ?",
                params![*from, session],
            ),
            _ => Ok(()),
        }
    }

    fn end_action(&self, id: &str, outcome: &Outcome) -> Result<()> {
        match outcome {
            Outcome::Unknown(reason) => {
                let sql = "UPDATE unknown_actions SET reason = ? WHERE id = ?";
                self.db.send(sql, params![reason, id])
            }
            _ => self.db.send("DELETE FROM unknown_actions WHERE id = ?", params![id]),
        }
    }

    fn set_state(&self, key: &str, value: &Json) -> Result<()> {
        let SessionKey { agent, user, id } = self.key;
        let (user, session) = match StateScope::of(key) {
            StateScope::Turn => return Ok(()),
            StateScope::Session => (user.as_str(), id.as_str()),
            StateScope::User => (user.as_str(), ""),
            StateScope::App => ("", ""),
        };
        if value.is_null() {
            let sql =
                "DELETE FROM state WHERE agent = ? AND user_name = ? AND session = ? AND key = ?";
            return self.db.send(sql, params![agent, user, session, key]);
        }
        let sql = "INSERT INTO state VALUES (?, ?, ?, ?, ?)
                   ON CONFLICT (agent, user_name, session, key) DO UPDATE SET value = excluded.value";
        self.db.send(sql, params![agent, user, session, key, value.to_string()])
    }

    fn apply(&self, receipt: &StoredReceipt) -> Result<()> {
        let SessionKey { agent, user, id: session } = self.key;
        // The unique `id` and `undoes` are the last guard against doing or undoing anything twice.
        self.db.send(
            "INSERT INTO receipts (id, agent, user_name, session, undoes, body) VALUES (?, ?, ?, ?, ?, ?)",
            params![&receipt.id, agent, user, session, receipt.undoes.as_ref(), Value::json(receipt)?],
        )?;
        let agent = receipt.agent.as_ref().unwrap_or(agent);
        memory::write::apply(self.db, receipt)?;
        let of_records = receipt.edits.iter().filter(|edit| edit.collection != COLLECTION);
        records::apply(self.db, agent, receipt, &Vec::from_iter(of_records))
    }
}
