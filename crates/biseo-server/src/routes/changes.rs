//! Changes that are asked for without a message, such as an import. Each is a turn.

use axum::Json;
use biseo::{Language, Session, Turn, host};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::app::App;
use crate::http::{Caller, Upload};
use crate::problem::{Problem, Result};
use crate::transfers::apart;
use crate::turns::Ticket;

/// A file beyond this size waits for other such imports.
const LARGE_IMPORT_BYTES: usize = 256 << 10;

#[derive(Deserialize, JsonSchema)]
pub(super) struct ProposalQuery {
    /// Make the change at once, instead of leaving an approval waiting.
    #[serde(default)]
    pub approve: bool,
    /// The session to do it in, instead of a new one.
    session: Option<String>,
    /// The language of the reply, and of what is wrong with the file.
    language: Option<Language>,
}

/// Runs a turn that stores an uploaded file.
pub(super) async fn take_in<F>(
    app: &App,
    caller: Caller,
    agent: &str,
    (query, key): (ProposalQuery, Option<String>),
    upload: Upload,
    store: impl FnOnce(Session, Vec<u8>, bool) -> F + Send + 'static,
) -> Result<Json<Turn>>
where
    F: Future<Output = Result<Turn, biseo::Error>> + Send + 'static,
{
    let (caller, session, ticket) = admit(app, caller, agent, &query, key).await?;
    let may_be_large = upload.declared_length().is_none_or(|bytes| bytes > LARGE_IMPORT_BYTES);
    let place = may_be_large.then(|| app.transfers.admit(&caller.user)).transpose()?;
    let (file, shared) = (upload.read(app.settings.import_bytes.get()).await?, app.clone());

    let import = async move |_| {
        let is_large = place.is_some() && file.len() > LARGE_IMPORT_BYTES;
        let _alone = if is_large { shared.transfers.alone().await } else { None };
        // Everyone else's large import would wait for that turn too.
        if is_large && session.info().await.is_ok_and(|it| it.running) {
            return Err(Problem::from(biseo::Error::Busy));
        }
        let import = apart(store(session, file, query.approve));
        Ok(import.await.map_err(Problem::internal)??)
    };
    Ok(Json(ticket.run(app, import).ended().await?))
}

/// Leave for a turn in the session that is named, or in a new one that a retry finds again.
pub(super) async fn admit(
    app: &App,
    caller: Caller,
    agent: &str,
    query: &ProposalQuery,
    key: Option<String>,
) -> Result<(Caller, Session, Ticket)> {
    let caller = caller.speaking(query.language);
    let id = match (&query.session, &key) {
        (Some(id), _) => id.clone(),
        (None, Some(key)) => {
            host::session_for_key(&app.runtime, agent, &caller.user, key, None).await?.id().into()
        }
        (None, None) => app.runtime.new_session(agent, &caller.user)?.id().into(),
    };
    let (session, ticket) = admit_to(app, &caller, agent, &id, key).await?;
    Ok((caller, session, ticket))
}

/// Leave for a turn in the session with this id.
pub(super) async fn admit_to(
    app: &App,
    caller: &Caller,
    agent: &str,
    id: &str,
    key: Option<String>,
) -> Result<(Session, Ticket)> {
    let session = app.session(caller, agent, id)?;
    let ticket = app.turns.admit(caller, &session, key.as_deref()).await?;
    Ok((host::keyed(session, key), ticket))
}
