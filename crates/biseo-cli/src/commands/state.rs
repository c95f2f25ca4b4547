//! `state export` and `state import`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use biseo::host::{self, state_file};
use biseo::{Language, Session, worded};
use clap::Subcommand;
use serde_json::json;

use super::export;
use crate::app::{App, from_arguments};
use crate::show::text::{self, CAUTION, paint};
use crate::terminal;

#[derive(Subcommand)]
pub enum State {
    /// Write a session's state as one JSON object
    Export {
        /// A shipped agent, such as weather, or a folder
        agent: String,
        /// The session [default: your latest]
        #[arg(long, value_name = "ID")]
        session: Option<String>,
        /// The file [default: standard output]
        file: Option<PathBuf>,
    },
    /// Replace a session's state with that of a file
    Import {
        /// A shipped agent, such as weather, or a folder
        agent: String,
        /// The session, which is created if need be
        #[arg(long, value_name = "ID")]
        session: String,
        /// The file, or - for standard input
        file: PathBuf,
    },
}

pub async fn run(app: &App, command: State) -> Result<()> {
    match command {
        State::Export { agent, session, file } => {
            let state = stored_session(app, &agent, session.as_deref()).await?.state().await?;
            export::deliver(app, &export::json_bytes(&state)?, file.as_deref())
        }
        State::Import { agent, session, file } => {
            let outcome = import(app, &agent, &session, &file).await;
            outcome.with_context(|| nothing_imported(&file, app.language()))
        }
    }
}

async fn import(app: &App, agent: &str, id: &str, file: &Path) -> Result<()> {
    let session = session_to_import_into(app, agent, Some(id)).await?;
    let language = app.language();
    let state_file::StateFile { state, warning } = parse(file, &super::read_file(file)?, language)?;
    // An empty file is more often a failed export than a wish to lose the state.
    let state = state.context(language.pick(
        "파일이 비어 있어요. 상태를 비우려면 {}라고 적어 주세요",
        "the file is empty; to clear the state, write {} in it",
    ))?;
    let keys = state.len();
    host::carry_over(&session.as_administrator(), Vec::new(), state).await?;
    if app.options.json {
        return terminal::print_json(
            &json!({"session": id, "keys": keys, "warnings": warning.as_slice()}),
        );
    }
    terminal::print(&text::line(&worded!(
        language,
        "세션 {id}에 상태를 불러왔어요. 키: {keys}개",
        "Loaded the state into session {id}. Keys: {keys}"
    )))
}

/// Reads a state file, and shows its warning.
pub(super) fn parse(
    file: &Path,
    bytes: &[u8],
    language: Language,
) -> Result<state_file::StateFile> {
    let content = state_file::read(bytes, language).map_err(|fault| anyhow!(fault))?;
    if let Some(warning) = &content.warning {
        terminal::note(&paint(
            CAUTION,
            &text::line(&format!("{}: {}", file.display(), warning.message)),
        ));
    }
    Ok(content)
}

pub(super) fn nothing_imported(file: &Path, language: Language) -> String {
    let name = file.display();
    worded!(language, "{name}에서 아무것도 가져오지 않았어요", "nothing was imported from {name}")
}

/// The named session or the latest, which must exist.
pub(super) async fn stored_session(app: &App, agent: &str, id: Option<&str>) -> Result<Session> {
    let (runtime, user) = (app.runtime_of(agent).await?, app.user());
    let session = match id {
        Some(id) => runtime.session(agent, &user, id).map_err(from_arguments)?,
        None => runtime
            .latest_session(agent, &user)
            .await?
            .context("you have no session with this agent yet")?,
    };
    session.info().await?;
    Ok(session)
}

/// The named session, or a new one.
pub(super) async fn session_to_import_into(
    app: &App,
    agent: &str,
    id: Option<&str>,
) -> Result<Session> {
    ensure!(!app.options.read_only, "--read-only carries out no import");
    let (runtime, user) = (app.runtime_of(agent).await?, app.user().language(app.language()));
    match id {
        Some(id) => runtime.session(agent, &user, id),
        None => runtime.new_session(agent, &user),
    }
    .map_err(from_arguments)
}
