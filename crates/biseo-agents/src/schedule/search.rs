//! Which schedules a request is about.

use biseo::when::Period;
use biseo::{Filter, Read, Result, Stored, When};
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::record::{Schedule, one_line};

/// How far into a period the next day of a repeat is looked for.
const DAYS_AHEAD: usize = 366;

/// What the tools' arguments say about the schedules that are meant.
pub(super) struct Criteria {
    pub id: Option<String>,
    pub title: Option<String>,
    pub when: Option<When>,
    pub members: Option<Vec<String>>,
    pub kind: Option<OnlyKind>,
}

// People ask for their to-dos or their reminders, but seldom tell personal from group schedules.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum OnlyKind {
    Todo,
    Reminder,
}

pub(super) struct Search {
    filter: Filter,
    period: Option<Period>,
    members: Vec<String>,
    /// Whether it goes by an id or a title, rather than by time or people alone.
    pub by_name: bool,
}

impl Search {
    pub fn new(cx: &Read, Criteria { id, title, when, members, kind }: Criteria) -> Result<Self> {
        let named = Filter::new().id(id).contains("title", title.as_deref().map(one_line));
        let by_name = !named.is_empty();
        let mut filter = named.equals("kind", kind);
        let period =
            when.filter(|when| !when.is_blank()).map(|when| cx.period(&when)).transpose()?;
        let period = period.filter(|it| it.first.or(it.last).is_some() || it.times.is_some());
        // The store finds all that may fit; repeats, hours and names are decided in `run`.
        if let Some(period) = &period {
            filter = filter.has("date").at_most("date", period.last).any([
                Filter::new().at_least("date", period.first),
                Filter::new().at_least("end_date", period.first),
                Filter::new().has("rrule"),
            ]);
        }
        let members: Vec<_> = members
            .iter()
            .flatten()
            .map(|name| one_line(name))
            .filter(|name| !name.is_empty())
            .collect();
        if !members.is_empty() {
            filter = filter.has("members");
        }
        Ok(Self { filter, period, members, by_name })
    }

    pub fn has_condition(&self) -> bool {
        !self.filter.is_empty()
    }

    /// The schedules in calendar order, with the undated ones last.
    pub async fn run(&self, cx: &Read) -> Result<Vec<Stored<Schedule>>> {
        let mut found = cx.records::<Schedule>().find(self.filter.clone()).await?;
        if let Some(period) = &self.period {
            found.retain(|it| it.when().is_some_and(|date| period.covers(&date)));
        }
        found.retain(|it| self.members.iter().all(|name| it.is_with(name)));
        found.sort_by_cached_key(|it| {
            (it.date.is_none(), self.repeat_day(it).or(it.date), it.start_time)
        });
        Ok(found)
    }

    /// The first of the searched days on which a repeating schedule happens.
    pub fn repeat_day(&self, schedule: &Schedule) -> Option<Date> {
        let when = schedule.when().filter(|when| when.rrule.is_some())?;
        let first = self.period.as_ref()?.first?;
        std::iter::successors(Some(first), |day| day.tomorrow().ok())
            .take(DAYS_AHEAD)
            .find(|day| when.occurs_between(*day, *day))
    }

    /// Whether changing the schedule would also touch days that the user did not name.
    pub fn names_only_part_of(&self, schedule: &Schedule) -> bool {
        let Some(Period { first, last, .. }) = self.period else { return false };
        let starts_earlier = first.is_some_and(|first| schedule.date < Some(first));
        if schedule.rrule.is_some() {
            return starts_earlier || last.is_some();
        }
        // With a title, a day of a trip only says which trip. A night's end is not another day.
        let last_day = schedule.end_date.filter(|_| schedule.end_time.is_none());
        !self.by_name && (starts_earlier || last.is_some_and(|last| last_day > Some(last)))
    }
}
