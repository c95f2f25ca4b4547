//! Reports how far this crate agrees with the Time corpora of Duckling.
//!
//! `cargo run -p biseo-when --example duckling -- FOLDER [--all]`, where FOLDER holds
//! `duckling-ko.jsonl` and `duckling-en.jsonl`. It lists the wrong phrases; `--all` lists every one.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use biseo_when::{Unclear, period, resolve};
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use jiff::{Span, Timestamp, ToSpan, ZonedDateTime};
use serde::Deserialize;

#[derive(Deserialize)]
struct Row {
    text: String,
    now: Timestamp,
    expect: Expected,
}

#[derive(Deserialize)]
struct Expected {
    start: Option<String>,
    end: Option<String>,
    grain: String,
    open: Option<String>,
    holiday: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Agrees,
    AgreesAsSearch,
    DiffersByConvention,
    NotDefined,
    Asks,
    UnknownHoliday,
    UnknownWords,
    Wrong,
}

/// A first and a last minute, both included.
type Stretch = (Option<DateTime>, Option<DateTime>);

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args().nth(1).ok_or("name the folder that holds the corpora")?;
    let lists_all = std::env::args().any(|argument| argument == "--all");
    for language in ["ko", "en"] {
        let path = Path::new(&folder).join(format!("duckling-{language}.jsonl"));
        let corpus = std::fs::read_to_string(&path)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        let mut counts = BTreeMap::<Verdict, usize>::new();
        for line in corpus.lines() {
            let row: Row = serde_json::from_str(line)?;
            let now = row.now.to_zoned_datetime(TimeZone::fixed(Offset::from_hours(-2)?));
            let theirs = row.expect.stretch()?;
            let (verdict, ours) = judge(&row, theirs, &now);
            *counts.entry(verdict).or_default() += 1;
            if lists_all || verdict == Verdict::Wrong {
                println!("{verdict:?}\t{}\tours {ours:?}\ttheirs {theirs:?}", row.text);
            }
        }
        println!("{language}: {} phrases, {counts:?}", corpus.lines().count());
    }
    Ok(())
}

impl Expected {
    /// Duckling's ends are exclusive, and one grain late.
    fn stretch(&self) -> Result<Stretch, jiff::Error> {
        let wall = |text: &String| {
            Pieces::parse(text)
                .map(|pieces| pieces.date().to_datetime(pieces.time().unwrap_or_default()))
        };
        let start = self.start.as_ref().map(wall).transpose()?;
        let end = self.end.as_ref().map(wall).transpose()?;
        let (grain, is_clock): (Span, _) = match self.grain.as_str() {
            "second" => (1.second(), true),
            "minute" => (1.minute(), true),
            "hour" => (1.hour(), true),
            "day" => (1.day(), false),
            "week" => (1.week(), false),
            "month" => (1.month(), false),
            "quarter" => (3.months(), false),
            _ => (1.year(), false),
        };
        let last = match (start, end, self.open.is_some(), is_clock) {
            (_, end, true, _) => end,
            (_, Some(end), _, true) => Some(end - grain),
            (_, Some(end), _, false) => Some(end - 1.minute()),
            (start, None, _, true) => start,
            (start, None, _, false) => start.map(|start| start + grain - 1.minute()),
        };
        Ok((start, last))
    }
}

fn stretch(first: Option<Date>, last: Option<Date>, times: Option<(Time, Time)>) -> Stretch {
    let (from, to) = times.unwrap_or((Time::midnight(), jiff::civil::time(23, 59, 0, 0)));
    (first.map(|day| day.to_datetime(from)), last.map(|day| day.to_datetime(to)))
}

fn judge(row: &Row, theirs: Stretch, now: &ZonedDateTime) -> (Verdict, Option<Stretch>) {
    let booked = resolve(&row.text, now).map(|at| {
        let times = at.time.map(|time| (time, at.end_time.unwrap_or(time)));
        stretch(Some(at.date), at.end_date.or(Some(at.date)), times)
    });
    let searched = period(&row.text, now).map(|days| stretch(days.first, days.last, days.times));
    let cannot_read = |unclear: &Unclear| unclear.to_string().starts_with("I can't");
    let verdict = match &booked {
        Ok(ours) if *ours == theirs => Verdict::Agrees,
        Err(_) if searched == Ok(theirs) => Verdict::AgreesAsSearch,
        Err(unclear) if cannot_read(unclear) && row.expect.holiday.is_some() => {
            Verdict::UnknownHoliday
        }
        Err(unclear) if cannot_read(unclear) => Verdict::UnknownWords,
        Err(_) => Verdict::Asks,
        Ok(ours) if follows_convention(row, *ours, theirs, now) => Verdict::DiffersByConvention,
        Ok(_) if is_undefined(row) => Verdict::NotDefined,
        Ok(_) => Verdict::Wrong,
    };
    (verdict, booked.ok())
}

fn says(row: &Row, words: &str) -> bool {
    words.split('|').any(|word| row.text.to_lowercase().contains(word))
}

/// Whether the two differ just as docs/dates.md says that they do.
fn follows_convention(row: &Row, ours: Stretch, theirs: Stretch, now: &ZonedDateTime) -> bool {
    let ((Some(first), Some(last)), (Some(their_first), their_last)) = (ours, theirs) else {
        return false;
    };
    let hours_apart =
        |hours: i64| their_first.duration_until(first) == jiff::SignedDuration::from_hours(hours);
    let is_whole_day =
        first.time() == Time::midnight() && last.date() == first.date() && last != first;
    let bare_hour = (hours_apart(12) || hours_apart(-12))
        && !says(row, "am|pm|a m|p m|오전|오후|morning|evening|night");
    let past_of_this_week = hours_apart(-7 * 24) && says(row, "this|이번");
    let weekend = hours_apart(6) && says(row, "weekend|week-end|wkend|주말");
    let keeps_no_hour = is_whole_day
        && first.date() == their_first.date()
        && their_last.is_none_or(|last| last == their_first);
    // Here a time that has passed is tomorrow's unless the words say "today", and a night runs on.
    let passed_time = hours_apart(-24) && says(row, "this|today|오늘")
        || hours_apart(24) && their_first < now.datetime();
    let small_hours = hours_apart(12) && says(row, "tonight");
    let next_christmas = first.year() == their_first.year() + 1
        && says(row, "year after christmas|year from christmas");
    // Duckling's "for 10 days" covers eleven.
    let counts_first_day =
        first == their_first && their_last == Some(last + 1.day()) && says(row, " for |for ");
    bare_hour
        || past_of_this_week
        || weekend
        || keeps_no_hour
        || passed_time
        || small_hours
        || next_christmas
        || counts_first_day
        || says(row, "설날")
}

/// Seconds, months and years as values, deadlines, "the end of", and a month's first week.
fn is_undefined(row: &Row) -> bool {
    let has_seconds = row.expect.start.as_ref().is_some_and(|start| !start.contains(":00-"));
    let is_month_or_year = ["month", "year"].contains(&row.expect.grain.as_str())
        && says(row, "년전|년이전|ago|hence");
    has_seconds
        || is_month_or_year
        || row.expect.open.is_some()
        || says(row, "within|by |안에|이내|년내|까지|end of|eom|eoy|first week|첫번째주")
}
