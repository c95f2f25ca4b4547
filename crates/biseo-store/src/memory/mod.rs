//! Memory: its entries, and their two indexes.

mod search;
mod terms;
mod vectors;
pub(crate) mod write;

use std::ops::RangeInclusive;

use async_trait::async_trait;
use biseo_core::memory::vector::Vector;
use biseo_core::memory::{Candidates, MemoryEntry, MemoryStore, Owner, Probe};
use biseo_core::page::{Page, Paging};
use biseo_core::store;

use crate::Database;
use crate::backend::Lane::{self, Quick, Read, Search, Write};
use crate::error::Result;
use crate::paging::Listing;
use crate::sql::{Claim, Db, Row, Value, params};

pub(crate) const COLUMNS: &str = "id, kind, text, at, session";

pub(crate) fn read_entry(row: &dyn Row) -> Result<MemoryEntry> {
    let mut entry = MemoryEntry::new(row.get(0)?, row.json(1)?, row.get(2)?, row.get(3)?);
    entry.session = row.get(4)?;
    Ok(entry)
}

/// An owner's row.
struct Shelf {
    key: i64,
    newest: i64,
    entries: u64,
    facts: u64,
    model: Option<String>,
}

impl Shelf {
    fn find(db: &dyn Db, owner: &Owner) -> Result<Option<Self>> {
        let sql = "SELECT key, newest, entries, facts, model FROM memory_owners
                   WHERE agent = ? AND user_name = ?";
        db.one(sql, params![&owner.agent, &owner.user], |row| {
            let (key, newest, model) = (row.get(0)?, row.get(1)?, row.get(4)?);
            Ok(Self { key, newest, entries: row.get(2)?, facts: row.get(3)?, model })
        })
    }

    /// The keys that its entries can have.
    fn keys(&self) -> RangeInclusive<i64> {
        self.key << 32..=(self.key << 32) + self.newest
    }
}

impl Database {
    /// `None` for an owner who has never had an entry.
    async fn on_shelf<T: Send + 'static>(
        &self,
        lane: Lane,
        owner: &Owner,
        work: impl Fn(&dyn Db, Shelf) -> Result<T> + Send + 'static,
    ) -> store::Result<Option<T>> {
        let owner = owner.clone();
        let job = move |db: &dyn Db| {
            if lane == Write {
                db.claim(&[Claim::belongings(&owner.agent, &owner.user)])?;
            }
            Shelf::find(db, &owner)?.map(|shelf| work(db, shelf)).transpose()
        };
        self.backend.run(lane, job).await
    }
}

#[async_trait]
impl MemoryStore for Database {
    async fn candidates(&self, owner: &Owner, probe: Probe) -> store::Result<Candidates> {
        let find = move |db: &dyn Db, shelf| search::candidates(db, &shelf, &probe);
        Ok(self.on_shelf(Search, owner, find).await?.unwrap_or_default())
    }

    async fn entries(&self, owner: &Owner, ids: Vec<String>) -> store::Result<Vec<MemoryEntry>> {
        let sql =
            format!("SELECT {COLUMNS} FROM memories WHERE owner = ? AND id = ANY(?) ORDER BY +key");
        let find = move |db: &dyn Db, shelf: Shelf| {
            db.list(&sql, params![shelf.key, Value::list(&ids)], read_entry)
        };
        Ok(self.on_shelf(Read, owner, find).await?.unwrap_or_default())
    }

    async fn list(
        &self,
        owner: &Owner,
        only_facts: bool,
        paging: Paging,
    ) -> store::Result<Page<MemoryEntry>> {
        let find = move |db: &dyn Db, shelf: Shelf| {
            // The cursor is the entry's number, which says nothing of other users.
            let (first, last) = shelf.keys().into_inner();
            let [first, last] = [first, last].map(i64::unsigned_abs);
            let after = paging.after.map(|number| first.saturating_add(number));
            // One bound at each end, since SQLite would seek by either of two.
            let (start, end, before_the_end) = match paging.newest_first {
                true => (after.unwrap_or(u64::MAX).min(last + 1), first, "key > ?"),
                false => (after.unwrap_or(first), last, "key <= ?"),
            };
            let narrowed = if only_facts { "owner = ? AND session IS NULL" } else { "+owner = ?" };
            let listing = Listing {
                columns: COLUMNS,
                from: &format!("memories WHERE {narrowed} AND {before_the_end}"),
                values: params![shelf.key, end],
                cursor: "key",
            };
            let page = listing.page(db, paging.after(Some(start)), read_entry)?;
            Ok(Page { next: page.next.map(|key| key - first), ..page })
        };
        let page = self.on_shelf(Search, owner, find).await?;
        Ok(page.unwrap_or(Page { items: Vec::new(), next: None }))
    }

    async fn facts(&self, owner: &Owner) -> store::Result<u64> {
        Ok(self.on_shelf(Quick, owner, |_, shelf| Ok(shelf.facts)).await?.unwrap_or_default())
    }

    async fn take_in_sessions(&self, owner: &Owner) -> store::Result<bool> {
        let (listed, owner) = (owner.clone(), owner.clone());
        let sessions =
            self.backend.run(Quick, move |db| write::sessions_behind(db, &listed)).await?;
        let are_any = !sessions.is_empty();
        if are_any {
            let take_in = move |db: &dyn Db| {
                db.claim(&[Claim::belongings(&owner.agent, &owner.user)])?;
                sessions.iter().try_for_each(|session| write::take_in(db, session))
            };
            self.backend.run(Write, take_in).await?;
        }
        Ok(are_any)
    }

    async fn unembedded(
        &self,
        owner: &Owner,
        model: &str,
        limit: usize,
    ) -> store::Result<Vec<MemoryEntry>> {
        let model = model.to_owned();
        let find = move |db: &dyn Db, shelf: Shelf| {
            let is_other = shelf.model.is_some_and(|stored| stored != model);
            let lacking = if is_other { "" } else { "AND embedded = 0" };
            let sql = format!(
                "SELECT {COLUMNS} FROM memories WHERE owner = ? {lacking}
                 ORDER BY session IS NULL DESC, key DESC LIMIT ?"
            );
            db.list(&sql, params![shelf.key, limit], read_entry)
        };
        Ok(self.on_shelf(Search, owner, find).await?.unwrap_or_default())
    }

    async fn keep_vectors(
        &self,
        owner: &Owner,
        model: &str,
        vectors: Vec<(String, Vector)>,
    ) -> store::Result<()> {
        let model = model.to_owned();
        let keep = move |db: &dyn Db, shelf| vectors::keep(db, &shelf, &model, &vectors);
        self.on_shelf(Write, owner, keep).await.map(drop)
    }
}
