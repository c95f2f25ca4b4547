//! The caller's session that a path names, and work on it.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use biseo::{Error, Session};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::app::App;
use crate::http::{Caller, Path};
use crate::problem::{Problem, Result};

#[derive(Deserialize, JsonSchema)]
pub(super) struct SessionPath {
    /// The agent's name.
    pub agent: String,
    /// An id of your choice. Two users' `s1` are two sessions.
    #[schemars(length(min = 1, max = 200))]
    pub session: String,
}

/// The caller, and their session that the path names.
pub(super) struct Own(pub Caller, pub Session);

/// A handler is dropped when its client leaves, which must not leave this half done.
pub(super) async fn to_its_end<T: Send + 'static>(
    app: &App,
    work: impl Future<Output = Result<T, Error>> + Send + 'static,
) -> Result<T> {
    Ok(app.turns.tasks.spawn(work).await.map_err(Problem::internal)??)
}

impl FromRequestParts<App> for Own {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self> {
        let caller = Caller::from_request_parts(request, app).await?;
        let Path(at) = Path::<SessionPath>::from_request_parts(request, app).await?;
        let session = app.session(&caller, &at.agent, &at.session)?;
        Ok(Self(caller, session))
    }
}

impl aide::OperationInput for Own {
    fn operation_input(
        context: &mut aide::generate::GenContext,
        operation: &mut aide::openapi::Operation,
    ) {
        <(Caller, Path<SessionPath>)>::operation_input(context, operation);
    }
}
