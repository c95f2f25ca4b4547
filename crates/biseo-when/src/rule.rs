//! The RFC 5545 recurrence rules that this crate writes.

use std::fmt;

use jiff::civil::{Date, DateTime, Weekday};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};

use crate::calendar::{Weekdays, days_between, days_from};
use crate::lex::term::Unit;

/// How far a search for an occurrence goes: a century.
const MAX_SEARCH_DAYS: usize = 36_525;

const FREQUENCIES: [(&str, Unit); 4] = [
    ("DAILY", Unit::Day),
    ("WEEKLY", Unit::Week),
    ("MONTHLY", Unit::Month),
    ("YEARLY", Unit::Year),
];
const WEEKDAY_CODES: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub unit: Unit,
    pub interval: i32,
    pub month: Option<i32>,
    pub weekdays: Weekdays,
    /// Which of the month's `weekdays`; none means all. Here and in `days`, -1 is the last.
    pub nths: Vec<i32>,
    pub days: Vec<i32>,
    pub count: Option<i32>,
    pub until: Option<Timestamp>,
}

impl Rule {
    /// `None` for a rule with other parts. What it leaves out comes from the day it starts on.
    pub fn parse(text: &str, start: Date) -> Option<Self> {
        let mut unit = None;
        let mut rule = Self {
            unit: Unit::Day,
            interval: 1,
            month: None,
            weekdays: Weekdays::default(),
            nths: Vec::new(),
            days: Vec::new(),
            count: None,
            until: None,
        };
        let number = |text: &str, limit: i32| {
            text.parse().ok().filter(|n: &i32| (-limit..=limit).contains(n) && *n != 0)
        };
        let positive = |text: &str, limit| number(text, limit).filter(|&n| n > 0);
        for part in text.split(';') {
            match part.split_once('=')? {
                ("FREQ", name) => unit = Some(FREQUENCIES.iter().find(|known| known.0 == name)?.1),
                ("INTERVAL", n) => rule.interval = positive(n, 9999)?,
                ("COUNT", n) => rule.count = Some(positive(n, 9999)?),
                ("BYMONTH", n) => rule.month = Some(positive(n, 12)?),
                ("BYMONTHDAY", days) => {
                    rule.days = days.split(',').map(|day| number(day, 31)).collect::<Option<_>>()?
                }
                ("BYDAY", days) => {
                    for day in days.split(',') {
                        let (nth, code) = day.split_at_checked(day.len().checked_sub(2)?)?;
                        let index = WEEKDAY_CODES.iter().position(|&known| known == code)?;
                        rule.weekdays.insert(Weekday::Monday.wrapping_add(index as i32));
                        if !nth.is_empty() {
                            rule.nths.push(number(nth, 5)?);
                        }
                    }
                }
                ("UNTIL", moment) => {
                    rule.until = Offset::UTC
                        .to_timestamp(DateTime::strptime("%Y%m%dT%H%M%SZ", moment).ok()?)
                        .ok()
                }
                _ => return None,
            }
        }
        rule.unit = unit?;
        if !rule.names_days() {
            rule.take_days_from(start);
        }
        Some(rule.tidy())
    }

    /// Sorts the lists, with the days that count from the end last.
    pub fn tidy(mut self) -> Self {
        for list in [&mut self.nths, &mut self.days] {
            list.sort_by_key(|&n| (n < 0, n));
            list.dedup();
        }
        self
    }

    /// Whether it says on which days it falls.
    pub fn names_days(&self) -> bool {
        let in_month = !self.days.is_empty() || !self.weekdays.is_empty();
        match self.unit {
            Unit::Week | Unit::Month => in_month,
            Unit::Year => in_month && self.month.is_some(),
            _ => true,
        }
    }

    /// Makes it fall on the weekday, the day of the month or the anniversary of `date`.
    pub fn take_days_from(&mut self, date: Date) {
        let day = i32::from(date.day());
        match self.unit {
            Unit::Week => self.weekdays = [date.weekday()].into_iter().collect(),
            Unit::Month | Unit::Year if !self.nths.is_empty() => {
                self.weekdays = [date.weekday()].into_iter().collect();
                self.nths = vec![if day > 28 { -1 } else { (day + 6) / 7 }];
            }
            Unit::Month | Unit::Year => self.days = vec![day],
            _ => {}
        }
        if self.unit == Unit::Year {
            self.month = Some(date.month().into());
        }
    }

    /// Whether `date` is one of its days, whatever the interval.
    pub fn fits(&self, date: Date) -> bool {
        let day = i32::from(date.day());
        let from_end = day - i32::from(date.days_in_month()) - 1;
        let has = |list: &[i32], counts: [i32; 2]| {
            list.is_empty() || counts.iter().any(|count| list.contains(count))
        };
        self.month.is_none_or(|month| month == i32::from(date.month()))
            && (self.weekdays.is_empty() || self.weekdays.contains(date.weekday()))
            && has(&self.days, [day, from_end])
            && has(&self.nths, [(day + 6) / 7, (from_end - 6) / 7])
    }

    /// Its days from `first` on, whatever the interval.
    pub fn days_from(&self, first: Date) -> impl Iterator<Item = Date> {
        days_from(first).take(MAX_SEARCH_DAYS).filter(|&date| self.fits(date))
    }

    /// The last local day. `UNTIL` is that day's last second in UTC, so this is right for every
    /// zone from UTC-10 to UTC+13.
    pub fn last_day(&self) -> Option<Date> {
        let morning_after = Offset::UTC
            .to_datetime(self.until?)
            .checked_add(SignedDuration::from_secs(13 * 3600 + 1));
        morning_after.ok()?.date().yesterday().ok()
    }

    /// Whether the series that starts on `start` has a day from `first` to `last`.
    pub fn happens_between(&self, start: Date, first: Date, last: Date) -> bool {
        let last = self.last_day().map_or(last, |day| day.min(last));
        let from = if self.count.is_some() { start } else { start.max(first) };
        days_from(from)
            .take(MAX_SEARCH_DAYS)
            .take_while(|&date| date <= last)
            .filter(|&date| self.fits(date) && self.units_between(start, date) % self.interval == 0)
            .take(self.count.map_or(usize::MAX, |count| count as usize))
            .any(|date| date >= first)
    }

    fn units_between(&self, start: Date, date: Date) -> i32 {
        let years = i32::from(date.year()) - i32::from(start.year());
        match self.unit {
            Unit::Year => years,
            Unit::Month => years * 12 + i32::from(date.month() - start.month()),
            Unit::Week => {
                (days_between(start, date) + i32::from(start.weekday().to_monday_zero_offset())) / 7
            }
            _ => days_between(start, date),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let code = |day: Weekday| WEEKDAY_CODES[day.to_monday_zero_offset() as usize];
        let nths = if self.nths.is_empty() {
            vec![String::new()]
        } else {
            self.nths.iter().map(i32::to_string).collect()
        };
        let weekdays: Vec<_> = nths
            .iter()
            .flat_map(|nth| self.weekdays.iter().map(move |day| format!("{nth}{}", code(day))))
            .collect();
        let days: Vec<_> = self.days.iter().map(i32::to_string).collect();
        let parts = [
            (
                "FREQ",
                FREQUENCIES
                    .iter()
                    .find(|known| known.1 == self.unit)
                    .map(|known| known.0.to_owned()),
            ),
            ("INTERVAL", (self.interval != 1).then(|| self.interval.to_string())),
            ("BYMONTH", self.month.map(|month| month.to_string())),
            ("BYDAY", (!weekdays.is_empty()).then(|| weekdays.join(","))),
            ("BYMONTHDAY", (!days.is_empty()).then(|| days.join(","))),
            ("COUNT", self.count.map(|count| count.to_string())),
            ("UNTIL", self.until.map(|until| until.strftime("%Y%m%dT%H%M%SZ").to_string())),
        ];
        let parts: Vec<_> = parts
            .into_iter()
            .filter_map(|(name, value)| Some(format!("{name}={}", value?)))
            .collect();
        f.write_str(&parts.join(";"))
    }
}
