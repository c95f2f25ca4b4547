//! Finding a time that suits everyone, and booking it. The doc comments are what the model reads.

use biseo::when::Resolved;
use biseo::{Read, Reply, Result, ToolError, When, Write, ensure, tool, worded};
use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{RoundMode, SignedDuration, Timestamp, TimestampRound, ToSpan, Unit};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::availability::Calendars;
use super::members::Members;
use super::occurrence::{Interval, USUAL_LENGTH, moment, whole_days};
use super::record::Schedule;
use super::saving::save;
use crate::company::{Calendar, Directory, each_day};
use crate::words::{self, given, some_of};

const OFFERED: usize = 6;
const MAX_WINDOWS: usize = 100;
const MAX_DAYS: i32 = 93;
/// How far a search with no last day looks.
const USUAL_DAYS: i32 = 14;
const STATE_KEY: &str = "offered_slots";

/// The slots that were last offered in this conversation.
#[derive(Serialize, Deserialize)]
pub(super) struct Offer {
    members: Vec<String>,
    slots: Vec<Interval>,
}

impl Offer {
    /// Whether a schedule is one of those slots with those people. It then gets the slot's end.
    pub fn completes(cx: &Read, schedule: &mut Schedule) -> Result<bool> {
        if schedule.invited.is_empty() || schedule.rrule.is_some() {
            return Ok(false);
        }
        let Some(offer) = cx.state::<Self>(STATE_KEY)? else { return Ok(false) };
        let zone = schedule.zone(cx.asked_at().time_zone());
        let start = schedule
            .date
            .zip(schedule.start_time)
            .map(|(day, time)| moment(&zone, day.to_datetime(time)));
        let slot = offer.slots.iter().find(|slot| Some(slot.0) == start);
        let slot =
            slot.filter(|_| schedule.invited.iter().all(|user| offer.members.contains(user)));
        if let Some(slot) = slot.filter(|_| schedule.end_time.is_none()) {
            schedule.set_when(&on_the_clock(&zone, *slot), cx.asked_at());
        }
        Ok(slot.is_some())
    }
}

/// Find times at which the user and these colleagues are all free.
#[tool]
pub(super) async fn find_common_slots(
    cx: &Read,
    /// Their names, or a department's, in the user's own words.
    members: Vec<String>,
    /// The days to search, in the user's own words.
    when: Option<When>,
    /// How long it takes, if not an hour.
    #[schemars(range(min = 5, max = 1440))]
    minutes: Option<u16>,
) -> Result<Reply> {
    let (language, now, zone) = (cx.language(), cx.asked_at(), cx.asked_at().time_zone());
    let directory = Directory::for_names(cx, &members).await?;
    let members = Members::of(cx, &directory, &members, ("members", &|names| json!(names))).await?;
    if !members.guests.is_empty() {
        let names = members.guests.join(", ");
        return Err(ToolError::ask(worded!(
            language,
            "직원 명부와 계정에서 찾지 못한 이름이 있어요: {names}. 누구를 말씀하시나요? 외부 손님이라면 빼고 다시 찾아 주세요.",
            "I can't find {names} on the staff list or among the accounts. Who do you mean? If it is a guest, search again without them."
        )));
    }
    let length = minutes.map_or(USUAL_LENGTH, |it| SignedDuration::from_mins(it.into()));
    let (first, last, hours) = searched(cx, when, length)?;
    let open = each_day(first, last).map(|day| {
        let (start, end) = whole_days(zone, day, day);
        let at = |time| moment(zone, day.to_datetime(time));
        let (start, end) = hours
            .map_or((start, end), |(from, to)| (at(from), if to <= from { end } else { at(to) }));
        (start.max(cx.now().timestamp()), end)
    });
    let users = [members.users(), vec![cx.user().into()]].concat();
    let mut free =
        Calendars::load(cx, &users, first, last).await?.all_free(cx, open.collect()).await?;
    free.retain(|(from, to)| to.duration_since(*from) >= length);
    let slots = pick(&free, length, zone);

    let (who, minutes) = (
        some_of(members.colleagues.iter().map(|it| it.name.clone()), ", ", language),
        length.as_mins(),
    );
    let who = if who.is_empty() { who } else { format!(" ({who})") };
    let lines = slots.iter().zip(1..).map(|(slot, n)| {
        format!("\n{n}. {}", on_the_clock(zone, *slot).describe(language, now.date()))
    });
    let (lines, days) = (String::from_iter(lines), words::days(first, last, language, now.date()));
    let text = match slots.is_empty() {
        true => worded!(
            language,
            "{days} 근무 시간에는 모두{who} {minutes}분 비는 때가 없어요. 기간을 넓혀 볼까요?",
            "In the working hours of {days}, there are no {minutes} minutes in which everyone{who} is free. Try a longer period."
        ),
        false => worded!(
            language,
            "모두{who} 비는 시간이에요.{lines}\n\n\"1번으로 잡아 줘\"처럼 말씀하시면 모두의 일정에 넣을게요.",
            "Everyone{who} is free at these times:{lines}\n\nSay \"Book number 1\" to put it in all your calendars."
        ),
    };
    let shown = |time: &Interval| {
        let when = json!(on_the_clock(zone, *time));
        json!({"date": when["date"], "start_time": when["time"], "end_time": when["end_time"]})
    };
    let data = json!({
        "members": Value::from_iter(members.colleagues.iter().map(|it| &*it.name)),
        "minutes": minutes,
        "slots": Value::from_iter(slots.iter().map(shown)),
        "free": Value::from_iter(free.iter().take(MAX_WINDOWS).map(shown)),
        "free_in_all": free.len(),
    });
    cx.set_state(
        STATE_KEY,
        (!slots.is_empty()).then(|| Offer { members: members.users(), slots }),
    )?;
    Ok(Reply::text(text).data(data))
}

type Searched = (Date, Date, Option<(Time, Time)>);

/// The first and last day from today on, and the hours. An end that is not after the start is midnight.
fn searched(cx: &Read, when: Option<When>, length: SignedDuration) -> Result<Searched> {
    let (language, today) = (cx.language(), cx.asked_at().date());
    let period = when.filter(|it| !it.is_blank()).map(|it| cx.period(&it)).transpose()?;
    let (first, last, times) = period.map(|it| (it.first, it.last, it.times)).unwrap_or_default();
    let first = first.unwrap_or(today).max(today);
    let last = last.unwrap_or(first.saturating_add((USUAL_DAYS - 1).days()));
    ensure!(first <= last, language => "이미 지난 기간이에요.", "Those days are past.");
    ensure!((last - first).get_days() < MAX_DAYS, language => "한 번에 {MAX_DAYS}일까지만 찾을 수 있어요.", "I can search {MAX_DAYS} days at a time at most.");
    Calendar::check_known(first, last, language)?;
    let hours = times.map(|(from, to)| match to.minute() {
        _ if from == to => (from, from.wrapping_add(length)),
        // "오전" ends with 11:59.
        59 => (from, to.wrapping_add(1.minute())),
        _ => (from, to),
    });
    Ok((first, last, hours))
}

/// A few slots over several days: first each day's earliest, on the hour or half hour if that fits.
fn pick(free: &[Interval], length: SignedDuration, zone: &TimeZone) -> Vec<Interval> {
    let up = |at: Timestamp, minutes| {
        at.round(
            TimestampRound::new().smallest(Unit::Minute).increment(minutes).mode(RoundMode::Ceil),
        )
        .ok()
    };
    let mut all = Vec::new();
    for &(from, to) in free {
        let fitting = |start: Timestamp| {
            Some((start, start.checked_add(length).ok().filter(|end| *end <= to)?))
        };
        let first = [30, 5, 1].into_iter().find_map(|minutes| fitting(up(from, minutes)?));
        all.extend(std::iter::successors(first, |(_, end)| fitting(up(*end, 30)?)));
    }
    let day = |slot: &Interval| zone.to_datetime(slot.0).date();
    let is_lunch = |slot: &Interval| (12..14).contains(&zone.to_datetime(slot.0).hour());
    let mut ranked = Vec::new();
    for of_a_day in all.chunk_by_mut(|a, b| day(a) == day(b)) {
        of_a_day.sort_by_key(is_lunch);
        ranked.extend(of_a_day.iter().copied().enumerate());
    }
    ranked.sort();
    let mut picked = Vec::from_iter(ranked.into_iter().take(OFFERED).map(|(_, slot)| slot));
    picked.sort();
    picked
}

fn on_the_clock(zone: &TimeZone, (from, to): Interval) -> Resolved {
    let (from, to) = (zone.to_datetime(from), zone.to_datetime(to));
    let mut when = Resolved::on(from.date());
    (when.time, when.end_time) = (Some(from.time()), Some(to.time()));
    when.end_date = Some(to.date()).filter(|day| *day != from.date());
    when
}

/// Book one of the slots that find_common_slots has just offered, for all its members.
#[tool]
pub(super) async fn book_slot(
    cx: &Write,
    /// Its place in that list, from 1.
    number: u8,
    /// What the meeting is, if the user has said so.
    title: Option<String>,
) -> Result<Reply> {
    let language = cx.language();
    let Some(Offer { members, slots }) = cx.state(STATE_KEY)? else {
        return Err(ToolError::refuse(language.pick(
            "먼저 누구와 언제 되는지 찾아 달라고 말씀해 주세요.",
            "First ask me to find a time, with whom and when.",
        )));
    };
    let (count, slot) = (slots.len(), slots.get(usize::from(number).wrapping_sub(1)));
    let slot = *slot.ok_or_else(|| {
        ToolError::refuse(worded!(
            language,
            "1번부터 {count}번 중에서 골라 주세요.",
            "Pick a number from 1 to {count}."
        ))
    })?;
    ensure!(slot.0 >= cx.now().timestamp(), language => "이미 지난 시간이에요. 다시 찾아 주세요.", "That slot has passed, so search again.");
    let title = given(title).unwrap_or_else(|| language.pick("회의", "Meeting").into());
    let mut schedule = Schedule { title, ..Schedule::default() };
    schedule.set_when(&on_the_clock(cx.asked_at().time_zone(), slot), cx.asked_at());
    Members::from_colleagues(Directory::of_users(cx, &members).await?).join(&mut schedule);
    save(cx, &[schedule], true).await
}
