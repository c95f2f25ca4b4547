//! Who decides whose leave, and what they see for it.

use std::collections::{BTreeSet, HashMap, HashSet};

use biseo::{Filter, Read, Result, Stored};
use jiff::civil::Date;

use super::HR;
use crate::company::{Employee, LeaveRequest, Status};

/// Some employees, their managers, and which of those are away today.
pub(super) struct Team {
    people: HashMap<String, Employee>,
    away: HashSet<String>,
    today: Date,
}

impl Team {
    pub async fn around(
        cx: &Read,
        users: impl IntoIterator<Item = impl Into<String>>,
    ) -> Result<Self> {
        let (mut people, today) = (Employee::by_user(cx, users).await?, cx.now().date());
        let managers = BTreeSet::from_iter(people.values().filter_map(|it| it.manager.clone()));
        people.extend(Employee::by_user(cx, &managers).await?);
        let deputies = managers.iter().filter_map(|it| people.get(it)?.deputy.clone());
        people.extend(Employee::by_user(cx, BTreeSet::from_iter(deputies)).await?);
        let off =
            cx.records::<LeaveRequest>().find(LeaveRequest::of(&managers, today, today)).await?;
        let off = off.into_iter().filter(|it| it.status == Status::Approved && it.part.is_none());
        Ok(Self { people, away: off.map(|it| it.record.user).collect(), today })
    }

    pub fn name<'a>(&'a self, user: &'a str) -> &'a str {
        self.people.get(user).map_or(user, |it| &it.name)
    }

    fn is_employed(&self, user: &str) -> bool {
        self.people.get(user).is_none_or(|it| !it.has_left(self.today))
    }

    /// The users who may decide an employee's request, and whether HR may too.
    fn deciders(&self, employee: &str) -> (Vec<&str>, bool) {
        let Some(manager) = self.people.get(employee).and_then(|it| it.manager.as_deref()) else {
            return (Vec::new(), true);
        };
        let is_absent =
            self.away.contains(manager) || !self.is_employed(manager) || manager == employee;
        let deputy =
            self.people.get(manager).and_then(|it| it.deputy.as_deref()).filter(|_| is_absent);
        let able = deputy
            .into_iter()
            .chain([manager])
            .filter(|it| *it != employee && self.is_employed(it));
        (able.collect(), is_absent)
    }

    pub fn lets_decide(&self, cx: &Read, employee: &str) -> bool {
        let (users, hr) = self.deciders(employee);
        employee != cx.user() && (users.contains(&cx.user()) || hr && cx.has_role(HR))
    }

    /// The first of the deciders who is at work. Without one, the request goes to HR.
    pub fn at_work(&self, employee: &str) -> Option<&str> {
        self.deciders(employee).0.into_iter().find(|user| !self.away.contains(*user))
    }

    /// The users who are told of an employee's request.
    pub async fn to_tell(&self, cx: &Read, employee: &str) -> Result<Vec<String>> {
        let mut users =
            BTreeSet::from_iter(self.deciders(employee).0.into_iter().map(String::from));
        if self.at_work(employee).is_none() {
            let hr =
                cx.people().await?.into_iter().filter(|it| it.roles.iter().any(|role| role == HR));
            users.extend(hr.map(|it| it.user).filter(|user| user != employee));
        }
        Ok(users.into_iter().collect())
    }
}

/// The requests that the user who is asking has to do with, as a manager, a deputy or HR.
pub(super) struct Queue {
    pub team: Team,
    /// Soonest first.
    pub pending: Vec<Stored<LeaveRequest>>,
    /// Approved, and not yet over unless other days were asked for.
    pub coming: Vec<Stored<LeaveRequest>>,
}

impl Queue {
    pub async fn load(cx: &Read) -> Result<Self> {
        let ahead = Filter::new().during(&LeaveRequest::span(), cx.now().date(), None);
        Self::matching(cx, Filter::new(), ahead).await
    }

    /// Only the requests that touch these days, which may be over.
    pub async fn during(cx: &Read, first: Date, last: Option<Date>) -> Result<Self> {
        let then = Filter::new().during(&LeaveRequest::span(), first, last);
        Self::matching(cx, then.clone(), then).await
    }

    async fn matching(cx: &Read, mut pending: Filter, mut approved: Filter) -> Result<Self> {
        if !cx.has_role(HR) {
            let stands_in_for =
                Employee::find(cx, Filter::new().equals("deputy", cx.user())).await?;
            let managers = stands_in_for.iter().map(|it| &*it.user).chain([cx.user()]);
            let reports =
                Employee::find(cx, Filter::new().includes_any("manager", managers)).await?;
            pending = pending.includes_any("user", reports.iter().map(|it| &it.user));
            approved = approved.includes_any("user", reports.iter().map(|it| &it.user));
        }
        let requests = cx.records::<LeaveRequest>();
        let mut pending = requests.find(pending.equals("status", Status::Pending)).await?;
        let mut coming = requests.find(approved.equals("status", Status::Approved)).await?;
        let team = Team::around(cx, pending.iter().chain(&coming).map(|it| &it.user)).await?;
        for list in [&mut pending, &mut coming] {
            list.retain(|it| cx.has_role(HR) || team.lets_decide(cx, &it.user));
            list.sort_by_key(|it| it.start_date);
        }
        Ok(Self { team, pending, coming })
    }

    /// The requests for the same days by others who have the same manager.
    pub fn also_off<'a>(
        &'a self,
        request: &'a LeaveRequest,
    ) -> impl Iterator<Item = &'a LeaveRequest> {
        let manager = |it: &LeaveRequest| self.team.people.get(&it.user).map(|it| &it.manager);
        self.coming.iter().chain(&self.pending).map(|it| &it.record).filter(move |other| {
            other.start_date <= request.end_date
                && request.start_date <= other.end_date
                && other.user != request.user
                && manager(other) == manager(request)
        })
    }

    /// "같은 기간에 쉬는 사람: 이지영 7월 14일(화) (승인)"
    pub fn who_else(&self, cx: &Read, request: &LeaveRequest) -> Option<String> {
        let (language, today) = (cx.language(), cx.asked_at().date());
        let others = self.also_off(request).map(|it| {
            format!(
                "{} {} ({})",
                self.team.name(&it.user),
                it.when(language, today),
                it.status.name(language)
            )
        });
        let others =
            Some(crate::words::some_of(others, "; ", language)).filter(|it| !it.is_empty())?;
        Some(biseo::worded!(language, "같은 기간에 쉬는 사람: {others}", "Also off then: {others}"))
    }
}
