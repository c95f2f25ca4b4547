//! Checks that every record follows from its receipts, and that each session's log is whole.

use std::collections::HashMap;

use biseo_core::event::{EventKind, Outcome};
use biseo_core::id::derive;
use biseo_core::memory::COLLECTION;
use biseo_core::record::{Fields, Row};
use biseo_core::store::{self, StoredApproval, StoredReceipt};
use serde::Serialize;

use crate::Database;
use crate::error::Result;
use crate::records::{COLUMNS, read_row};
use crate::sql::{Db, Dialect};

const LISTED_FAULTS: usize = 100;

/// What a check of the whole store found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Verified {
    /// The records that were checked.
    pub records: u64,
    /// The receipts that were replayed.
    pub receipts: u64,
    /// The events that were read.
    pub events: u64,
    /// What is wrong: the first hundred faults, and none in a sound store.
    pub faults: Vec<String>,
}

/// A record as its receipts have left it.
struct Expected {
    receipt: String,
    owner: String,
    schema_version: u32,
    /// A digest, so that a large store fits in memory.
    fields: String,
}

/// By agent, collection and id.
type Replayed = HashMap<String, Expected>;

impl Database {
    /// Reads the whole store as of one moment.
    pub fn verify(&self) -> store::Result<Verified> {
        self.alone(false, |db| {
            let mut found = Verified::default();
            found.check_file(db)?;
            let (expected, receipts) = found.replay(db)?;
            found.check_records(db, expected)?;
            found.check_logs(db, &receipts)?;
            found.check_the_rest(db)?;
            Ok(found)
        })
    }
}

impl Verified {
    fn fault(&mut self, fault: String) {
        self.faults.extend((self.faults.len() < LISTED_FAULTS).then_some(fault));
    }

    fn readable<T>(&mut self, read: Result<T>, what: impl Fn() -> String) -> Option<T> {
        read.inspect_err(|_| self.fault(format!("{} cannot be read", what()))).ok()
    }

    /// PostgreSQL has `pg_amcheck` for this.
    fn check_file(&mut self, db: &dyn Db) -> Result<()> {
        if db.dialect() == Dialect::Sqlite {
            let sql = "SELECT integrity_check FROM pragma_integrity_check WHERE integrity_check != 'ok'
                       UNION ALL SELECT 'a row of ' || \"table\" || ' has lost its row in ' || parent
                       FROM pragma_foreign_key_check";
            db.scan(sql, &[], |row| row.get(0).map(|fault| self.fault(fault)))?;
        }
        Ok(())
    }

    /// Also gives the ids of all receipts.
    fn replay(&mut self, db: &dyn Db) -> Result<(Replayed, Vec<String>)> {
        let (mut records, mut ids) = (Replayed::new(), Vec::new());
        db.scan("SELECT id, body FROM receipts ORDER BY position", &[], |row| {
            let id: String = row.get(0)?;
            self.receipts += 1;
            if let Some(receipt) = self.readable(row.json(1), || format!("receipt {id}")) {
                self.apply(&receipt, &mut records);
            }
            ids.push(id);
            Ok(())
        })?;
        ids.sort_unstable();
        Ok((records, ids))
    }

    fn apply(&mut self, receipt: &StoredReceipt, records: &mut Replayed) {
        let agent = receipt.agent.as_ref().unwrap_or(&receipt.session.agent);
        for edit in receipt.edits.iter().filter(|edit| edit.collection != COLLECTION) {
            let name = name(agent, &edit.collection, &edit.id);
            let follows = match (records.remove(&name), &edit.before) {
                (Some(known), Some(before)) => known.has(edit.schema_version, before),
                (known, before) => edit.is_tombstone() || known.is_none() && before.is_none(),
            };
            if !follows {
                let id = &receipt.id;
                self.fault(format!(
                    "receipt {id} starts from a {name} that no earlier receipt left"
                ));
            }
            if let Some(after) = &edit.after {
                let (receipt, owner) = (receipt.id.clone(), edit.owner.clone());
                let (schema_version, fields) = (edit.schema_version, digest(after));
                records.insert(name, Expected { receipt, owner, schema_version, fields });
            }
        }
    }

    fn check_records(&mut self, db: &dyn Db, mut expected: Replayed) -> Result<()> {
        db.scan(&format!("SELECT {COLUMNS}, agent, collection FROM records"), &[], |row| {
            let name = name(&row.text(6)?, &row.text(7)?, &row.text(0)?);
            self.records += 1;
            match (expected.remove(&name), self.readable(read_row(row), || name.clone())) {
                (None, _) => self.fault(format!("{name} has no receipt")),
                (Some(known), Some(row)) if !known.is(&row) => {
                    self.fault(format!("{name} is not as receipt {} left it", known.receipt));
                }
                _ => {}
            }
            Ok(())
        })?;
        for (name, known) in expected {
            self.fault(format!("{name} is missing, though receipt {} stored it", known.receipt));
        }
        Ok(())
    }

    fn check_logs(&mut self, db: &dyn Db, receipts: &[String]) -> Result<()> {
        let session = "'session ' || id || ' of ' || user_name || ' with ' || agent";
        let sql = format!("SELECT {session}, seq, body FROM events JOIN sessions ON session = key");
        db.scan(&sql, &[], |row| {
            let (session, seq) = (row.text(0)?, row.get::<u64>(1)?);
            self.events += 1;
            if let Some(EventKind::Called(called)) =
                self.readable(row.json(2), || format!("step {seq} of {session}"))
                && let Outcome::Done { receipt: Some(receipt), .. } = called.outcome
                && receipts.binary_search(&receipt.id).is_err()
            {
                self.fault(format!("receipt {} of {session} is missing", receipt.id));
            }
            Ok(())
        })?;
        let sql = format!(
            "SELECT {session} || ' has lost steps' FROM sessions
             WHERE last_seq != (SELECT count(*) FROM events WHERE session = key)
             OR last_seq != (SELECT max(seq) FROM events WHERE session = key)"
        );
        db.scan(&sql, &[], |row| row.get(0).map(|fault| self.fault(fault)))
    }

    fn check_the_rest(&mut self, db: &dyn Db) -> Result<()> {
        db.scan("SELECT id, body FROM approvals", &[], |row| {
            let id = row.text(0)?;
            self.readable(row.json::<StoredApproval>(1), || format!("approval {id}"));
            Ok(())
        })?;
        let sql =
            "SELECT 'file ' || name || ' of ' || user_name || ' has lost bytes' FROM artifacts
                   LEFT JOIN artifact_contents ON artifact = position
                   WHERE size != coalesce(length(bytes), -1)";
        db.scan(sql, &[], |row| row.get(0).map(|fault| self.fault(fault)))
    }
}

impl Expected {
    /// An upgrade of the schema rewrites a record with no receipt.
    fn has(&self, schema_version: u32, fields: &Fields) -> bool {
        schema_version > self.schema_version || digest(fields) == self.fields
    }

    fn is(&self, row: &Row) -> bool {
        (&row.version, &row.owner) == (&self.receipt, &self.owner)
            && self.has(row.schema_version, &row.fields)
    }
}

fn name(agent: &str, collection: &str, id: &str) -> String {
    format!("record {agent}/{collection}/{id}")
}

fn digest(fields: &Fields) -> String {
    let mut fields = serde_json::json!(fields);
    fields.sort_all_objects();
    derive(&[&fields.to_string()])
}
