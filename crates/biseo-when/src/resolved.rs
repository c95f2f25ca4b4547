//! What words resolve to.

use jiff::civil::{Date, Time};
use serde::{Deserialize, Serialize, Serializer};

use crate::calendar::{add_days, days_between};
use crate::describe::clock;
use crate::rule::Rule;

/// When something happens, in the user's time zone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Resolved {
    /// The day on which it starts; with a repeat, the first one.
    pub date: Date,
    /// `None` when it takes all day.
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "write_time")]
    pub time: Option<Time>,
    /// The last day, if that is not `date`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_date: Option<Date>,
    /// The moment at which it ends.
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "write_time")]
    pub end_time: Option<Time>,
    /// An RFC 5545 recurrence rule, without `RRULE:`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rrule: Option<String>,
}

/// What a search covers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Period {
    /// The first day. `None` is an open end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first: Option<Date>,
    /// The last day, included. `None` is an open end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last: Option<Date>,
    /// The earliest and the latest time of day, both included: the same for "3시".
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "write_times")]
    pub times: Option<(Time, Time)>,
}

impl Resolved {
    /// All of one day.
    pub fn on(date: Date) -> Self {
        Self { date, time: None, end_date: None, end_time: None, rrule: None }
    }

    /// Whether it touches any of the days from `first` to `last`, repeats included.
    ///
    /// A rule with parts that this crate does not write counts as its first occurrence alone.
    pub fn occurs_between(&self, first: Date, last: Date) -> bool {
        // Something that ends at midnight does not touch the day that then begins.
        let ends_at_midnight = i32::from(self.end_time == Some(Time::midnight()));
        let further_days =
            self.end_date.map_or(0, |end| days_between(self.date, end) - ends_at_midnight);
        let earliest_start = add_days(first, -further_days.max(0)).unwrap_or(Date::MIN);
        first <= last
            && ((earliest_start..=last).contains(&self.date)
                || self
                    .rule()
                    .is_some_and(|rule| rule.happens_between(self.date, earliest_start, last)))
    }

    pub(crate) fn rule(&self) -> Option<Rule> {
        Rule::parse(self.rrule.as_deref()?, self.date)
    }
}

impl Period {
    /// Whether something that happens at `date` falls in this period.
    pub fn covers(&self, date: &Resolved) -> bool {
        let in_hours = self.times.is_none_or(|(from, to)| {
            date.time.is_some_and(|start| {
                let still_running = date.end_time.is_some_and(|end| start < from && from < end);
                (from..=to).contains(&start) || still_running
            })
        });
        in_hours
            && date.occurs_between(self.first.unwrap_or(Date::MIN), self.last.unwrap_or(Date::MAX))
    }
}

fn write_time<S: Serializer>(time: &Option<Time>, serializer: S) -> Result<S::Ok, S::Error> {
    time.map(clock).serialize(serializer)
}

fn write_times<S: Serializer>(
    times: &Option<(Time, Time)>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    times.map(|(from, to)| (clock(from), clock(to))).serialize(serializer)
}
