//! What users are told outside a conversation: by a commit, or by a record's timer.

use async_trait::async_trait;
use jiff::{Timestamp, ZonedDateTime};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Language;
use crate::page::{Page, Paging};
use crate::record::Row;
use crate::store::Result;
use crate::text::Text;
use crate::view::Time;

/// A message for one user. This is the stored format: add only fields with defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Notification {
    /// The user.
    pub to: String,
    /// What it says. Only that user reads it.
    pub text: Text,
    /// The agent's view that has more.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub view: Option<String>,
}

impl Notification {
    /// A message in both languages, since the reader's is not the sender's.
    pub fn new(to: impl Into<String>, text: Text) -> Self {
        Self { to: to.into(), text, view: None }
    }

    /// Links it to one of the agent's views.
    pub fn view(self, name: impl Into<String>) -> Self {
        Self { view: Some(name.into()), ..self }
    }
}

/// A notification as its user has received it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct NotificationInfo {
    /// Its id.
    pub id: String,
    /// The agent that it is from.
    pub agent: String,
    /// When it came, by the calendar's clock.
    #[schemars(with = "Time")]
    pub at: Timestamp,
    /// Whether it has been seen.
    #[serde(default)]
    pub read: bool,
    /// The notification.
    #[serde(flatten)]
    pub notification: Notification,
}

impl NotificationInfo {
    /// Two with the same `cause` and user are one, and only the first is kept.
    #[doc(hidden)]
    pub fn new(cause: &[&str], agent: &str, at: Timestamp, notification: Notification) -> Self {
        let id = crate::id::derive(&[cause, &[agent, &notification.to]].concat());
        Self { id, agent: agent.into(), at, read: false, notification }
    }
}

/// Where a user's notifications are also sent. Its URL is a secret.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Webhook {
    /// The address.
    pub url: String,
    /// Others read that channel too. A store also says so when another user has the same URL.
    pub shared: bool,
    /// The language of what is sent.
    pub language: Language,
    /// Why the last try failed.
    pub failure: Option<String>,
}

/// A record whose timer has run out.
#[derive(Clone, Debug)]
pub struct DueTimer {
    /// The agent whose record it is.
    pub agent: String,
    /// Its collection.
    pub collection: String,
    /// The record.
    pub row: Row,
    /// When it ran out, in the zone of whoever last changed the record.
    pub due: ZonedDateTime,
}

/// What becomes of a [`DueTimer`].
pub struct Firing {
    /// The timer.
    pub timer: DueTimer,
    /// What it sends.
    pub sent: Vec<NotificationInfo>,
    /// When it is due again.
    pub next: Option<Timestamp>,
}

/// A notification on its way to a webhook.
#[derive(Clone)]
pub struct Delivery {
    /// The notification.
    pub received: NotificationInfo,
    /// Where it goes.
    pub webhook: Webhook,
    /// Which try this is, from 1.
    pub attempt: u32,
}

/// The timers, notifications and outbox of a store.
///
/// A notification is stored together with its cause and, if its user has a webhook, with its place
/// in the outbox.
#[async_trait]
pub trait Mailbox: Send + Sync {
    /// Up to `limit` timers of these agents that are due, earliest first.
    async fn due(&self, agents: Vec<String>, now: Timestamp, limit: usize)
    -> Result<Vec<DueTimer>>;

    /// Carries out each firing whose timer and record are still as they were read.
    async fn fire(&self, firings: Vec<Firing>) -> Result<()>;

    /// The user's notifications.
    async fn list(&self, user: &str, paging: Paging) -> Result<Page<NotificationInfo>>;

    /// How many of them have not been seen.
    async fn unread(&self, user: &str) -> Result<u64>;

    /// Marks one as seen, and all before it.
    async fn mark_read(&self, user: &str, through: &str) -> Result<()>;

    /// The user's webhook.
    async fn webhook(&self, user: &str) -> Result<Option<Webhook>>;

    /// Sets it, or removes it with what waits to be sent there.
    async fn set_webhook(&self, user: &str, webhook: Option<Webhook>) -> Result<()>;

    /// Takes up to `limit` deliveries that are due. Nobody else gets them before `until`.
    async fn claim(&self, now: Timestamp, until: Timestamp, limit: usize) -> Result<Vec<Delivery>>;

    /// Notes how a try went, and keeps the delivery only if there is to be another.
    async fn settle(
        &self,
        delivery: Delivery,
        failure: Option<String>,
        again: Option<Timestamp>,
    ) -> Result<()>;
}
