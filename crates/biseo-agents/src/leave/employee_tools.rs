//! What an employee does. The doc comments are what the model reads.

use biseo::when::{Period, Resolved};
use biseo::{
    Choice, Filter, Notification, Read, Reply, Result, Stored, Text, ToolError, When, Write,
    ensure, tool, worded,
};
use serde_json::json;

use super::account::Account;
use super::balance::Balance;
use super::policy::{Policy, type_name};
use super::requests::described;
use super::team::Team;
use super::wish::{self, Wish};
use super::{HR, hr_tools, manager_tools, rules, staff, views};
use crate::company::{Calendar, Days, LeaveRequest, Part, Status};
use crate::words::given;

const MAX_REASON_CHARS: usize = 1000;
const MAX_CHOICES: usize = 10;

/// The user's own leave: the days granted, used, pending and remaining, how they come about, and this year's requests.
#[tool]
pub(super) async fn get_my_leave(
    cx: &Read,
    /// Only if the user asks about someone else: that name, or a department.
    employee: Option<String>,
    /// True only if the user asks for everyone's balance.
    everyone: Option<bool>,
) -> Result<Reply> {
    let other = staff::someone_else(cx, employee).await?;
    if other.is_some() || everyone == Some(true) {
        return manager_tools::balances(cx, other).await;
    }
    let (account, policy) = (Account::own(cx).await?, Policy::load(cx).await?);
    let (language, today) = (cx.language(), cx.asked_at().date());
    let balance = Balance::of(&account, &policy, today, language);
    let mut requests =
        Vec::from_iter(account.requests.iter().filter(|(_, it)| it.end_date >= balance.year_start));
    requests.sort_by_key(|(_, it)| it.start_date);

    let left = balance.remaining.worded(language);
    let mut text =
        worded!(language, "남은 연차는 {left}이에요.", "You have {left} of annual leave left.");
    text.extend(balance.explanation.iter().map(|line| format!("\n- {line}")));
    let open =
        requests.iter().filter(|(_, it)| it.end_date >= today && it.status != Status::Cancelled);
    let open = String::from_iter(open.map(|(_, it)| {
        format!("\n- {} ({})", described(it, language, today), it.status.name(language))
    }));
    if !open.is_empty() {
        text += &worded!(language, "\n\n신청한 휴가{open}", "\n\nYour requests:{open}");
    }
    let mut data = json!(balance);
    data["requests"] = requests.iter().map(|(id, it)| {
        json!({"id": id, "type": it.kind, "start_date": it.start_date, "end_date": it.end_date, "days": it.days, "status": it.status})
    }).collect();
    data["other_allowances"] = json!(allowances(&account, &policy, today.year(), language));
    Ok(Reply::text(text).data(data))
}

/// "병가: 30일 중 2일 사용", for each type with a yearly limit.
pub(super) fn allowances(
    account: &Account,
    policy: &Policy,
    year: i16,
    language: biseo::Language,
) -> Vec<String> {
    let limited = policy.types.iter().filter_map(|it| Some((&it.name, it.days_per_year?)));
    let line = |(kind, most): (&String, Days)| {
        let (name, taken) =
            (type_name(kind, language), rules::taken_in(account, policy, kind, year));
        worded!(
            language,
            "{name}: {year}년 {most}일 중 {taken}일 사용",
            "{name}: {taken} of {most} days used in {year}"
        )
    };
    limited.map(line).collect()
}

/// The user whose leave is to change. Only HR may name someone else.
async fn whose_leave(cx: &Read, employee: Option<String>) -> Result<String> {
    let Some(name) = staff::someone_else(cx, employee).await? else {
        return Ok(cx.user().into());
    };
    ensure!(
        cx.has_role(HR),
        cx.language() => "다른 사람({name})의 휴가는 신청하거나 취소할 수 없어요. 본인이 직접 하거나 인사 담당자에게 요청해 주세요.",
        "You cannot request or cancel leave for someone else ({name}). They can do it themselves, or ask HR."
    );
    Ok(hr_tools::listed(cx, &name).await?.user)
}

/// Request leave. It then waits for the manager's decision.
#[tool]
pub(super) async fn request_leave(
    cx: &Write,
    /// The day or days in the user's own words, with morning or afternoon for a half day.
    when: When,
    /// 연차 unless the user names another: 반차, 반반차, 병가, 경조사, 공가, or the company's own.
    r#type: Option<String>,
    /// Only if the user gave one.
    reason: Option<String>,
    /// Leave out, unless the user picks a half or a quarter of the day when asked.
    part: Option<Part>,
    /// Only if the leave is for someone else: that name.
    employee: Option<String>,
) -> Result<Reply> {
    let user = whose_leave(cx, employee).await?;
    let (account, policy) = (Account::of(cx, &user).await?, Policy::load(cx).await?);
    let (language, today) = (cx.language(), cx.asked_at().date());
    let Wish { first, last, kind, mut parts } =
        Wish::read(cx, &policy, &when, given(r#type).as_deref(), part)?;
    Calendar::check_known(first, last, language)?;
    let reason = short(cx, reason)?;
    let with = |part| LeaveRequest {
        user: user.clone(),
        kind: kind.clone(),
        start_date: first,
        end_date: last,
        part,
        days: policy.calendar.working_days(first, last).map(|_| Part::cost(part)).sum(),
        status: Status::Pending,
        reason: reason.clone(),
        manager: account.employee.manager.clone(),
        decided_by: None,
        note: None,
    };
    // There is no use in asking which half if neither can be had. The collection's check says why.
    let is_free = |part: &Part| {
        let request = with(Some(*part));
        request.days > Days::NONE
            && rules::overlap(&policy, &request, account.live_requests(), today, language).is_none()
    };
    if parts.len() > 1 && parts.iter().any(is_free) {
        parts.retain(is_free);
        return Err(Wish::which_part(&parts, language));
    }
    let request = with(parts.pop());
    let id = cx.records().insert(&request)?;

    let (team, is_own) = (Team::around(cx, [&*user, cx.user()]).await?, user == cx.user());
    let (name, by, told) = (team.name(&user), team.name(cx.user()), team.to_tell(cx, &user).await?);
    let text = Text::worded(|language| {
        let what = described(&request, language, today);
        match is_own {
            true => worded!(
                language,
                "{name} 님이 휴가를 신청했어요: {what}",
                "{name} has requested leave: {what}"
            ),
            false => worded!(
                language,
                "{by} 님이 {name} 님의 휴가를 대신 신청했어요: {what}",
                "{by} has requested leave for {name}: {what}"
            ),
        }
    });
    for decider in told.iter().filter(|it| *it != cx.user()) {
        cx.notify(Notification::new(decider, text.clone()).view(views::TEAM));
    }
    if !is_own {
        cx.notify(Notification::new(&user, text).view(views::BALANCE));
    }

    let what = with_whose(cx, &team, &request);
    let decider = match team.at_work(&user).map(|user| team.name(user)) {
        Some(name) => worded!(language, "{name} 님", "{name}"),
        None => worded!(language, "인사 담당자", "HR"),
    };
    let reply = Reply::say(worded!(
        language,
        "신청했어요: {what}. {decider}의 승인을 기다려요.",
        "Requested: {what}. It waits for {decider} to decide."
    ))
    .summary(worded!(language, "휴가 신청: {what}", "Request leave: {what}"))
    .data(json!({"id": id, "days": request.days, "status": request.status}));
    let nobody = language.pick(
        "결재자도 인사 담당자(hr 역할)도 없어서, 생길 때까지 아무도 승인할 수 없어요.",
        "You have no manager and nobody has the role hr, so nobody can decide it yet.",
    );
    Ok(if told.is_empty() { reply.warning("no_decider", nobody) } else { reply })
}

/// A request in words, after its employee's name unless it is the user's own.
fn with_whose(cx: &Read, team: &Team, request: &LeaveRequest) -> String {
    let what = described(request, cx.language(), cx.asked_at().date());
    if request.user == cx.user() { what } else { format!("{}, {what}", team.name(&request.user)) }
}

/// Cancel a leave request, pending or approved.
#[tool]
pub(super) async fn cancel_leave(
    cx: &Write,
    id: Option<String>,
    /// The days to cancel, in the user's own words.
    when: Option<When>,
    /// Only if the leave is someone else's: that name.
    employee: Option<String>,
    /// Leave out, unless the user agrees to cancel all of the request when asked.
    whole: Option<bool>,
) -> Result<Reply> {
    let (language, today) = (cx.language(), cx.asked_at().date());
    let (id, when) = (given(id), when.filter(|it| !it.is_blank()));
    let user = whose_leave(cx, employee).await?;
    let (words, sizes) = when.map(|it| wish::without_size(it.as_str())).unzip();
    let period = words.map(|it| cx.period(&When::new(it))).transpose()?;
    // For HR, an id is enough to mean anyone's.
    let whose = (id.is_none() || !cx.has_role(HR) || user != cx.user()).then_some(&*user);
    let mut found =
        cx.records::<LeaveRequest>().find(Filter::new().id(&id).equals("user", whose)).await?;
    found.retain(|it| {
        let is_open = id.is_some() || it.end_date >= today || it.status == Status::Pending;
        let in_period = |period: &Period| {
            period.first.is_none_or(|first| first <= it.end_date)
                && period.last.is_none_or(|last| it.start_date <= last)
        };
        it.is_live() && period.as_ref().map_or(is_open, in_period)
    });
    ensure!(!found.is_empty(), language => "취소할 수 있는 휴가 신청을 찾지 못했어요.", "I found no such request to cancel.");
    // With no condition, even the only one is asked about (P8).
    if found.len() > 1 || id.is_none() && period.is_none() {
        return Err(which_request(cx, &found, |it| {
            format!("{} ({})", described(it, language, today), it.status.name(language))
        }));
    }
    let request = found.remove(0);
    let team = Team::around(cx, [&*request.user, cx.user()]).await?;
    let what = with_whose(cx, &team, &request);
    if let Some(period) = period.filter(|_| whole != Some(true)) {
        let calendar = Policy::load(cx).await?.calendar;
        let is_larger = |size: &Part| Part::cost(request.part) > Part::cost(Some(*size));
        if !covers(&period, &request, &calendar) || sizes.unwrap_or_default().iter().any(is_larger)
        {
            let question = worded!(
                language,
                "말씀하신 때는 신청 한 건의 일부예요: {what}. 일부만 취소할 수는 없어서, 전체를 취소하고 남길 날을 다시 신청해야 해요. 전체를 취소하려면 1번을 골라 주세요.",
                "That is only a part of one request: {what}. A part cannot be cancelled, so the days to keep would have to be requested again. To cancel all of it, pick 1."
            );
            let all = Choice::new(language.pick("전체 취소", "Cancel all of it"), "whole", true);
            return Err(ToolError::choose(question, [all]));
        }
    }
    cx.records()
        .update(Filter::new().id(&request.id), |it: &mut LeaveRequest| {
            it.status = Status::Cancelled
        })
        .await?;

    let (name, by) = (team.name(&request.user), team.name(cx.user()));
    let mut told = team.to_tell(cx, &request.user).await?;
    told.extend(request.decided_by.iter().chain([&request.user]).cloned());
    for user in
        std::collections::BTreeSet::from_iter(told).into_iter().filter(|user| user != cx.user())
    {
        let text = Text::worded(|language| {
            let what = described(&request, language, today);
            match request.user == cx.user() {
                true => worded!(
                    language,
                    "{name} 님이 휴가를 취소했어요: {what}",
                    "{name} has cancelled their leave: {what}"
                ),
                false => worded!(
                    language,
                    "{by} 님이 {name} 님의 휴가를 취소했어요: {what}",
                    "{by} has cancelled the leave of {name}: {what}"
                ),
            }
        });
        let view = if user == request.user { views::BALANCE } else { views::TEAM };
        cx.notify(Notification::new(user, text).view(view));
    }
    Ok(Reply::say(worded!(language, "취소했어요: {what}", "Cancelled: {what}"))
        .summary(worded!(language, "휴가 취소: {what}", "Cancel leave: {what}"))
        .data(json!({"id": request.id, "status": Status::Cancelled})))
}

/// Whether a period has every working day of a request, and the part of them that it takes.
fn covers(period: &Period, request: &LeaveRequest, calendar: &Calendar) -> bool {
    let has_day = |day| {
        period.first.is_none_or(|first| first <= day) && period.last.is_none_or(|last| day <= last)
    };
    calendar.working_days(request.start_date, request.end_date).all(has_day)
        && period.times.is_none_or(|hours| request.part.is_some_and(|part| part.touches(hours)))
}

pub(super) fn which_request(
    cx: &Read,
    found: &[Stored<LeaveRequest>],
    label: impl Fn(&LeaveRequest) -> String,
) -> ToolError {
    let choice = |it: &Stored<LeaveRequest>| {
        let mut days = Resolved::on(it.start_date);
        days.end_date = Some(it.end_date);
        Choice::new(label(it), "id", &*it.id).on(days)
    };
    let (language, count) = (cx.language(), found.len());
    let question = match count > MAX_CHOICES {
        false => worded!(language, "어느 신청인가요?", "Which request do you mean?"),
        true => worded!(
            language,
            "{count}건 중 처음 {MAX_CHOICES}건이에요. 어느 신청인가요?",
            "These are the first {MAX_CHOICES} of {count}. Which request do you mean?"
        ),
    };
    ToolError::choose(question, found.iter().take(MAX_CHOICES).map(choice))
}

/// A reason, if there is one and it is not too long.
pub(super) fn short(cx: &Read, reason: Option<String>) -> Result<Option<String>> {
    let reason = given(reason);
    ensure!(
        reason.as_ref().is_none_or(|it| it.chars().count() <= MAX_REASON_CHARS),
        cx.language() => "사유는 {MAX_REASON_CHARS}자까지 적을 수 있어요.", "A reason may have {MAX_REASON_CHARS} characters at most."
    );
    Ok(reason)
}
