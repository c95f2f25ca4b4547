//! Reads and writes `.ics` files (RFC 5545), and expands their recurrence rules.
//!
//! ```
//! use biseo_ical::{Rule, read};
//! use jiff::{civil::date, tz::TimeZone};
//!
//! let file = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:월례 회의\n\
//!     DTSTART;TZID=Korea Standard Time:20260130T100000\n\
//!     RRULE:FREQ=MONTHLY;BYDAY=-1FR\nEND:VEVENT\nEND:VCALENDAR\n";
//! let meeting = &read(file.as_bytes()).unwrap().entries[0];
//! assert_eq!(meeting.time_zone.as_deref(), Some("Asia/Seoul"));
//!
//! let rule: Rule = meeting.rrule.as_deref().unwrap().parse()?;
//! let (start, zone) = (date(2026, 1, 30).at(10, 0, 0, 0), TimeZone::get("Asia/Seoul")?);
//! assert_eq!(rule.days(start, &zone, date(2026, 7, 1)).next(), Some(date(2026, 7, 31)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Why no calendar library
//!
//! `rrule`, `icalendar`, `calcard` and `ical_rust` bring chrono-tz, a second zone database beside
//! jiff's. `ical` only splits lines, and decodes them before it unfolds them, which fails on a fold
//! inside a character. `rfc5545-types` has date types of its own and expands no rule.
//!
//! # Limits
//!
//! - Time and memory are linear in the size of a file; the caller limits that size. Components
//!   nest at most 8 deep. Text is UTF-8, UTF-16 with a BOM, or CP949.
//! - A series has one rule, in the Gregorian calendar, and at most one occurrence a day, always at
//!   the same times on the clock, even across a change of the clocks. Seconds are dropped.
//! - A single entry that starts or ends in the second pass of a repeated hour is kept in UTC.
//! - [`Rule::days`] ends with the year 9999, or after a century's worth of periods in a row (100
//!   years, 1,200 months, ...) without an occurrence.
//! - A zone with a known name follows the IANA database, whatever the file's `VTIMEZONE` says. Any
//!   other takes an IANA zone that changes its clocks alike, or its fixed offset, or is a fault.
//! - `RANGE=THISANDFUTURE` changes only the occurrence that it names. [`Calendar::left_out`] tells
//!   of that and of other losses, but for people's roles and replies and an alarm's kind and text.

mod entry;
mod fault;
mod read;
mod rule;
mod text;
mod time;
mod write;
mod zone;

pub use entry::{Calendar, Entry, Person};
pub use fault::Fault;
pub use read::{is_calendar, read};
pub use rule::{Rule, RuleError};
pub use write::write;
