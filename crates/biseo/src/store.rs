//! Where sessions and records are kept.

use std::path::Path;
use std::sync::Arc;

use biseo_store::Sqlite;

use crate::Error;

/// A database. Clones share it.
#[derive(Clone)]
pub struct Store(pub(crate) Arc<dyn biseo_core::store::Store>);

impl Store {
    /// The SQLite store in a folder, which is made if need be. Several processes may open it.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self(Arc::new(Sqlite::open(folder.as_ref())?)))
    }

    /// An empty SQLite store that ends with the process.
    pub fn in_memory() -> Result<Self, Error> {
        Ok(Self(Arc::new(Sqlite::in_memory()?)))
    }
}
