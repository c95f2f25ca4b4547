//! Korean and English dates as people type them.

mod language;

pub use language::Language;
