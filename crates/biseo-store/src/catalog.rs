//! The paged lists: sessions, events, approvals, receipts, unknown actions and records.

use async_trait::async_trait;
use biseo_core::catalog::{Catalog, SessionInfo, UnknownAction, Within};
use biseo_core::event::Event;
use biseo_core::page::{Page, Paging};
use biseo_core::record::{self, Query};
use biseo_core::store::{Result, SessionKey, StoredApproval, StoredReceipt};

use crate::backend::Lane::{Follow, Quick, Read, Search, Write};
use crate::paging::Listing;
use crate::sessions::{SESSION, UNDONE, read_event, read_key};
use crate::sql::{Row, Value, params, texts};
use crate::{Database, error, holding, records};

const SESSION_COLUMNS: &str = "agent, id, updated_at, title, last_seq, running";
const ACTION_COLUMNS: &str = "agent, a.user_name, sessions.id, a.id, at, tool, args, reason, done";
const USERS_ACTIONS: &str =
    "unknown_actions a JOIN sessions ON session = key WHERE a.user_name = ?";

#[async_trait]
impl Catalog for Database {
    async fn session(&self, session: &SessionKey) -> Result<Option<SessionInfo>> {
        let key = texts([&session.agent, &session.user, &session.id]);
        let sql = format!("SELECT {SESSION_COLUMNS} FROM sessions WHERE key = {SESSION}");
        self.backend.run(Quick, move |db| db.one(&sql, &key, read_session)).await
    }

    async fn sessions(&self, agent: &str, user: &str, paging: Paging) -> Result<Page<SessionInfo>> {
        let (from, values) = ("sessions WHERE agent = ? AND user_name = ?", texts([agent, user]));
        (self.backend.run(Read, move |db| {
            Listing { columns: SESSION_COLUMNS, from, values: &values, cursor: "updated_at" }.page(
                db,
                paging,
                read_session,
            )
        }))
        .await
    }

    async fn unfinished_sessions(&self) -> Result<Vec<SessionKey>> {
        let mut sessions = self.backend.run(Follow, holding::unfinished).await?;
        sessions.retain(|session| !self.queues.is_used(session));
        Ok(sessions)
    }

    async fn rename(&self, session: &SessionKey, title: &str) -> Result<bool> {
        let values = texts([&session.agent, &session.user, &session.id, title]);
        let sql = format!("UPDATE sessions SET title = ?4 WHERE key = {SESSION}");
        self.backend.run(Write, move |db| Ok(db.execute(&sql, &values)? == 1)).await
    }

    async fn events(&self, session: &SessionKey, paging: Paging) -> Result<Page<Event>> {
        let values = texts([&session.agent, &session.user, &session.id]);
        let from = format!("events WHERE session = {SESSION}");
        (self.backend.run(Follow, move |db| {
            Listing { columns: "seq, at, body", from: &from, values: &values, cursor: "seq" }
                .page(db, paging, read_event)
        }))
        .await
    }

    async fn open_approvals(
        &self,
        user: &str,
        within: &Within,
        paging: Paging,
    ) -> Result<Page<StoredApproval>> {
        let from = "approvals JOIN sessions ON session = key
                    WHERE approvals.user_name = ? AND verdict IS NULL";
        let (from, values) = narrowed(from, user, within, "sessions.id");
        (self.backend.run(Search, move |db| {
            Listing { columns: "body", from: &from, values: &values, cursor: "+position" }.page(
                db,
                paging,
                |row| row.json(0),
            )
        }))
        .await
    }

    async fn receipts(
        &self,
        user: &str,
        within: &Within,
        paging: Paging,
    ) -> Result<Page<(StoredReceipt, bool)>> {
        let (from, values) = narrowed("receipts WHERE user_name = ?", user, within, "session");
        (self.backend.run(Search, move |db| {
            let columns = &format!("body, {UNDONE}");
            Listing { columns, from: &from, values: &values, cursor: "position" }.page(
                db,
                paging,
                |row| Ok((row.json(0)?, row.get(1)?)),
            )
        }))
        .await
    }

    async fn unknown_actions(&self, user: &str, paging: Paging) -> Result<Page<UnknownAction>> {
        let (from, user) = (format!("{USERS_ACTIONS} AND done IS NULL"), user.to_owned());
        (self.backend.run(Read, move |db| {
            let values = params![&user];
            Listing { columns: ACTION_COLUMNS, from: &from, values, cursor: "position" }.page(
                db,
                paging,
                read_action,
            )
        }))
        .await
    }

    async fn unknown_action(&self, user: &str, id: &str) -> Result<Option<UnknownAction>> {
        let sql = format!("SELECT {ACTION_COLUMNS} FROM {USERS_ACTIONS} AND a.id = ?");
        let values = texts([user, id]);
        self.backend.run(Quick, move |db| db.one(&sql, &values, read_action)).await
    }

    async fn rows(
        &self,
        query: &Query,
        words: &[Vec<String>],
        paging: Paging,
    ) -> Result<Page<record::Row>> {
        let (query, words) = (query.clone(), words.to_vec());
        self.backend.run(Search, move |db| records::search(db, &query, &words, paging)).await
    }
}

fn narrowed(
    from: &str,
    user: &str,
    within: &Within,
    session_column: &str,
) -> (String, Vec<Value<'static>>) {
    let (mut from, mut values) = (from.to_owned(), Vec::from(texts([user])));
    for (column, wanted) in [("agent", &within.agent), (session_column, &within.session)] {
        if let Some(wanted) = wanted {
            from += &format!(" AND {column} = ?");
            values.push(wanted.clone().into());
        }
    }
    (from, values)
}

fn read_session(row: &dyn Row) -> error::Result<SessionInfo> {
    let mut session = SessionInfo::new(row.get(0)?, row.get(1)?, row.get(2)?);
    (session.title, session.last_seq, session.running) = (row.get(3)?, row.get(4)?, row.get(5)?);
    Ok(session)
}

fn read_action(row: &dyn Row) -> error::Result<UnknownAction> {
    let mut action =
        UnknownAction::new(row.get(3)?, read_key(row)?, row.get(4)?, row.get(5)?, row.json(6)?);
    (action.reason, action.done) = (row.get(7)?, row.get(8)?);
    Ok(action)
}
