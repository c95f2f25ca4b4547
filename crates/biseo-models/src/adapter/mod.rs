//! What every provider shares: the translation to and from `rig-core`, HTTP, and retries.
//!
//! A provider adds a rig wire, and corrects the bodies and frames that the wire gets wrong.

pub(crate) mod endpoint;
pub(crate) mod failure;
pub(crate) mod http;
pub(crate) mod reply;
pub(crate) mod request;
pub(crate) mod retry;

/// The first `limit` characters of `text`, with a mark if there were more.
fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
