//! The tool that changes a schedule. Its doc comments are what the model reads.

use std::collections::BTreeSet;

use biseo::when::{self, Resolved};
use biseo::{Read, Reply, Result, ToolError, Warning, When, Write, ensure, tool, worded};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::members::{Members, News, tell};
use super::occurrence::converted;
use super::record::{Schedule, uid, uid_of};
use super::saving::{check_title, of_guests};
use super::search::{Criteria, Search};
use super::series::{Reach, Scope, of_reach, replace, stand_ins, widened};
use super::targets::{only_its_owner, the_only_one};
use super::warnings;
use crate::company::Directory;
use crate::words::given;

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
    let mut on_other_days = Vec::new();
    for follower in &followers {
        let followed = following(follower, &old, &new, uid(&id, &new));
        replace(cx, &follower.id, &followed).await?;
        // Which day of which repeat it stands in for is no news to anyone.
        let seen = Schedule { uid: follower.uid.clone(), replaces: follower.replaces, ..followed };
        on_other_days.extend((seen != follower.record).then_some((follower, seen)));
    }

    if new.when() != old.when() || new.invited != old.invited {
        let replaced = Vec::from_iter(followers.iter().chain([stored]).map(|it| &*it.id));
        warnings.extend(warnings::of(cx, &[&new], &replaced).await?);
    }
    warnings.extend(of_reach(cx, &reach, stored));
    tell_of_change(cx, &old, &new, &BTreeSet::new()).await?;
    let told = BTreeSet::from_iter(old.attending(None).chain(new.attending(None)));
    for (follower, seen) in &on_other_days {
        tell_of_change(cx, follower, seen, &told).await?;
    }
    let reply = Reply::say(worded!(language, "바꿨어요: {after}", "Updated: {after}"))
        .summary(worded!(language, "일정 변경: {before} → {after}", "Change: {before} → {after}"))
        .data(json!({"id": id}));
    Ok(warnings::added(reply, warnings))
}

/// Tells those who join, stay and leave, unless they have been `told` of its repeat.
async fn tell_of_change(
    cx: &Write,
    old: &Schedule,
    new: &Schedule,
    told: &BTreeSet<&String>,
) -> Result<()> {
    let [was, is] = [old, new]
        .map(|it| BTreeSet::from_iter(it.attending(None).filter(|user| !told.contains(user))));
    tell(cx, is.difference(&was).copied(), News::Invited, new).await?;
    tell(cx, is.intersection(&was).copied(), News::Changed, new).await?;
    tell(cx, was.difference(&is).copied(), News::Cancelled, old).await
}

async fn changed(cx: &Read, old: &Schedule, set: NewValues) -> Result<(Schedule, Vec<Warning>)> {
    let (mut new, mut warnings) = (old.clone(), Vec::new());
    if let Some(names) = &set.members {
        let with = |names| json!(NewValues { members: Some(names), ..set.clone() });
        let directory = Directory::for_names(cx, names).await?;
        let members = Members::of(cx, &directory, names, ("set", &with)).await?;
        members.join(&mut new);
        warnings.extend(of_guests(cx, &directory, members.guests));
    }
    if let Some(names) = &set.add_members {
        let with = |names| json!(NewValues { add_members: Some(names), ..set.clone() });
        let directory = Directory::for_names(cx, names).await?;
        let members = Members::of(cx, &directory, names, ("set", &with)).await?;
        members.add_to(&mut new);
        warnings.extend(of_guests(cx, &directory, members.guests));
    }
    if let Some(names) = &set.remove_members {
        let with = |names| json!(NewValues { remove_members: Some(names), ..set.clone() });
        Members::of(cx, &Directory::for_names(cx, names).await?, names, ("set", &with))
            .await?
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
