//! The error inside this crate.

use biseo_core::store::StoreError;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// A [`StoreError`] that `?` can make from the errors of the databases and of JSON.
#[derive(Clone, Debug)]
pub(crate) struct Error(pub StoreError);

impl Error {
    pub const STALE: Self = Self(StoreError::Stale);

    pub fn failed(message: impl Into<String>) -> Self {
        Self(StoreError::Failed(message.into()))
    }

    pub fn damaged(what: impl std::fmt::Display) -> Self {
        Self::failed(format!("the store is damaged ({what}); restore it from a backup"))
    }

    /// Names where it happened.
    pub fn at(self, place: impl std::fmt::Display) -> Self {
        Self::failed(format!("{place}: {}", self.0))
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::damaged(error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::failed(error.to_string())
    }
}

impl From<Error> for StoreError {
    fn from(Error(error): Error) -> Self {
        error
    }
}
