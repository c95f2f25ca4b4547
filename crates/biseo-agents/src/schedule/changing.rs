//! The tools that change and delete schedules. Their doc comments are what the model reads.

use std::collections::BTreeSet;

use biseo::when::{self, Resolved};
use biseo::{
    Filter, Read, Reply, Result, Stored, ToolError, Warning, When, Write, ensure, tool, worded,
};
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::members::{Members, News, tell};
use super::occurrence::converted;
use super::record::{Schedule, uid, uid_of};
use super::saving::{check_title, of_guests};
use super::search::{Criteria, Found, OnlyKind, Search, the_only_one};
use super::series::{Reach, Scope, stand_ins, widened};
use super::warnings;
use crate::company::Directory;
use crate::words::{given, some_of};

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
struct NewValues {
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    /// In the user's own words. A time alone keeps the date.
    #[serde(skip_serializing_if = "Option::is_none")]
    when: Option<When>,
    /// Everyone who takes part from now on.
    #[serde(skip_serializing_if = "Option::is_none")]
    members: Option<Vec<String>>,
    /// People who join the others.
    #[serde(skip_serializing_if = "Option::is_none")]
    add_members: Option<Vec<String>>,
    /// People who leave.
    #[serde(skip_serializing_if = "Option::is_none")]
    remove_members: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<String>,
    /// How long before it the user wants a reminder.
    #[serde(skip_serializing_if = "Option::is_none")]
    remind_minutes: Option<u16>,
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
    /// For a repeat, only if the user says which of its days.
    scope: Option<Scope>,
) -> Result<Reply> {
    let (language, now) = (cx.language(), cx.asked_at());
    let search = Search::new(cx, Criteria { id, title, when, members, kind: None })?;
    let found = widened(cx, &search, search.targets(cx).await?, scope).await?;
    let (own, others): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|it| it.schedule.owner == cx.user());
    ensure!(!own.is_empty(), "{}", only_its_owner(cx, &others[0].schedule));
    let found = the_only_one(cx, own)?;
    let (reach, stored) = (Reach::of(cx, &search, &found, scope)?, &found.schedule);

    // What stays of the stored record, and the part of it that changes.
    let (kept, old, from) = match &reach {
        Reach::Whole => (None, stored.record.clone(), None),
        Reach::From(day) => {
            let (head, tail) = stored.split(cx, *day);
            (Some(head), tail, Some(*day))
        }
        Reach::Days(days) => {
            let [day] = days[..] else {
                return Err(ToolError::ask(language.pick(
                    "반복 일정의 어느 날짜를 바꿀까요?",
                    "Which day of the repeat should change?",
                )));
            };
            (
                Some(stored.skipping(days)),
                Schedule { uid: Some(uid_of(stored)), replaces: Some(day), ..stored.once(day) },
                None,
            )
        }
    };
    let (mut new, mut warnings) = changed(cx, &old, set).await?;
    let (before, after, shift) =
        (old.describe(language, now), new.describe(language, now), new.shift_since(&old));
    ensure!(new != old, language => "바뀌는 내용이 없어요: {before}", "That would change nothing: {before}");
    new.skipped_dates.iter_mut().for_each(|day| *day = day.saturating_add(shift));

    replace(cx, &stored.id, kept.as_ref().unwrap_or(&new)).await?;
    let id = if kept.is_some() { cx.records().insert(&new)? } else { stored.id.clone() };
    let followers =
        if old.rrule.is_some() { stand_ins(cx, stored, from).await? } else { Vec::new() };
    for follower in &followers {
        replace(cx, &follower.id, &following(follower, &old, &new, uid(&id, &new))).await?;
    }

    if new.when() != old.when() || new.invited != old.invited {
        let replaced = Vec::from_iter(followers.iter().chain([stored]).map(|it| &*it.id));
        warnings.extend(warnings::of(cx, &[&new], &replaced).await?);
    }
    warnings.extend(of_reach(cx, &reach, stored));
    let [was, is] = [&old, &new].map(|it| BTreeSet::from_iter(it.attending(None)));
    tell(cx, is.difference(&was).copied(), News::Invited, &new).await?;
    tell(cx, is.intersection(&was).copied(), News::Changed, &new).await?;
    tell(cx, was.difference(&is).copied(), News::Cancelled, &old).await?;
    let reply = Reply::say(worded!(language, "바꿨어요: {after}", "Updated: {after}"))
        .summary(worded!(language, "일정 변경: {before} → {after}", "Change: {before} → {after}"))
        .data(json!({"id": id}));
    Ok(warnings::added(reply, warnings))
}

async fn changed(cx: &Read, old: &Schedule, set: NewValues) -> Result<(Schedule, Vec<Warning>)> {
    let (mut new, mut warnings) = (old.clone(), Vec::new());
    if let Some(names) = &set.members {
        let with = |names| json!(NewValues { members: Some(names), ..set.clone() });
        let directory = Directory::for_names(cx, names).await?;
        let members = Members::of(cx, &directory, names, ("set", &with))?;
        members.join(&mut new);
        warnings.extend(of_guests(cx, &directory, members.guests));
    }
    if let Some(names) = &set.add_members {
        let with = |names| json!(NewValues { add_members: Some(names), ..set.clone() });
        let directory = Directory::for_names(cx, names).await?;
        let members = Members::of(cx, &directory, names, ("set", &with))?;
        members.add_to(&mut new);
        warnings.extend(of_guests(cx, &directory, members.guests));
    }
    if let Some(names) = &set.remove_members {
        let with = |names| json!(NewValues { remove_members: Some(names), ..set.clone() });
        Members::of(cx, &Directory::for_names(cx, names).await?, names, ("set", &with))?
            .remove_from(&mut new);
    }
    if let Some(title) = given(set.title) {
        check_title(cx, &title)?;
        new.title = title;
    }
    new.location = given(set.location).or(new.location);
    if let Some(minutes) = set.remind_minutes {
        new.remind_minutes = vec![minutes.into()];
    }
    if let Some(words) = set.when.filter(|when| !when.is_blank()) {
        new.set_when(&moved(cx, old, &words)?, cx.asked_at());
        new.declined = new.declined_at_time_of(old);
    }
    Ok((new, warnings))
}

/// The words are about the user's clock, and the result is on the schedule's own.
fn moved(cx: &Read, schedule: &Schedule, words: &When) -> Result<Resolved> {
    let Some(current) = schedule.when() else { return cx.resolve(words) };
    let (here, there) = (cx.asked_at().time_zone(), schedule.zone(cx.asked_at().time_zone()));
    let mut seen = converted(&current, &there, here);
    if seen.date != current.date {
        seen.rrule = None;
    }
    let said = cx.reschedule(words, &seen)?;
    let mut new = converted(&said, here, &there);
    // A rule names days of its own zone, so where that has another date, it is made to follow it.
    if seen.date != current.date || new.date != said.date {
        let mut repeat = if said.rrule.is_some() { said } else { current };
        repeat = when::reschedule(&new.date.to_string(), cx.asked_at(), &repeat).unwrap_or(repeat);
        new.rrule = repeat.rrule;
    }
    Ok(new)
}

/// A day that stands in for a repeat takes the repeat's changes, except where it has its own.
fn following(own: &Schedule, old: &Schedule, new: &Schedule, uid: String) -> Schedule {
    let replaces = own.replaces.map(|day| day.saturating_add(new.shift_since(old)));
    let is_on_its_day =
        own.date == own.replaces && own.end_date.is_none() && new.end_date.is_none();
    let mut own = Schedule { uid: Some(uid), replaces, ..own.clone() };
    if is_on_its_day {
        own.date = replaces;
    }
    let hours = |it: &Schedule| (it.start_time, it.end_time, it.time_zone.clone());
    if is_on_its_day && hours(&own) == hours(old) {
        (own.start_time, own.end_time, own.time_zone) = hours(new);
    }
    if own.remind_minutes == old.remind_minutes {
        own.remind_minutes = new.remind_minutes.clone();
    }
    if own.title == old.title {
        own.title = new.title.clone();
    }
    if own.location == old.location {
        own.location = new.location.clone();
    }
    if own.members == old.members {
        (own.kind, own.members, own.invited) = (new.kind, new.members.clone(), new.invited.clone());
    }
    own
}

async fn replace(cx: &Write, id: &str, new: &Schedule) -> Result<()> {
    let own = cx.records::<Schedule>().within_own_rights();
    own.update(Filter::new().ids([id]), |it| *it = new.clone()).await.map(drop)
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
    /// For a repeat, only if the user says which of its days.
    scope: Option<Scope>,
) -> Result<Reply> {
    let (language, search) =
        (cx.language(), Search::new(cx, Criteria { id, title, when, members, kind })?);
    let (mut gone, mut ids, mut deleted, mut warnings) =
        (Vec::new(), Vec::new(), BTreeSet::new(), Vec::new());
    for found @ Found { schedule, .. } in
        &widened(cx, &search, search.targets(cx).await?, scope).await?
    {
        if let Some(why) = why_it_stays(cx, &search, schedule) {
            warnings.push(Warning::new("left_as_it_is", why));
            continue;
        }
        let reach = Reach::of(cx, &search, found, scope)?;
        let (rest, parts, from): (_, _, Option<Option<Date>>) = match &reach {
            Reach::Whole => (None, vec![schedule.record.clone()], Some(None)),
            Reach::Days(days) => (
                Some(schedule.skipping(days)),
                days.iter().map(|day| schedule.once(*day)).collect(),
                None,
            ),
            Reach::From(day) => {
                let (head, tail) = schedule.split(cx, *day);
                (Some(head), vec![tail], Some(Some(*day)))
            }
        };
        match rest {
            Some(rest) => replace(cx, &schedule.id, &rest).await?,
            None => drop(deleted.insert(schedule.id.clone())),
        }
        if let Some(from) = from {
            deleted.extend(stand_ins(cx, schedule, from).await?.into_iter().map(|it| it.id));
        }
        for part in &parts {
            tell(cx, part.attending(None), News::Cancelled, part).await?;
        }
        warnings.extend(of_reach(cx, &reach, schedule));
        ids.push(schedule.id.clone());
        gone.extend(parts);
    }
    ensure!(
        !gone.is_empty(),
        "{}",
        Vec::from_iter(warnings.into_iter().map(|it| it.message)).join("\n")
    );
    cx.records::<Schedule>().within_own_rights().delete(Filter::new().ids(deleted)).await?;
    let what = some_of(gone.iter().map(|it| it.describe(language, cx.asked_at())), "; ", language);
    let reply = Reply::say(worded!(language, "삭제했어요: {what}", "Deleted: {what}"))
        .summary(worded!(language, "일정 삭제: {what}", "Delete: {what}"))
        .data(json!({"ids": ids}));
    Ok(warnings::added(reply, warnings))
}

fn why_it_stays(cx: &Read, search: &Search, schedule: &Stored<Schedule>) -> Option<String> {
    if schedule.owner != cx.user() {
        return Some(only_its_owner(cx, schedule));
    }
    let what = schedule.describe(cx.language(), cx.asked_at());
    (schedule.rrule.is_none() && search.names_only_part_of(schedule)).then(|| worded!(
        cx.language(),
        "여러 날에 걸친 일정이라 그대로 뒀어요: {what}. 전체를 지우려면 제목으로 말씀해 주세요.",
        "This also has other days, so it stays: {what}. To delete all of it, name it by its title."
    ))
}

fn only_its_owner(cx: &Read, schedule: &Schedule) -> String {
    let what = schedule.describe(cx.language(), cx.asked_at());
    worded!(
        cx.language(),
        "초대받은 일정은 만든 사람만 바꾸거나 지울 수 있어요: {what}. 불참으로 답할 수는 있어요.",
        "Only its owner changes or deletes a schedule that you are invited to: {what}. You can decline it."
    )
}

fn of_reach(cx: &Read, reach: &Reach, schedule: &Schedule) -> Option<Warning> {
    let (language, title) = (cx.language(), &schedule.title);
    let (code, message) = match reach {
        Reach::Whole => (
            "whole_series",
            worded!(
                language,
                "반복 일정 전체에 적용돼요: {title}",
                "This applies to every repeat of: {title}"
            ),
        ),
        Reach::From(day) => (
            "following_days",
            worded!(
                language,
                "{day}부터의 반복에 모두 적용돼요: {title}",
                "This applies to all repeats from {day} on: {title}"
            ),
        ),
        Reach::Days(_) => return None,
    };
    schedule.rrule.as_ref().map(|_| Warning::new(code, message))
}
