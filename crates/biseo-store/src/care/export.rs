//! All that the store has of one user, as JSON Lines.

use std::io::{BufWriter, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use biseo_core::store::{self, StoredApproval, StoredReceipt};
use biseo_core::text::fold;
use jiff::Timestamp;
use serde_json::{Value as Json, json};

use super::{mentions, quoted, stored_name, subjects};
use crate::error::Result;
use crate::sql::{Row, params};
use crate::{Database, accounts, mailbox, memory, records, sessions};

type Describe = fn(&dyn Row) -> Result<Json>;

impl Database {
    /// Writes one object a line, each with its `type`, and says how many. No secret is among them.
    pub fn export_user(&self, user: &str, out: &mut dyn Write) -> store::Result<u64> {
        self.alone(false, |db| {
            let (user, mut lines) = (stored_name(db, user)?, 0);
            let mut out = BufWriter::new(&mut *out);
            let mut write = |kind: &str, mut item: Json| {
                if let Json::Object(fields) = &mut item {
                    fields.shift_insert(0, "type".into(), kind.into());
                }
                lines += 1;
                Ok(writeln!(out, "{item}")?)
            };
            if let Some((_, account)) = accounts::find(db, &fold(&user))? {
                let mut account = json!(account);
                account.as_object_mut().map(|it| it.shift_remove("password_hash"));
                write("account", account)?;
            }
            for (kind, sql, describe) in lists() {
                db.scan(&sql, params![&user], |row| write(kind, describe(row)?))?;
            }
            let (subjects, columns) = (subjects(db)?, records::COLUMNS);
            let sql = format!(
                "SELECT {columns}, agent, collection FROM records WHERE owner = ? OR {} ORDER BY position",
                mentions("fields")
            );
            db.scan(&sql, params![&user, quoted(&user)], |row| {
                let (record, of) = (records::read_row(row)?, (row.get(6)?, row.get(7)?));
                if !subjects.get(&of).is_some_and(|it| it.is(&user, &record.owner, &record.fields)) {
                    return Ok(());
                }
                let (id, fields) = (record.id, record.fields);
                write("record", json!({"agent": of.0, "collection": of.1, "id": id, "fields": fields}))
            })?;
            out.flush()?;
            Ok(lines)
        })
    }
}

/// Each in the form that its user is shown, which leaves out what they may not read (P7).
fn lists() -> [(&'static str, String, Describe); 8] {
    let session =
        "SELECT agent, id, title, updated_at FROM sessions WHERE user_name = ? ORDER BY key";
    let step = "SELECT seq, at, body, agent, id FROM events JOIN sessions ON session = key
                WHERE user_name = ? ORDER BY key, seq";
    let state = "SELECT agent, session, key, value FROM state WHERE user_name = ?";
    let approval = "SELECT body, coalesce(verdict, 'null') FROM approvals WHERE user_name = ?
                    ORDER BY position";
    let receipt = "SELECT body FROM receipts WHERE user_name = ? ORDER BY position";
    let memory = format!(
        "SELECT {}, agent FROM memories JOIN memory_owners o ON owner = o.key WHERE user_name = ?
         ORDER BY memories.key",
        memory::COLUMNS
    );
    let file = "SELECT agent, session, info, bytes FROM artifacts
                JOIN artifact_contents ON artifact = position WHERE user_name = ? ORDER BY position";
    let notification = "SELECT body, seen FROM notifications WHERE user_name = ? ORDER BY position";
    [
        ("session", session.into(), |it| {
            let (title, at) = (it.get::<Option<String>>(2)?, it.get::<Timestamp>(3)?);
            Ok(json!({"agent": it.text(0)?, "id": it.text(1)?, "title": title, "updated_at": at}))
        }),
        ("step", step.into(), |it| {
            let step = biseo_core::trace::step(sessions::read_event(it)?);
            Ok(json!({"agent": it.text(3)?, "session": it.text(4)?, "step": step}))
        }),
        ("state", state.into(), |it| {
            let (key, value) = (it.text(2)?, it.json::<Json>(3)?);
            Ok(json!({"agent": it.text(0)?, "session": it.text(1)?, "key": key, "value": value}))
        }),
        ("approval", approval.into(), |it| {
            let (stored, verdict): (StoredApproval, Json) = (it.json(0)?, it.json(1)?);
            let (agent, session, shown) =
                (&stored.session.agent, &stored.session.id, stored.shown());
            Ok(json!({"agent": agent, "session": session, "approval": shown, "verdict": verdict}))
        }),
        ("receipt", receipt.into(), |it| {
            let stored: StoredReceipt = it.json(0)?;
            let (agent, session, shown) =
                (&stored.session.agent, &stored.session.id, stored.shown());
            Ok(json!({"agent": agent, "session": session, "at": stored.at, "receipt": shown}))
        }),
        ("memory", memory, |it| {
            Ok(json!({"agent": it.text(5)?, "entry": memory::read_entry(it)?}))
        }),
        ("file", file.into(), |it| {
            let (info, bytes) = (it.json::<Json>(2)?, BASE64_STANDARD.encode(it.bytes(3)?));
            Ok(json!({"agent": it.text(0)?, "session": it.text(1)?, "file": info, "base64": bytes}))
        }),
        ("notification", notification.into(), |it| Ok(json!(mailbox::read_notification(it)?))),
    ]
}
