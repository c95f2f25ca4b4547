//! `session export` and `session import`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use biseo::{Transcript, worded};
use clap::Subcommand;
use serde_json::json;

use super::{export, state};
use crate::app::App;
use crate::show::text::{self, shell_word};
use crate::terminal;

#[derive(Subcommand)]
pub enum WholeSession {
    /// Write a session's conversation and state as JSON
    Export {
        /// A shipped agent, such as weather, or a folder
        agent: String,
        /// The session [default: your latest]
        #[arg(long, value_name = "ID")]
        session: Option<String>,
        /// The file [default: standard output]
        file: Option<PathBuf>,
    },
    /// Make a session from an export. Nothing in it runs again
    Import {
        /// A shipped agent, such as weather, or a folder
        agent: String,
        /// An id that you do not use yet [default: a new one]
        #[arg(long, value_name = "ID")]
        session: Option<String>,
        /// The file, or - for standard input
        file: PathBuf,
    },
}

pub async fn run(app: &App, command: WholeSession) -> Result<()> {
    match command {
        WholeSession::Export { agent, session, file } => {
            let session = state::stored_session(app, &agent, session.as_deref()).await?;
            export::deliver(
                app,
                &export::json_bytes(&session.transcript().await?)?,
                file.as_deref(),
            )
        }
        WholeSession::Import { agent, session, file } => {
            let outcome = import(app, &agent, session.as_deref(), &file).await;
            outcome.with_context(|| state::nothing_imported(&file, app.language()))
        }
    }
}

async fn import(app: &App, agent: &str, id: Option<&str>, file: &Path) -> Result<()> {
    // The file may be someone else's, so it cannot set what all users share.
    let session = state::session_to_import_into(app, agent, id).await?;
    let transcript = Transcript::from_json(&super::read_file(file)?, app.language());
    let transcript = transcript.map_err(|fault| anyhow!(fault))?;
    let turns = transcript.turns.len();
    session.restore(transcript).await?;
    if app.options.json {
        return terminal::print_json(&json!({"session": session.id(), "turns": turns}));
    }
    let command =
        format!("biseo chat {} --session {}", shell_word(agent), shell_word(session.id()));
    terminal::print(&text::line(&worded!(
        app.language(),
        "대화 {turns}개를 가져왔어요. 이어 가기: {command}",
        "Turns imported: {turns}. Go on with: {command}"
    )))
}
