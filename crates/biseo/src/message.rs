//! A user's message, and how it is to be handled.

use std::sync::Arc;

use crate::Error;
use crate::error::check_name;

const MAX_CHARS: usize = 100_000;

pub(crate) type TextListener = Arc<dyn Fn(&str) + Send + Sync>;

/// What [`Session::send`](crate::Session::send) takes. Any string converts into one.
#[derive(Clone)]
pub struct Message {
    pub(crate) text: String,
    pub(crate) key: Option<String>,
    pub(crate) approved: bool,
    pub(crate) on_text: Option<TextListener>,
}

impl Message {
    /// A message of up to 100,000 characters.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), key: None, approved: false, on_text: None }
    }

    /// An idempotency key. Sending it to the session again gives the first turn's result, and
    /// finishes that turn if it was interrupted.
    pub fn key(mut self, key: impl Into<String>) -> Self {
        self.key = Some(key.into());
        self
    }

    /// Whether the user says yes in advance to what this turn proposes. The guard still applies.
    pub fn approved(mut self, approved: bool) -> Self {
        self.approved = approved;
        self
    }

    /// Receives the model's text as it arrives. That text is unchecked: only the turn's reply counts.
    pub fn on_text(mut self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.on_text = Some(Arc::new(listener));
        self
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        check_length(&self.text)?;
        if biseo_core::text::is_blank(&self.text) {
            return Err(Error::Input("the message is empty".into()));
        }
        self.key.as_deref().map_or(Ok(()), |key| check_name("request id", key))
    }
}

pub(crate) fn check_length(text: &str) -> Result<(), Error> {
    match text.chars().nth(MAX_CHARS) {
        Some(_) => Err(Error::Input(format!(
            "a message may have {MAX_CHARS} characters at most; split it up"
        ))),
        None => Ok(()),
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}
