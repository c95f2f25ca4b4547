//! The records that the caller may read, and files of them.

use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use biseo::{Export, Session, Turn, User};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::CollectionPath;
use super::changes::{ProposalQuery, take_in};
use crate::app::App;
use crate::http::openapi::{about, answers_in};
use crate::http::{Caller, Key, List, Order, PageQuery, Path, Query, Upload};
use crate::problem::{Problem, Result};
use crate::throttle::Place;
use crate::transfers::apart;

const FILE_TYPES: [&str; 4] = ["application/json", "application/jsonl", "text/csv", "*/*"];

pub(super) fn routes() -> ApiRouter<App> {
    let at = |rest: &str| format!("/v1/agents/{{agent}}/records/{{collection}}{rest}");
    ApiRouter::new()
        .api_route(
            &at(""),
            get_with(list, about("list_records", "List or search the records that you may read")),
        )
        .api_route(
            &at("/export"),
            get_with(export, |it| {
                answers_in(about("export_records", "Download those records")(it), &FILE_TYPES)
            }),
        )
        .api_route(
            &at("/import"),
            post_with(
                import,
                about(
                    "import_records",
                    "Propose the rows of a file in any of the collection's formats, all or none",
                ),
            ),
        )
}

/// A record's `id` and its fields, in one flat object.
#[derive(Serialize, JsonSchema)]
#[schemars(extend("required" = ["id"], "properties" = {"id": {"type": "string"}}))]
struct Record(Map<String, Value>);

#[derive(Deserialize, JsonSchema)]
struct SearchQuery {
    /// Words that must each occur in the record's id or in some value, in any letter case.
    #[serde(default)]
    q: String,
}

#[derive(Deserialize, JsonSchema)]
struct ExportQuery {
    /// `json` unless given, or another of the collection's `formats`.
    format: Option<String>,
}

async fn list(
    State(app): State<App>,
    caller: Caller,
    Path(CollectionPath { agent, collection }): Path<CollectionPath>,
    Query(search): Query<SearchQuery>,
    Query(page): Query<PageQuery>,
) -> Result<Json<List<Record>>> {
    app.collection(&agent, &collection)?;
    let paging = page.paging(Order::Asc)?;
    let page = app.runtime.search_records(&agent, &caller.user, &collection, &search.q, paging);
    Ok(List::of(page.await?.map(Record)))
}

async fn export(
    State(app): State<App>,
    caller: Caller,
    Path(CollectionPath { agent, collection }): Path<CollectionPath>,
    Query(query): Query<ExportQuery>,
) -> Result<Response> {
    app.collection(&agent, &collection)?;
    let place = app.transfers.admit(&caller.user)?;
    let format = query.format.unwrap_or_else(|| "json".into());
    download(&app, place, caller.user, (agent, collection, format)).await
}

/// A user's records as a file, by agent, collection and format.
pub(super) async fn download(
    app: &App,
    place: Place,
    user: User,
    (agent, collection, format): (String, String, String),
) -> Result<Response> {
    // A collection's name is plain ASCII, and so is any format that it has.
    let (runtime, name) =
        (app.runtime.clone(), format!("attachment; filename=\"{collection}.{format}\""));
    let file = apart(async move {
        let _held_until_done = place;
        runtime.export(&agent, &user, &collection, &format).await
    });
    let Export { media_type, bytes, .. } = file.await.map_err(Problem::internal)??;
    Ok(([(header::CONTENT_TYPE, media_type), (header::CONTENT_DISPOSITION, &name)], bytes)
        .into_response())
}

async fn import(
    State(app): State<App>,
    caller: Caller,
    Path(CollectionPath { agent, collection }): Path<CollectionPath>,
    Query(query): Query<ProposalQuery>,
    Key { key }: Key,
    upload: Upload,
) -> Result<Json<Turn>> {
    app.collection(&agent, &collection)?;
    let import = async move |session: Session, file: Vec<u8>, approve| {
        session.import(&collection, &file, approve).await
    };
    take_in(&app, caller, &agent, (query, key), upload, import).await
}
