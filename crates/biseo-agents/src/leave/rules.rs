//! What must hold of leave requests, whether a tool, an import or an undo changes them.

use std::collections::HashMap;

use biseo::{Change, Language, Read, Record, Result, ensure, worded};
use jiff::ToSpan;
use jiff::civil::Date;

use super::account::{Account, spendings};
use super::policy::{Policy, type_name};
use super::{HR, typed};
use crate::company::{Days, Employee, LeaveRequest, Part, Status};

/// The longest request, in calendar days.
const LONGEST: i32 = 366;

/// One record before and after a plan.
pub(super) struct Changed<T> {
    pub id: String,
    pub before: Option<T>,
    pub after: Option<T>,
}

impl<T: Record> Changed<T> {
    pub fn all(changes: &[Change]) -> Result<Vec<Self>> {
        let read = |it: &Change| {
            Ok(Self { id: it.id.clone(), before: typed(&it.before)?, after: typed(&it.after)? })
        };
        changes.iter().map(read).collect()
    }

    pub fn sides(&self) -> impl Iterator<Item = &T> {
        self.before.iter().chain(&self.after)
    }
}

/// The accounts as they will be.
pub(super) fn applied<T: Clone>(
    accounts: &HashMap<String, Account>,
    changed: &[Changed<T>],
    user: fn(&T) -> &String,
    list: fn(&mut Account) -> &mut Vec<(String, T)>,
) -> HashMap<String, Account> {
    let mut accounts = accounts.clone();
    for Changed { id, before, after } in changed {
        if let Some(account) = before.as_ref().and_then(|it| accounts.get_mut(user(it))) {
            list(account).retain(|(own, _)| own != id);
        }
        if let Some(record) = after
            && let Some(account) = accounts.get_mut(user(record))
        {
            list(account).push((id.clone(), record.clone()));
        }
    }
    accounts
}

pub(super) async fn check(cx: Read, changes: Vec<Change>) -> Result<()> {
    let changed = Changed::<LeaveRequest>::all(&changes)?;
    let users = Vec::from_iter(changed.iter().flat_map(Changed::sides).map(|it| it.user.clone()));
    let (policy, before) = (Policy::load(&cx).await?, Account::all(&cx, &users).await?);
    let after = applied(&before, &changed, |it| &it.user, |account| &mut account.requests);
    let (language, today) = (cx.language(), cx.now().date());
    let whose = |account: &Account, fault: String| match account.employee.user == cx.user() {
        true => fault,
        false => format!("{}: {fault}", account.employee.name),
    };

    let (mut faults, mut faulty) = (Vec::new(), std::collections::HashSet::new());
    for change in &changed {
        let Some(request) = &change.after else { continue };
        let Some(account) = after.get(&request.user) else { continue };
        let others = account.requests.iter().filter(|(id, _)| *id != change.id).map(|(_, it)| it);
        let takes_days =
            request.is_live() && change.before.as_ref().is_none_or(|it| !same_days(it, request));
        // HR enters what has happened, so only the employee's own request must lie ahead.
        let is_on_record = cx.as_administrator() || cx.has_role(HR) && request.user != cx.user();
        let fault = own_decision(&cx, change).or_else(|| {
            let late = || {
                let settled = || before_opening(&policy, &account.employee, request, language);
                in_the_past(&policy, request, today, language)
                    .or_else(settled)
                    .filter(|_| !is_on_record)
            };
            let unfit = || unfit(&policy, &account.employee, request, language);
            takes_days.then(|| {
                unfit().or_else(late).or_else(|| overlap(&policy, request, others, today, language))
            })?
        });
        faulty.extend(fault.as_ref().map(|_| &request.user));
        faults.extend(fault.map(|fault| whose(account, fault)));
    }
    let mut sound = Vec::from_iter(after.iter().filter(|(user, _)| !faulty.contains(user)));
    sound.sort_by_key(|(user, _)| *user);
    for (user, account) in sound {
        let fault = overdraft(&cx, &policy, &before[user], account)
            .or_else(|| beyond_allowance(&policy, &before[user], account, language));
        faults.extend(fault.map(|fault| whose(account, fault)));
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

fn same_days(before: &LeaveRequest, after: &LeaveRequest) -> bool {
    let days = |it: &LeaveRequest| {
        (it.user.clone(), it.kind.clone(), it.start_date, it.end_date, it.part, it.days)
    };
    before.is_live() && days(before) == days(after)
}

/// All that anyone does with a request of their own is to make it, and to cancel it in time.
fn own_decision(cx: &Read, change: &Changed<LeaveRequest>) -> Option<String> {
    let (after, language) = (change.after.as_ref()?, cx.language());
    if cx.as_administrator() || change.sides().all(|it| it.user != cx.user()) {
        return None;
    }
    let day = after.start_date;
    match (&change.before, after.status) {
        (None, Status::Pending) => None,
        (Some(before), Status::Cancelled) if same_days(before, after) => {
            let begins =
                before.start_date.to_datetime(before.part.unwrap_or(Part::Morning).hours().0);
            (before.status == Status::Approved && begins < cx.now().datetime()).then(|| {
                worded!(
                    language,
                    "이미 시작한 휴가는 직접 취소할 수 없어요. 인사 담당자에게 요청해 주세요.",
                    "Leave that has begun cannot be cancelled by its employee. Please ask HR."
                )
            })
        }
        _ => Some(worded!(
            language,
            "자기 휴가는 스스로 결정할 수 없어요. 다른 사람이 처리해야 해요: {day}",
            "Nobody decides their own request. Someone else must, for {day}."
        )),
    }
}

/// What is wrong with a request in itself.
pub(super) fn unfit(
    policy: &Policy,
    employee: &Employee,
    request: &LeaveRequest,
    language: Language,
) -> Option<String> {
    let (first, last, hired) = (request.start_date, request.end_date, employee.hire_date);
    let (length, kind) = ((last - first).get_days() + 1, type_name(&request.kind, language));
    let most = policy.leave_type(&request.kind).and_then(|it| it.days_per_request);
    Some(if !(1..=LONGEST).contains(&length) {
        worded!(
            language,
            "휴가는 시작일부터 {LONGEST}일 안에 끝나야 해요.",
            "Leave must end within {LONGEST} days after it starts."
        )
    } else if policy.calendar.working_days(first, last).next().is_none() {
        let holidays =
            Vec::from_iter(policy.calendar.holidays(first, last).map(|(_, name)| &**name));
        let why = if holidays.is_empty() {
            language.pick("주말", "a weekend").into()
        } else {
            holidays.join(", ")
        };
        let when = crate::words::days(first, last, language, first);
        worded!(
            language,
            "{when}에는 근무일이 없어서({why}) 휴가를 쓸 필요가 없어요.",
            "{when} has no working day ({why}), so it needs no leave."
        )
    } else if request.days <= Days::NONE || request.days > Days::whole(length.into()) {
        worded!(
            language,
            "일수는 0보다 크고 {length}일을 넘지 않아야 해요.",
            "Its days must be above 0, and {length} at most."
        )
    } else if first < hired {
        worded!(
            language,
            "입사일({hired}) 전에는 휴가를 쓸 수 없어요.",
            "Leave cannot begin before the hire date, {hired}."
        )
    } else if let Some(left) = employee.last_day.filter(|left| *left < last) {
        worded!(
            language,
            "퇴사일({left}) 뒤에는 휴가를 쓸 수 없어요.",
            "Leave cannot go past the last day of employment, {left}."
        )
    } else {
        let most = most.filter(|most| request.days > *most)?.worded(language);
        worded!(
            language,
            "{kind}: 한 번에 {most}까지만 쓸 수 있어요.",
            "One request for {kind} may have {most} at most."
        )
    })
}

fn in_the_past(
    policy: &Policy,
    request: &LeaveRequest,
    today: Date,
    language: Language,
) -> Option<String> {
    let own = policy.leave_type(&request.kind).and_then(|it| it.backdate_days);
    let back = own.unwrap_or(policy.settings.backdate_days);
    let first = policy.calendar.working_days(request.start_date, request.end_date).next()?;
    (first < today.saturating_sub(i32::from(back).days())).then(|| match back {
        0 => worded!(
            language,
            "지난 날짜({first})로는 신청할 수 없어요. 인사 담당자에게 대신 넣어 달라고 요청해 주세요.",
            "Leave cannot be requested for the past ({first}). Ask HR to enter it for you."
        ),
        _ => worded!(
            language,
            "지난 날짜는 {back}일 전까지만 신청할 수 있어요({first}). 인사 담당자에게 대신 넣어 달라고 요청해 주세요.",
            "Leave may be requested up to {back} days back, and {first} is earlier. Ask HR to enter it for you."
        ),
    })
}

/// The opening balance stands for those days, so a request for them would cost nothing.
fn before_opening(
    policy: &Policy,
    employee: &Employee,
    request: &LeaveRequest,
    language: Language,
) -> Option<String> {
    let opening = employee.opening_date.filter(|day| request.start_date < *day)?;
    policy.deducts(&request.kind).then(|| {
        worded!(
            language,
            "잔여 연차 기준일({opening}) 전의 휴가는 인사 담당자에게 요청해 주세요.",
            "Leave before the date of your opening balance, {opening}, is entered by HR."
        )
    })
}

pub(super) fn overlap<'a>(
    policy: &Policy,
    request: &LeaveRequest,
    mut others: impl Iterator<Item = &'a LeaveRequest>,
    today: Date,
    language: Language,
) -> Option<String> {
    let other = others.find(|other| {
        let (first, last) =
            (other.start_date.max(request.start_date), other.end_date.min(request.end_date));
        other.is_live()
            && other
                .part
                .zip(request.part)
                .is_none_or(|(one, another)| one.touches(another.hours()))
            && policy.calendar.working_days(first, last).next().is_some()
    })?;
    let (when, status) = (other.when(language, today), other.status.name(language));
    Some(worded!(
        language,
        "이미 낸 휴가와 겹쳐요: {when} ({status})",
        "That overlaps another request: {when} ({status})"
    ))
}

/// Whether more is unpaid than before, of all that is reserved or of what is approved.
pub(super) fn overdraft(
    cx: &Read,
    policy: &Policy,
    before: &Account,
    after: &Account,
) -> Option<String> {
    let (today, language) = (cx.now().date(), cx.language());
    [true, false].into_iter().find_map(|with_pending| {
        let (old, new) = (before.ledger(policy, today, with_pending), after.ledger(policy, today, with_pending));
        let short = Some(new.shortfall() - old.shortfall()).filter(|days| *days > Days::NONE)?;
        let day = new.unpaid.iter().find(|it| !old.unpaid.contains(it))?.day;
        let (from, until) = after.leave_year(policy, day);
        let (short, left) = (short.worded(language), old.left_on(day).worded(language));
        Some(worded!(
            language,
            "연차가 {short} 모자라요. {from} ~ {until} 기간에 남은 연차는 승인 대기 중인 것을 빼고 {left}이에요.",
            "That is {short} more than the annual leave allows. For {from} to {until}, with pending requests set aside, the balance is {left}."
        ))
    })
}

/// The days of one type that are taken or reserved in a calendar year.
pub(super) fn taken_in(account: &Account, policy: &Policy, kind: &str, year: i16) -> Days {
    let days =
        account.live_requests().filter(|it| it.kind == kind).flat_map(|it| spendings(it, policy));
    days.filter(|it| it.day.year() == year).map(|it| it.days).sum()
}

fn beyond_allowance(
    policy: &Policy,
    before: &Account,
    after: &Account,
    language: Language,
) -> Option<String> {
    let years = after
        .live_requests()
        .flat_map(|it| [it.start_date, it.end_date].map(|day| (&it.kind, day.year())));
    std::collections::BTreeSet::from_iter(years).into_iter().find_map(|(kind, year)| {
        let most = policy.leave_type(kind)?.days_per_year?;
        let (had, has) =
            (taken_in(before, policy, kind, year), taken_in(after, policy, kind, year));
        let (name, left) =
            (type_name(kind, language), (most - had).max(Days::NONE).worded(language));
        (has > most.max(had)).then(|| {
            worded!(
                language,
                "{name}: 한 해에 {most}일까지 쓸 수 있고, {year}년에는 {left} 남았어요.",
                "The limit for {name} is {most} days a year; what is left of {year} is {left}."
            )
        })
    })
}
