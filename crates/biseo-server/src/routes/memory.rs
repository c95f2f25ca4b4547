//! What an agent remembers of the caller.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use axum::Json;
use axum::extract::State;
use biseo::{Language, MemoryEntry, Session, Turn, Warning};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::changes::admit_to;
use super::{AgentPath, SearchQuery};
use crate::app::App;
use crate::http::openapi::about;
use crate::http::{Body, Caller, Key, List, Order, PageQuery, Path, Query};
use crate::problem::Result;
use crate::turns::Ticket;

/// Where changes are recorded unless the caller names a session.
const SESSION: &str = "memory";

pub(super) fn routes() -> ApiRouter<App> {
    let at = |rest: &str| format!("/v1/agents/{{agent}}/memory{rest}");
    ApiRouter::new()
        .api_route(
            &at(""),
            get_with(list, about("list_memory", "List your facts and past conversations"))
                .post_with(remember, about("remember", "Add facts, all or none")),
        )
        .api_route(
            &at("/search"),
            get_with(search, about("search_memory", "Search them by words and by meaning")),
        )
        .api_route(&at("/forget"), post_with(forget, about("forget", "Propose to remove entries")))
}

#[derive(Deserialize, JsonSchema)]
struct KindQuery {
    /// Leave out the conversations.
    #[serde(default)]
    only_facts: bool,
}

/// A page of the 50 best entries, best first.
#[derive(Serialize, JsonSchema)]
struct Recalled {
    items: Vec<MemoryEntry>,
    /// The `cursor` of the next page, or null at the end.
    next: Option<String>,
    /// Whether meaning was compared too, and not only words.
    by_meaning: bool,
    /// What the search could not cover.
    warnings: Vec<Warning>,
}

#[derive(Deserialize, JsonSchema)]
struct ChangeQuery {
    /// The session to do it in, instead of `memory`.
    session: Option<String>,
    /// The language of the reply.
    language: Option<Language>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct NewFacts {
    /// Each has up to 2,000 characters. One that is known already is not added again.
    facts: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Forgetting {
    /// The entries.
    ids: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct ForgetQuery {
    /// Remove them at once, instead of leaving an approval waiting.
    #[serde(default)]
    approve: bool,
}

async fn list(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<AgentPath>,
    Query(kind): Query<KindQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Json<List<MemoryEntry>>> {
    app.agent(&at.agent)?;
    let paging = page.paging(Order::Desc)?;
    Ok(List::of(app.runtime.memories(&at.agent, &caller.user, kind.only_facts, paging).await?))
}

async fn search(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<AgentPath>,
    Query(query): Query<SearchQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Json<Recalled>> {
    app.agent(&at.agent)?;
    let (paging, _place) = (page.paging(Order::Desc)?, app.turns.admit_search(&caller)?);
    let user = caller.speaking(query.language).user;
    let found = app.runtime.recall(&at.agent, &user, &query.q, usize::MAX).await?;
    let skipped = paging.after.map_or(0, |after| after.try_into().unwrap_or(usize::MAX));
    let end = skipped.saturating_add(paging.limit);
    Ok(Json(Recalled {
        next: (end < found.entries.len()).then(|| end.to_string()),
        items: found.entries.into_iter().take(end).skip(skipped).collect(),
        by_meaning: found.by_meaning,
        warnings: found.warnings,
    }))
}

async fn remember(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<AgentPath>,
    Query(query): Query<ChangeQuery>,
    key: Key,
    Body(NewFacts { facts }): Body<NewFacts>,
) -> Result<Json<Turn>> {
    let (session, ticket) = admit(&app, caller, at, query, key).await?;
    Ok(Json(ticket.run(&app, async move |_| session.remember(facts).await).ended().await?))
}

async fn forget(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<AgentPath>,
    Query(query): Query<ChangeQuery>,
    Query(ForgetQuery { approve }): Query<ForgetQuery>,
    key: Key,
    Body(Forgetting { ids }): Body<Forgetting>,
) -> Result<Json<Turn>> {
    let (session, ticket) = admit(&app, caller, at, query, key).await?;
    Ok(Json(ticket.run(&app, async move |_| session.forget(ids, approve).await).ended().await?))
}

async fn admit(
    app: &App,
    caller: Caller,
    at: AgentPath,
    query: ChangeQuery,
    Key { key }: Key,
) -> Result<(Session, Ticket)> {
    let id = query.session.as_deref().unwrap_or(SESSION);
    admit_to(app, &caller.speaking(query.language), &at.agent, id, key).await
}
