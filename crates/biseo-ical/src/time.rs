//! Dates, times and durations as files spell them, and arithmetic that cannot overflow.

use std::fmt;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

pub const LAST_SECOND: Time = Time::constant(23, 59, 59, 0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeValue {
    Day(Date),
    Local(DateTime),
    Utc(DateTime),
}

impl TimeValue {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().replace(['-', ':'], "").to_ascii_uppercase();
        let bare = text.strip_suffix('Z').unwrap_or(&text);
        let (day, clock) = bare.split_once('T').map_or((bare, None), |(d, c)| (d, Some(c)));
        let day = digits(day).filter(|_| day.len() == 8)?;
        let day = Date::new((day / 10_000) as i16, (day / 100 % 100) as i8, (day % 100) as i8);
        let day = day.ok()?;
        let clock = match clock {
            None => return Some(Self::Day(day)),
            Some(clock) if clock.len() == 6 => digits(clock)?,
            Some(clock) if clock.len() == 4 => digits(clock)? * 100,
            Some(_) => return None,
        };
        let second = if clock % 100 == 60 { 59 } else { clock % 100 };
        let time = Time::new((clock / 10_000) as i8, (clock / 100 % 100) as i8, second as i8, 0);
        let at = day.to_datetime(time.ok()?);
        Some(if bare.len() < text.len() { Self::Utc(at) } else { Self::Local(at) })
    }

    /// The date and time as written, a day's being its midnight.
    pub fn civil(self) -> DateTime {
        match self {
            Self::Day(day) => day.into(),
            Self::Local(at) | Self::Utc(at) => at,
        }
    }
}

impl fmt::Display for TimeValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = self.civil();
        write!(f, "{:04}{:02}{:02}", at.year(), at.month(), at.day())?;
        let suffix = match self {
            Self::Day(_) => return Ok(()),
            Self::Local(_) => "",
            Self::Utc(_) => "Z",
        };
        write!(f, "T{:02}{:02}{:02}{suffix}", at.hour(), at.minute(), at.second())
    }
}

/// Days follow the wall clock, and seconds elapse.
#[derive(Clone, Copy, Default)]
pub struct Duration {
    pub days: i64,
    pub seconds: i64,
}

impl Duration {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().to_ascii_uppercase();
        let sign = if text.starts_with('-') { -1 } else { 1 };
        let body = text.trim_start_matches(['+', '-']).strip_prefix('P')?;
        let (days, clock) = body.split_once('T').unwrap_or((body, ""));
        let sum = |mut rest: &str, units: &[(char, i64)]| {
            let mut total = 0;
            for (unit, size) in units {
                if let Some((number, tail)) = rest.split_once(*unit) {
                    total += i64::from(digits(number)?) * size;
                    rest = tail;
                }
            }
            rest.is_empty().then_some(sign * total)
        };
        Some(Self {
            days: sum(days, &[('W', 7), ('D', 1)])?,
            seconds: sum(clock, &[('H', 3600), ('M', 60), ('S', 1)])?,
        })
    }

    pub fn total_seconds(self) -> i64 {
        self.days * 86_400 + self.seconds
    }

    pub fn after(self, start: DateTime, zone: &TimeZone) -> Option<DateTime> {
        if self.seconds == 0 {
            // Going by an instant would move a time that the clocks skip.
            return Some(add_days(start.date(), self.days)?.to_datetime(start.time()));
        }
        Some(zone.to_datetime(self.instant_after(start, zone)?))
    }

    pub fn instant_after(self, start: DateTime, zone: &TimeZone) -> Option<Timestamp> {
        let at = add_days(start.date(), self.days)?.to_datetime(start.time());
        instant(at, zone).checked_add(SignedDuration::from_secs(self.seconds)).ok()
    }
}

pub fn digits(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()))
}

pub fn add_days(day: Date, days: i64) -> Option<Date> {
    day.checked_add(SignedDuration::from_secs(days.checked_mul(86_400)?)).ok()
}

pub fn days_between(first: Date, second: Date) -> i64 {
    first.duration_until(second).as_secs() / 86_400
}

pub fn day_before(day: Date) -> Date {
    day.yesterday().unwrap_or(day)
}

/// Saturates, as files say "for ever" with a time just beyond jiff's last instant.
pub fn instant(at: DateTime, zone: &TimeZone) -> Timestamp {
    zone.to_timestamp(at).unwrap_or(if at.year() > 0 { Timestamp::MAX } else { Timestamp::MIN })
}

pub fn convert(at: DateTime, from: &TimeZone, to: &TimeZone) -> DateTime {
    if from == to { at } else { to.to_datetime(instant(at, from)) }
}

pub fn whole_minute(at: DateTime) -> DateTime {
    at.date().at(at.hour(), at.minute(), 0, 0)
}
