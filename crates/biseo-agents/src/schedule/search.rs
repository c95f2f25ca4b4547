//! Which schedules a request is about.

use biseo::when::Period;
use biseo::{Choice, Filter, Read, Result, Stored, ToolError, When, ensure, worded};
use jiff::ToSpan;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::occurrence::{Occurrence, ZONE_MARGIN};
use super::record::Schedule;
use super::titles;
use crate::company::{Directory, Named};
use crate::words::{given, one_line};

const MAX_CHOICES: usize = 10;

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
    title: Option<String>,
    pub period: Option<Period>,
    members: Vec<String>,
    /// Whether it goes by an id or a title, rather than by time or people alone.
    pub by_name: bool,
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
        let records = cx.records::<Schedule>().within_own_rights();
        let mut schedules =
            records.find(self.filter.clone().contains("title", self.title.clone())).await?;
        if let Some(words) = self.title.as_ref().filter(|_| schedules.is_empty()) {
            let parts = titles::parts(words);
            schedules = records.find(self.filter.clone().contains_any("title", &parts)).await?;
            schedules.retain(|it| titles::is_meant(&it.title, words));
        }
        let members = self.people(cx).await?;
        let (zone, mut found) = (cx.asked_at().time_zone(), Vec::new());
        for schedule in schedules {
            let fits = |it: &Occurrence| {
                self.covers(it) && !schedule.is_declined_by(cx.user(), Some(it.day))
            };
            let occurrence = schedule.first_between(zone, self.days(), fits);
            let is_in_time = occurrence.is_some()
                || self.period.is_none() && !schedule.is_declined_by(cx.user(), None);
            if is_in_time
                && members.iter().all(|names| names.iter().any(|name| schedule.is_with(name)))
            {
                found.push(Found { schedule, occurrence });
            }
        }
        found.sort_by_key(|it| {
            (it.occurrence.is_none(), it.occurrence.as_ref().map(|it| (it.when.date, it.when.time)))
        });
        Ok(found)
    }

    /// Those who must take part, each with the names that they may have, as 김 팀장님 has a whole one.
    async fn people(&self, cx: &Read) -> Result<Vec<Vec<String>>> {
        let (directory, mut all) = (Directory::for_names(cx, &self.members).await?, Vec::new());
        for written in &self.members {
            match directory.find(written) {
                Named::Found(people) if people.iter().any(|it| it.user != cx.user()) => all.extend(
                    people
                        .into_iter()
                        .filter(|it| it.user != cx.user())
                        .map(|it| vec![it.name, written.clone()]),
                ),
                Named::Ambiguous(people) => all
                    .push(people.into_iter().map(|it| it.name).chain([written.clone()]).collect()),
                _ => all.push(vec![written.clone()]),
            }
        }
        Ok(all)
    }

    /// The schedules that a change is about: at least one, and never simply all.
    pub async fn targets(&self, cx: &Read) -> Result<Vec<Found>> {
        ensure!(
            self.has_condition(),
            cx.language() => "조건 없이 일정을 지우거나 바꿀 수는 없어요. 어떤 일정인지 제목이나 날짜를 알려 주세요.",
            "I can't delete or change schedules with no condition. Tell me the title or the date."
        );
        let found = self.run(cx).await?;
        ensure!(!found.is_empty(), cx.language() => "해당하는 일정을 찾지 못했어요.", "I found no such schedule.");
        // A guess may pick one schedule, and never several.
        let is_literal = |it: &Found| {
            self.title
                .as_ref()
                .is_none_or(|title| folded(&it.schedule.title).contains(&folded(title)))
        };
        let is_ambiguous = self.people(cx).await?.iter().any(|names| names.len() > 2);
        match is_ambiguous || !found.iter().all(is_literal) {
            true => Ok(vec![the_only_one(cx, found)?]),
            false => Ok(found),
        }
    }

    /// Whether a schedule of several days also has days that the user did not name. With a title, a
    /// day of a trip only says which trip, and a night's end is not another day.
    pub fn names_only_part_of(&self, schedule: &Schedule) -> bool {
        let (first, last) = self.days();
        let last_day = schedule.end_date.filter(|_| schedule.end_time.is_none());
        !self.by_name && last_day.is_some_and(|end| schedule.date < Some(first) || end > last)
    }
}

fn folded(text: &str) -> String {
    text.nfkc().flat_map(char::to_lowercase).collect()
}

/// The only one, or else a question whose answer sets the call's `id`.
pub(super) fn the_only_one(cx: &Read, mut found: Vec<Found>) -> Result<Found> {
    let (language, count) = (cx.language(), found.len());
    if count == 1 {
        return Ok(found.remove(0));
    }
    let question = match count > MAX_CHOICES {
        false => worded!(
            language,
            "맞는 일정이 {count}건 있어요. 어느 것인가요?",
            "{count} schedules fit. Which one do you mean?"
        ),
        true => worded!(
            language,
            "맞는 일정이 {count}건 있어요. 처음 {MAX_CHOICES}건 중에서 고르거나 날짜와 함께 다시 말씀해 주세요.",
            "{count} schedules fit. Pick one of the first {MAX_CHOICES}, or ask again with its date."
        ),
    };
    let choice = |Found { schedule: it, .. }: &Found| {
        Choice::new(it.describe(language, cx.asked_at()), "id", &*it.id).on(it.when())
    };
    Err(ToolError::choose(question, found.iter().take(MAX_CHOICES).map(choice)))
}
