//! An agent's own pages, and the calls that their buttons make.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use axum::Json;
use axum::extract::State;
use biseo::view::Shown;
use biseo::{Language, Turn, host};
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::LanguageQuery;
use super::own_session::SessionPath;
use crate::app::App;
use crate::http::openapi::about;
use crate::http::{Body, Caller, Key, Path, Query};
use crate::problem::{Code, Result};

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/agents/{agent}/views/{view}",
            get_with(view, about("get_view", "Read one of an agent's views")),
        )
        .api_route(
            "/v1/agents/{agent}/sessions/{session}/calls",
            post_with(
                call,
                about("call_tool", "Call a tool with no model; a change waits for its approval"),
            ),
        )
}

#[derive(Deserialize, JsonSchema)]
struct ViewPath {
    /// The agent's name.
    agent: String,
    /// One of its views.
    view: String,
}

#[derive(Deserialize, JsonSchema)]
struct ViewQuery {
    /// The first day. The default is this week.
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    first: Option<Date>,
    /// The last day, up to 61 days later.
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    last: Option<Date>,
    /// The language of its text, instead of the account's.
    language: Option<Language>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DirectCall {
    /// One of the agent's tools.
    #[schemars(length(min = 1, max = 200))]
    tool: String,
    /// Its arguments.
    #[serde(default)]
    args: Map<String, Value>,
}

async fn view(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<ViewPath>,
    Query(ViewQuery { first, last, language }): Query<ViewQuery>,
) -> Result<Json<Shown>> {
    if first.is_some() != last.is_some() {
        return Err(Code::InvalidRequest.because("give both first and last, or neither"));
    }
    let (_place, user) = (app.turns.admit_search(&caller)?, caller.speaking(language).user);
    Ok(Json(app.runtime.view(&at.agent, &user, &at.view, first.zip(last)).await?))
}

async fn call(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<SessionPath>,
    Query(query): Query<LanguageQuery>,
    Key { key }: Key,
    Body(DirectCall { tool, args }): Body<DirectCall>,
) -> Result<Json<Turn>> {
    let caller = caller.speaking(query.language);
    let session = app.session(&caller, &at.agent, &at.session)?;
    let ticket = app.turns.admit(&caller, &session, key.as_deref()).await?;
    let call = async move |_| host::keyed(session, key).call_tool(&tool, args.into()).await;
    Ok(Json(ticket.run(&app, call).ended().await?))
}
