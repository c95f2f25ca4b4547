//! Why the runtime could not do what a program asked.

use biseo_core::store::StoreError;
use biseo_core::view::{Turn, Verdict};

/// A failure of the runtime. What goes wrong inside a turn is reported by the [`Turn`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An agent is defined wrongly.
    #[error("{0}")]
    Definition(String),
    /// A message, name or file cannot be accepted.
    #[error("{0}")]
    Input(String),
    /// There is no such thing. Another user's looks exactly the same.
    #[error("{0}")]
    NotFound(String),
    /// A session with this id has been stored before.
    #[error("{0}")]
    AlreadyExists(String),
    /// The user may not do this.
    #[error("{0}")]
    Forbidden(String),
    /// The approval has been decided before.
    #[error("this approval no longer waits: {}", match .0 {
        Verdict::Approved => "it has been approved already",
        Verdict::Rejected => "it was rejected",
        Verdict::Expired => "it has expired",
        _ => "a newer proposal has taken its place, or its data has changed",
    })]
    AlreadyDecided(Verdict),
    /// The idempotency key was first used with another message.
    #[error("this request id was used for another message; give each message its own")]
    KeyReused,
    /// Another turn holds the session.
    #[error("another turn is still running in this session; try again when it has finished")]
    Busy,
    /// The turn ended without the structured answer.
    #[error("{reason}")]
    #[non_exhaustive]
    NoOutput {
        /// Its reply, or why its answer does not fit the type.
        reason: String,
        /// The turn, with what it has stored and what waits for a yes.
        turn: Box<Turn>,
    },
    /// The store failed.
    #[error("{0}")]
    Store(String),
}

impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Busy => Self::Busy,
            other => Self::Store(other.to_string()),
        }
    }
}

/// The longest name of a user, session or request.
const MAX_NAME_CHARS: usize = 200;

/// Refuses a name that is blank, too long, or would not print as itself.
pub(crate) fn check_name(what: &str, name: &str) -> Result<(), Error> {
    let too_long = name.chars().nth(MAX_NAME_CHARS).is_some();
    if biseo_core::text::is_blank(name) || too_long || name.chars().any(char::is_control) {
        let rule = format!("1 to {MAX_NAME_CHARS} characters, with no control characters");
        return Err(Error::Input(format!("a {what} must have {rule}")));
    }
    Ok(())
}

pub(crate) fn not_found(what: &str, id: &str, user: &crate::User) -> Error {
    Error::NotFound(format!("user {:?} has no {what} {id:?}", user.name()))
}
