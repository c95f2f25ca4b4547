//! `memory list`, `search`, `add` and `forget`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use biseo::{MemoryEntry, Paging, Recall};
use clap::Subcommand;
use serde_json::json;

use crate::app::{App, from_arguments};
use crate::{show, terminal};

/// Where changes are recorded, as on the server.
const SESSION: &str = "memory";

#[derive(Subcommand)]
pub enum Memory {
    /// Show your facts and past conversations, newest first
    List {
        /// A shipped agent, such as schedule, or a folder
        agent: String,
        /// Leave out the conversations
        #[arg(long)]
        facts: bool,
    },
    /// Search your facts and past conversations by words and by meaning
    Search {
        /// A shipped agent, such as schedule, or a folder
        agent: String,
        /// What to find
        query: String,
        /// The most entries to show, up to 50
        #[arg(long, value_name = "N", default_value_t = 10)]
        limit: usize,
        /// First index everything, which after a large import takes minutes
        #[arg(long)]
        wait: bool,
    },
    /// Add facts, all or none
    Add {
        /// A shipped agent, such as schedule, or a folder
        agent: String,
        /// The facts
        #[arg(value_name = "FACT", required_unless_present = "file")]
        facts: Vec<String>,
        /// A UTF-8 file with a fact on each line, or - for standard input
        #[arg(long)]
        file: Option<PathBuf>,
    },
    /// Remove entries for good
    Forget {
        /// A shipped agent, such as schedule, or a folder
        agent: String,
        /// Their ids, from `biseo memory list`
        #[arg(value_name = "ID", required = true)]
        ids: Vec<String>,
        /// Remove them without asking
        #[arg(long, short)]
        yes: bool,
    },
}

pub async fn run(app: &App, command: Memory) -> Result<ExitCode> {
    let (Memory::List { agent, .. }
    | Memory::Search { agent, .. }
    | Memory::Add { agent, .. }
    | Memory::Forget { agent, .. }) = &command;
    let runtime = app.runtime_of(agent).await?;
    let (agent, user) = (app.agent(agent)?.name().to_owned(), app.user().language(app.language()));
    let session = runtime.session(&agent, &user, SESSION).map_err(from_arguments)?;
    let turn = match command {
        Memory::List { facts, .. } => {
            let (mut entries, mut paging) = (Vec::new(), Some(Paging::newest(1000)));
            while let Some(wanted) = paging {
                let page = runtime.memories(&agent, &user, facts, wanted).await?;
                entries.extend(page.items);
                paging = page.next.map(|next| wanted.after(Some(next)));
            }
            match app.options.json {
                true => terminal::print_json(&entries)?,
                false => terminal::print(&table(app, &entries))?,
            }
            return Ok(ExitCode::SUCCESS);
        }
        Memory::Search { query, limit, wait, .. } => {
            let is_behind =
                |found: Recall| found.warnings.iter().any(|it| it.code == "recall_incomplete");
            while wait && runtime.recall(&agent, &user, &query, 0).await.is_ok_and(is_behind) {
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            let found =
                runtime.recall(&agent, &user, &query, limit).await.map_err(from_arguments)?;
            match app.options.json {
                true => terminal::print_json(&found)?,
                false => {
                    found.warnings.iter().for_each(|it| terminal::note(&show::turn::warning(it)));
                    terminal::print(&table(app, &found.entries))?
                }
            }
            return Ok(ExitCode::SUCCESS);
        }
        Memory::Add { mut facts, file, .. } => {
            facts.extend(file.as_deref().map(lines).transpose()?.unwrap_or_default());
            session.remember(facts).await?
        }
        Memory::Forget { ids, yes, .. } => session.forget(ids, yes).await?,
    };
    super::turns::conclude(app, &runtime, turn).await
}

fn lines(file: &Path) -> Result<Vec<String>> {
    let text = String::from_utf8(super::read_file(file)?)
        .with_context(|| format!("{} is not UTF-8; save it as that", file.display()))?;
    let lines = text.trim_start_matches('\u{FEFF}').lines().filter(|line| !line.trim().is_empty());
    Ok(lines.map(String::from).collect())
}

fn table(app: &App, entries: &[MemoryEntry]) -> String {
    if entries.is_empty() {
        return app.language().pick("기억에 없어요.", "Nothing was found in memory.").into();
    }
    let row = |entry: &MemoryEntry| {
        let date = entry.at.to_zoned_datetime(app.zone()).date();
        let row = json!({"id": entry.id, "date": date, "kind": entry.kind, "text": entry.text});
        row.as_object().cloned().unwrap_or_default()
    };
    show::table::records(&entries.iter().map(row).collect::<Vec<_>>(), app.language())
}
