//! Laya checkpoints: where they come from, and their turn on the CPU.

mod checkpoint;
mod network;
mod tokenizer;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use biseo_when::Language;

pub use self::checkpoint::Checkpoint;
pub use self::network::{Scores, Sequence};
pub use self::tokenizer::{Tokenizer, Tokens};
use crate::hub::{Hub, HubError};
use crate::queue::Queue;

/// The repository of the published checkpoints.
pub const PUBLISHED: &str = "convaiinnovations/laya";

const MAX_WAITING: usize = 256;
const MAX_LOADED: usize = 2;
/// How long the hub's no stands, so that not every decision waits for another.
const ASK_AGAIN_AFTER: Duration = Duration::from_mins(10);

/// The checkpoints of one repository or folder: one at its root, and perhaps others in subfolders.
pub struct Checkpoints {
    source: Source,
    shelf: Queue<Shelf>,
}

#[derive(Clone)]
struct Source {
    hub: Hub,
    name: String,
    quantised: bool,
}

#[derive(Default)]
struct Shelf {
    /// By subfolder, the last used last.
    loaded: Vec<(&'static str, Checkpoint)>,
    /// The subfolders that the source does not have.
    lacking: Vec<&'static str>,
    refusals: HashMap<&'static str, (Instant, HubError)>,
}

/// Why a checkpoint did not run. Each says what to do.
#[derive(Debug)]
pub enum CheckpointError {
    /// Its files cannot be had.
    Unobtainable(String),
    /// Its files are not a checkpoint's.
    Unusable(String),
    /// Too many wait for it.
    Busy(String),
}

impl Checkpoints {
    /// Nothing is read until one is used.
    pub fn new(hub: Hub, repo_or_folder: String, quantised: bool) -> Self {
        let shelf = Queue::new(MAX_WAITING, hub.gives_way);
        Self { source: Source { hub, name: repo_or_folder, quantised }, shelf }
    }

    /// Tells whoever follows the hub's progress.
    pub fn notice(&self, message: &str) {
        self.source.hub.progress().notice(message);
    }

    /// Runs `work` on a thread of its own, with the checkpoint in `subfolder` or else the root's.
    /// Its second argument says whether anyone still waits.
    pub async fn with<R: Send + 'static>(
        &self,
        subfolder: &'static str,
        language: Language,
        work: impl FnOnce(&Checkpoint, &(dyn Fn() -> bool + Sync)) -> R + Send + 'static,
    ) -> Result<R, CheckpointError> {
        let (source, caller) = (self.source.clone(), Arc::new(()));
        let waiting = Arc::downgrade(&caller);
        let job = self.shelf.start(language, move |shelf| {
            let checkpoint = shelf.take_out(&source, subfolder, language)?;
            Ok(work(checkpoint, &|| waiting.strong_count() > 0))
        });
        let job = job.await.map_err(|error| CheckpointError::Busy(error.to_string()))?;
        job.await.map_err(|error| CheckpointError::Unusable(error.to_string()))?
    }
}

impl Shelf {
    fn take_out(
        &mut self,
        source: &Source,
        subfolder: &'static str,
        language: Language,
    ) -> Result<&Checkpoint, CheckpointError> {
        let subfolder = if self.lacking.contains(&subfolder) { "" } else { subfolder };
        if let Some(place) = self.loaded.iter().position(|(name, _)| *name == subfolder) {
            self.loaded[place..].rotate_left(1);
            return Ok(&self.loaded[self.loaded.len() - 1].1);
        }
        if let Some((_, refusal)) =
            self.refusals.get(subfolder).filter(|it| it.0.elapsed() < ASK_AGAIN_AFTER)
        {
            return Err(CheckpointError::Unobtainable(refusal.message(language)));
        }
        let files = checkpoint::FILES.map(|file| within(subfolder, file));
        let folder = match source.hub.fetch(&source.name, &files.each_ref().map(String::as_str)) {
            Ok(folder) => folder.join(subfolder),
            Err(HubError::Missing { file, .. })
                if file == files[0] && !subfolder.is_empty() && source.name != PUBLISHED =>
            {
                self.lacking.push(subfolder);
                return self.take_out(source, "", language);
            }
            Err(error) => {
                let message = error.message(language);
                self.refusals.extend(
                    (source.name == PUBLISHED).then(|| (subfolder, (Instant::now(), error))),
                );
                return Err(CheckpointError::Unobtainable(message));
            }
        };
        self.loaded.drain(..self.loaded.len().saturating_sub(MAX_LOADED - 1));
        let checkpoint = Checkpoint::load(&folder, source, subfolder).map_err(|fault| {
            let folder = folder.display();
            CheckpointError::Unusable(language.pick(
                format!("{folder}의 Laya 체크포인트를 쓸 수 없어요({fault}). 파일을 다시 받거나 다른 체크포인트를 골라 주세요."),
                format!("The Laya checkpoint in {folder} cannot be used: {fault}. Get its files again, or choose another."),
            ))
        })?;
        Ok(&self.loaded.push_mut((subfolder, checkpoint)).1)
    }
}

fn within(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}
