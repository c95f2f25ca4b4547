//! Which schedules a request is about.

use biseo::when::Period;
use biseo::{Filter, Read, Result, Stored, When};

use super::record::{Schedule, one_line};

pub(super) struct Search {
    filter: Filter,
    period: Option<Period>,
    members: Vec<String>,
}

impl Search {
    pub fn new(
        cx: &Read,
        id: Option<String>,
        title: Option<String>,
        when: Option<When>,
        members: Option<Vec<String>>,
    ) -> Result<Self> {
        let mut filter = Filter::new().id(id).contains("title", title.as_deref().map(one_line));
        let period =
            when.filter(|when| !when.is_blank()).map(|when| cx.period(&when)).transpose()?;
        if let Some(period) = &period {
            // The store finds all that may fall in the period; repeats and hours are decided here.
            filter = filter.at_most("date", period.last).any([
                Filter::new().at_least("date", period.first),
                Filter::new().at_least("end_date", period.first),
                Filter::new().has("rrule"),
            ]);
            if period.times.is_some() {
                filter = filter.has("start_time");
            }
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
        Ok(Self { period: period.filter(|_| !filter.is_empty()), members, filter })
    }

    pub fn has_condition(&self) -> bool {
        !self.filter.is_empty()
    }

    /// The schedules in calendar order, with the undated ones last.
    pub async fn run(self, cx: &Read) -> Result<Vec<Stored<Schedule>>> {
        let mut found = cx.records::<Schedule>().find(self.filter).await?;
        if let Some(period) = &self.period {
            found.retain(|it| it.when().is_some_and(|date| period.covers(&date)));
        }
        found.retain(|it| self.members.iter().all(|name| it.is_with(name)));
        found.sort_by_key(|it| (it.date.is_none(), it.date, it.start_time));
        Ok(found)
    }
}
