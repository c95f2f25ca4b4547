//! The tool that deletes schedules. Its doc comments are what the model reads.

use std::collections::BTreeSet;

use biseo::{Filter, Read, Reply, Result, Stored, Warning, When, Write, ensure, tool, worded};
use serde_json::json;

use super::members::{News, tell};
use super::record::Schedule;
use super::search::{Criteria, Found, OnlyKind, Search};
use super::series::{Reach, Scope, of_reach, replace, stand_ins, widened};
use super::targets::only_its_owner;
use super::warnings;
use crate::words::some_of;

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
        let (rest, parts, other_days) = match &reach {
            Reach::Whole => {
                (None, vec![schedule.record.clone()], stand_ins(cx, schedule, None).await?)
            }
            Reach::Days(days) => (
                Some(schedule.skipping(days)),
                days.iter().map(|day| schedule.once(*day)).collect(),
                Vec::new(),
            ),
            Reach::From(day) => {
                let (head, tail) = schedule.split(cx, *day);
                (Some(head), vec![tail], stand_ins(cx, schedule, Some(*day)).await?)
            }
        };
        match rest {
            Some(rest) => replace(cx, &schedule.id, &rest).await?,
            None => drop(deleted.insert(schedule.id.clone())),
        }
        for part in &parts {
            tell(cx, part.attending(None), News::Cancelled, part).await?;
        }
        let told = BTreeSet::from_iter(parts.iter().flat_map(|it| it.attending(None)));
        for day in &other_days {
            let only_then = Vec::from_iter(day.attending(None).filter(|user| !told.contains(user)));
            tell(cx, only_then, News::Cancelled, day).await?;
            deleted.insert(day.id.clone());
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
