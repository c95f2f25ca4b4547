//! Reads mails, and removes their quoted history, signatures and disclaimers.
//!
//! This crate is internal. Programs use `biseo::mail`, and only what that re-exports is stable.
//!
//! [`Mail::parse`] and [`Mailbox`] turn files into text. [`clean`] leaves of that text what the
//! sender wrote or forwarded, in Korean or English. When it is unsure, it keeps.
//!
//! ```
//! let cleaned = biseo_mail::clean("Re: Lunch", "Noon works.\n\nSent from my iPhone");
//! assert_eq!(cleaned.body, "Noon works.");
//! assert_eq!(cleaned.removed[0].kind, biseo_mail::RemovedKind::Signature);
//! ```

mod clean;
mod read;

pub use clean::{Cleaned, Removed, RemovedKind, clean, email_state};
pub use read::{Mail, MailError, Mailbox};
