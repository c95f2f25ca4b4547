//! An employee's annual leave today, with the arithmetic behind it.

use biseo::{Language, Read, Result, worded};
use jiff::civil::Date;
use serde::Serialize;

use super::account::Account;
use super::accrual::{self, Cause, Grant};
use super::ledger::{Ledger, Spending, Use};
use super::policy::{Basis, Policy};
use crate::company::{Days, Employee};

#[derive(Serialize)]
pub(super) struct Balance {
    pub granted: Days,
    pub used: Days,
    pub pending: Days,
    pub remaining: Days,
    pub year_start: Date,
    pub year_end: Date,
    basis: Basis,
    pub explanation: Vec<String>,
}

impl Balance {
    /// Counts the grants that hold today.
    pub fn of(account: &Account, policy: &Policy, today: Date, language: Language) -> Self {
        let (ledger, (year_start, year_end)) =
            (account.ledger(policy, today, true), account.leave_year(policy, today));
        let live = Vec::from_iter(ledger.lines.iter().filter(|line| line.holds_on(today)));
        let unpaid = ledger.unpaid.iter().filter(|it| (year_start..=year_end).contains(&it.day));
        let taken = Vec::from_iter(live.iter().flat_map(|line| &line.taken).chain(unpaid));
        let sum = |kind| {
            taken.iter().filter(|it: &&&Spending| it.kind == kind).map(|it| it.days).sum::<Days>()
        };
        let (deducted, used, pending) = (sum(Use::Deducted), sum(Use::Approved), sum(Use::Pending));
        let granted = live.iter().map(|line| line.grant.days).sum::<Days>() - deducted;
        let (remaining, hired, basis) =
            (granted - used - pending, account.employee.hire_date, policy.settings.basis);

        let counted = basis.name(language);
        let mut explanation = vec![worded!(
            language,
            "{hired} 입사, {counted} (근로기준법 제60조). 이번 연차 기간은 {year_start} ~ {year_end}",
            "Hired {hired}, {counted} (Labor Standards Act, article 60). This leave year: {year_start} to {year_end}"
        )];
        let grants = Vec::from_iter(live.iter().map(|line| &line.grant));
        let alike = grants.chunk_by(|a, b| a.cause == Cause::Month && b.cause == Cause::Month);
        explanation.extend(alike.map(|alike| explained(alike, language)));
        if deducted > Days::NONE {
            let days = deducted.worded(language);
            explanation.push(worded!(language, "−{days}: 인사팀 조정", "−{days}: adjusted by HR"));
        }
        let mut balance =
            Self { granted, used, pending, remaining, year_start, year_end, basis, explanation };
        balance.explanation.push(balance.arithmetic(language));
        balance.explanation.extend(outlook(account, policy, &ledger, today, language));
        balance
    }

    /// Today's balances of these employees, in their order.
    pub async fn of_each(cx: &Read, staff: &[Employee]) -> Result<Vec<(Employee, Self)>> {
        let users = Vec::from_iter(staff.iter().map(|it| it.user.clone()));
        let (mut accounts, policy) = (Account::all(cx, &users).await?, Policy::load(cx).await?);
        let with_balance = |account: Account| {
            let balance = Self::of(&account, &policy, cx.asked_at().date(), cx.language());
            (account.employee, balance)
        };
        Ok(users.iter().filter_map(|user| accounts.remove(user)).map(with_balance).collect())
    }

    /// "발생 15 − 사용 2 − 승인 대기 1 = 12일"
    pub fn arithmetic(&self, language: Language) -> String {
        let Self { granted, used, pending, remaining, .. } = self;
        let left = remaining.worded(language);
        worded!(
            language,
            "발생 {granted} − 사용 {used} − 승인 대기 {pending} = {left}",
            "{granted} granted − {used} used − {pending} pending = {left}"
        )
    }
}

fn explained(alike: &[&Grant], language: Language) -> String {
    let (days, Grant { from, until, cause, .. }) =
        (alike.iter().map(|it| it.days).sum::<Days>(), alike[0]);
    let (why, days) = (cause.explained(days, language), days.worded(language));
    worded!(
        language,
        "+{days}: {why}. {from}부터 {until}까지 사용",
        "+{days}: {why}. For use from {from} until {until}"
    )
}

/// What has lapsed, what is booked ahead, and what is to come.
fn outlook(
    account: &Account,
    policy: &Policy,
    ledger: &Ledger,
    today: Date,
    language: Language,
) -> Vec<String> {
    let mut lines = Vec::new();
    // Of a year with no request on record, nothing says that its days were not taken.
    let last_lapse =
        ledger.lines.iter().map(|it| it.grant.until).filter(|until| *until < today).max();
    let lapsed =
        Vec::from_iter(ledger.lines.iter().filter(|it| Some(it.grant.until) == last_lapse));
    let is_on_record =
        lapsed.iter().any(|it| !it.taken.is_empty() || it.grant.cause == Cause::Opening);
    let unused = lapsed.iter().map(|it| it.left()).sum::<Days>();
    if let Some(until) = last_lapse.filter(|_| is_on_record && unused > Days::NONE) {
        let days = unused.worded(language);
        lines.push(worded!(
            language,
            "{until}까지 쓰지 않은 {days}은 소멸했어요",
            "{days} lapsed unused after {until}"
        ));
    }
    let ahead = ledger.lines.iter().filter(|it| it.grant.from > today).flat_map(|it| &it.taken);
    if let days @ Days(1..) = ahead.map(|it| it.days).sum() {
        let days = days.worded(language);
        lines.push(worded!(
            language,
            "앞으로 생길 연차에서 미리 잡아 둔 것: {days}",
            "Booked ahead from later grants: {days}"
        ));
    }
    if let Some(Grant { from, days, .. }) = account.next_grant(policy, today) {
        let days = days.worded(language);
        lines.push(worded!(language, "다음 발생: {from}에 {days}", "Next: {days} on {from}"));
    }
    if let Some(last) = account.employee.last_day {
        let total = |basis| {
            accrual::grants(account.employee.hire_date, basis, last)
                .iter()
                .map(|it| it.days)
                .sum::<Days>()
        };
        let (by_law, own) = (total(Basis::HireDate), total(policy.settings.basis));
        let owed = (by_law - own).worded(language);
        lines.extend((by_law > own).then(|| worded!(
            language,
            "퇴사일({last}) 정산: 입사일 기준 {by_law} − 회계연도 기준 {own} = {owed}을 더 받아야 해요",
            "On leaving ({last}): {by_law} by hire date − {own} by fiscal year = {owed} still owed"
        )));
    }
    lines
}
