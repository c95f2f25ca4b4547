//! All that decides one employee's leave, read from the store.

use std::collections::HashMap;

use biseo::{Filter, Read, Result, Stored};
use jiff::ToSpan;
use jiff::civil::Date;

use super::accrual::{self, Cause, Grant};
use super::adjustment::Adjustment;
use super::ledger::{Ledger, Spending, Use};
use super::policy::Policy;
use super::staff;
use crate::company::{Days, Employee, LeaveRequest, Part, Status};

#[derive(Clone)]
pub(super) struct Account {
    pub employee: Employee,
    /// By id, oldest first.
    pub requests: Vec<(String, LeaveRequest)>,
    pub adjustments: Vec<(String, Adjustment)>,
}

impl Account {
    /// The account of the user who is asking, or a refusal that says how to get one.
    pub async fn own(cx: &Read) -> Result<Self> {
        Self::of(cx, cx.user()).await
    }

    /// The account of the user who is asking, or of someone who is known to be on the staff list.
    pub async fn of(cx: &Read, user: &str) -> Result<Self> {
        match Self::all(cx, &[user.into()]).await?.remove(user) {
            Some(account) => Ok(account),
            None => Err(biseo::ToolError::refuse(staff::not_listed(cx).await?)),
        }
    }

    /// The accounts of those of these users who are on the staff list.
    pub async fn all(cx: &Read, users: &[String]) -> Result<HashMap<String, Self>> {
        let new = |employee| Self { employee, requests: Vec::new(), adjustments: Vec::new() };
        let employees = Employee::by_user(cx, users).await?.into_iter();
        let mut all = HashMap::from_iter(employees.map(|(user, employee)| (user, new(employee))));
        let theirs = || Filter::new().includes_any("user", users);
        for Stored { id, record, .. } in cx.records::<LeaveRequest>().find(theirs()).await? {
            all.entry(record.user.clone())
                .and_modify(|it: &mut Self| it.requests.push((id, record)));
        }
        for Stored { id, record, .. } in cx.records::<Adjustment>().find(theirs()).await? {
            all.entry(record.user.clone()).and_modify(|it| it.adjustments.push((id, record)));
        }
        Ok(all)
    }

    pub fn live_requests(&self) -> impl Iterator<Item = &LeaveRequest> {
        self.requests.iter().map(|(_, request)| request).filter(|request| request.is_live())
    }

    pub fn leave_year(&self, policy: &Policy, day: Date) -> (Date, Date) {
        accrual::leave_year(self.employee.hire_date, policy.settings.basis, day)
    }

    /// The annual leave, with or without what is pending.
    pub fn ledger(&self, policy: &Policy, today: Date, with_pending: bool) -> Ledger {
        let counts = |it: &&LeaveRequest| {
            policy.deducts(&it.kind) && (with_pending || it.status == Status::Approved)
        };
        let taken = self.live_requests().filter(counts).flat_map(|it| spendings(it, policy));
        let deducted = self.adjustments.iter().map(|(_, it)| it).filter(|it| it.days < Days::NONE);
        let deducted = deducted.map(|it| Spending {
            day: it.date,
            kind: Use::Deducted,
            days: Days::NONE - it.days,
        });
        let mut spendings = Vec::from_iter(taken.chain(deducted));
        let horizon = spendings.iter().map(|it| it.day).fold(today, Date::max);
        let mut grants = self.grants(policy, today, horizon);

        // An opening balance stands for all that was granted and taken before it.
        if let (Some(days), Some(from)) =
            (self.employee.opening_balance, self.employee.opening_date)
        {
            let is_before = |it: &Grant| {
                if matches!(it.cause, Cause::Adjustment(_)) {
                    it.from < from
                } else {
                    it.from <= from
                }
            };
            let replaced = grants.iter().filter(|it| is_before(it)).map(|it| it.until);
            let until = replaced.fold(self.leave_year(policy, from).1, Date::max);
            grants.retain(|it| !is_before(it));
            spendings.retain(|it| it.day >= from);
            grants.push(Grant { from, until, days: days.max(Days::NONE), cause: Cause::Opening });
            let owed = Spending { day: from, kind: Use::Deducted, days: Days::NONE - days };
            spendings.extend((days < Days::NONE).then_some(owed));
        }
        Ledger::new(grants, spendings)
    }

    /// A month's day must have been earned before it is spent. A year's may be booked ahead.
    fn grants(&self, policy: &Policy, today: Date, horizon: Date) -> Vec<Grant> {
        let mut grants = self.statutory(policy, horizon);
        grants.retain(|it| it.cause != Cause::Month || it.from <= today);
        let added = self.adjustments.iter().map(|(_, it)| it).filter(|it| it.days > Days::NONE);
        grants.extend(added.map(|it| Grant {
            from: it.date,
            until: it.expires.unwrap_or_else(|| self.leave_year(policy, it.date).1),
            days: it.days,
            cause: Cause::Adjustment(it.reason.clone()),
        }));
        grants
    }

    fn statutory(&self, policy: &Policy, horizon: Date) -> Vec<Grant> {
        let last = self.employee.last_day.map_or(horizon, |last| last.min(horizon));
        accrual::grants(self.employee.hire_date, policy.settings.basis, last)
    }

    /// The next grant that is to come.
    pub fn next_grant(&self, policy: &Policy, today: Date) -> Option<Grant> {
        let horizon = today.max(self.employee.hire_date).saturating_add(1.year());
        self.statutory(policy, horizon)
            .into_iter()
            .filter(|it| it.from > today)
            .min_by_key(|it| it.from)
    }
}

/// A request's days, laid on its working days. Its own count holds, whatever holidays came later.
pub(super) fn spendings(request: &LeaveRequest, policy: &Policy) -> Vec<Spending> {
    let kind = if request.status == Status::Approved { Use::Approved } else { Use::Pending };
    let (mut all, mut left) = (Vec::new(), request.days);
    for day in policy.calendar.working_days(request.start_date, request.end_date) {
        let days = left.min(Part::cost(request.part));
        all.extend((days > Days::NONE).then_some(Spending { day, kind, days }));
        left = left - days;
    }
    let day = all.last().map_or(request.start_date, |it| it.day);
    all.extend((left > Days::NONE).then_some(Spending { day, kind, days: left }));
    all
}
