//! The routes. Each module declares its own, and the OpenAPI document follows from them.

mod actions;
mod agents;
mod approvals;
mod artifacts;
mod auth;
mod changes;
mod decisions;
mod documents;
mod evaluations;
mod examples;
mod feeds;
mod me;
mod memory;
mod notifications;
mod operations;
mod own_session;
mod pages;
mod receipts;
mod records;
mod sessions;
mod users;
mod views;

use std::sync::LazyLock;

use aide::axum::ApiRouter;
use axum::body::Bytes;
use axum::http::header;
use axum::routing::get;
use axum::{Router, middleware};
use biseo::{Command, Language, Session, Turn};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::app::App;
use crate::http::{Caller, Delivery, Streamable, edge, openapi, turn_answer};
use crate::problem::{Code, Result};
use crate::turns::Ticket;

pub(crate) fn all(app: App) -> Router {
    static DOCUMENT: LazyLock<Bytes> = LazyLock::new(|| openapi::document(api));
    let json = [(header::CONTENT_TYPE, "application/json")];
    openapi::undescribed(api)
        .route("/openapi.json", get(async move || (json, DOCUMENT.clone())))
        .merge(pages::routes())
        .merge(crate::adk::routes())
        .merge(crate::laya::routes())
        .method_not_allowed_fallback(async || {
            Code::MethodNotAllowed.because("this route takes other methods; see the Allow header")
        })
        .fallback(async || Code::NotFound.because("there is no such route; see /openapi.json"))
        .layer(middleware::from_fn_with_state(app.clone(), edge::pass))
        .with_state(app)
}

fn api() -> ApiRouter<App> {
    let groups = [
        ("agents", agents::routes()),
        ("sessions", sessions::routes()),
        ("approvals", approvals::routes()),
        ("receipts", receipts::routes()),
        ("actions", actions::routes()),
        ("records", records::routes()),
        ("feeds", feeds::routes()),
        ("views", views::routes()),
        ("documents", documents::routes()),
        ("notifications", notifications::routes()),
        ("memory", memory::routes()),
        ("artifacts", artifacts::routes()),
        ("decisions", decisions::routes()),
        ("evaluation", evaluations::routes().merge(examples::routes())),
        ("own account", me::routes()),
        ("users", users::routes()),
        ("browser sign-in", auth::routes()),
        ("operations", operations::routes()),
    ];
    groups.into_iter().fold(ApiRouter::new(), |all, (tag, routes)| {
        all.merge(routes.with_path_items(|path| path.tag(tag)))
    })
}

#[derive(Deserialize, JsonSchema)]
struct AgentPath {
    /// The agent's name.
    agent: String,
}

#[derive(Deserialize, JsonSchema)]
struct IdPath {
    /// Its id.
    id: String,
}

#[derive(Deserialize, JsonSchema)]
struct CollectionPath {
    /// The agent's name.
    agent: String,
    /// One of its collections.
    collection: String,
}

#[derive(Deserialize, JsonSchema)]
struct LanguageQuery {
    /// The language of the answer, instead of the account's.
    language: Option<Language>,
}

#[derive(Deserialize, JsonSchema)]
struct SearchQuery {
    /// Words or a question.
    #[schemars(length(max = 1000))]
    q: String,
    /// The language of warnings.
    language: Option<Language>,
}

#[derive(Deserialize, JsonSchema)]
struct WithinQuery {
    /// Only this agent's.
    agent: Option<String>,
    /// Only those of sessions with this id.
    session: Option<String>,
}

impl From<WithinQuery> for biseo::Within {
    fn from(WithinQuery { agent, session }: WithinQuery) -> Self {
        let mut within = Self::default();
        (within.agent, within.session) = (agent, session);
        within
    }
}

/// Runs a command as a turn of the session that it belongs to.
async fn carry_out(
    app: &App,
    (caller, session): (&Caller, &Session),
    delivery: &Delivery,
    ticket: Ticket,
    command: Command,
) -> Result<Streamable<Turn>> {
    let (runtime, user) = (app.runtime.clone(), caller.user.clone());
    let turn = async move |on_start| runtime.carry_out(&user, command.on_start(on_start)).await;
    turn_answer(app, session, caller, delivery, || ticket.run(app, turn)).await
}
