//! The stored schedule, and the rules that hold however one is made.

use std::collections::BTreeMap;

use biseo::when::Resolved;
use biseo::{Collection, Grant, Language, Record, Span, Stored};
use jiff::ZonedDateTime;
use jiff::civil::{Date, Time};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use super::occurrence::converted;
use super::{calendar_file, import, reimport, reminders};
use crate::words::one_line;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    #[default]
    PersonalSchedule,
    GroupSchedule,
    Todo,
    Reminder,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Schedule {
    pub kind: Kind,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub date: Option<Date>,
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "clock_time")]
    #[schemars(with = "Option<String>", extend("format" = "clock-time"))]
    pub start_time: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub end_date: Option<Date>,
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "clock_time")]
    #[schemars(with = "Option<String>", extend("format" = "clock-time"))]
    pub end_time: Option<Time>,
    /// The names of the other people, guests included.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rrule: Option<String>,
    /// The zone of its times: an IANA name, or an offset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notes: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub done: bool,
    /// It leaves its time open for meetings.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub free: bool,
    /// How long before its start, or before 09:00 on a whole day, each reminder comes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 20))]
    pub remind_minutes: Vec<i32>,
    /// The users among the members.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub invited: Vec<String>,
    /// Those who have declined: a user, or `2026-07-14 user` for one day of a repeat, or
    /// `2026-07-14.. user` from that day on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub declined: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>", extend("items" = {"type": "string", "format": "date"}))]
    pub skipped_dates: Vec<Date>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>", extend("items" = {"type": "string", "format": "date"}))]
    pub extra_dates: Vec<Date>,
    /// The day of the repeat with the same `uid` that it stands in for.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub replaces: Option<Date>,
    /// Its name in calendar files, if that does not follow from its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
    /// The members' addresses, by name, as a calendar file gave them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub addresses: BTreeMap<String, String>,
}

impl Record for Schedule {
    const COLLECTION: &str = "schedules";
}

pub(super) fn clock_time<S: Serializer>(
    time: &Option<Time>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    time.map(|time| time.strftime("%H:%M").to_string()).serialize(serializer)
}

/// What a repeat and the days that stand in for it have in common.
pub(super) fn uid_of(schedule: &Stored<Schedule>) -> String {
    uid(&schedule.id, schedule)
}

pub(super) fn uid(id: &str, schedule: &Schedule) -> String {
    schedule.uid.clone().unwrap_or_else(|| format!("{id}@biseo"))
}

/// The id that a UID was made from, if it is one of ours.
pub(super) fn id_in(uid: &str) -> Option<&str> {
    uid.strip_suffix("@biseo")
}

impl Schedule {
    pub fn span() -> Span {
        Span::new("date", "end_date").endless_if("rrule")
    }

    pub fn when(&self) -> Option<Resolved> {
        let mut when = Resolved::on(self.date?);
        (when.time, when.end_date, when.end_time) = (self.start_time, self.end_date, self.end_time);
        when.rrule = self.rrule.clone();
        Some(when)
    }

    pub fn set_when(&mut self, when: &Resolved, asked_at: &ZonedDateTime) {
        // A schedule that moves stays in its own zone.
        let zone = self.time_zone.take().unwrap_or_else(|| asked_at.strftime("%:Q").to_string());
        self.time_zone = when.time.map(|_| zone);
        (self.date, self.start_time) = (Some(when.date), when.time);
        (self.end_date, self.end_time) = (when.end_date, when.end_time);
        self.rrule = when.rrule.clone();
    }

    /// Any member makes it a group schedule, and losing the last one makes it personal again.
    pub fn set_members(&mut self, names: &[String]) {
        let had_members = !self.members.is_empty();
        self.members = distinct_names(names.iter().map(String::as_str));
        self.addresses.retain(|name, _| self.members.contains(name));
        if !self.members.is_empty() {
            self.kind = Kind::GroupSchedule;
        } else if had_members {
            self.kind = Kind::PersonalSchedule;
        }
    }

    /// Whether it takes up its time.
    pub fn is_busy(&self) -> bool {
        !self.free && matches!(self.kind, Kind::PersonalSchedule | Kind::GroupSchedule)
    }

    /// Whether a user has declined all of it, or this day of it.
    pub fn is_declined_by(&self, user: &str, day: Option<Date>) -> bool {
        let is_the_day = |it: &String| day.is_some_and(|day| *it == format!("{day} {user}"));
        self.declined.iter().any(|it| it == user || is_the_day(it))
            || self.declined_from(user).is_some_and(|first| Some(first) <= day)
    }

    /// The answers that hold for another version. Whoever could not come is asked again for a new time.
    pub fn declined_at_time_of(&self, other: &Self) -> Vec<String> {
        let is_same_time = (self.date, self.start_time) == (other.date, other.start_time);
        if is_same_time { self.declined.clone() } else { Vec::new() }
    }

    /// The day of a repeat from which on a user has declined it.
    pub fn declined_from(&self, user: &str) -> Option<Date> {
        self.declined
            .iter()
            .filter_map(|it| it.strip_suffix(user)?.strip_suffix(".. ")?.parse().ok())
            .min()
    }

    /// The invited users who have not declined.
    pub fn attending(&self, day: Option<Date>) -> impl Iterator<Item = &String> {
        self.invited.iter().filter(move |user| !self.is_declined_by(user, day))
    }

    /// Whether a member goes by this name: 민수 finds 김민수, and "alice" finds Alice Park.
    pub fn is_with(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.members.iter().map(|member| member.to_lowercase()).any(|member| {
            let is_given_name = !name.is_ascii() && member.ends_with(&name);
            is_given_name || format!(" {member} ").contains(&format!(" {name} "))
        })
    }

    /// "7월 14일(화) 15:00 · 회의 (민수)", "Fri, Jul 10, 12:00 · team lunch (with Alice)". Where its
    /// clocks differ from the reader's, both are given.
    pub fn describe(&self, language: Language, now: &ZonedDateTime) -> String {
        let mut line = String::new();
        if let Some(when) = self.when() {
            line += &when.describe(language, now.date());
            let mut here = converted(&when, &self.zone(now.time_zone()), now.time_zone());
            if let Some(zone) = self.time_zone.as_ref().filter(|_| here != when) {
                here.rrule = None;
                line += &format!(" ({zone}) = {}", here.describe(language, now.date()));
            }
            line += " · ";
        }
        line += match self.kind {
            Kind::Todo if self.done => language.pick("[완료] ", "[done] "),
            Kind::Todo => language.pick("[할 일] ", "[to-do] "),
            Kind::Reminder => language.pick("[알림] ", "[reminder] "),
            Kind::PersonalSchedule | Kind::GroupSchedule => "",
        };
        line += &self.title;
        line.extend(self.location.iter().map(|place| format!(" @ {place}")));
        if !self.members.is_empty() {
            let members = crate::words::some_of(self.members.iter().cloned(), ", ", language);
            line += &format!(" ({}{members})", language.pick("", "with "));
        }
        line
    }
}

pub(super) fn distinct_names<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    names
        .map(one_line)
        .filter(|name| !name.is_empty() && seen.insert(name.to_lowercase()))
        .collect()
}

pub(super) fn collection() -> Collection {
    Collection::of::<Schedule>()
        .reader(Grant::Field("invited".into()))
        .span(Schedule::span())
        .index("uid")
        .timer(reminders::next)
        .label("schedules", "일정", "Schedule")
        .label("kind", "종류", "Kind")
        .label("title", "제목", "Title")
        .label("date", "날짜", "Date")
        .label("start_time", "시작", "Start")
        .label("end_date", "종료일", "End date")
        .label("end_time", "종료", "End")
        .label("members", "참석자", "Members")
        .label("rrule", "반복", "Repeat")
        .label("time_zone", "시간대", "Time zone")
        .label("location", "장소", "Place")
        .label("notes", "메모", "Notes")
        .label("done", "완료", "Done")
        .label("free", "한가함", "Free")
        .label("remind_minutes", "미리 알림(분)", "Remind (minutes before)")
        .label("invited", "초대한 계정", "Invited users")
        .label("declined", "불참", "Declined")
        .label("skipped_dates", "빠지는 날", "Skipped days")
        .label("extra_dates", "더하는 날", "Extra days")
        .label("replaces", "원래 날짜", "Instead of")
        .label("uid", "캘린더 ID", "Calendar ID")
        .label("addresses", "참석자 주소", "Addresses")
        .label("personal_schedule", "개인 일정", "personal")
        .label("group_schedule", "그룹 일정", "group")
        .label("todo", "할 일", "to-do")
        .label("reminder", "알림", "reminder")
        .aliases("title", ["subject", "일정", "일정명", "내용"])
        .aliases("date", ["start_date", "일자", "시작일", "시작 날짜", "일시", "when"])
        .aliases("start_time", ["time", "시간", "시작 시간", "시작 시각"])
        .aliases("end_date", ["종료 날짜", "끝 날짜"])
        .aliases("end_time", ["종료 시간", "종료 시각", "끝 시간"])
        .aliases("members", ["attendees", "attendee", "member", "participants", "멤버", "참가자"])
        .users_may_import()
        .on_import_row(import::complete)
        .on_import_file(reimport::match_stored)
        .after_import(import::tell_members)
        .format(calendar_file::Ics)
}
