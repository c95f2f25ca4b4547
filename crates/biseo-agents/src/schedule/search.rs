//! Which schedules a request is about.

use biseo::when::Period;
use biseo::{Filter, Read, Result, Stored, When};
use jiff::ToSpan;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::occurrence::{Occurrence, ZONE_MARGIN};
use super::record::Schedule;
use super::titles;
use crate::company::{Directory, Named};
use crate::words::{given, one_line};

/// What the tools' arguments say about the schedules that are meant.
#[derive(Default)]
pub(super) struct Criteria {
    pub id: Option<String>,
    pub title: Option<String>,
    pub when: Option<When>,
    pub members: Option<Vec<String>>,
    pub kind: Option<OnlyKind>,
}

// People ask for their to-dos or their reminders, but seldom tell personal from group schedules.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum OnlyKind {
    Todo,
    Reminder,
}

pub(super) struct Search {
    /// All conditions but the title.
    filter: Filter,
    pub title: Option<String>,
    pub period: Option<Period>,
    members: Vec<String>,
    /// Whether it goes by an id or a title, rather than by time or people alone.
    pub by_name: bool,
}

/// Those who must take part.
#[derive(Default)]
pub(super) struct People {
    /// For each, the names that they may have, as 김 팀장님 has a whole one.
    names: Vec<Vec<String>>,
    /// A name fits several colleagues.
    pub is_ambiguous: bool,
}

/// A schedule that fits.
pub(super) struct Found {
    pub schedule: Stored<Schedule>,
    /// Its first time within the period, or else its very first.
    pub occurrence: Option<Occurrence>,
}

/// The schedules that may touch these days in any zone.
pub(super) fn around(filter: Filter, first: Option<Date>, last: Option<Date>) -> Filter {
    let margin = ZONE_MARGIN.days();
    filter.during(
        &Schedule::span(),
        first.map(|it| it.saturating_sub(margin)),
        last.map(|it| it.saturating_add(margin)),
    )
}

impl Search {
    pub fn new(cx: &Read, Criteria { id, title, when, members, kind }: Criteria) -> Result<Self> {
        let (named, title) = (Filter::new().id(id), given(title));
        let by_name = !named.is_empty() || title.is_some();
        let mut filter = named.equals("kind", kind);
        let period =
            when.filter(|when| !when.is_blank()).map(|when| cx.period(&when)).transpose()?;
        let period = period.filter(|it| it.first.or(it.last).is_some() || it.times.is_some());
        // The store finds all that may fit; repeats, hours and names are decided in `run`.
        if let Some(period) = &period {
            filter = around(filter, period.first, period.last);
        }
        let members =
            members.iter().flatten().map(|name| one_line(name.trim().trim_end_matches('님')));
        let members = Vec::from_iter(members.filter(|name| !name.is_empty()));
        if !members.is_empty() {
            filter = filter.has("members");
        }
        Ok(Self { filter, title, period, members, by_name })
    }

    pub fn has_condition(&self) -> bool {
        !self.filter.is_empty() || self.by_name
    }

    /// The first and last day that is searched.
    pub fn days(&self) -> (Date, Date) {
        let (first, last) = self.period.as_ref().map(|it| (it.first, it.last)).unwrap_or_default();
        (first.unwrap_or(Date::MIN), last.unwrap_or(Date::MAX))
    }

    /// Every time that a schedule happens within a period that has an end.
    pub fn all_of(&self, schedule: &Schedule, zone: &TimeZone) -> Vec<Occurrence> {
        let (first, last) = self.days();
        Vec::from_iter(schedule.between(zone, first, last).into_iter().filter(|it| self.covers(it)))
    }

    fn covers(&self, occurrence: &Occurrence) -> bool {
        self.period.as_ref().is_none_or(|period| period.covers(&occurrence.when))
    }

    /// The user's own and those that they are invited to and have not declined, in calendar order,
    /// with the undated ones last.
    pub async fn run(&self, cx: &Read) -> Result<Vec<Found>> {
        self.run_with(cx, &self.people(cx).await?).await
    }

    pub async fn run_with(&self, cx: &Read, people: &People) -> Result<Vec<Found>> {
        let records = cx.records::<Schedule>().within_own_rights();
        let mut schedules =
            records.find(self.filter.clone().contains("title", self.title.clone())).await?;
        if let Some(words) = self.title.as_ref().filter(|_| schedules.is_empty()) {
            let parts = titles::parts(words);
            schedules = records.find(self.filter.clone().contains_any("title", &parts)).await?;
            schedules.retain(|it| titles::is_meant(&it.title, words));
        }
        let (zone, mut found) = (cx.asked_at().time_zone(), Vec::new());
        for schedule in schedules {
            let fits = |it: &Occurrence| {
                self.covers(it) && !schedule.is_declined_by(cx.user(), Some(it.day))
            };
            let occurrence = schedule.first_between(zone, self.days(), fits);
            let is_in_time = occurrence.is_some()
                || self.period.is_none() && !schedule.is_declined_by(cx.user(), None);
            if is_in_time
                && people.names.iter().all(|names| names.iter().any(|name| schedule.is_with(name)))
            {
                found.push(Found { schedule, occurrence });
            }
        }
        found.sort_by_key(|it| {
            (it.occurrence.is_none(), it.occurrence.as_ref().map(|it| (it.when.date, it.when.time)))
        });
        Ok(found)
    }

    pub async fn people(&self, cx: &Read) -> Result<People> {
        let (directory, mut all) =
            (Directory::for_names(cx, &self.members).await?, People::default());
        for written in &self.members {
            match directory.find(written) {
                Named::Found(people) if people.iter().any(|it| it.user != cx.user()) => {
                    all.names.extend(
                        people
                            .into_iter()
                            .filter(|it| it.user != cx.user())
                            .map(|it| vec![it.name, written.clone()]),
                    )
                }
                Named::Ambiguous(people) => {
                    all.is_ambiguous = true;
                    all.names.push(
                        people.into_iter().map(|it| it.name).chain([written.clone()]).collect(),
                    );
                }
                _ => all.names.push(vec![written.clone()]),
            }
        }
        Ok(all)
    }

    /// Whether a schedule of several days also has days that the user did not name. With a title, a
    /// day of a trip only says which trip, and a night's end is not another day.
    pub fn names_only_part_of(&self, schedule: &Schedule) -> bool {
        let (first, last) = self.days();
        let last_day = schedule.end_date.filter(|_| schedule.end_time.is_none());
        !self.by_name && last_day.is_some_and(|end| schedule.date < Some(first) || end > last)
    }
}
