//! A checkpoint's tensors, read from the file as they are needed.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::Result;
use crate::tensor_file::TensorFile;

/// Hands out each tensor in its expected shape, and knows which nobody has asked for.
pub(super) struct Weights {
    file: TensorFile,
    unused: Mutex<BTreeSet<String>>,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        let file = TensorFile::open(path).map_err(|error| error.to_string())?;
        Ok(Self { unused: Mutex::new(file.names().into_iter().collect()), file })
    }

    /// Checks a tensor's shape, and counts it as used.
    pub fn claim(&self, name: &str, shape: &[usize]) -> Result<()> {
        let found = self.file.shape(name).ok_or_else(|| format!("it lacks {name}"))?;
        if found != shape {
            return Err(format!("{name} has the shape {found:?}, and not {shape:?}"));
        }
        self.unused.lock().unwrap_or_else(PoisonError::into_inner).remove(name);
        Ok(())
    }

    pub fn take(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        self.claim(name, shape)?;
        self.file.numbers(name).map_err(|error| error.to_string())
    }

    /// The file, once every tensor has been claimed.
    pub fn finish(self) -> Result<TensorFile> {
        match self.unused.into_inner().unwrap_or_else(PoisonError::into_inner).first() {
            Some(name) => Err(format!("it has {name}, which is no part of this network")),
            None => Ok(self.file),
        }
    }
}
