//! The files that an agent's author leaves in the data folder, beside the store.

use std::io;
use std::path::{Path, PathBuf};

use biseo_eval::Report;

const KEPT_REPORTS: usize = 30;

/// The file of the examples that were added to an agent that has no folder.
pub fn added_examples(data: &Path, agent: &str) -> PathBuf {
    data.join("examples").join(format!("{agent}.yaml"))
}

/// Keeps a report for the web UI, in place of the agent's oldest beyond thirty.
pub fn keep_report(data: &Path, report: &Report) -> io::Result<()> {
    let folder = reports_folder(data, &report.agent);
    std::fs::create_dir_all(&folder)?;
    let file = folder.join(format!("{}.json", report.at.strftime("%Y%m%dT%H%M%S%3f")));
    let draft = file.with_extension("draft");
    std::fs::write(&draft, serde_json::to_vec(report)?)?;
    std::fs::rename(draft, file)?;
    reports(data, &report.agent)
        .iter()
        .skip(KEPT_REPORTS)
        .try_for_each(|(_, old)| std::fs::remove_file(old))
}

/// Each kept report's id and file, newest first.
pub(crate) fn reports(data: &Path, agent: &str) -> Vec<(String, PathBuf)> {
    let files = std::fs::read_dir(reports_folder(data, agent)).into_iter().flatten().flatten();
    let mut all = Vec::from_iter(files.filter_map(|file| {
        Some((file.file_name().to_str()?.strip_suffix(".json")?.to_owned(), file.path()))
    }));
    all.sort_by(|a, b| b.cmp(a));
    all
}

fn reports_folder(data: &Path, agent: &str) -> PathBuf {
    data.join("evaluations").join(agent)
}
