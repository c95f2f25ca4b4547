//! A rule's text.

use std::fmt;
use std::str::FromStr;

use jiff::civil::Weekday;

use super::error::Reason;
use super::{Frequency, Rule, RuleError};
use crate::text::excerpt;
use crate::time::{TimeValue, digits};

const WEEKDAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
const CLOCK: [(&str, u32); 3] = [("BYHOUR", 23), ("BYMINUTE", 59), ("BYSECOND", 60)];

pub fn weekday_code(weekday: Weekday) -> &'static str {
    WEEKDAYS[weekday.to_monday_zero_offset() as usize]
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::read(text, false)
    }
}

impl Rule {
    /// An all-day series ignores `BYHOUR` and its kin, as RFC 5545 demands.
    pub(crate) fn read(text: &str, all_day: bool) -> Result<Self, RuleError> {
        parse(text, all_day).map_err(RuleError)
    }
}

fn parse(text: &str, all_day: bool) -> Result<Rule, Reason> {
    let text = text.replace(char::is_whitespace, "").to_ascii_uppercase();
    let mut rule = Rule {
        frequency: Frequency::Daily,
        interval: 1,
        count: None,
        until: None,
        months: Vec::new(),
        weeks: Vec::new(),
        year_days: Vec::new(),
        month_days: Vec::new(),
        weekdays: Vec::new(),
        positions: Vec::new(),
        week_start: Weekday::Monday,
        clock: [None; 3],
    };
    let mut seen = Vec::new();
    let parts = text.strip_prefix("RRULE:").unwrap_or(&text).split(';');
    for part in parts.filter(|part| !part.is_empty() && !part.starts_with("X-")) {
        let (name, value) = part.split_once('=').unwrap_or((part, ""));
        match (name, value) {
            ("RSCALE", "GREGORIAN") | ("SKIP", "OMIT") => continue,
            ("RSCALE" | "SKIP", _) => return Err(Reason::OtherCalendar),
            ("FREQ", "HOURLY" | "MINUTELY" | "SECONDLY") => return Err(Reason::MoreThanDaily),
            ("BYHOUR" | "BYMINUTE" | "BYSECOND", _) if all_day => continue,
            ("BYHOUR" | "BYMINUTE" | "BYSECOND", _) if value.contains(',') => {
                return Err(Reason::MoreThanDaily);
            }
            _ => {}
        }
        if seen.contains(&name) || set(&mut rule, name, value).is_none() {
            return Err(Reason::BadPart(excerpt(part)));
        }
        seen.push(name);
    }
    if !seen.contains(&"FREQ") {
        return Err(Reason::NoFrequency);
    }
    check(&rule).map(|()| rule)
}

fn set(rule: &mut Rule, name: &str, value: &str) -> Option<()> {
    let positive = || digits(value).filter(|number| *number > 0);
    let ordinals = |most| list(value, |item| ordinal(item, most));
    match name {
        "FREQ" => {
            rule.frequency = match value {
                "DAILY" => Frequency::Daily,
                "WEEKLY" => Frequency::Weekly,
                "MONTHLY" => Frequency::Monthly,
                "YEARLY" => Frequency::Yearly,
                _ => return None,
            }
        }
        "INTERVAL" => rule.interval = positive()?,
        "COUNT" => rule.count = Some(positive()?),
        "UNTIL" => rule.until = Some(TimeValue::parse(value)?),
        "BYMONTH" => rule.months = ordinals(12).filter(|_| !value.contains('-'))?,
        "BYWEEKNO" => rule.weeks = ordinals(53)?,
        "BYYEARDAY" => rule.year_days = ordinals(366)?,
        "BYMONTHDAY" => rule.month_days = ordinals(31)?,
        "BYSETPOS" => rule.positions = ordinals(366)?,
        "BYDAY" => rule.weekdays = list(value, nth_weekday)?,
        "WKST" => rule.week_start = Weekday::from_monday_zero_offset(weekday(value)?).ok()?,
        _ => {
            let index = CLOCK.iter().position(|(part, _)| *part == name)?;
            let number = digits(value).filter(|number| *number <= CLOCK[index].1)?;
            // A leap second counts as the one before it.
            rule.clock[index] = Some(number.min(59) as i8);
        }
    }
    Some(())
}

/// Refuses the combinations that RFC 5545 forbids.
fn check(rule: &Rule) -> Result<(), Reason> {
    let is = |frequency| rule.frequency == frequency;
    let has_ordinals = rule.weekdays.iter().any(|(nth, _)| *nth != 0);
    let takes_ordinals = is(Frequency::Monthly) || (is(Frequency::Yearly) && rule.weeks.is_empty());
    let misfits = [
        ("BYWEEKNO", !rule.weeks.is_empty() && !is(Frequency::Yearly)),
        ("BYYEARDAY", !rule.year_days.is_empty() && !is(Frequency::Yearly)),
        ("BYMONTHDAY", !rule.month_days.is_empty() && is(Frequency::Weekly)),
        ("BYDAY", has_ordinals && !takes_ordinals),
    ];
    match misfits.iter().find(|(_, misfit)| *misfit) {
        Some((part, _)) => Err(Reason::WrongFrequency(part)),
        None if rule.count.is_some() && rule.until.is_some() => Err(Reason::TwoEnds),
        None => Ok(()),
    }
}

fn list<T: Ord>(value: &str, item: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    let items: Option<std::collections::BTreeSet<T>> = value.split(',').map(item).collect();
    items.map(Vec::from_iter)
}

fn ordinal(text: &str, most: u16) -> Option<i16> {
    text.parse().ok().filter(|number: &i16| (1..=most).contains(&number.unsigned_abs()))
}

fn weekday(code: &str) -> Option<i8> {
    WEEKDAYS.iter().position(|known| *known == code).map(|index| index as i8)
}

fn nth_weekday(text: &str) -> Option<(i16, i8)> {
    let (nth, code) = text.split_at_checked(text.len().checked_sub(2)?)?;
    Some((if nth.is_empty() { 0 } else { ordinal(nth, 53)? }, weekday(code)?))
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.frequency {
            Frequency::Daily => "FREQ=DAILY",
            Frequency::Weekly => "FREQ=WEEKLY",
            Frequency::Monthly => "FREQ=MONTHLY",
            Frequency::Yearly => "FREQ=YEARLY",
        })?;
        part(f, "INTERVAL", (self.interval > 1).then_some(self.interval))?;
        part(f, "COUNT", self.count)?;
        part(f, "UNTIL", self.until)?;
        part(f, "BYMONTH", &self.months)?;
        part(f, "BYWEEKNO", &self.weeks)?;
        part(f, "BYYEARDAY", &self.year_days)?;
        part(f, "BYMONTHDAY", &self.month_days)?;
        let weekdays = self.weekdays.iter().map(|&(nth, day)| match nth {
            0 => WEEKDAYS[day as usize].to_owned(),
            _ => format!("{nth}{}", WEEKDAYS[day as usize]),
        });
        part(f, "BYDAY", weekdays)?;
        for ((name, _), value) in CLOCK.iter().zip(self.clock) {
            part(f, name, value)?;
        }
        part(f, "BYSETPOS", &self.positions)?;
        part(f, "WKST", (self.week_start != Weekday::Monday).then(|| weekday_code(self.week_start)))
    }
}

fn part(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    values: impl IntoIterator<Item: fmt::Display>,
) -> fmt::Result {
    values.into_iter().enumerate().try_for_each(|(index, value)| match index {
        0 => write!(f, ";{name}={value}"),
        _ => write!(f, ",{value}"),
    })
}
