//! Model files: from a folder, or from the Hugging Face hub into a cache, once.
//!
//! A repository's files lie in `CACHE/models/OWNER--NAME`. A file there under its own name is
//! complete and checked; all of them come from the commit in `.revision`.

mod error;
mod remote;
#[cfg(test)]
pub(crate) mod test_server;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fmt};

pub use error::HubError;
use remote::Remote;

use crate::progress::{Bar, Progress, Silent, Task};

/// A download of this size or more needs the user's consent.
const ASK_FROM_BYTES: u64 = 1_000_000_000;

/// Where models come from and where they are kept.
#[derive(Clone)]
pub struct Hub {
    cache: PathBuf,
    endpoint: String,
    token: Option<String>,
    pub(crate) offline: bool,
    stall_timeout: Duration,
    progress: Arc<dyn Progress>,
    pub(crate) gives_way: bool,
}

impl Hub {
    /// The public hub, cached in `cache`. It reads no environment variable.
    pub fn new(cache: impl Into<PathBuf>) -> Self {
        Self {
            cache: cache.into(),
            endpoint: "https://huggingface.co".into(),
            token: None,
            offline: false,
            stall_timeout: Duration::from_secs(30),
            progress: Arc::new(Silent),
            gives_way: false,
        }
    }

    /// The hub as `BISEO_CACHE`, `HF_ENDPOINT`, `HF_TOKEN`, `HF_HUB_OFFLINE` and
    /// `HF_HUB_DOWNLOAD_TIMEOUT` describe it.
    pub fn from_env() -> Self {
        let variable = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let cache = env::var_os("BISEO_CACHE")
            .filter(|folder| !folder.is_empty())
            .map(PathBuf::from)
            .or_else(|| Some(dirs::cache_dir()?.join("biseo")))
            .unwrap_or_else(|| ".biseo-cache".into());
        let mut hub = Self::new(cache);
        hub.token = variable("HF_TOKEN").map(|token| token.trim().to_owned());
        hub.offline = variable("HF_HUB_OFFLINE")
            .is_some_and(|value| matches!(&*value.to_lowercase(), "1" | "on" | "yes" | "true"));
        if let Some(seconds) =
            variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|s| s.parse::<u32>().ok())
        {
            hub.stall_timeout = Duration::from_secs(seconds.into());
        }
        match variable("HF_ENDPOINT") {
            Some(endpoint) => hub.with_endpoint(&endpoint),
            None => hub,
        }
    }

    /// Downloads from a mirror of the hub.
    pub fn with_endpoint(mut self, url: &str) -> Self {
        self.endpoint = url.trim_end_matches('/').to_owned();
        self
    }

    /// Reports slow work to `progress`, and asks it before large downloads.
    pub fn with_progress(mut self, progress: Arc<dyn Progress>) -> Self {
        self.progress = progress;
        self
    }

    /// Its models run at a lower priority than the rest of the process, as a server wants (Linux).
    #[doc(hidden)]
    pub fn giving_way(mut self) -> Self {
        self.gives_way = true;
        self
    }

    /// The folder that holds downloads and everything computed from them.
    pub fn cache_dir(&self) -> &Path {
        &self.cache
    }

    /// The folder with all these files of `model`, if they are on disk. It touches no network.
    ///
    /// `model` is a folder, or else a repository such as `Qwen/Qwen3-1.7B`.
    pub(crate) fn cached(&self, model: &str, files: &[&str]) -> Option<PathBuf> {
        let folder = self.folder(model).ok()?;
        absent(&folder, files).is_empty().then_some(folder)
    }

    /// The folder with all these files of `model`, after downloading those that are not on disk.
    ///
    /// It blocks, also while another process downloads the same model.
    pub(crate) fn fetch(&self, model: &str, files: &[&str]) -> Result<PathBuf, HubError> {
        let folder = self.folder(model)?;
        let missing = |file: &str| HubError::Missing { model: model.into(), file: file.into() };
        if let Some(file) = files.iter().find(|file| !file.split('/').all(is_plain_name)) {
            return Err(missing(file));
        }
        match absent(&folder, files).first() {
            None => {}
            Some(file) if Self::is_folder(model) => return Err(missing(file)),
            Some(_) if self.offline => {
                return Err(HubError::Offline { model: model.into() });
            }
            Some(_) => self.download(model, &folder, files)?,
        }
        Ok(folder)
    }

    pub(crate) fn progress(&self) -> &dyn Progress {
        &*self.progress
    }

    /// Whether `model` names the user's own folder, which is never written to.
    pub(crate) fn is_folder(model: &str) -> bool {
        Path::new(model).is_dir()
    }

    fn folder(&self, model: &str) -> Result<PathBuf, HubError> {
        if Self::is_folder(model) {
            return Ok(model.into());
        }
        Ok(self.cache.join("models").join(repo_folder_name(model)?))
    }

    fn download(&self, repo: &str, folder: &Path, files: &[&str]) -> Result<(), HubError> {
        let _lock = lock(&folder.join(".lock"))?;
        // Whoever held the lock may have done the work.
        let files = absent(folder, files);
        if files.is_empty() {
            return Ok(());
        }

        let pin = folder.join(".revision");
        let mut revision = fs::read_to_string(&pin).ok().filter(|text| is_plain_name(text));
        let remote = Remote::new(self, repo)?;
        let mut listings = Vec::new();
        for file in files {
            let listing = remote.look_up(revision.as_deref().unwrap_or("main"), file)?;
            revision.get_or_insert_with(|| listing.revision.clone());
            listings.push(listing);
        }

        let sum = |sizes: &mut dyn Iterator<Item = u64>| sizes.fold(0, u64::saturating_add);
        let total = sum(&mut listings.iter().filter_map(|listing| listing.size));
        let resumed = sum(&mut listings.iter().map(|listing| listing.received(folder)));
        let remaining = total.saturating_sub(resumed);
        if remaining >= ASK_FROM_BYTES && !self.progress.confirm_download(repo, remaining) {
            return Err(HubError::Declined { model: repo.into() });
        }

        if let Some(revision) = revision {
            write_atomically(&pin, |file| file.write_all(revision.as_bytes()))
                .map_err(HubError::disk(&pin))?;
        }
        let bar = Bar::start(self.progress(), Task::Download, repo, total);
        bar.advance(resumed);
        listings.iter().try_for_each(|listing| remote.download(listing, folder, &bar))
    }
}

// By hand, because the token and the endpoint's password must not be printed.
impl fmt::Debug for Hub {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hub").field("cache", &self.cache).finish_non_exhaustive()
    }
}

/// `OWNER--NAME` for the repository `OWNER/NAME`.
pub(crate) fn repo_folder_name(repo: &str) -> Result<String, HubError> {
    match repo.split_once('/') {
        Some((owner, name))
            if is_plain_name(owner) && is_plain_name(name) && !repo.contains("--") =>
        {
            Ok(format!("{owner}--{name}"))
        }
        _ => Err(HubError::BadName { name: repo.into() }),
    }
}

/// Waits for the lock at `path`, which is held until the file is dropped or the process ends.
pub(crate) fn lock(path: &Path) -> Result<File, HubError> {
    create_parent(path)
        .and_then(|()| File::create(path))
        .and_then(|file| file.lock().map(|()| file))
        .map_err(HubError::disk(path))
}

/// Writes a file that appears whole or not at all, creating its folder.
pub(crate) fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    create_parent(path)?;
    let folder = path.parent().unwrap_or(Path::new("."));
    // `create_new` gives the usual permissions, where a plain temporary file is private.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    write(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn absent<'a>(folder: &Path, files: &[&'a str]) -> Vec<&'a str> {
    let is_absent = |file: &&str| !folder.join(file).is_file();
    files.iter().copied().filter(is_absent).collect()
}

/// Whether `name` is safe as one part of both a path and a URL.
fn is_plain_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    !name.is_empty() && !name.starts_with('.') && name.chars().all(is_allowed)
}
