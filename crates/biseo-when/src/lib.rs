//! Korean and English dates as people type them.
//!
//! This crate is internal. Programs use `biseo::when`, and only what that re-exports is stable.
//!
//! Words become a date by fixed conventions, or else a question: never a guess.
//!
//! ```
//! use biseo_when::{Language, answer, resolve};
//!
//! let now = "2026-07-08T10:00+09:00[Asia/Seoul]".parse()?;
//! let meeting = resolve("다음 주 화요일 세 시", &now)?;
//! assert_eq!(meeting.describe(Language::Korean, now.date()), "7월 14일(화) 15:00");
//!
//! let unclear = resolve("내일 8시", &now).unwrap_err();
//! assert_eq!(unclear.question(Language::Korean), "오전 8시인가요, 저녁 8시인가요?");
//! assert_eq!(answer("내일 8시", "저녁이요", &now).as_deref(), Some("내일 저녁 8시"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod calendar;
mod describe;
mod find;
mod holidays;
mod language;
mod lex;
mod parse;
mod resolve;
mod resolved;
mod rule;
mod unclear;
mod when;
mod zones;

pub use answer::answer;
pub use find::find;
pub use language::Language;
pub use resolve::{period, reschedule, resolve};
pub use resolved::{Period, Resolved};
pub use unclear::Unclear;
pub use when::When;

/// The most characters that a date phrase may have. A longer one gives a question.
pub const MAX_CHARS: usize = 200;
