//! Sends notifications from the outbox to Slack-compatible webhooks.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use biseo_core::notification::{Delivery, Mailbox, Webhook};
use futures::future::join_all;
use jiff::Timestamp;
use reqwest::header::{CONTENT_TYPE, RETRY_AFTER};
use reqwest::redirect::Policy;
use reqwest::{Client, StatusCode};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::hosts::{self, Host};
use crate::{Error, Language, Store, User, worded};

const AT_ONCE: usize = 32;
const REQUEST_TIME: Duration = Duration::from_secs(10);
/// After this, a delivery whose sender has died is taken up again.
const LEASE: Duration = Duration::from_secs(30);
const LONGEST_WAIT: Duration = Duration::from_hours(1);
/// With the waits between them, about a day.
const MAX_ATTEMPTS: u32 = 30;

/// Each user's own webhook, on the hosts that the operator allows.
#[derive(Clone)]
pub struct Webhooks {
    store: Store,
    hosts: Vec<Host>,
    client: Arc<OnceLock<Result<Client, String>>>,
}

/// A user's webhook, without the secret part of its address.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct WebhookInfo {
    /// Its host.
    pub host: String,
    /// Others read that channel too, so it only hears that there is a notification.
    pub shared: bool,
    /// Why the last try failed.
    pub failure: Option<String>,
}

struct Failure {
    reason: String,
    /// The least time to wait, or `None` if trying again is useless.
    wait: Option<Duration>,
}

impl Webhooks {
    /// A host is written `hooks.slack.com`, `chat.example.com:8443` or `http://chat.internal:8065`.
    pub fn new(store: Store, hosts: &[impl AsRef<str>]) -> Result<Self, Error> {
        let hosts = hosts.iter().map(|host| Host::parse(host.as_ref()).map_err(Error::Input));
        Ok(Self { store, hosts: hosts.collect::<Result<_, _>>()?, client: Arc::default() })
    }

    /// The names of the allowed hosts.
    pub fn hosts(&self) -> Vec<&str> {
        self.hosts.iter().map(Host::name).collect()
    }

    /// The user's webhook.
    pub async fn get(&self, user: &User) -> Result<Option<WebhookInfo>, Error> {
        Ok(self.mailbox().webhook(user.name()).await?.map(
            |Webhook { url, shared, failure, .. }| {
                let host =
                    reqwest::Url::parse(&url).ok().and_then(|it| it.host_str().map(Into::into));
                WebhookInfo { host: host.unwrap_or_default(), shared, failure }
            },
        ))
    }

    /// Sends the user's later notifications to `url` too, in the user's language. A `shared`
    /// channel gets none of their text, and nor does a URL that another user has as well.
    pub async fn set(&self, user: &User, url: &str, shared: bool) -> Result<(), Error> {
        let (language, known) =
            (user.language.unwrap_or(Language::English), self.hosts().join(", "));
        let url = hosts::allowed(&self.hosts, url).ok_or_else(|| {
            Error::Input(match known.is_empty() {
                true => worded!(
                    language,
                    "허용된 웹훅 호스트가 없어요. 운영자에게 webhook_hosts 설정을 요청해 주세요",
                    "no webhook host is allowed; ask the operator to set webhook_hosts"
                ),
                false => worded!(
                    language,
                    "이 호스트의 https 주소만 쓸 수 있어요: {known}",
                    "the webhook must be a whole https URL on one of these hosts: {known}"
                ),
            })
        })?;
        let webhook = Webhook { url: url.into(), shared, language, failure: None };
        Ok(self.mailbox().set_webhook(user.name(), Some(webhook)).await?)
    }

    /// Removes the user's webhook, with what waits to be sent there.
    pub async fn remove(&self, user: &User) -> Result<(), Error> {
        Ok(self.mailbox().set_webhook(user.name(), None).await?)
    }

    /// Sends what is due in the outbox. Call it about once a second.
    pub async fn deliver(&self) -> Result<(), Error> {
        loop {
            let now = Timestamp::now();
            let claimed = self.mailbox().claim(now, now + LEASE, AT_ONCE).await?;
            if claimed.is_empty() {
                return Ok(());
            }
            let attempts = claimed.into_iter().map(|delivery| self.attempt(delivery));
            join_all(attempts).await.into_iter().collect::<Result<(), _>>()?;
        }
    }

    async fn attempt(&self, delivery: Delivery) -> Result<(), Error> {
        let (failure, attempt) = (self.send(&delivery).await.err(), delivery.attempt);
        let backoff = Duration::from_millis(500).saturating_mul(4_u32.saturating_pow(attempt));
        let wait = failure.as_ref().and_then(|it| it.wait).filter(|_| attempt < MAX_ATTEMPTS);
        let again = wait.map(|wait| Timestamp::now() + wait.max(backoff).min(LONGEST_WAIT));
        if let Some(Failure { reason, .. }) = &failure {
            let (user, gives_up) = (&delivery.received.notification.to, again.is_none());
            tracing::warn!(user, reason, attempt, gives_up, "a webhook failed");
        }
        Ok(self.mailbox().settle(delivery, failure.map(|it| it.reason), again).await?)
    }

    async fn send(&self, delivery: &Delivery) -> Result<(), Failure> {
        let lasting = |reason: &str| Failure { reason: reason.into(), wait: None };
        let passing = |reason: &str| Failure { reason: reason.into(), wait: Some(Duration::ZERO) };
        let url = hosts::allowed(&self.hosts, &delivery.webhook.url);
        let url = url.ok_or_else(|| lasting("its host is no longer allowed"))?;
        let client = self.client.get_or_init(|| {
            let builder = Client::builder().redirect(Policy::none()).timeout(REQUEST_TIME);
            builder.build().map_err(|error| error.to_string())
        });
        let request = (client.as_ref().map_err(|fault| passing(fault))?.post(url))
            .header(CONTENT_TYPE, "application/json")
            .header("idempotency-key", &delivery.received.id)
            .body(json!({"text": inert(&message(delivery)), "mrkdwn": false}).to_string());
        // The error's own text would have the URL in it.
        let response = request.send().await.map_err(|error| {
            passing(if error.is_timeout() {
                "it did not answer in time"
            } else {
                "it cannot be reached"
            })
        })?;
        let (status, wait) = (response.status(), response.headers().get(RETRY_AFTER));
        let wait = wait.and_then(|it| it.to_str().ok()?.parse().ok()).map(Duration::from_secs);
        let may_pass = status.is_server_error()
            || [StatusCode::TOO_MANY_REQUESTS, StatusCode::REQUEST_TIMEOUT].contains(&status);
        match status.is_success() {
            true => Ok(()),
            false => Err(Failure {
                reason: format!("it answered {status}"),
                wait: may_pass.then(|| wait.unwrap_or_default()),
            }),
        }
    }

    fn mailbox(&self) -> &dyn Mailbox {
        self.store.shared.mailbox()
    }
}

fn message(Delivery { received, webhook, .. }: &Delivery) -> String {
    let (user, language) = (&received.notification.to, webhook.language);
    match webhook.shared {
        true => worded!(
            language,
            "{user} 님, 비서에 새 알림이 있어요.",
            "{user} has a new notification in Biseo."
        ),
        false => received.notification.text.get(language).into(),
    }
}

/// Slack reads links and mentions in angle brackets. Mattermost and Discord read bare `@all`.
fn inert(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let mut parts = text.split('@');
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, rest| {
        let word = rest.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let is_mention = ["all", "channel", "everyone", "here"].contains(&&*word.to_lowercase());
        text + if is_mention { "@\u{200B}" } else { "@" } + rest
    })
}
