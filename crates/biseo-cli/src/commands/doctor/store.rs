//! Whether the store opens, takes writes and is sound. It is neither made nor migrated.

use std::path::Path;

use anyhow::{Context, Result};
use biseo::host::{Found, examine_store, is_url};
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
    let store = match examine_store(location) {
        Ok(Found::Current(store)) => store,
        Ok(Found::Older) => return vec![older(language)],
        Ok(Found::Nothing) if is_url(location) => return vec![none_yet(app)],
        Ok(Found::Nothing) => {
            let made = try_writing(location).context(language.pick(
                "여기에는 저장소를 만들 수 없어요. --data로 쓸 수 있는 폴더를 지정해 주세요",
                "no store can be made here; name a folder that you may write to with --data",
            ));
            return vec![made.map_or_else(fault, |()| none_yet(app))];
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

fn older(language: Language) -> Finding {
    let words = language.pick(
        "이전 형식이라 더 검사하지 않았어요. 다른 명령은 이 저장소를 새 형식으로 바꾸니, 먼저 이전 버전으로 백업해 주세요.",
        "It is in an older format, and was not checked further. Any other command migrates it, so first take a backup with the old version.",
    );
    (Status::Warning, words.into())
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
