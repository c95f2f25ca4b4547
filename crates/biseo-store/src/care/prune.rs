//! Retention: deletes old sessions, as their users could.

use std::time::Duration;

use biseo_core::page::Paging;
use biseo_core::store::{Result, SessionKey, StoreError};
use jiff::Timestamp;

use crate::backend::Lane::Search;
use crate::paging::Listing;
use crate::sessions::read_key;
use crate::sql::{Db, params};
use crate::{Database, commit};

/// Parameter 1 is the limit, and 2 is when an approval that may still be live was asked for.
const OLD: &str = "sessions WHERE updated_at < ?1
    AND NOT EXISTS (SELECT 1 FROM unknown_actions WHERE session = key AND done IS NULL)
    AND (updated_at < ?2
         OR NOT EXISTS (SELECT 1 FROM approvals WHERE session = key AND verdict IS NULL))";

impl Database {
    /// Counts the sessions whose last turn began before a moment, and deletes them if `deletes`.
    /// An undecided approval keeps its session for `approval_time`.
    pub async fn prune(
        &self,
        before: Timestamp,
        approval_time: Duration,
        deletes: bool,
    ) -> Result<u64> {
        let live = Timestamp::now().checked_sub(approval_time).unwrap_or(Timestamp::UNIX_EPOCH);
        let (mut count, mut paging) = (0, Some(Paging::oldest(64)));
        while let Some(part) = paging {
            let list = move |db: &dyn Db| {
                let (columns, values) = ("agent, user_name, id", params![before, live]);
                Listing { columns, from: OLD, values, cursor: "key" }.page(db, part, read_key)
            };
            let page = self.backend.run(Search, list).await?;
            for session in &page.items {
                count += u64::from(!deletes || self.delete_if_old(session, before, live).await?);
            }
            paging = page.next.map(|next| part.after(Some(next)));
        }
        Ok(count)
    }

    async fn delete_if_old(
        &self,
        session: &SessionKey,
        before: Timestamp,
        live: Timestamp,
    ) -> Result<bool> {
        let held = match self.take(session, Duration::ZERO).await {
            Err(StoreError::Busy) => return Ok(false),
            held => held?,
        };
        let sql = format!("SELECT 1 FROM {OLD} AND agent = ? AND user_name = ? AND id = ?");
        let delete = move |db: &dyn Db, key: &SessionKey| {
            let values = params![before, live, &key.agent, &key.user, &key.id];
            Ok(db.value::<i64>(&sql, values)?.is_some() && commit::delete(db, key)?)
        };
        held.write(delete).await
    }
}
