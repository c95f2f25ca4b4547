//! `records list`, `import` and `export`.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use biseo::worded;

use crate::app::{App, from_arguments};
use crate::args::{CollectionChoice, Records};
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
        .as_administrator()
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
    format: Option<String>,
) -> Result<()> {
    let runtime = app.runtime_of(&of.agent).await?;
    let collections = runtime.agents().into_iter().flat_map(|agent| agent.collections);
    let known =
        Vec::from_iter(collections.filter(|it| it.name == of.collection).flat_map(|it| it.formats));
    let spelt = |format: &str| format.to_ascii_lowercase().replace("ndjson", "jsonl");
    let by_extension = || Some(spelt(file?.extension()?.to_str()?)).filter(|it| known.contains(it));
    let format =
        format.as_deref().map(spelt).or_else(by_extension).unwrap_or_else(|| "json".into());
    let export = runtime.export(&of.agent, &app.user(), &of.collection, &format).await;
    super::export::deliver(app, &export.map_err(from_arguments)?.bytes, file)
}
