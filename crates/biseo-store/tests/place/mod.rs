//! Where a test keeps its store. With `BISEO_TEST_POSTGRES` set to a URL, the same tests run there.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

/// The folder, or a schema that stands for it.
pub fn of(folder: &Path) -> PathBuf {
    let Ok(url) = std::env::var("BISEO_TEST_POSTGRES") else { return folder.into() };
    let mut hasher = DefaultHasher::new();
    folder.hash(&mut hasher);
    let joint = if url.contains('?') { '&' } else { '?' };
    format!("{url}{joint}schema=test_{:x}", hasher.finish()).into()
}
