//! Data care: backups and copies, checks, retention, and one user's export and erasure.
//!
//! All but [`Database::prune`] block, so call them away from async threads.

mod copy;
mod erase;
mod export;
mod prune;
mod verify;

use std::collections::HashMap;

use biseo_core::store::{self, Subject};
use biseo_core::text::fold;

pub use self::copy::{Copied, Filled};
pub use self::erase::Erased;
pub use self::verify::Verified;
use crate::error::{Error, Result};
use crate::sql::Db;
use crate::{Database, accounts};

impl Database {
    fn alone<T>(
        &self,
        writes: bool,
        mut work: impl FnMut(&dyn Db) -> Result<T>,
    ) -> store::Result<T> {
        let mut value = None;
        self.backend.alone(writes, &mut |db| work(db).map(|it| value = Some(it)))?;
        value.ok_or_else(crate::backend::stopped)
    }
}

/// Each collection, by its agent and name.
fn subjects(db: &dyn Db) -> Result<HashMap<(String, String), Subject>> {
    let sql = "SELECT agent, name, subject FROM collections";
    Ok(db.list(sql, &[], |it| Ok(((it.get(0)?, it.get(1)?), it.json(2)?)))?.into_iter().collect())
}

/// The name that a user's data is stored under, which is their account's if they have one.
fn stored_name(db: &dyn Db, user: &str) -> Result<String> {
    if biseo_core::text::is_blank(user) {
        return Err(Error::failed("name a user"));
    }
    Ok(accounts::find(db, &fold(user))?.map_or(user.into(), |(_, account)| account.name))
}

/// A test that a JSON column may hold the text that its parameter, from [`quoted`], is.
fn mentions(column: &str) -> String {
    format!("replace({column}, ?, '') != {column}")
}

fn quoted(text: &str) -> String {
    serde_json::json!(text).to_string()
}
