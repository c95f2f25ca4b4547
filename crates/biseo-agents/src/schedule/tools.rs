//! The agent's tools. Their doc comments are what the model reads.

use biseo::when::Resolved;
use biseo::{
    Choice, Filter, Read, Reply, Result, Stored, ToolError, When, Write, ensure, tool, worded,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::record::{Item, Schedule, one_line};
use super::search::{Criteria, OnlyKind, Search};

const MAX_ITEMS: usize = 200;
const MAX_TITLE_CHARS: usize = 1000;
const MAX_LISTED: usize = 200;
/// The most schedules that a sentence or a question names one by one.
const MAX_NAMED: usize = 10;

/// Save new schedules, to-dos or reminders.
#[tool]
pub(super) async fn save_schedules(
    cx: &Write,
    #[schemars(length(min = 1))] items: Vec<Item>,
) -> Result<Reply> {
    let language = cx.language();
    ensure!(
        items.len() <= MAX_ITEMS,
        "{}",
        worded!(
            language,
            "한 번에 {MAX_ITEMS}건까지 저장할 수 있어요.",
            "I can save {MAX_ITEMS} at a time at most."
        )
    );
    let mut saved = Vec::new();
    for item in items {
        let when = item.when().map(|when| cx.resolve(when)).transpose()?;
        let schedule = item.into_schedule(when.as_ref(), cx.asked_at());
        check_title(cx, &schedule.title)?;
        saved.push((cx.records().insert(&schedule)?, schedule));
    }
    let what = naming(cx, saved.iter().map(|(_, schedule)| schedule));
    let reply = Reply::say(worded!(language, "저장했어요: {what}", "Saved: {what}"))
        .summary(worded!(language, "일정 저장: {what}", "Save: {what}"))
        .data(json!({"ids": saved.iter().map(|(id, _)| id).collect::<Vec<_>>()}));
    Ok(saved.iter().fold(reply, |reply, (_, schedule)| warn_if_past(cx, reply, schedule)))
}

/// List saved schedules, to-dos and reminders. With no arguments, list them all.
#[tool]
pub(super) async fn list_schedules(
    cx: &Read,
    /// A day or period in the user's own words.
    when: Option<When>,
    /// Part of the title.
    title: Option<String>,
    /// People who take part in it.
    members: Option<Vec<String>>,
    /// Only if the user asks for just these.
    kind: Option<OnlyKind>,
) -> Result<Reply> {
    let (language, today) = (cx.language(), cx.asked_at().date());
    let search = Search::new(cx, Criteria { id: None, title, when, members, kind })?;
    let none = match search.has_condition() {
        true => language.pick("해당하는 일정이 없어요.", "No schedule matches."),
        false => language.pick("저장된 일정이 없어요.", "You have no schedules."),
    };
    let found = search.run(cx).await?;
    let total = found.len();
    // When not all fit, the past gives way first.
    let past = found.iter().take_while(|it| it.date.is_some_and(|date| date < today)).count();
    let rows: Vec<_> =
        found.iter().skip(past.min(total.saturating_sub(MAX_LISTED))).take(MAX_LISTED).collect();

    let heading = match total {
        0 => none.to_owned(),
        1 => worded!(language, "일정이 1건 있어요.", "You have 1 schedule."),
        _ => worded!(language, "일정이 {total}건 있어요.", "You have {total} schedules."),
    };
    let line = |schedule: &Schedule| match search.repeat_day(schedule) {
        Some(date) => {
            let once =
                Schedule { date: Some(date), end_date: None, rrule: None, ..schedule.clone() };
            once.describe(language, today) + language.pick(" [반복]", " [repeats]")
        }
        None => schedule.describe(language, today),
    };
    let lines: String = rows.iter().map(|it| format!("\n- {}", line(it))).collect();
    let row = |stored: &&Stored<Schedule>| {
        let mut row = json!(stored);
        if let Some(day) = search.repeat_day(stored) {
            row["occurs_on"] = json!(day);
        }
        row
    };
    let rows: Vec<_> = rows.iter().map(row).collect();
    let reply = Reply::text(heading + &lines).data(json!({"total": total, "rows": rows}));
    if total <= MAX_LISTED {
        return Ok(reply);
    }
    let message = worded!(
        language,
        "{total}건 중 {MAX_LISTED}건만 보여 드려요. 날짜나 제목으로 좁혀 주세요.",
        "Only {MAX_LISTED} of {total} are listed. Narrow it down by date or title."
    );
    Ok(reply.warning("result_trimmed", message))
}

/// Get one schedule by its id.
#[tool]
pub(super) async fn get_schedule(cx: &Read, id: String) -> Result<Reply> {
    let row = cx.records::<Schedule>().get(&id).await?;
    let text = match &row {
        Some(row) => row.describe(cx.language(), cx.asked_at().date()),
        None => cx.language().pick("그런 일정은 없어요.", "There is no such schedule.").to_owned(),
    };
    Ok(Reply::text(text).data(json!({"row": row})))
}

#[derive(Deserialize, JsonSchema)]
struct NewValues {
    title: Option<String>,
    /// In the user's own words. A time alone keeps the date.
    when: Option<When>,
    /// Everyone who takes part from now on.
    members: Option<Vec<String>>,
}

/// Change one saved schedule, found by its id, title or date.
#[tool]
pub(super) async fn update_schedule(
    cx: &Write,
    id: Option<String>,
    /// Part of its present title.
    title: Option<String>,
    /// Its present date, in the user's own words.
    when: Option<When>,
    /// People who take part in it.
    members: Option<Vec<String>>,
    /// The new values.
    set: NewValues,
) -> Result<Reply> {
    let (language, today) = (cx.language(), cx.asked_at().date());
    let search = Search::new(cx, Criteria { id, title, when, members, kind: None })?;
    let old = the_only_one(cx, targets(cx, &search).await?)?;
    ensure!(
        old.rrule.is_none() || !search.names_only_part_of(&old),
        "{}",
        only_as_a_whole(cx, &old)
    );
    let mut new = old.record.clone();
    if let Some(title) = set.title.as_deref().map(one_line).filter(|title| !title.is_empty()) {
        check_title(cx, &title)?;
        new.title = title;
    }
    if let Some(members) = &set.members {
        new.set_members(members);
    }
    if let Some(when) = set.when.filter(|when| !when.is_blank()) {
        let when: Resolved = match old.when() {
            Some(current) => cx.reschedule(&when, &current)?,
            None => cx.resolve(&when)?,
        };
        new.set_when(&when, cx.asked_at());
    }
    let (before, after) = (old.describe(language, today), new.describe(language, today));
    ensure!(
        new != old.record,
        "{}",
        worded!(language, "바뀌는 내용이 없어요: {before}", "That would change nothing: {before}")
    );
    cx.records().update(Filter::new().id(&old.id), |it: &mut Schedule| *it = new.clone()).await?;
    let reply = Reply::say(worded!(language, "바꿨어요: {after}", "Updated: {after}"))
        .summary(worded!(language, "일정 변경: {before} → {after}", "Change: {before} → {after}"))
        .data(json!({"id": old.id}));
    let reply = warn_if_repeating(cx, reply, &old);
    Ok(if new.when() == old.when() { reply } else { warn_if_past(cx, reply, &new) })
}

/// Delete the schedules that match an id, a title or a date.
#[tool]
pub(super) async fn delete_schedules(
    cx: &Write,
    id: Option<String>,
    /// Part of the title.
    title: Option<String>,
    /// A day or period in the user's own words.
    when: Option<When>,
    /// People who take part in it.
    members: Option<Vec<String>>,
    /// Only if the user asks for just these.
    kind: Option<OnlyKind>,
) -> Result<Reply> {
    let language = cx.language();
    let search = Search::new(cx, Criteria { id, title, when, members, kind })?;
    let (kept, found): (Vec<_>, Vec<_>) =
        targets(cx, &search).await?.into_iter().partition(|it| search.names_only_part_of(it));
    let kept: Vec<_> = kept.iter().map(|it| only_as_a_whole(cx, it)).collect();
    ensure!(!found.is_empty(), "{}", kept.join("\n"));
    let ids: Vec<_> = found.iter().map(|it| &it.id).collect();
    cx.records::<Schedule>().delete(Filter::new().ids(ids.iter().copied())).await?;
    let what = naming(cx, found.iter().map(|it| &it.record));
    let reply = Reply::say(worded!(language, "삭제했어요: {what}", "Deleted: {what}"))
        .summary(worded!(language, "일정 삭제: {what}", "Delete: {what}"))
        .data(json!({"ids": ids}));
    let reply = kept.into_iter().fold(reply, |reply, why| reply.warning("left_as_it_is", why));
    Ok(found.iter().fold(reply, |reply, schedule| warn_if_repeating(cx, reply, schedule)))
}

/// The schedules that a change is about: at least one, and never simply all.
async fn targets(cx: &Read, search: &Search) -> Result<Vec<Stored<Schedule>>> {
    let language = cx.language();
    ensure!(
        search.has_condition(),
        "{}",
        language.pick(
            "조건 없이 일정을 지우거나 바꿀 수는 없어요. 어떤 일정인지 제목이나 날짜를 알려 주세요.",
            "I can't delete or change schedules with no condition. Tell me the title or the date.",
        )
    );
    let found = search.run(cx).await?;
    ensure!(
        !found.is_empty(),
        "{}",
        language.pick("해당하는 일정을 찾지 못했어요.", "I found no such schedule.")
    );
    Ok(found)
}

fn the_only_one(cx: &Read, mut found: Vec<Stored<Schedule>>) -> Result<Stored<Schedule>> {
    let (language, count) = (cx.language(), found.len());
    if count == 1 {
        return Ok(found.remove(0));
    }
    let question = match count > MAX_NAMED {
        false => worded!(
            language,
            "맞는 일정이 {count}건 있어요. 어느 것을 바꿀까요?",
            "{count} schedules fit. Which one do you mean?"
        ),
        true => worded!(
            language,
            "맞는 일정이 {count}건 있어요. 처음 {MAX_NAMED}건 중에서 고르거나 날짜와 함께 다시 말씀해 주세요.",
            "{count} schedules fit. Pick one of the first {MAX_NAMED}, or ask again with its date."
        ),
    };
    let choice = |it: &Stored<Schedule>| {
        Choice::new(it.describe(language, cx.asked_at().date()), "id", &*it.id).on(it.when())
    };
    Err(ToolError::choose(question, found.iter().take(MAX_NAMED).map(choice)))
}

fn only_as_a_whole(cx: &Read, schedule: &Schedule) -> String {
    let what = schedule.describe(cx.language(), cx.asked_at().date());
    worded!(
        cx.language(),
        "일부 날짜만 바꾸거나 지울 수 없어서 그대로 뒀어요: {what}. 전체에 적용하려면 날짜 없이 제목으로 말씀해 주세요.",
        "I can't change or delete only some days of this, so it stays: {what}. For all of it, name it by its title alone."
    )
}

fn check_title(cx: &Read, title: &str) -> Result<()> {
    let language = cx.language();
    ensure!(
        (1..=MAX_TITLE_CHARS).contains(&title.chars().count()),
        "{}",
        worded!(
            language,
            "일정에는 {MAX_TITLE_CHARS}자 이내의 제목이 필요해요.",
            "A schedule needs a title of up to {MAX_TITLE_CHARS} characters."
        )
    );
    Ok(())
}

fn naming<'a>(cx: &Read, schedules: impl ExactSizeIterator<Item = &'a Schedule>) -> String {
    let (language, more) = (cx.language(), schedules.len().saturating_sub(MAX_NAMED));
    let named: Vec<_> =
        schedules.take(MAX_NAMED).map(|it| it.describe(language, cx.asked_at().date())).collect();
    let named = named.join("; ");
    if more == 0 {
        named
    } else {
        worded!(language, "{named} 외 {more}건", "{named}; and {more} more")
    }
}

fn warn_if_past(cx: &Read, reply: Reply, schedule: &Schedule) -> Reply {
    let start = schedule
        .date
        .map(|date| date.to_datetime(schedule.start_time.unwrap_or(jiff::civil::Time::MAX)));
    if start.is_none_or(|start| start >= cx.asked_at().datetime() || schedule.rrule.is_some()) {
        return reply;
    }
    let title = &schedule.title;
    reply.warning(
        "in_the_past",
        worded!(cx.language(), "이미 지난 때예요: {title}", "This is in the past: {title}"),
    )
}

fn warn_if_repeating(cx: &Read, reply: Reply, schedule: &Schedule) -> Reply {
    if schedule.rrule.is_none() {
        return reply;
    }
    let title = &schedule.title;
    let message = worded!(
        cx.language(),
        "반복 일정 전체에 적용돼요: {title}",
        "This applies to every repeat of: {title}"
    );
    reply.warning("whole_series", message)
}
