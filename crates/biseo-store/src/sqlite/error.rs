//! Turns what can go wrong inside SQLite into messages that say what to do.

use biseo_core::store::StoreError;
use rusqlite::ErrorCode;

pub(super) type Result<T> = std::result::Result<T, Error>;

/// A [`StoreError`] that `?` can make from the errors of SQLite and JSON.
#[derive(Debug)]
pub(super) struct Error(pub StoreError);

impl Error {
    pub fn failed(message: impl Into<String>) -> Self {
        Self(StoreError::Failed(message.into()))
    }

    pub fn damaged(what: impl std::fmt::Display) -> Self {
        Self::failed(format!("the store is damaged ({what}); restore it from a backup"))
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let advice = match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                return Self::damaged(error);
            }
            Some(ErrorCode::DiskFull) => "; free some disk space and try again",
            Some(ErrorCode::DatabaseBusy) => "; another program keeps it locked",
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                "; check that you may write to the data folder"
            }
            _ => "",
        };
        Self::failed(format!("the store failed: {error}{advice}"))
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::damaged(error)
    }
}
