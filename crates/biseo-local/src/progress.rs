//! How slow work is shown to the person who waits for it.

use biseo_when::Language;

/// Hears about work that takes more than a moment. By default it shows nothing and allows all.
///
/// The methods are called from worker threads, and may block.
pub trait Progress: Send + Sync {
    /// `task` begins for `model`. Its `total` is in bytes for a download, and in steps otherwise.
    fn start(&self, _task: Task, _model: &str, _total: u64) {}

    /// `amount` more of the total is done.
    fn advance(&self, _amount: u64) {}

    /// The task has ended, well or not.
    fn finish(&self) {}

    /// A sentence for the user, in their language.
    fn notice(&self, _message: &str) {}

    /// Whether to download `bytes` of `repo`. Asked for a gigabyte or more.
    fn confirm_download(&self, _repo: &str, _bytes: u64) -> bool {
        true
    }
}

/// A kind of slow work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// Getting a model's files from the hub.
    Download,
    /// Turning weights into the form that runs fast.
    Convert,
    /// Reading an agent's instruction, tools and examples.
    ReadPrompt,
    /// Fitting the matcher to an agent's examples.
    Fit,
}

impl Task {
    /// A label for a progress bar.
    pub fn label(self, language: Language) -> &'static str {
        let (korean, english) = match self {
            Self::Download => ("내려받는 중", "Downloading"),
            Self::Convert => ("변환하는 중", "Converting"),
            Self::ReadPrompt => ("도구 설명을 읽는 중", "Reading the tools"),
            Self::Fit => ("예문을 익히는 중", "Learning the examples"),
        };
        language.pick(korean, english)
    }
}

pub(crate) struct Silent;

impl Progress for Silent {}

/// A started task, which finishes when dropped.
pub(crate) struct Bar<'a>(&'a dyn Progress);

impl<'a> Bar<'a> {
    pub(crate) fn start(progress: &'a dyn Progress, task: Task, model: &str, total: u64) -> Self {
        progress.start(task, model, total);
        Self(progress)
    }

    pub(crate) fn advance(&self, amount: u64) {
        self.0.advance(amount);
    }
}

impl Drop for Bar<'_> {
    fn drop(&mut self) {
        self.0.finish();
    }
}
