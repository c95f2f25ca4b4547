//! Completing a to-do and declining an invitation. The doc comments are what the model reads.

use biseo::{Filter, Notification, Reply, Result, Text, When, Write, ensure, tool, worded};

use super::record::{Schedule, uid_of};
use super::search::{Criteria, Found, OnlyKind, Search};
use super::series::{Reach, stand_ins, widened};
use super::targets::the_only_one;
use super::view::CALENDAR;
use crate::company::Directory;
use crate::words::some_of;

/// Mark a to-do as done.
#[tool]
pub(super) async fn complete_todo(
    cx: &Write,
    id: Option<String>,
    /// Part of its title.
    title: Option<String>,
    /// Its date, in the user's own words.
    when: Option<When>,
    /// False opens it again.
    done: Option<bool>,
) -> Result<Reply> {
    let (language, done) = (cx.language(), done.unwrap_or(true));
    let search =
        Search::new(cx, Criteria { id, title, when, kind: Some(OnlyKind::Todo), members: None })?;
    ensure!(search.by_name || search.period.is_some(), language => "어느 할 일인지 제목을 알려 주세요.", "Tell me the title of the to-do.");
    let mut found = search.run(cx).await?;
    found.retain(|it| it.schedule.done != done);
    ensure!(!found.is_empty(), language => "그렇게 바꿀 할 일을 찾지 못했어요.", "I found no such to-do to change.");
    let Found { schedule, occurrence } = the_only_one(cx, found)?;
    let by_id = Filter::new().ids([&schedule.id]);
    // Of a repeat, the earliest open day is the one that is done.
    let todo = match occurrence.filter(|_| done && schedule.rrule.is_some()).map(|it| it.day) {
        Some(day) => {
            let todo = Schedule {
                done,
                uid: Some(uid_of(&schedule)),
                replaces: Some(day),
                ..schedule.once(day)
            };
            cx.records::<Schedule>().update(by_id, |it| *it = it.skipping(&[day])).await?;
            cx.records().insert(&todo)?;
            todo
        }
        None => {
            cx.records::<Schedule>().update(by_id, |it| it.done = done).await?;
            Schedule { done, ..schedule.record }
        }
    };
    let what = todo.describe(language, cx.asked_at());
    Ok(match done {
        true => Reply::say(worded!(language, "완료했어요: {what}", "Completed: {what}"))
            .summary(worded!(language, "할 일 완료: {what}", "Complete: {what}")),
        false => Reply::say(worded!(language, "다시 열었어요: {what}", "Opened again: {what}"))
            .summary(worded!(language, "할 일 다시 열기: {what}", "Open again: {what}")),
    })
}

/// Say that the user will not attend a schedule that someone else has invited them to.
#[tool]
pub(super) async fn decline_schedule(
    cx: &Write,
    id: Option<String>,
    /// Part of its title.
    title: Option<String>,
    /// Its date, in the user's own words.
    when: Option<When>,
) -> Result<Reply> {
    let (language, me) = (cx.language(), cx.user());
    let search = Search::new(cx, Criteria { id, title, when, ..Criteria::default() })?;
    let mut found = widened(cx, &search, search.targets(cx).await?, None).await?;
    found.retain(|it| it.schedule.owner != me);
    ensure!(!found.is_empty(), language => "직접 만든 일정이라 불참할 수 없어요. 지우거나 옮겨 주세요.", "That schedule is your own. Delete it or move it instead.");
    let found = the_only_one(cx, found)?;
    let schedule = &found.schedule;
    let (answers, parts, followers) = match Reach::of(cx, &search, &found, None)? {
        Reach::Whole => (
            vec![me.to_owned()],
            vec![schedule.record.clone()],
            stand_ins(cx, schedule, None).await?,
        ),
        Reach::From(day) => (
            vec![format!("{day}.. {me}")],
            vec![schedule.split(cx, day).1],
            stand_ins(cx, schedule, Some(day)).await?,
        ),
        Reach::Days(days) => (
            days.iter().map(|day| format!("{day} {me}")).collect(),
            days.iter().map(|day| schedule.once(*day)).collect(),
            Vec::new(),
        ),
    };
    let records = cx.records::<Schedule>();
    records
        .update(Filter::new().ids([&schedule.id]), |it| it.declined.extend(answers.clone()))
        .await?;
    for day in followers.iter().filter(|it| !it.is_declined_by(me, None)) {
        records.update(Filter::new().ids([&day.id]), |it| it.declined.push(me.into())).await?;
    }

    let what = |language| {
        some_of(parts.iter().map(|it| it.describe(language, cx.asked_at())), "; ", language)
    };
    let name = Directory::own_name(cx).await?;
    let text = Text::worded(|language| {
        let what = what(language);
        worded!(language, "{name} 님이 불참해요: {what}", "{name} has declined: {what}")
    });
    cx.notify(Notification::new(&schedule.owner, text).view(CALENDAR));
    let what = what(language);
    Ok(Reply::say(worded!(language, "불참으로 알렸어요: {what}", "Declined: {what}"))
        .summary(worded!(language, "불참: {what}", "Decline: {what}")))
}
