//! The changes that wait for the caller's yes.

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use axum::Json;
use axum::extract::State;
use biseo::{ApprovalInfo, Command, Turn};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{IdPath, WithinQuery};
use crate::app::App;
use crate::http::openapi::about;
use crate::http::{Body, Caller, Delivery, Key, List, Order, PageQuery, Path, Query, Streamable};
use crate::problem::Result;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/approvals",
            get_with(list, about("list_approvals", "List what waits for you, newest first")),
        )
        .api_route(
            "/v1/approvals/{id}",
            get_with(get, about("get_approval", "Read an approval, decided or not"))
                .post_with(decide, about("decide_approval", "Approve or reject")),
        )
}

/// The user's yes or no.
#[derive(Deserialize, JsonSchema)]
// Or a yes that tried to amend the change would commit it unamended.
#[serde(deny_unknown_fields)]
struct Decision {
    approve: bool,
    /// Why not, for the agent to read. It is ignored with a yes.
    reason: Option<String>,
}

async fn list(
    State(app): State<App>,
    caller: Caller,
    Query(within): Query<WithinQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Json<List<ApprovalInfo>>> {
    let paging = page.paging(Order::Desc)?;
    Ok(List::of(app.runtime.approvals(&caller.user, &within.into(), paging).await?))
}

async fn get(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<IdPath>,
) -> Result<Json<ApprovalInfo>> {
    Ok(Json(app.runtime.approval(&caller.user, &at.id).await?))
}

async fn decide(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<IdPath>,
    Key { key }: Key,
    delivery: Delivery,
    Body(Decision { approve, reason }): Body<Decision>,
) -> Result<Streamable<Turn>> {
    let reason = reason.filter(|reason| !reason.trim().is_empty());
    app.check_length(reason.as_deref().unwrap_or_default())?;
    let ApprovalInfo { agent, session, .. } = app.runtime.approval(&caller.user, &at.id).await?;
    let command = match approve {
        true => Command::approve(&at.id),
        false => Command::reject(&at.id, reason.as_deref()),
    };
    let session = app.session(&caller, &agent, &session)?;
    let (ticket, command) =
        (app.turns.admit_light(&caller)?, key.into_iter().fold(command, Command::key));
    super::carry_out(&app, (&caller, &session), &delivery, ticket, command).await
}
