//! The documents that an agent answers from.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, put_with};
use axum::Json;
use axum::extract::State;
use biseo::{DocumentInfo, Page, Passage, Recall, Session, Turn};
use schemars::JsonSchema;
use serde::Deserialize;

use super::changes::{ProposalQuery, admit, take_in};
use super::{AgentPath, SearchQuery};
use crate::app::App;
use crate::http::openapi::about;
use crate::http::{Caller, Key, List, Path, Query, Upload};
use crate::problem::Result;

const FOUND: usize = 10;

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/agents/{agent}/documents",
            get_with(list, about("list_documents", "List an agent's documents")),
        )
        .api_route(
            "/v1/agents/{agent}/documents/{document}",
            put_with(add, about("add_document", "Propose to add or replace a document"))
                .delete_with(remove, about("remove_document", "Propose to remove a document")),
        )
        .api_route(
            "/v1/agents/{agent}/passages",
            get_with(search, about("search_documents", "Find the ten best passages")),
        )
}

#[derive(Deserialize, JsonSchema)]
struct DocumentPath {
    /// The agent's name.
    agent: String,
    /// The file's name.
    #[schemars(length(min = 1, max = 200))]
    document: String,
}

async fn list(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<AgentPath>,
) -> Result<Json<List<DocumentInfo>>> {
    Ok(List::of(Page { items: app.runtime.documents(&at.agent, &caller.user).await?, next: None }))
}

async fn search(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<AgentPath>,
    Query(query): Query<SearchQuery>,
) -> Result<Json<Recall<Passage>>> {
    let (_place, user) = (app.turns.admit_search(&caller)?, caller.speaking(query.language).user);
    Ok(Json(app.runtime.search_documents(&at.agent, &user, &query.q, FOUND).await?))
}

async fn add(
    State(app): State<App>,
    caller: Caller,
    Path(DocumentPath { agent, document }): Path<DocumentPath>,
    Query(query): Query<ProposalQuery>,
    Key { key }: Key,
    upload: Upload,
) -> Result<Json<Turn>> {
    let add = async move |session: Session, file: Vec<u8>, approve| {
        session.add_document(&document, &file, approve).await
    };
    take_in(&app, caller, &agent, (query, key), upload, add).await
}

async fn remove(
    State(app): State<App>,
    caller: Caller,
    Path(DocumentPath { agent, document }): Path<DocumentPath>,
    Query(query): Query<ProposalQuery>,
    Key { key }: Key,
) -> Result<Json<Turn>> {
    let (_, session, ticket) = admit(&app, caller, &agent, &query, key).await?;
    let remove = async move |_| session.remove_document(&document, query.approve).await;
    Ok(Json(ticket.run(&app, remove).ended().await?))
}
