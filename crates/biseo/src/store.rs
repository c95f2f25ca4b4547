//! Where sessions and records are kept, and the care of that data.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use biseo_core::store::StoreError;
use biseo_store::{Copied, Database, Erased, Filled, Found, Verified};
use jiff::Timestamp;

use crate::Error;

/// A database. Clones share it.
#[derive(Clone)]
pub struct Store {
    /// The database, or the simulator's wrapper of it.
    pub(crate) shared: Arc<dyn biseo_core::store::Store>,
    database: Database,
}

impl Store {
    /// The SQLite store in a folder, or the PostgreSQL store at a `postgres://` URL. The folder and
    /// the tables are made if need be. Any number of processes may open it.
    pub fn open(location: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::of(Database::open(location.as_ref())?))
    }

    /// As [`open`](Self::open), but it is an error if no store is there yet.
    pub fn open_existing(location: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::of(Database::open_existing(location.as_ref())?))
    }

    /// An empty SQLite store that ends with the process.
    pub fn in_memory() -> Result<Self, Error> {
        Ok(Self::of(Database::in_memory()?))
    }

    fn of(database: Database) -> Self {
        Self { shared: Arc::new(database.clone()), database }
    }

    /// Writes all of it, as of one moment, to a new file. It may be in use meanwhile.
    pub async fn back_up(&self, file: impl AsRef<Path>) -> Result<Copied, Error> {
        let file = file.as_ref().to_owned();
        self.blocking(move |it| it.back_up(&file)).await
    }

    /// Fills it from the backup of either kind of store. It must be empty.
    pub async fn restore(&self, file: impl AsRef<Path>) -> Result<Copied, Error> {
        let file = file.as_ref().to_owned();
        self.blocking(move |it| it.restore(&file)).await
    }

    /// Copies all of it into an empty store, and compares the copy before it is kept.
    pub async fn copy_to(&self, target: &Self) -> Result<Copied, Error> {
        let target = target.database.clone();
        self.blocking(move |it| it.copy_to(&target)).await
    }

    /// Checks that every record follows from its receipts, and that each session's log is whole.
    pub async fn verify(&self) -> Result<Verified, Error> {
        self.blocking(Database::verify).await
    }

    /// How many sessions [`prune`](Self::prune) would delete.
    pub async fn count_prunable(
        &self,
        before: Timestamp,
        approval_time: Duration,
    ) -> Result<u64, Error> {
        Ok(self.database.prune(before, approval_time, false).await?)
    }

    /// [Deletes](crate::Session::delete) the sessions whose last turn began before a moment, and
    /// says how many. One stays while it is in use, has an action with an unknown outcome, or has
    /// had an approval waiting for less than `approval_time`, which should be the longest
    /// [`Limits::approval_time`](crate::Limits::approval_time) of the store's agents.
    pub async fn prune(&self, before: Timestamp, approval_time: Duration) -> Result<u64, Error> {
        Ok(self.database.prune(before, approval_time, true).await?)
    }

    /// Writes all that it has of a user as JSON Lines, and says how many lines.
    pub async fn export_user(
        &self,
        user: &str,
        out: impl Write + Send + 'static,
    ) -> Result<u64, Error> {
        let user = user.to_owned();
        self.blocking(move |it| it.export_user(&user, &mut { out })).await
    }

    /// Removes a user's account, sessions, records, memory and files for good. Their receipts stay
    /// as tombstones, which hold only ids.
    pub async fn erase_user(&self, user: &str) -> Result<Erased, Error> {
        let user = user.to_owned();
        self.blocking(move |it| it.erase_user(&user)).await
    }

    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, Error> {
        let database = self.database.clone();
        blocking(move || work(&database)).await
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, StoreError> + Send + 'static,
) -> Result<T, Error> {
    let done = tokio::task::spawn_blocking(work).await;
    Ok(done.map_err(|error| Error::Store(error.to_string()))??)
}

/// Looks at a location, and neither makes nor migrates a store. It fails where opening would.
pub fn examine_store(location: &Path) -> Result<Found<Store>, Error> {
    Ok(match Database::examine(location)? {
        Found::Nothing => Found::Nothing,
        Found::Older => Found::Older,
        Found::Current(database) => Found::Current(Store::of(database)),
    })
}

/// A store's kind and where it is, with no password.
pub fn place_of(store: &Store) -> String {
    store.database.place()
}

/// As [`Store::restore`], but the backup is checked before a store is made for it.
pub async fn restore_into(location: PathBuf, file: PathBuf) -> Result<Filled, Error> {
    blocking(move || Database::restore_into(&location, &file)).await
}

/// As [`Store::copy_to`], but a failure leaves no new SQLite store.
pub async fn copy_into(location: PathBuf, from: &Store) -> Result<Filled, Error> {
    from.blocking(move |it| it.copy_into(&location)).await
}
