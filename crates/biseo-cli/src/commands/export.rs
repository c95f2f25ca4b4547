//! Where an export goes: to standard output, or to a file that is replaced whole.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use biseo::worded;
use serde::Serialize;
use serde_json::json;

use crate::app::App;
use crate::{show, terminal};

/// UTF-8 with nothing escaped that need not be, indented by two.
pub fn json_bytes(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok((serde_json::to_string_pretty(value)? + "\n").into_bytes())
}

pub fn deliver(app: &App, bytes: &[u8], file: Option<&Path>) -> Result<()> {
    let Some(file) = file.filter(|file| *file != Path::new("-")) else {
        return terminal::print_bytes(bytes);
    };

    save(app, bytes, file)?;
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

pub fn save(app: &App, bytes: &[u8], file: &Path) -> Result<()> {
    refuse_the_store(app, file)?;
    write_whole(file, bytes).with_context(|| format!("cannot write {}", file.display()))
}

fn refuse_the_store(app: &App, file: &Path) -> Result<()> {
    let data = app.data_folder()?.canonicalize().ok();
    let is_store = |file: PathBuf| {
        file.parent() == data.as_deref()
            && file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("biseo.db"))
    };
    ensure!(
        !file.canonicalize().is_ok_and(is_store),
        "{} is the store itself; choose another file",
        file.display()
    );
    Ok(())
}

/// An earlier export is replaced only by a complete new one.
pub fn write_whole(file: &Path, bytes: &[u8]) -> std::io::Result<()> {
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
