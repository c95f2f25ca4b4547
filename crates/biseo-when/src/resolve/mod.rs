//! From a [`Phrase`](crate::parse::Phrase) to the calendar, by the conventions.

mod book;
mod days;
mod hours;
mod months;
mod moving;
mod repeat;
mod search;

use jiff::ZonedDateTime;
use jiff::civil::Date;

use crate::unclear::{Doubt, Unclear};
use crate::{Period, Resolved, parse};

type Result<T, E = Doubt> = std::result::Result<T, E>;

/// Reads the time of something to be booked.
///
/// Takes Korean, English and ISO 8601. The result is local to the zone of `now`.
pub fn resolve(words: &str, now: &ZonedDateTime) -> Result<Resolved, Unclear> {
    read(words, now, book::book)
}

/// Reads what a search covers.
///
/// It takes vaguer words than [`resolve`]: 내일 오후, 이번 달, "before Friday", "upcoming". A time
/// with no day leaves both ends open.
pub fn period(words: &str, now: &ZonedDateTime) -> Result<Period, Unclear> {
    read(words, now, |phrase, cx| search::period(phrase, Context { searching: true, ..cx }))
}

/// Reads where `current` moves to.
///
/// What the words leave out stays: the day, the time, the length, the repeat. "An hour later" and
/// "하루 미뤄" count from `current`.
pub fn reschedule(
    words: &str,
    now: &ZonedDateTime,
    current: &Resolved,
) -> Result<Resolved, Unclear> {
    read(words, now, |phrase, cx| moving::reschedule(phrase, cx, current))
}

fn read<T>(
    words: &str,
    now: &ZonedDateTime,
    resolver: impl FnOnce(&parse::Phrase, Context) -> Result<T>,
) -> Result<T, Unclear> {
    let cx = Context::new(now);
    parse::words(words)
        .and_then(|phrase| resolver(&phrase, cx))
        .map_err(|doubt| Unclear { doubt, today: cx.today })
}

/// The one day that `day` names, as a search would read it.
pub fn single_day(day: &parse::Day, now: &ZonedDateTime) -> Option<Date> {
    let days = days::of_day(day, Context { searching: true, ..Context::new(now) }).ok()?;
    (days.first == days.last).then_some(days.first)
}

#[derive(Clone, Copy)]
struct Context<'a> {
    now: &'a ZonedDateTime,
    today: Date,
    searching: bool,
    /// The start of the range, while its end is read.
    start: Option<Date>,
}

impl<'a> Context<'a> {
    fn new(now: &'a ZonedDateTime) -> Self {
        Self { now, today: now.date(), searching: false, start: None }
    }

    fn after(self, start: Date) -> Self {
        Self { start: Some(start), ..self }
    }

    /// The day from which a next occurrence is looked for.
    fn origin(self) -> Date {
        self.start.unwrap_or(self.today)
    }
}

fn exists<T>(date: Option<T>) -> Result<T> {
    date.ok_or(Doubt::NoSuchDate)
}
