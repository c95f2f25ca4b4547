//! The caller's notifications, and their webhook.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use axum::Json;
use axum::extract::State;
use axum::response::NoContent;
use biseo::{Language, NotificationInfo, WebhookInfo};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::app::App;
use crate::http::openapi::about;
use crate::http::{Body, Caller, Order, PageQuery, Query};
use crate::problem::Result;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/notifications",
            get_with(list, about("list_notifications", "List your notifications, newest first")),
        )
        .api_route(
            "/v1/notifications/read",
            post_with(mark_read, about("mark_read", "Mark one as seen, and all before it")),
        )
        .api_route(
            "/v1/me/webhook",
            get_with(webhook, about("get_webhook", "See where else your notifications go"))
                .put_with(
                    set_webhook,
                    about("set_webhook", "Send them to a Slack-compatible webhook too"),
                )
                .delete_with(remove_webhook, about("remove_webhook", "Stop sending them there")),
        )
}

/// One page of your notifications.
#[derive(Serialize, JsonSchema)]
struct Notifications {
    items: Vec<NotificationInfo>,
    /// The `cursor` of the next page, or null at the end.
    next: Option<String>,
    /// How many of all have not been seen.
    unread: u64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Seen {
    /// A notification's id.
    through: String,
}

#[derive(Serialize, JsonSchema)]
struct WebhookSetting {
    /// Yours, if you have one.
    webhook: Option<WebhookInfo>,
    /// The hosts that the operator allows.
    hosts: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewWebhook {
    /// It is never shown again.
    url: String,
    /// Others read that channel too, so it gets no notification's text.
    #[serde(default)]
    shared: bool,
    /// The language of what is sent, instead of the account's.
    language: Option<Language>,
}

async fn list(
    State(app): State<App>,
    caller: Caller,
    Query(page): Query<PageQuery>,
) -> Result<Json<Notifications>> {
    let page = app.runtime.notifications(&caller.user, page.paging(Order::Desc)?).await?;
    let unread = app.runtime.unread_notifications(&caller.user).await?;
    Ok(Json(Notifications { items: page.items, next: page.next.map(|it| it.to_string()), unread }))
}

async fn mark_read(
    State(app): State<App>,
    caller: Caller,
    Body(seen): Body<Seen>,
) -> Result<NoContent> {
    Ok(app.runtime.mark_read(&caller.user, &seen.through).await.map(|()| NoContent)?)
}

async fn webhook(State(app): State<App>, caller: Caller) -> Result<Json<WebhookSetting>> {
    let hosts = app.webhooks.hosts().into_iter().map(Into::into).collect();
    Ok(Json(WebhookSetting { webhook: app.webhooks.get(&caller.user).await?, hosts }))
}

async fn set_webhook(
    State(app): State<App>,
    caller: Caller,
    Body(new): Body<NewWebhook>,
) -> Result<Json<WebhookSetting>> {
    let caller = caller.speaking(new.language);
    app.webhooks.set(&caller.user, &new.url, new.shared).await?;
    webhook(State(app), caller).await
}

async fn remove_webhook(State(app): State<App>, caller: Caller) -> Result<NoContent> {
    Ok(app.webhooks.remove(&caller.user).await.map(|()| NoContent)?)
}
