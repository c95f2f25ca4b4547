//! A session's files, and their versions.

use std::sync::Arc;

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::response::{IntoResponse, NoContent, Response};
use biseo::{ArtifactInfo, Session};
use biseo_core::artifact::{MAX_BYTES, file_name};
use schemars::JsonSchema;
use serde::Deserialize;

use super::LanguageQuery;
use super::own_session::{Own, to_its_end};
use crate::app::App;
use crate::http::openapi::{about, answers_in};
use crate::http::{Caller, Created, List, Order, PageQuery, Path, Query, Upload};
use crate::problem::{Code, Result};
use crate::throttle::Place;

const ANY_FILE: &str = "application/octet-stream";
/// A file beyond this size counts among the user's transfers.
const LARGE_BYTES: usize = 1 << 20;

pub(super) fn routes() -> ApiRouter<App> {
    let at = |rest: &str| format!("/v1/agents/{{agent}}/sessions/{{session}}/artifacts{rest}");
    let uploads = "Store the body as the next version of a file, with the request's Content-Type";
    ApiRouter::new()
        .api_route(
            &at(""),
            get_with(list, about("list_artifacts", "List the newest version of each file")),
        )
        .api_route(
            &at("/{name}"),
            get_with(download, |it| {
                answers_in(about("download_artifact", "Download a file")(it), &[ANY_FILE])
            })
            .post_with(upload, about("upload_artifact", uploads))
            .delete_with(delete, about("delete_artifact", "Delete a file with all its versions")),
        )
        .api_route(
            &at("/{name}/versions"),
            get_with(versions, about("list_artifact_versions", "List the versions of a file")),
        )
}

#[derive(Deserialize, JsonSchema)]
struct FilePath {
    /// The agent's name.
    agent: String,
    /// The session's id.
    #[schemars(length(min = 1, max = 200))]
    session: String,
    /// The file's name, with `%2F` for a slash. All your sessions see one that starts with `user:`.
    #[schemars(length(min = 1, max = 200))]
    name: String,
}

#[derive(Deserialize, JsonSchema)]
struct VersionQuery {
    /// Counts from 0. The newest unless given.
    #[schemars(range(max = 4_294_967_295_u32))]
    version: Option<u32>,
}

/// A download, which keeps its place among the transfers until it has been sent.
struct Outgoing {
    bytes: Arc<[u8]>,
    _place: Option<Place>,
}

impl AsRef<[u8]> for Outgoing {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl FilePath {
    fn session(&self, app: &App, caller: &Caller) -> Result<Session> {
        app.session(caller, &self.agent, &self.session)
    }
}

async fn list(
    Own(_, session): Own,
    Query(page): Query<PageQuery>,
) -> Result<Json<List<ArtifactInfo>>> {
    Ok(List::of(session.artifacts(page.paging(Order::Desc)?).await?))
}

async fn versions(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<FilePath>,
    Query(page): Query<PageQuery>,
) -> Result<Json<List<ArtifactInfo>>> {
    let (session, paging) = (at.session(&app, &caller)?, page.paging(Order::Desc)?);
    let page = session.artifact_versions(&at.name, paging).await?;
    if page.items.is_empty() && paging.after.is_none() {
        return Err(Code::NotFound.because("there is no such file"));
    }
    Ok(List::of(page))
}

async fn download(
    State(app): State<App>,
    caller: Caller,
    Path(at): Path<FilePath>,
    Query(query): Query<VersionQuery>,
) -> Result<Response> {
    let file = at.session(&app, &caller)?.download(&at.name, query.version.map(u64::from)).await?;
    let place =
        (file.bytes.len() > LARGE_BYTES).then(|| app.transfers.admit(&caller.user)).transpose()?;
    let name = file_name(&file.info.name);
    let name = String::from_iter(url::form_urlencoded::byte_serialize(name.as_bytes()));
    // Users and tools choose the content, so no browser may take it for a page or a script of ours.
    let headers = [
        ("content-type", ANY_FILE.into()),
        ("content-security-policy", "sandbox; default-src 'none'".into()),
        (
            "content-disposition",
            format!("attachment; filename*=UTF-8''{}", name.replace('+', "%20")),
        ),
        ("biseo-media-type", file.info.media_type),
        ("biseo-version", file.info.version.to_string()),
    ];
    Ok((headers, Bytes::from_owner(Outgoing { bytes: file.bytes, _place: place })).into_response())
}

async fn upload(
    State(app): State<App>,
    mut caller: Caller,
    Path(at): Path<FilePath>,
    Query(query): Query<LanguageQuery>,
    upload: Upload,
) -> Result<Created<ArtifactInfo>> {
    caller.user = query.language.into_iter().fold(caller.user, biseo::User::language);
    let session = at.session(&app, &caller)?;
    let ticket = app.turns.admit(&caller, &session, None).await?;
    let may_be_large = upload.declared_length().is_none_or(|bytes| bytes > LARGE_BYTES);
    let place = may_be_large.then(|| app.transfers.admit(&caller.user)).transpose()?;
    let media_type = upload.content_type()?.unwrap_or(ANY_FILE).to_owned();
    let bytes = upload.read(MAX_BYTES).await?;
    let store = async move {
        let _held_until_done = (ticket, place);
        session.upload(&at.name, &media_type, bytes).await
    };
    to_its_end(&app, store).await.map(Created)
}

async fn delete(
    State(app): State<App>,
    mut caller: Caller,
    Path(at): Path<FilePath>,
    Query(query): Query<LanguageQuery>,
) -> Result<NoContent> {
    caller.user = query.language.into_iter().fold(caller.user, biseo::User::language);
    let (session, ticket) = (at.session(&app, &caller)?, app.turns.admit_light(&caller)?);
    let delete = async move {
        let _held_until_done = ticket;
        session.delete_artifact(&at.name).await
    };
    to_its_end(&app, delete).await.map(|()| NoContent)
}
