//! `artifacts list`, `upload`, `download` and `delete`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use biseo::{ArtifactInfo, Paging, Session, worded};
use clap::{Args, Subcommand};
use serde_json::json;

use crate::app::{App, WrongUsage, from_arguments};
use crate::{show, terminal};

#[derive(Subcommand)]
pub enum Artifacts {
    /// Show the newest version of each file, or all versions of one
    List {
        #[command(flatten)]
        of: Place,
        /// The file whose versions to show
        name: Option<String>,
    },
    /// Store the next version of a file
    Upload {
        #[command(flatten)]
        of: Place,
        /// The file, or - for standard input
        file: PathBuf,
        /// The name to store it under; user:NAME is seen from all your sessions [default: the file's]
        #[arg(long)]
        name: Option<String>,
        /// Its media type
        #[arg(long = "type", value_name = "TYPE", default_value = "application/octet-stream")]
        media_type: String,
    },
    /// Copy a stored file out
    Download {
        #[command(flatten)]
        of: Place,
        /// Its name
        name: String,
        /// Where to write it, or - for standard output
        file: PathBuf,
        /// The version, counted from 0 [default: the newest]
        #[arg(long, value_name = "N")]
        version: Option<u64>,
    },
    /// Delete a file with all its versions, for good
    Delete {
        #[command(flatten)]
        of: Place,
        /// Its name
        name: String,
    },
}

impl Artifacts {
    pub fn agent_mut(&mut self) -> &mut String {
        let (Self::List { of, .. }
        | Self::Upload { of, .. }
        | Self::Download { of, .. }
        | Self::Delete { of, .. }) = self;
        &mut of.agent
    }
}

#[derive(Args)]
pub struct Place {
    /// A shipped agent, such as schedule, or a folder
    agent: String,
    /// The session
    #[arg(long, value_name = "ID")]
    session: String,
}

impl Place {
    async fn session(&self, app: &App) -> Result<Session> {
        let runtime = app.runtime_of(&self.agent).await?;
        let user = app.user().language(app.language());
        runtime.session(&self.agent, &user, &self.session).map_err(from_arguments)
    }
}

pub async fn run(app: &App, command: Artifacts) -> Result<()> {
    let language = app.language();
    let report = |value: serde_json::Value, sentence: String| match app.options.json {
        true => terminal::print_json(&value),
        false => terminal::print(&show::text::line(&sentence)),
    };
    match command {
        Artifacts::List { of, name } => list(app, &of.session(app).await?, name.as_deref()).await,
        Artifacts::Upload { of, file, name, media_type } => {
            let own_name = file.file_name().filter(|it| *it != "-").map(|it| it.to_string_lossy());
            let name = name.or(own_name.map(String::from));
            let name = name.ok_or_else(|| WrongUsage("give the file a --name".into()))?;
            let (session, bytes) = (of.session(app).await?, super::read_file(&file)?);
            let info = session.upload(&name, &media_type, bytes).await.map_err(from_arguments)?;
            let ArtifactInfo { name, version, .. } = &info;
            let sentence = worded!(
                language,
                "올렸어요: {name} (버전 {version})",
                "Uploaded {name} as version {version}"
            );
            report(json!(info), sentence)
        }
        Artifacts::Download { of, name, file, version } => {
            let found = of.session(app).await?.download(&name, version).await?;
            if file == Path::new("-") {
                return terminal::print_bytes(&found.bytes);
            }
            let path = file.display();
            super::export::save(app, &found.bytes, &file)?;
            report(json!(found.info), worded!(language, "내려받았어요: {path}", "Saved to {path}"))
        }
        Artifacts::Delete { of, name } => {
            of.session(app).await?.delete_artifact(&name).await?;
            report(
                json!({"deleted": name}),
                worded!(language, "지웠어요: {name}", "Deleted {name}"),
            )
        }
    }
}

async fn list(app: &App, session: &Session, name: Option<&str>) -> Result<()> {
    let (mut files, mut paging) = (Vec::new(), Some(Paging::oldest(1000)));
    while let Some(wanted) = paging {
        let page = match name {
            Some(name) => session.artifact_versions(name, wanted).await?,
            None => session.artifacts(wanted).await?,
        };
        files.extend(page.items);
        paging = page.next.map(|next| wanted.after(Some(next)));
    }
    if app.options.json {
        return terminal::print_json(&files);
    }
    if files.is_empty() {
        return terminal::print(app.language().pick("파일이 없어요.", "There are no files."));
    }
    let row = |file: &ArtifactInfo| {
        let at = file.at.to_zoned_datetime(app.zone()).strftime("%Y-%m-%d %H:%M").to_string();
        let ArtifactInfo { name, version, media_type, size, .. } = file;
        let row = json!({"name": name, "version": version, "type": media_type, "bytes": size, "saved": at});
        row.as_object().cloned().unwrap_or_default()
    };
    terminal::print(&show::table::records(
        &files.iter().map(row).collect::<Vec<_>>(),
        app.language(),
    ))
}
