//! Erases one user in one transaction. Receipts stay as tombstones, so the store still verifies.

use std::collections::{HashMap, HashSet};

use biseo_core::memory::{COLLECTION, Owner};
use biseo_core::plan::Edit;
use biseo_core::record::Identity;
use biseo_core::store::{self, StoredReceipt, Subject};
use biseo_core::text::fold;
use serde::Serialize;

use super::{mentions, quoted, stored_name, subjects};
use crate::error::Result;
use crate::paging::Listing;
use crate::records::{COLUMNS, layout, read_row};
use crate::sql::{Claim, Db, Dialect, Value, params};
use crate::{Database, memory};

/// What an erasure has removed, and what it has left.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Erased {
    /// Whether the user had an account.
    pub account: bool,
    /// The sessions that are gone.
    pub sessions: u64,
    /// The records that are gone.
    pub records: u64,
    /// The receipts, also other users', that have lost what they said of the user.
    pub receipts: u64,
    /// The records of others that still hold the name, each as `AGENT/COLLECTION/ID`.
    pub still_named_in: Vec<String>,
}

/// An agent, a collection and an id.
type RecordName = (String, String, String);

impl Database {
    /// It cannot be undone.
    pub fn erase_user(&self, user: &str) -> store::Result<Erased> {
        let user = &self.alone(false, |db| stored_name(db, user))?;
        let erased = self.alone(true, |db| {
            let subjects = subjects(db)?;
            let sql = "SELECT agent FROM sessions WHERE user_name = ?1
                       UNION SELECT agent FROM memory_owners WHERE user_name = ?1";
            let agents: Vec<String> = db.list(sql, params![user], |row| row.get(0))?;
            let folded = fold(user);
            let mut claims = vec![Claim::OUTBOX, Claim::account(&folded)];
            claims.extend(subjects.keys().map(|(agent, name)| Claim::collection(agent, name)));
            claims.extend(agents.iter().map(|agent| Claim::belongings(agent, user)));
            db.claim(&claims)?;

            let mut erasure = Erasure { db, user, subjects: &subjects, erased: Erased::default() };
            erasure.remove_belongings(&agents)?;
            erasure.remove_records()?;
            erasure.leave_tombstones()?;
            Ok(erasure.erased)
        })?;
        // Apart, since a commit locks its hold before it waits for what was claimed above.
        let release = |db: &dyn Db| match db.dialect() {
            Dialect::Postgres => db.send("DELETE FROM holds WHERE user_name = ?", params![user]),
            Dialect::Sqlite => Ok(()),
        };
        (self.backend.alone(true, &mut { release }).and_then(|()| self.backend.scrub()))
            .map_err(|it| it.at("the user is erased, but not yet overwritten; run this again"))?;
        Ok(erased)
    }
}

struct Erasure<'a> {
    db: &'a dyn Db,
    user: &'a str,
    subjects: &'a HashMap<(String, String), Subject>,
    erased: Erased,
}

impl Erasure<'_> {
    fn remove_belongings(&mut self, agents: &[String]) -> Result<()> {
        let Self { db, user, .. } = *self;
        let delete =
            |table| db.execute(&format!("DELETE FROM {table} WHERE user_name = ?"), params![user]);
        // A turn that is running finds its session gone, and stores no more.
        self.erased.sessions = delete("sessions")?;
        for table in ["state", "artifacts", "notifications", "webhooks"] {
            delete(table)?;
        }
        for agent in agents {
            memory::write::delete_owner(db, &Owner { agent: agent.clone(), user: user.into() })?;
        }
        let sql = "DELETE FROM accounts WHERE folded = ?";
        self.erased.account = db.execute(sql, params![fold(user)])? == 1;
        Ok(())
    }

    fn subject(&self, agent: &str, collection: &str) -> &Subject {
        self.subjects.get(&(agent.into(), collection.into())).unwrap_or(&Subject::Owner)
    }

    /// One that the user made for others or for the team stays, as nobody's.
    fn remove_records(&mut self) -> Result<()> {
        let Self { db, user, .. } = *self;
        let listing = Listing {
            columns: &format!("{COLUMNS}, agent, collection"),
            from: &format!("records WHERE (owner = ? OR {})", mentions("fields")),
            values: params![user, quoted(user)],
            cursor: "position",
        };
        listing.for_each(
            db,
            |it| Ok((read_row(it)?, it.get::<String>(6)?, it.get::<String>(7)?, it.get::<i64>(8)?)),
            |(row, agent, collection, position)| {
                if self.subject(&agent, &collection).is(user, &row.owner, &row.fields) {
                    self.erased.records += 1;
                    return db.send("DELETE FROM records WHERE position = ?", params![position]);
                }
                if serde_json::to_string(&row.fields)?.contains(&quoted(user)) {
                    self.erased.still_named_in.push(format!("{agent}/{collection}/{}", row.id));
                }
                if row.owner == user {
                    layout::disown(db, &agent, &collection, &row)
                } else {
                    Ok(())
                }
            },
        )
    }

    fn leave_tombstones(&mut self) -> Result<()> {
        let Self { db, user, .. } = *self;
        let naming = Listing {
            columns: "body",
            from: &format!("receipts WHERE {}", mentions("body")),
            values: params![quoted(user)],
            cursor: "position",
        };
        // A record that has been deleted is the user's if it last was.
        let mut own = HashSet::new();
        naming.for_each(
            db,
            |row| row.json(0),
            |receipt: StoredReceipt| {
                for edit in &receipt.edits {
                    let name = name_of(&receipt, edit);
                    let Some(fields) = edit.after.as_ref().or(edit.before.as_ref()) else {
                        continue;
                    };
                    match self.subject(&name.0, &name.1).is(user, &edit.owner, fields) {
                        true => own.insert(name),
                        false => own.remove(&name),
                    };
                }
                Ok(())
            },
        )?;
        naming.for_each(
            db,
            |row| row.json(0),
            |old: StoredReceipt| {
                let new = without_user(old.clone(), user, &own);
                if new == old {
                    return Ok(());
                }
                self.erased.receipts += 1;
                // What others were told of the change has the same words.
                for told in old.notifications.iter().filter(|it| !new.notifications.contains(it)) {
                    let sql = format!(
                        "DELETE FROM notifications WHERE user_name = ? AND {}",
                        mentions("body")
                    );
                    db.send(&sql, params![&told.to, Value::json(&told.text)?])?;
                }
                db.send(
                    "UPDATE receipts SET user_name = ?, session = ?, body = ? WHERE id = ?",
                    params![&new.session.user, &new.session.id, Value::json(&new)?, &new.id],
                )
            },
        )
    }
}

fn name_of(receipt: &StoredReceipt, edit: &Edit) -> RecordName {
    let agent = receipt.agent.as_ref().unwrap_or(&receipt.session.agent);
    (agent.clone(), edit.collection.clone(), edit.id.clone())
}

fn without_user(
    mut receipt: StoredReceipt,
    user: &str,
    own: &HashSet<RecordName>,
) -> StoredReceipt {
    let is_own = receipt.session.user == user;
    let (mut edits, mut tells_of_user) = (std::mem::take(&mut receipt.edits), is_own);
    for edit in &mut edits {
        if own.contains(&name_of(&receipt, edit)) || is_own && edit.collection == COLLECTION {
            (edit.before, edit.after, edit.due, tells_of_user) = (None, None, None, true);
        }
        if edit.owner == user {
            (edit.owner, edit.session) = Default::default();
        }
    }
    receipt.edits = edits;
    receipt.notifications.retain(|it| it.to != user);
    if tells_of_user {
        (receipt.summary, receipt.notifications, receipt.undoable) = Default::default();
    }
    if is_own {
        (receipt.session.user, receipt.session.id, receipt.request.folder) = Default::default();
        receipt.request.user = Identity { name: String::new(), roles: Vec::new() };
    }
    receipt
}
