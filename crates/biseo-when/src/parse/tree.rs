//! What a phrase says, before the calendar is looked at.

use crate::calendar::Weekdays;
use crate::holidays::Holiday;
use crate::lex::term::{
    Amount, Bound, Clock, DaysOff, Lean, Meridiem, Named, Part, Portion, Unit, Zone,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Phrase {
    pub start: Point,
    pub end: Option<Point>,
    pub length: Option<Amount>,
    /// The length had no word such as "for", so it might be meant as a move.
    pub length_is_bare: bool,
    pub bound: Option<Bound>,
    /// With a repeat, `start` and `end` hold only times of day.
    pub repeat: Option<Repeat>,
}

/// One end of a phrase.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub day: Day,
    pub hour: Hour,
    /// Counted before the day is read: "2주 뒤 금요일".
    pub lead: Option<Amount>,
    /// The lead counts from now even when something is being moved: "in an hour".
    pub leads_from_now: bool,
    /// Counted after it: "the day before Chuseok".
    pub shift: Option<Amount>,
    pub now: bool,
    /// A number that nothing has explained.
    pub number: Option<Clock>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Day {
    pub year: Option<Named>,
    pub half_year: Option<i32>,
    pub quarter: Option<Named>,
    pub month: Option<Named>,
    pub week: Option<i32>,
    pub week_of: bool,
    pub nth_week: Option<i32>,
    pub nth_day: Option<i32>,
    /// Which of the month's Fridays, or weekends.
    pub nth: Option<i32>,
    pub of_month: Option<i32>,
    pub from_today: Option<i32>,
    pub weekdays: Weekdays,
    pub portion: Option<Portion>,
    pub lean: Option<Lean>,
    pub holiday: Option<&'static Holiday>,
    pub days_off: Option<DaysOff>,
    pub lunar: bool,
    pub leap_month: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hour {
    pub clock: Option<Clock>,
    pub part: Option<Part>,
    pub meridiem: Option<Meridiem>,
    pub zone: Option<Zone>,
    pub half_day: bool,
    pub all_day: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Repeat {
    pub unit: Unit,
    pub interval: i32,
    pub weekdays: Weekdays,
    /// Which of the month's weekdays. Here and in `days`, -1 is the last.
    pub nths: Vec<i32>,
    pub days: Vec<i32>,
    pub month: Option<i32>,
    /// It follows the moon, which a recurrence rule cannot.
    pub lunar: bool,
    pub from: Option<Point>,
    pub until: Option<Point>,
    pub lasting: Option<Amount>,
    pub count: Option<i32>,
}

impl Point {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn names_day(&self) -> bool {
        !self.day.is_empty() || self.lead.is_some() || self.now
    }

    /// Whether it has a time of day, or asks for one.
    pub fn names_time(&self) -> bool {
        !self.hour.is_empty() || self.now || self.lead.is_some_and(|lead| lead.minutes != 0)
    }

    /// Reads the unexplained number as an hour.
    pub fn take_number_as_hour(&mut self) {
        if self.hour.clock.is_none() {
            self.hour.clock = self.number.take();
        }
    }
}

impl Day {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it names a year, a part of one, or a month.
    pub fn has_months(&self) -> bool {
        self.year.is_some()
            || self.half_year.is_some()
            || self.quarter.is_some()
            || self.month.is_some()
    }

    /// Whether it goes down to one day.
    pub fn is_exact(&self) -> bool {
        self.of_month.or(self.from_today).or(self.nth_day).is_some()
            || !self.weekdays.is_empty()
            || self.holiday.is_some()
    }
}

impl Hour {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether a word such as 저녁 or "pm" is there.
    pub fn is_marked(&self) -> bool {
        self.part.is_some() || self.meridiem.is_some()
    }
}
