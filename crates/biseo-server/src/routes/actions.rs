//! The caller's outside actions whose outcome is not known.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use axum::Json;
use axum::extract::State;
use biseo::{Command, Turn, UnknownAction};
use schemars::JsonSchema;
use serde::Deserialize;

use super::IdPath;
use crate::app::App;
use crate::http::openapi::about;
use crate::http::{Body, Caller, Delivery, Key, List, Order, PageQuery, Path, Query, Streamable};
use crate::problem::Result;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/actions",
            get_with(list, about("list_actions", "List your actions whose outcome is unknown")),
        )
        .api_route(
            "/v1/actions/{id}",
            post_with(settle, about("settle_action", "Say whether one took effect")),
        )
}

/// What the user found in the outside system.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Finding {
    done: bool,
    /// For the agent to read.
    note: Option<String>,
}

async fn list(
    State(app): State<App>,
    caller: Caller,
    Query(page): Query<PageQuery>,
) -> Result<Json<List<UnknownAction>>> {
    Ok(List::of(app.runtime.unknown_actions(&caller.user, page.paging(Order::Desc)?).await?))
}

async fn settle(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<IdPath>,
    Key { key }: Key,
    delivery: Delivery,
    Body(Finding { done, note }): Body<Finding>,
) -> Result<Streamable<Turn>> {
    app.check_length(note.as_deref().unwrap_or_default())?;
    let action = app.runtime.unknown_action(&caller.user, &at.id).await?;
    let session = app.session(&caller, &action.agent, &action.session)?;
    let command =
        key.into_iter().fold(Command::settle(&at.id, done, note.as_deref()), Command::key);
    let ticket = app.turns.admit_light(&caller)?;
    super::carry_out(&app, (&caller, &session), &delivery, ticket, command).await
}
