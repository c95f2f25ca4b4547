//! Loads the agents of a server again when one of their files is saved, or it asks for that.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use biseo::Language;
use biseo_server::Reloader;

use crate::agents::{Loaded, Loader};
use crate::show::text::{DIM, paint};
use crate::terminal;

/// Looking works on every file system, also in a container's mount, where events do not arrive.
const LOOK_EVERY: Duration = Duration::from_millis(300);
const MAX_ENTRIES: usize = 5000;

type Stamps = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

/// Looks at the folders of `first`, if there are any. Never returns.
pub async fn watch(
    loader: &Loader,
    words: &[String],
    first: Vec<Loaded>,
    server: Reloader,
    language: Language,
) {
    let folders_of =
        |loaded: &[Loaded]| Vec::from_iter(loaded.iter().flat_map(|it| it.folders.clone()));
    let mut folders = folders_of(&first);
    // Its workers must be able to end once it has been replaced.
    drop(first);
    let (mut known, looks) = (stamps(&folders), !folders.is_empty());
    loop {
        tokio::select! {
            () = server.wanted() => {}
            () = tokio::time::sleep(LOOK_EVERY), if looks => if stamps(&folders) == known {
                continue;
            }
        }
        // An editor may write in steps. What is saved from here on is noticed next time.
        tokio::time::sleep(LOOK_EVERY / 3).await;
        known = stamps(&folders);
        match reload(loader, words, &server).await {
            Ok(loaded) => {
                // `serve` looks at no folders, and its standard error is a log.
                if looks {
                    terminal::note(&paint(
                        DIM,
                        language.pick("에이전트를 다시 불러왔어요.", "Reloaded."),
                    ));
                }
                loaded.iter().for_each(Loaded::show_notices);
                folders = folders_of(&loaded);
            }
            Err(error) => {
                terminal::error(&format!("{error:#}"));
                server.report(format!("{error:#}"));
            }
        }
    }
}

async fn reload(loader: &Loader, words: &[String], server: &Reloader) -> Result<Vec<Loaded>> {
    let loaded = loader.load_all(words).await?;
    server.replace(loaded.iter().map(|it| it.agent.clone()).collect()).await?;
    Ok(loaded)
}

/// Not JSON files: tools write those, and an agent would reload itself.
fn stamps(folders: &[PathBuf]) -> Stamps {
    let is_source = |path: &Path| {
        path.ends_with(".env")
            || path.extension().is_some_and(|it| it == "py" || it == "yaml" || it == "yml")
    };
    let is_foreign = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with(['.', '_']) || name == "node_modules" || path.join("pyvenv.cfg").exists()
    };
    let (mut stamps, mut open, mut room) = (Stamps::new(), folders.to_vec(), MAX_ENTRIES);
    while let Some(folder) = open.pop() {
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten().take(room) {
            let path = entry.path();
            room -= 1;
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                open.extend(Some(path).filter(|path| !is_foreign(path)));
            } else if is_source(&path)
                && let Ok(file) = path.metadata()
            {
                stamps.insert(path, (file.modified().ok(), file.len()));
            }
        }
    }
    stamps
}
