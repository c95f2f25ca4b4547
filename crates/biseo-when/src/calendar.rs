//! Arithmetic on days. `None` is a date that does not exist.

use icu_calendar::types::Month;
use jiff::Span;
use jiff::civil::{Date, Weekday};

use crate::lex::term::Amount;

pub fn solar(year: i32, month: i32, day: i32) -> Option<Date> {
    Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()
}

/// A day of the Korean lunar year that begins in `year`.
pub fn lunar(year: i32, month: i32, leap: bool, day: i32) -> Option<Date> {
    let month = u8::try_from(month).ok().filter(|month| (1..=12).contains(month))?;
    let month = if leap { Month::leap(month) } else { Month::new(month) };
    let date =
        icu_calendar::Date::try_new_korean_traditional(year, month, day.try_into().ok()?).ok()?;
    let iso = date.to_calendar(icu_calendar::Iso);
    solar(iso.year().extended_year(), iso.month().number().into(), iso.day_of_month().0.into())
}

pub fn add_days(date: Date, days: i32) -> Option<Date> {
    date.checked_add(Span::new().try_days(days).ok()?).ok()
}

/// Stops at the last day of a shorter month.
pub fn add_months(date: Date, months: i32) -> Option<Date> {
    date.checked_add(Span::new().try_months(months).ok()?).ok()
}

/// Adds the calendar units of an amount, without its minutes.
pub fn add(date: Date, amount: Amount) -> Option<Date> {
    add_days(add_months(date, amount.years * 12 + amount.months)?, amount.weeks * 7 + amount.days)
}

pub fn days_between(first: Date, last: Date) -> i32 {
    (first.duration_until(last).as_hours() / 24) as i32
}

/// That weekday in the Monday-to-Sunday week of `date`.
pub fn in_week_of(date: Date, weekday: Weekday) -> Option<Date> {
    add_days(
        date,
        (weekday.to_monday_zero_offset() - date.weekday().to_monday_zero_offset()).into(),
    )
}

/// The days from `first` on.
pub fn days_from(first: Date) -> impl Iterator<Item = Date> {
    std::iter::successors(Some(first), |day| day.tomorrow().ok())
}

/// Some days of the week.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Weekdays(u8);

impl Weekdays {
    pub const WORKWEEK: Self = Self(0b001_1111);
    pub const WEEKEND: Self = Self(0b110_0000);

    pub fn insert(&mut self, day: Weekday) {
        self.0 |= 1 << day.to_monday_zero_offset();
    }

    pub fn contains(self, day: Weekday) -> bool {
        self.0 & (1 << day.to_monday_zero_offset()) != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// From Monday on.
    pub fn iter(self) -> impl Iterator<Item = Weekday> {
        Weekday::Monday.cycle_forward().take(7).filter(move |&day| self.contains(day))
    }

    pub fn single(self) -> Option<Weekday> {
        self.iter().next().filter(|_| self.0.count_ones() == 1)
    }
}

impl FromIterator<Weekday> for Weekdays {
    fn from_iter<I: IntoIterator<Item = Weekday>>(days: I) -> Self {
        let mut set = Self::default();
        days.into_iter().for_each(|day| set.insert(day));
        set
    }
}
