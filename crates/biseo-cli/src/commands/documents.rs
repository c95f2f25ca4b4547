//! `documents list`, `add`, `remove` and `search`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use biseo::worded;
use clap::Subcommand;

use crate::app::App;
use crate::show::text::{self, CAUTION, paint};
use crate::terminal;

#[derive(Subcommand)]
pub enum Documents {
    /// Show an agent's documents
    List {
        /// A shipped agent, such as leave, or a folder
        agent: String,
    },
    /// Add a Markdown, text, PDF, DOCX or HWPX file, in place of any of the same name
    Add {
        /// A shipped agent, such as leave, or a folder
        agent: String,
        /// The file
        file: PathBuf,
        /// Store it without asking
        #[arg(long, short)]
        yes: bool,
    },
    /// Remove a document
    Remove {
        /// A shipped agent, such as leave, or a folder
        agent: String,
        /// Its file's name
        name: String,
        /// Remove it without asking
        #[arg(long, short)]
        yes: bool,
    },
    /// Show the passages that answer a question
    Search {
        /// A shipped agent, such as leave, or a folder
        agent: String,
        /// The question
        query: String,
        /// The most passages to show
        #[arg(long, value_name = "N", default_value_t = 3)]
        limit: usize,
    },
}

impl Documents {
    pub fn agent_mut(&mut self) -> &mut String {
        let (Self::List { agent }
        | Self::Add { agent, .. }
        | Self::Remove { agent, .. }
        | Self::Search { agent, .. }) = self;
        agent
    }
}

pub async fn run(app: &App, mut command: Documents) -> Result<ExitCode> {
    let agent = command.agent_mut().clone();
    let (runtime, language) = (app.runtime_of(&agent).await?, app.language());
    let user = app.user().language(language);
    let turn = match command {
        Documents::Add { file, yes, .. } => {
            let (name, bytes) = (file.to_string_lossy(), super::read_file(&file)?);
            let turn = runtime
                .new_session(&agent, &user)?
                .as_administrator()
                .add_document(&name, &bytes, yes)
                .await;
            turn.with_context(|| {
                worded!(language, "{name} 파일을 추가하지 않았어요", "{name} was not added")
            })?
        }
        Documents::Remove { name, yes, .. } => {
            runtime
                .new_session(&agent, &user)?
                .as_administrator()
                .remove_document(&name, yes)
                .await?
        }
        Documents::List { .. } => {
            let all = runtime.documents(&agent, &user).await?;
            let lines = all.iter().map(|biseo::DocumentInfo { name, passages, .. }| {
                worded!(language, "{name} ({passages}개 조각)", "{name} ({passages} passages)")
            });
            return show(
                app,
                &all,
                lines,
                language.pick("문서가 없어요.", "There are no documents."),
            );
        }
        Documents::Search { query, limit, .. } => {
            let language = app.language_for(&query);
            let found =
                runtime.search_documents(&agent, &user.language(language), &query, limit).await?;
            for warning in &found.warnings {
                terminal::note(&paint(CAUTION, &text::lines(&warning.message)));
            }
            let lines = found.entries.iter().map(|it| format!("{}\n{}\n", it.citation(), it.text));
            return show(app, &found, lines, language.pick("맞는 내용이 없어요.", "Nothing fits."));
        }
    };
    super::turns::conclude(app, &runtime, turn).await
}

fn show(
    app: &App,
    json: &impl serde::Serialize,
    lines: impl Iterator<Item = String>,
    if_none: &str,
) -> Result<ExitCode> {
    let lines = Vec::from_iter(lines).join("\n");
    match app.options.json {
        true => terminal::print_json(json)?,
        false => terminal::print(&text::lines(if lines.is_empty() {
            if_none
        } else {
            lines.trim_end()
        }))?,
    }
    Ok(ExitCode::SUCCESS)
}
