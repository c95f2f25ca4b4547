//! One page of any list, found by its cursor rather than by counting rows off.

use biseo_core::page::{Page, Paging};

use crate::error::Result;
use crate::sql::{Db, Row, Value};

/// A page ends early once it holds this much, since one import's receipt may be many megabytes.
const PAGE_BYTES: usize = 4 << 20;
/// The most rows that one statement asks for.
const BATCH: usize = 2000;

/// A list as SQL.
pub(crate) struct Listing<'a> {
    pub columns: &'a str,
    /// The tables and a `WHERE` clause, with a `?` for each of `values`.
    pub from: &'a str,
    pub values: &'a [Value<'a>],
    /// The positive column that orders the list. No page ends between two rows that share it.
    pub cursor: &'a str,
}

impl Listing<'_> {
    pub fn page<T>(
        &self,
        db: &dyn Db,
        paging: Paging,
        read: impl Fn(&dyn Row) -> Result<T>,
    ) -> Result<Page<T>> {
        self.filtered(db, paging, |row| read(row).map(Some))
    }

    /// A page of the rows that `read` gives an item for.
    pub fn filtered<T>(
        &self,
        db: &dyn Db,
        paging: Paging,
        read: impl Fn(&dyn Row) -> Result<Option<T>>,
    ) -> Result<Page<T>> {
        let Self { columns, from, values, cursor } = self;
        let (beyond, order, start) =
            if paging.newest_first { ("<", "DESC", u64::MAX) } else { (">", "ASC", 0) };
        let sql = format!(
            "SELECT {columns}, {cursor} FROM {from} AND {cursor} {beyond} ? ORDER BY {cursor} {order} LIMIT ?"
        );
        let (mut page, mut bytes) = (Page { items: Vec::new(), next: None }, 0);
        let (mut seen, mut last_kept) = (paging.after.unwrap_or(start), None);
        let mut batch = paging.limit.min(BATCH) + 1;
        loop {
            let (values, mut count) = ([values, &[seen.into(), batch.into()][..]].concat(), 0);
            db.each(&sql, &values, &mut |row| {
                (seen, count) = (row.get(row.width() - 1)?, count + 1);
                let Some(item) = read(row)? else { return Ok(true) };
                let is_full = page.items.len() >= paging.limit || bytes >= PAGE_BYTES;
                page.next = last_kept.filter(|last| is_full && *last != seen);
                if page.next.is_none() {
                    let sizes = (0..row.width()).map(|column| Ok(row.cell(column)?.size()));
                    bytes += sizes.sum::<Result<usize>>()?;
                    page.items.push(item);
                    last_kept = Some(seen);
                }
                Ok(page.next.is_none())
            })?;
            if page.next.is_some() || count < batch {
                return Ok(page);
            }
            batch = BATCH;
        }
    }

    /// Visits the whole list a page at a time, so `visit` may use the connection.
    pub fn for_each<T>(
        &self,
        db: &dyn Db,
        read: impl Fn(&dyn Row) -> Result<T>,
        mut visit: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let mut paging = Some(Paging::oldest(BATCH));
        while let Some(part) = paging {
            let page = self.page(db, part, &read)?;
            page.items.into_iter().try_for_each(&mut visit)?;
            paging = page.next.map(|next| part.after(Some(next)));
        }
        Ok(())
    }
}
