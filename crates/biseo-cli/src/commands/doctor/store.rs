//! Whether the store opens, takes writes and is sound. One that is not there yet is not made.

use std::path::Path;

use anyhow::{Context, Result};
use biseo::host::is_url;
use biseo::{Language, Store, User, Webhooks, worded};

use super::{Area, Finding, Report, Status, fault, try_writing};
use crate::app::App;
use crate::commands::care;

const LISTED_FAULTS: usize = 5;

pub(super) async fn check(app: &App, report: &mut Report) {
    match app.location() {
        Ok(url) if is_url(&url) => report.add(Area::Store, "PostgreSQL", at(app, &url).await),
        Ok(folder) => report.add(Area::Store, &folder.to_string_lossy(), at(app, &folder).await),
        Err(error) => report.add(Area::Store, "", [fault(error)]),
    }
}

async fn at(app: &App, location: &Path) -> Vec<Finding> {
    let language = app.language();
    if !is_url(location) && is_unused(location) {
        let made = try_writing(location).context(language.pick(
            "여기에는 저장소를 만들 수 없어요. --data로 쓸 수 있는 폴더를 지정해 주세요",
            "no store can be made here; name a folder that you may write to with --data",
        ));
        return vec![made.map_or_else(fault, |()| none_yet(app))];
    }
    let store = match app.existing_store() {
        Ok(store) => store,
        Err(error) if error.to_string().contains("there is no store in") => {
            return vec![none_yet(app)];
        }
        Err(error) => return vec![fault(error)],
    };
    let opens = language.pick(
        "열리고, 이 버전이 읽는 형식이에요.",
        "It opens, and is in a format that this version reads.",
    );
    let mut findings = vec![(Status::Ok, opens.into())];
    if !app.options.read_only {
        findings.push(takes_writes(&store, language).await.unwrap_or_else(fault));
    }
    findings.push(is_sound(&store, language).await.unwrap_or_else(fault));
    findings
}

/// Opening an empty file would make a store of it, unless `locks` shows that it once was one.
fn is_unused(folder: &Path) -> bool {
    match folder.join("biseo.db").metadata() {
        Ok(file) => file.len() == 0 && !folder.join("locks").exists(),
        Err(error) => error.kind() != std::io::ErrorKind::PermissionDenied,
    }
}

/// A place that the user has named may be mistyped.
fn none_yet(app: &App) -> Finding {
    let language = app.language();
    let later = language.pick(
        "아직 저장소가 없어요. 처음 필요할 때 만들어요.",
        "There is no store here yet. The first command that needs one makes it.",
    );
    match app.options.data {
        None => (Status::Ok, later.into()),
        Some(_) => (
            Status::Warning,
            worded!(
                language,
                "{later} 있어야 한다면 --data를 확인해 주세요.",
                "{later} If you expect one, check --data."
            ),
        ),
    }
}

async fn takes_writes(store: &Store, language: Language) -> Result<Finding> {
    // No user's name is empty, so this needs the right to write and changes nothing.
    let written = Webhooks::new(store.clone(), &[""; 0])?.remove(&User::new("")).await;
    written.context(language.pick(
        "쓸 수 없어요. 쓰기 권한을 주고, 읽기 전용 복제본이 아닌지 확인해 주세요",
        "it takes no writes; grant the right to write, and check that it is no read-only replica",
    ))?;
    Ok((Status::Ok, language.pick("쓸 수 있어요.", "It takes writes.").into()))
}

async fn is_sound(store: &Store, language: Language) -> Result<Finding> {
    let found = store.verify().await?;
    let status = if found.faults.is_empty() { Status::Ok } else { Status::Fault };
    let mut lines = vec![care::verdict(&found, language)];
    lines.extend(found.faults.iter().take(LISTED_FAULTS).cloned());
    let more = language.pick("나머지는 biseo verify로 보세요.", "biseo verify lists the rest.");
    lines.extend((found.faults.len() > LISTED_FAULTS).then(|| more.into()));
    Ok((status, lines.join("\n")))
}
