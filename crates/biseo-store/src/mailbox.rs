//! Timers, notifications, webhooks and their outbox.

use async_trait::async_trait;
use biseo_core::notification::{Delivery, DueTimer, Firing, Mailbox, NotificationInfo, Webhook};
use biseo_core::page::{Page, Paging};
use biseo_core::store::Result;
use biseo_core::text::fold;
use jiff::fmt::temporal::DateTimeParser;
use jiff::{Timestamp, ZonedDateTime};

use crate::Database;
use crate::backend::Lane::{Quick, Read, Write};
use crate::error::{self, Error};
use crate::paging::Listing;
use crate::records::{COLUMNS, read_row};
use crate::sql::{Claim, Db, Row, Value, params, texts};

#[async_trait]
impl Mailbox for Database {
    async fn due(
        &self,
        agents: Vec<String>,
        now: Timestamp,
        limit: usize,
    ) -> Result<Vec<DueTimer>> {
        let sql = format!(
            "SELECT {COLUMNS}, timers.agent, collection, due, zone FROM timers CROSS JOIN records
             WHERE records.position = timers.position AND timers.agent = ANY(?) AND due <= ?
             ORDER BY due LIMIT ?"
        );
        let values = [Value::list(agents), now.into(), limit.into()];
        self.backend.run(Read, move |db| db.list(&sql, &values, read_timer)).await
    }

    async fn fire(&self, firings: Vec<Firing>) -> Result<()> {
        let fire_all = move |db: &dyn Db| {
            let timers = firings.iter().map(|it| &it.timer);
            db.claim(&Vec::from_iter(
                timers.map(|it| Claim::collection(&it.agent, &it.collection)),
            ))?;
            firings.iter().try_for_each(|firing| fire(db, firing))
        };
        self.backend.run(Write, fire_all).await
    }

    async fn list(&self, user: &str, paging: Paging) -> Result<Page<NotificationInfo>> {
        let (from, user) = ("notifications WHERE user_name = ?", texts([user]));
        (self.backend.run(Read, move |db| {
            Listing { columns: "body, seen", from, values: &user, cursor: "position" }.page(
                db,
                paging,
                read_notification,
            )
        }))
        .await
    }

    async fn unread(&self, user: &str) -> Result<u64> {
        let sql = "SELECT count(*) FROM notifications WHERE user_name = ? AND seen = 0";
        let user = texts([user]);
        Ok(self.backend.run(Read, move |db| db.value(sql, &user)).await?.unwrap_or_default())
    }

    async fn mark_read(&self, user: &str, through: &str) -> Result<()> {
        let sql = "UPDATE notifications SET seen = 1 WHERE user_name = ?1 AND seen = 0 AND
                   +position <= (SELECT position FROM notifications WHERE user_name = ?1 AND id = ?2)";
        let values = texts([user, through]);
        self.backend.run(Write, move |db| db.send(sql, &values)).await
    }

    async fn webhook(&self, user: &str) -> Result<Option<Webhook>> {
        let user = user.to_owned();
        self.backend.run(Quick, move |db| webhook(db, &user)).await
    }

    async fn set_webhook(&self, user: &str, webhook: Option<Webhook>) -> Result<()> {
        let user = user.to_owned();
        let set = move |db: &dyn Db| {
            db.claim(&[Claim::OUTBOX])?;
            db.send("DELETE FROM webhooks WHERE user_name = ?", params![&user])?;
            match &webhook {
                Some(new) => db.send(
                    "INSERT INTO webhooks VALUES (?, ?, ?, ?)",
                    params![&user, channel(new), new.failure.as_ref(), Value::json(new)?],
                ),
                None => db.send("DELETE FROM outbox WHERE user_name = ?", params![&user]),
            }
        };
        self.backend.run(Write, set).await
    }

    async fn claim(&self, now: Timestamp, until: Timestamp, limit: usize) -> Result<Vec<Delivery>> {
        // The outbox is mostly empty, and finding that out needs no lock.
        let sql = "SELECT 1 FROM outbox WHERE due <= ? LIMIT 1";
        match self.backend.run(Quick, move |db| db.value::<i64>(sql, params![now])).await? {
            Some(_) => self.backend.run(Write, move |db| claim(db, now, until, limit)).await,
            None => Ok(Vec::new()),
        }
    }

    async fn settle(
        &self,
        Delivery { received, webhook, .. }: Delivery,
        failure: Option<String>,
        again: Option<Timestamp>,
    ) -> Result<()> {
        let settle = move |db: &dyn Db| {
            db.claim(&[Claim::OUTBOX])?;
            db.send(
                "UPDATE webhooks SET failure = ? WHERE user_name = ? AND channel = ?",
                params![failure.as_ref(), &received.notification.to, channel(&webhook)],
            )?;
            let own = "notification = (SELECT position FROM notifications WHERE id = ?1)";
            match again {
                Some(due) => {
                    let sql = format!("UPDATE outbox SET due = ?2 WHERE {own}");
                    db.send(&sql, params![&received.id, due])
                }
                None => db.send(&format!("DELETE FROM outbox WHERE {own}"), params![&received.id]),
            }
        };
        self.backend.run(Write, settle).await
    }
}

/// Stores a notification, unless it has been stored before. Nothing goes out to someone who has left.
pub(crate) fn put(db: &dyn Db, received: &NotificationInfo) -> error::Result<()> {
    let user = &received.notification.to;
    let sql = "INSERT INTO notifications (id, user_name, body) VALUES (?, ?, ?)
               ON CONFLICT DO NOTHING RETURNING position";
    let new = db.value::<i64>(sql, params![&received.id, user, Value::json(received)?])?;
    let sql = "INSERT INTO outbox (notification, user_name)
               SELECT ?, user_name FROM webhooks WHERE user_name = ?
               AND NOT EXISTS (SELECT 1 FROM accounts WHERE folded = ? AND active = 0)";
    new.map_or(Ok(()), |position| db.send(sql, params![position, user, fold(user)]))
}

/// A timer that ran out before `now` stays, so that a change during downtime loses no reminder.
pub(crate) fn stop_timer(db: &dyn Db, record: i64, now: Timestamp) -> error::Result<()> {
    db.send("DELETE FROM timers WHERE position = ? AND due > ?", params![record, now])
}

pub(crate) fn set_timer(
    db: &dyn Db,
    record: i64,
    agent: &str,
    due: &ZonedDateTime,
) -> error::Result<()> {
    let sql = "INSERT INTO timers VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING";
    db.send(sql, params![record, agent, due.timestamp(), due.strftime("%:Q").to_string()])
}

fn fire(db: &dyn Db, Firing { timer, sent, next }: &Firing) -> error::Result<()> {
    let DueTimer { agent, collection, row, due } = timer;
    let sql = "DELETE FROM timers WHERE due = ? AND position = (
                   SELECT position FROM records WHERE agent = ? AND collection = ? AND id = ? AND version = ?
               ) RETURNING position";
    let values = params![due.timestamp(), agent, collection, &row.id, &row.version];
    let Some(record) = db.value(sql, values)? else { return Ok(()) };
    sent.iter().try_for_each(|received| put(db, received))?;
    let next = next.map(|it| it.to_zoned_datetime(due.time_zone().clone()));
    next.map_or(Ok(()), |next| set_timer(db, record, agent, &next))
}

fn claim(
    db: &dyn Db,
    now: Timestamp,
    until: Timestamp,
    limit: usize,
) -> error::Result<Vec<Delivery>> {
    db.claim(&[Claim::OUTBOX])?;
    let sql = "SELECT notification, body, attempts + 1 FROM outbox JOIN notifications ON position = notification
               WHERE due <= ? ORDER BY due, notification LIMIT ?";
    let due: Vec<(i64, NotificationInfo, u32)> =
        db.list(sql, params![now, limit], |row| Ok((row.get(0)?, row.json(1)?, row.get(2)?)))?;
    let mut deliveries = Vec::new();
    for (position, received, attempt) in due {
        // It may have been removed while the notification was being stored.
        let Some(webhook) = webhook(db, &received.notification.to)? else {
            db.send("DELETE FROM outbox WHERE notification = ?", params![position])?;
            continue;
        };
        let sql = "UPDATE outbox SET due = ?, attempts = ? WHERE notification = ?";
        db.send(sql, params![until, attempt, position])?;
        deliveries.push(Delivery { received, webhook, attempt });
    }
    Ok(deliveries)
}

fn channel(webhook: &Webhook) -> String {
    biseo_core::id::derive(&[&webhook.url])
}

fn webhook(db: &dyn Db, user: &str) -> error::Result<Option<Webhook>> {
    let sql = "SELECT body, failure, EXISTS (
                   SELECT 1 FROM webhooks WHERE channel = own.channel AND user_name != own.user_name
               ) FROM webhooks own WHERE user_name = ?";
    db.one(sql, params![user], |row| {
        let webhook: Webhook = row.json(0)?;
        Ok(Webhook { failure: row.get(1)?, shared: webhook.shared || row.get(2)?, ..webhook })
    })
}

pub(crate) fn read_notification(row: &dyn Row) -> error::Result<NotificationInfo> {
    let mut received: NotificationInfo = row.json(0)?;
    received.read = row.get(1)?;
    Ok(received)
}

fn read_timer(row: &dyn Row) -> error::Result<DueTimer> {
    let zone = DateTimeParser::new().parse_time_zone(&*row.text(9)?).map_err(Error::damaged)?;
    let due = row.get::<Timestamp>(8)?.to_zoned_datetime(zone);
    Ok(DueTimer { row: read_row(row)?, agent: row.get(6)?, collection: row.get(7)?, due })
}
