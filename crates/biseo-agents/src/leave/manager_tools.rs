//! What a manager, a deputy or HR does with others' requests. The model reads the doc comments.

use biseo::{
    Filter, Notification, Read, Reply, Result, Stored, Text, ToolError, When, Write, ensure, tool,
    worded,
};
use serde_json::json;

use super::balance::Balance;
use super::employee_tools::{short, which_request};
use super::requests::described;
use super::team::{Queue, Team};
use super::{HR, staff, views};
use crate::company::{Employee, LeaveRequest, Status};
use crate::words::{self, given};

const MAX_LISTED: usize = 100;

/// The leave requests that wait for the user's decision, and who on their team will be off.
#[tool]
pub(super) async fn list_team_requests(
    cx: &Read,
    /// Only to ask who is or was off on certain days: those, in the user's own words.
    when: Option<When>,
) -> Result<Reply> {
    if let Some(when) = when.filter(|it| !it.is_blank()) {
        return who_is_off(cx, &when).await;
    }
    let (queue, language, today) = (Queue::load(cx).await?, cx.language(), cx.asked_at().date());
    let line = |it: &Stored<LeaveRequest>| {
        format!("\n- {}: {}", queue.team.name(&it.user), described(it, language, today))
    };
    let row = |it: &Stored<LeaveRequest>| {
        let mut row = json!(it);
        row["name"] = queue.team.name(&it.user).into();
        row
    };
    let (count, coming) = (queue.pending.len(), queue.coming.iter().take(MAX_LISTED));
    let mut text = match count {
        0 => worded!(
            language,
            "결정을 기다리는 휴가 신청이 없어요.",
            "No request waits for your decision."
        ),
        _ => worded!(
            language,
            "승인 대기 중인 신청이 {count}건 있어요.",
            "Requests that wait for a decision: {count}"
        ),
    };
    let mut requests = Vec::new();
    for request in queue.pending.iter().take(MAX_LISTED) {
        let (mut row, others) = (row(request), queue.who_else(cx, request));
        text += &(line(request) + &others.as_ref().map(|it| format!(". {it}")).unwrap_or_default());
        (row["also_off"], row["you_may_decide"]) =
            (json!(others), queue.team.lets_decide(cx, &request.user).into());
        requests.push(row);
    }
    if !queue.coming.is_empty() {
        let lines = String::from_iter(coming.clone().map(line));
        text +=
            &worded!(language, "\n\n앞으로 쉬는 사람{lines}", "\n\nApproved and coming up:{lines}");
    }
    let reply = Reply::text(text)
        .data(json!({"requests": requests, "approved": Vec::from_iter(coming.map(row))}));
    let trimmed = worded!(
        language,
        "가까운 날짜부터 {MAX_LISTED}건씩만 보여 드려요. 전체는 데이터 화면에서 볼 수 있어요.",
        "Only the soonest {MAX_LISTED} of each are listed. The records have them all."
    );
    Ok(if count.max(queue.coming.len()) > MAX_LISTED {
        reply.warning("result_trimmed", trimmed)
    } else {
        reply
    })
}

/// The approved and pending leave on some days, of those whose requests the user sees.
async fn who_is_off(cx: &Read, when: &When) -> Result<Reply> {
    let (period, language, today) = (cx.period(when)?, cx.language(), cx.asked_at().date());
    let first = period.first.unwrap_or(period.last.map_or(today, |last| last.min(today)));
    let queue = Queue::during(cx, first, period.last).await?;
    let mut off = Vec::from_iter(queue.coming.iter().chain(&queue.pending));
    off.sort_by_key(|it| it.start_date);
    let count = off.len();
    off.truncate(MAX_LISTED);

    let days = words::days(first, period.last.unwrap_or(first), language, today);
    let days = if period.last.is_some() { days } else { format!("{days} ~") };
    let whose = match cx.has_role(HR) {
        true => language.pick("전 직원", "all staff"),
        false => language.pick("내가 결재하는 직원", "those whose leave you decide"),
    };
    let mut text = match count {
        0 => worded!(
            language,
            "{days}: {whose} 중에는 쉬는 사람이 없어요.",
            "{days}: of {whose}, nobody is off."
        ),
        _ => worded!(
            language,
            "{days}: {whose}의 휴가는 {count}건이에요.",
            "{days}: requests of {whose}: {count}"
        ),
    };
    let (mut pending, mut approved) = (Vec::new(), Vec::new());
    for request in off {
        let (name, status) = (queue.team.name(&request.user), request.status.name(language));
        text += &format!("\n- {name}: {} ({status})", described(request, language, today));
        let mut row = json!(request);
        row["name"] = name.into();
        let rows = if request.status == Status::Pending { &mut pending } else { &mut approved };
        rows.push(row);
    }
    let reply = Reply::text(text).data(json!({"requests": pending, "approved": approved}));
    let trimmed = worded!(
        language,
        "처음 {MAX_LISTED}건만 보여 드려요. 기간을 줄여서 물어봐 주세요.",
        "Only the first {MAX_LISTED} are listed. Ask about fewer days."
    );
    Ok(if count > MAX_LISTED { reply.warning("result_trimmed", trimmed) } else { reply })
}

/// The balances of those whom a name means, or of everyone, as far as the user is their manager or HR.
pub(super) async fn balances(cx: &Read, name: Option<String>) -> Result<Reply> {
    let (language, today, is_hr) = (cx.language(), cx.asked_at().date(), cx.has_role(HR));
    let meant = match &name {
        Some(name) => Filter::new().includes_any("user", staff::users_called(cx, name).await?),
        None => Filter::new().has("user"),
    };
    let seen = if is_hr { meant } else { meant.equals("manager", cx.user()) };
    let found = Employee::find(cx, seen).await?.into_iter().map(|it| it.record);
    let mut people = Vec::from_iter(found.filter(|it| !it.has_left(today)));
    ensure!(
        is_hr || !people.is_empty(),
        language => "다른 사람의 연차는 그 사람의 결재자와 인사 담당자만 볼 수 있어요.",
        "Someone else's balance is shown only to their manager and to HR."
    );
    ensure!(!people.is_empty(), language => "직원 명부에 그런 사람이 없어요.", "Nobody like that is on the staff list.");
    people.sort_by(|one, another| one.name.cmp(&another.name));
    let count = people.len();
    people.truncate(MAX_LISTED);

    // The explanation stays out: it has the reasons of adjustments, which a manager may not read.
    let (mut lines, mut rows) = (Vec::new(), Vec::new());
    for (Employee { user, name, .. }, it) in Balance::of_each(cx, &people).await? {
        let (left, sum) = (it.remaining.worded(language), it.arithmetic(language));
        lines.push(worded!(
            language,
            "{name} 님({user})의 남은 연차는 {left}이에요: {sum}",
            "{name} ({user}) has {left} of annual leave left: {sum}"
        ));
        rows.push(json!({"user": user, "name": name, "granted": it.granted, "used": it.used, "pending": it.pending, "remaining": it.remaining}));
    }
    let reply = Reply::text(lines.join("\n")).data(json!({"balances": rows}));
    let trimmed = worded!(
        language,
        "{count}명 중 처음 {MAX_LISTED}명이에요. 이름이나 부서로 물어봐 주세요.",
        "These are the first {MAX_LISTED} of {count}. Ask by name or department."
    );
    Ok(if count > MAX_LISTED { reply.warning("result_trimmed", trimmed) } else { reply })
}

/// Approve or reject a colleague's pending leave request.
#[tool]
pub(super) async fn decide_leave(
    cx: &Write,
    /// The request's id.
    id: Option<String>,
    approve: bool,
    /// The employee's name, if the id is not known.
    employee: Option<String>,
    /// What the employee is told, above all why it is rejected.
    reason: Option<String>,
) -> Result<Reply> {
    let (language, today, note) = (cx.language(), cx.asked_at().date(), short(cx, reason)?);
    let request = match given(id) {
        Some(id) => cx.records::<LeaveRequest>().get(&id).await?,
        None => Some(in_the_queue(cx, given(employee)).await?),
    };
    let team = Team::around(cx, request.iter().map(|it| &*it.user).chain([cx.user()])).await?;
    // To a colleague, another's request looks like none at all.
    let may_know = |it: &Stored<LeaveRequest>| {
        it.user == cx.user() || cx.has_role(HR) || team.lets_decide(cx, &it.user)
    };
    let request = request.filter(may_know).ok_or_else(|| none_waits(cx))?;
    let (name, by, status) =
        (team.name(&request.user), team.name(cx.user()), request.status.name(language));
    ensure!(request.user != cx.user(), language => "자기 휴가는 스스로 결정할 수 없어요.", "Nobody decides their own request.");
    ensure!(request.status == Status::Pending, language => "이미 처리된 신청이에요({status}).", "That request is already {status}.");
    ensure!(
        team.lets_decide(cx, &request.user),
        language => "{name} 님의 결재자가 근무 중이어서 그분이 결정해요.", "The manager of {name} is at work, and decides this."
    );

    let status = if approve { Status::Approved } else { Status::Rejected };
    let decide = |it: &mut LeaveRequest| {
        (it.status, it.decided_by, it.note) = (status, Some(cx.user().into()), note.clone())
    };
    cx.records().update(Filter::new().id(&request.id), decide).await?;
    let text = Text::worded(|language| {
        let (what, status) = (described(&request, language, today), status.name(language));
        let note = note.as_ref().map(|it| format!(" — {it}")).unwrap_or_default();
        worded!(
            language,
            "{by} 님이 휴가를 {status}했어요: {what}{note}",
            "{by} has {status} your leave: {what}{note}"
        )
    });
    cx.notify(Notification::new(&request.user, text).view(views::BALANCE));

    let (what, decided) = (described(&request, language, today), status.name(language));
    let verb = if approve { "Approve" } else { "Reject" };
    Ok(Reply::say(worded!(
        language,
        "{name} 님의 휴가를 {decided}했어요: {what}",
        "The leave of {name} is {decided}: {what}"
    ))
    .summary(worded!(
        language,
        "휴가 {decided}: {name}, {what}",
        "{verb} the leave of {name}: {what}"
    ))
    .data(json!({"id": request.id, "status": status})))
}

/// The one request of this employee that the user may decide. With no name, it is always asked.
async fn in_the_queue(cx: &Read, employee: Option<String>) -> Result<Stored<LeaveRequest>> {
    let Queue { team, mut pending, .. } = Queue::load(cx).await?;
    pending.retain(|it| team.lets_decide(cx, &it.user));
    if let Some(name) = &employee {
        let meant = staff::users_called(cx, name).await?;
        pending.retain(|it| meant.contains(&it.user));
    }
    let label = |it: &LeaveRequest| {
        format!("{}: {}", team.name(&it.user), described(it, cx.language(), cx.asked_at().date()))
    };
    match pending.len() {
        0 => Err(none_waits(cx)),
        1 if employee.is_some() => Ok(pending.remove(0)),
        _ => Err(which_request(cx, &pending, label)),
    }
}

fn none_waits(cx: &Read) -> ToolError {
    ToolError::refuse(
        cx.language()
            .pick("결정할 수 있는 그런 신청이 없어요.", "No such request waits for your decision."),
    )
}
