//! The crate, through its public functions.

mod answers;
mod cases;
mod describing;
mod finding;
mod holidays;
mod moving;
mod properties;
mod searching;

use biseo_when::{Resolved, resolve};
use jiff::ZonedDateTime;

/// A Wednesday morning in Seoul.
fn now() -> ZonedDateTime {
    "2026-07-08T10:00+09:00[Asia/Seoul]".parse().unwrap()
}

#[track_caller]
fn at(words: &str) -> Resolved {
    resolve(words, &now()).unwrap_or_else(|unclear| panic!("{words}: {unclear}"))
}
