//! Prompt prefixes that were read once, on disk, so that a new process need not read them again.
//!
//! It is only a cache: what cannot be written or read back is computed anew.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use candle_core::{Device, Tensor};

use super::weights::{digest, entries, stamp};
use crate::hub::write_atomically;

/// Past this size, the prefixes that were used longest ago are deleted.
const MOST_BYTES: u64 = 2 << 30;

pub(super) struct PrefixStore {
    folder: PathBuf,
    /// Tells the weights from all others, since a prefix holds only for those that read it.
    weights: String,
    most_bytes: u64,
}

impl PrefixStore {
    pub fn new(cache: &Path, model: &str, weights: &Path) -> Self {
        Self {
            folder: cache.join("prefixes"),
            weights: format!("{model} {}", stamp(weights)),
            most_bytes: MOST_BYTES,
        }
    }

    pub fn load(&self, tokens: &[u32]) -> Option<Vec<Tensor>> {
        let path = self.path(tokens);
        let mut tensors = candle_core::safetensors::load(&path, &Device::Cpu).ok()?;
        let _ = File::options()
            .append(true)
            .open(&path)
            .and_then(|file| file.set_modified(SystemTime::now()));
        (0..tensors.len()).map(|index| tensors.remove(&index.to_string())).collect()
    }

    pub fn save(&self, tokens: &[u32], snapshot: &[Tensor]) -> io::Result<()> {
        let named = snapshot.iter().enumerate().map(|(index, tensor)| (index.to_string(), tensor));
        let bytes = safetensors::serialize(named, None).map_err(io::Error::other)?;
        self.shrink_to(self.most_bytes.saturating_sub(bytes.len() as u64));
        write_atomically(&self.path(tokens), |file| file.write_all(&bytes))
    }

    fn path(&self, tokens: &[u32]) -> PathBuf {
        let key = digest(format!("{} {tokens:?}", self.weights).as_bytes());
        self.folder.join(format!("{key}.safetensors"))
    }

    fn shrink_to(&self, bytes: u64) {
        let describe = |path| {
            let file = fs::metadata(&path).ok()?;
            Some((file.modified().ok()?, file.len(), path))
        };
        let mut files: Vec<_> = entries(&self.folder).filter_map(describe).collect();
        files.sort();
        let mut kept = 0;
        for (_, size, path) in files.into_iter().rev() {
            kept += size;
            if kept > bytes {
                let _ = fs::remove_file(path);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_prefix_unused_for_longest_makes_room() {
        let cache = tempfile::tempdir().unwrap();
        let mut store = PrefixStore::new(cache.path(), "model", Path::new("weights"));
        store.most_bytes = 9000;
        let snapshot = [Tensor::new(&[0.5f32; 1000], &Device::Cpu).unwrap()];
        for token in [1, 2] {
            store.save(&[token], &snapshot).unwrap();
            let file = File::options().append(true).open(store.path(&[token])).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(token.into())).unwrap();
        }
        assert!(store.load(&[1]).is_some());
        store.save(&[3], &snapshot).unwrap();
        assert_eq!([1, 2, 3].map(|token| store.load(&[token]).is_some()), [true, false, true]);

        let other = PrefixStore::new(cache.path(), "other", Path::new("weights"));
        assert!(other.load(&[1]).is_none());
    }
}
