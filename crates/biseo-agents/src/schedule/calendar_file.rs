//! Schedules as `.ics` files.

use biseo::{FileFormat, ImportedFile, ImportedRow, Language, Read, Result, ToolError};
use biseo_ical::{Entry, Person};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::record::{Kind, Schedule, uid};
use super::reminders::MORNING;
use crate::words::one_line;

/// A file's alarms for a whole day count from its midnight.
const MORNING_MINUTES: i32 = MORNING as i32 * 60;
const MAX_ALARMS: usize = 20;

pub(super) struct Ics;

impl FileFormat for Ics {
    fn extension(&self) -> &'static str {
        "ics"
    }

    fn media_type(&self) -> &'static str {
        "text/calendar; charset=utf-8"
    }

    fn recognises(&self, bytes: &[u8]) -> bool {
        biseo_ical::is_calendar(bytes)
    }

    fn read(&self, cx: &Read, bytes: &[u8]) -> Result<ImportedFile> {
        let calendar = biseo_ical::read(bytes).map_err(|faults| {
            let faults = faults.iter().map(|it| it.message(cx.language() == Language::Korean));
            ToolError::refuse(Vec::from_iter(faults).join("\n"))
        })?;
        let mut file = ImportedFile::default();
        file.left_out = calendar.left_out;
        if calendar.entries.iter().any(|it| it.is_todo && !it.people.is_empty()) {
            file.left_out.push("VTODO ATTENDEE".into());
        }
        if calendar.entries.iter().any(|it| it.alarms.len() > MAX_ALARMS) {
            file.left_out.push(format!("VALARM {}+", MAX_ALARMS + 1));
        }
        for (entry, number) in calendar.entries.into_iter().zip(1..) {
            file.rows.push(ImportedRow::new(
                number,
                serde_json::from_value(json!(schedule(entry, cx.language())))?,
            ));
        }
        Ok(file)
    }

    fn write(&self, cx: &Read, records: Vec<Map<String, Value>>) -> Result<Vec<u8>> {
        let mut entries = Vec::new();
        for record in records {
            let schedule = Schedule::deserialize(&record)?;
            if !schedule.is_declined_by(cx.user(), None) {
                let declined = schedule
                    .declined
                    .iter()
                    .filter_map(|it| it.strip_suffix(cx.user())?.trim().parse().ok());
                let uid = uid(record["id"].as_str().unwrap_or_default(), &schedule);
                let attended = schedule.skipping(&Vec::from_iter(declined));
                let head = attended.declined_from(cx.user()).map(|day| attended.split(cx, day).0);
                entries.push(entry(uid, &head.unwrap_or(attended)));
            }
        }
        Ok(biseo_ical::write(
            cx.language().pick("비서 일정", "Biseo"),
            &entries,
            cx.now().timestamp(),
        )
        .into_bytes())
    }
}

fn schedule(entry: Entry, language: Language) -> Schedule {
    let from_midnight = if entry.start_time.is_none() { MORNING_MINUTES } else { 0 };
    let alarms =
        entry.alarms.iter().filter_map(|it| i32::try_from(*it).ok()?.checked_add(from_midnight));
    let name = |it: &Person| Some(one_line(it.name.as_ref().or(it.email.as_ref())?));
    let title = if entry.title.trim().is_empty() {
        language.pick("(제목 없음)", "(no title)").into()
    } else {
        entry.title
    };
    // A member would make a to-do a meeting.
    let people = Vec::from_iter(entry.people.iter().filter(|_| !entry.is_todo));
    Schedule {
        kind: if entry.is_todo { Kind::Todo } else { Kind::PersonalSchedule },
        title,
        date: entry.date,
        start_time: entry.start_time,
        end_date: entry.end_date,
        end_time: entry.end_time,
        members: people.iter().copied().filter_map(name).collect(),
        rrule: entry.rrule,
        time_zone: entry.time_zone,
        location: entry.location,
        notes: entry.notes,
        done: entry.done,
        free: entry.free,
        remind_minutes: alarms.take(MAX_ALARMS).collect(),
        invited: Vec::new(),
        declined: Vec::new(),
        skipped_dates: entry.skipped_dates,
        extra_dates: entry.extra_dates,
        replaces: entry.replaces,
        uid: Some(entry.uid),
        addresses: people.iter().filter_map(|it| Some((name(it)?, it.email.clone()?))).collect(),
    }
}

pub(super) fn entry(uid: String, schedule: &Schedule) -> Entry {
    let it = schedule.clone();
    let from_midnight = if it.start_time.is_none() { MORNING_MINUTES } else { 0 };
    let is_bare_reminder =
        it.kind == Kind::Reminder && it.remind_minutes.is_empty() && it.date.is_some();
    let alarms = it.remind_minutes.into_iter().chain(is_bare_reminder.then_some(0));
    let person = |name: &String| {
        let email = it.addresses.get(name).cloned();
        Person { name: Some(name.clone()).filter(|name| Some(name) != email.as_ref()), email }
    };
    Entry {
        uid,
        // An event must have a date.
        is_todo: it.kind == Kind::Todo || it.date.is_none(),
        done: it.done,
        title: it.title,
        location: it.location,
        notes: it.notes,
        date: it.date,
        start_time: it.start_time,
        end_date: it.end_date,
        end_time: it.end_time,
        time_zone: it.time_zone,
        rrule: it.rrule,
        extra_dates: it.extra_dates,
        skipped_dates: it.skipped_dates,
        replaces: it.replaces,
        people: it.members.iter().map(person).collect(),
        free: it.free || it.kind == Kind::Reminder,
        alarms: alarms.map(|minutes| i64::from(minutes) - i64::from(from_midnight)).collect(),
    }
}
