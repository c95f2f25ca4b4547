//! `records list`, `import` and `export`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use biseo::worded;
use clap::ValueEnum;
use serde_json::json;

use crate::app::{App, from_arguments};
use crate::args::{CollectionChoice, FileFormat, Records};
use crate::{show, terminal};

pub async fn run(app: &App, command: Records) -> Result<ExitCode> {
    match command {
        Records::List { of, session } => list(app, &of, session.as_deref()).await?,
        Records::Import { of, file, yes, session } => {
            return import(app, &of, &file, yes, session.as_deref()).await;
        }
        Records::Export { of, file, format } => export(app, &of, file.as_deref(), format).await?,
    }
    Ok(ExitCode::SUCCESS)
}

async fn list(app: &App, of: &CollectionChoice, session: Option<&str>) -> Result<()> {
    let (runtime, user) = (app.runtime_of(&of.agent).await?, app.user());
    let records = match session {
        Some(id) => {
            runtime
                .session(&of.agent, &user, id)
                .map_err(from_arguments)?
                .records(&of.collection)
                .await?
        }
        None => runtime.records(&of.agent, &user, &of.collection).await?,
    };
    match app.options.json {
        true => terminal::print_json(&records),
        false => terminal::print(&show::table::records(&records, app.language())),
    }
}

async fn import(
    app: &App,
    of: &CollectionChoice,
    file: &Path,
    yes: bool,
    session: Option<&str>,
) -> Result<ExitCode> {
    let (runtime, user) = (app.runtime_of(&of.agent).await?, app.user().language(app.language()));
    let session = match session {
        Some(id) => runtime.session(&of.agent, &user, id),
        None => runtime.new_session(&of.agent, &user),
    };
    let turn = session
        .map_err(from_arguments)?
        .import(&of.collection, &super::read_file(file)?, yes)
        .await;
    let (name, language) = (file.display(), app.language());
    let turn = turn.with_context(|| {
        worded!(
            language,
            "{name}에서 아무것도 가져오지 않았어요",
            "nothing was imported from {name}"
        )
    })?;
    super::turns::conclude(app, &runtime, turn).await
}

async fn export(
    app: &App,
    of: &CollectionChoice,
    file: Option<&Path>,
    format: Option<FileFormat>,
) -> Result<()> {
    let by_extension = || FileFormat::from_str(file?.extension()?.to_str()?, true).ok();
    let format = format.or_else(by_extension).unwrap_or(FileFormat::Json);
    let runtime = app.runtime_of(&of.agent).await?;
    let bytes = runtime.export(&of.agent, &app.user(), &of.collection, format.into()).await?;
    let Some(file) = file.filter(|file| *file != Path::new("-")) else {
        return terminal::print_bytes(&bytes);
    };

    let data = app.data_folder()?.canonicalize()?;
    let is_store = |file: PathBuf| {
        file.parent() == Some(&data)
            && file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("biseo.db"))
    };
    ensure!(
        !file.canonicalize().is_ok_and(is_store),
        "{} is the store itself; choose another file",
        file.display()
    );
    write_whole(file, &bytes).with_context(|| format!("cannot write {}", file.display()))?;
    let name = file.display().to_string();
    match app.options.json {
        true => terminal::print_json(&json!({"file": name})),
        false => terminal::print(&show::text::line(&worded!(
            app.language(),
            "내보냈어요: {name}",
            "Exported to {name}"
        ))),
    }
}

/// An earlier export is replaced only by a complete new one.
fn write_whole(file: &Path, bytes: &[u8]) -> std::io::Result<()> {
    if file.metadata().is_ok_and(|existing| !existing.is_file()) {
        // A pipe or device cannot be replaced.
        return std::fs::write(file, bytes);
    }
    let file = file.canonicalize().or_else(|_| std::path::absolute(file))?;
    let mut draft = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(&file))?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&file).map(drop).map_err(|failure| failure.error)
}
