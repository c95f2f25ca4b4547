//! When a user works, and when they take no meetings. The doc comments are what the model reads.

use std::collections::HashMap;

use biseo::{
    Choice, Collection, Filter, Language, Read, Record, Reply, Result, Stored, ToolError, When,
    Write, ensure, tool, when, worded,
};
use jiff::ToSpan;
use jiff::civil::{Date, Time, time};
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::occurrence::{Interval, moment, whole_days};
use super::record::clock_time;
use crate::company::{Calendar, each_day};
use crate::words::given;

const USUAL_HOURS: (Time, Time) = (time(9, 0, 0, 0), time(18, 0, 0, 0));
/// The grammar reads a search for 매주 금요일 as the next one, and asks about 매주 금요일 오후.
const EVERY: [&str; 5] = ["매주", "매일", "마다", "every day", "every "];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    NoMeetings,
    WorkingHours,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Preference {
    kind: Kind,
    /// Monday is 1. With none, it holds on every day.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(inner(range(min = 1, max = 7)))]
    weekdays: Vec<i8>,
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "clock_time")]
    #[schemars(with = "Option<String>", extend("format" = "clock-time"))]
    start_time: Option<Time>,
    #[serde(default, skip_serializing_if = "Option::is_none", serialize_with = "clock_time")]
    #[schemars(with = "Option<String>", extend("format" = "clock-time"))]
    end_time: Option<Time>,
}

impl Record for Preference {
    const COLLECTION: &str = "preferences";
}

pub(super) fn collection() -> Collection {
    Collection::of::<Preference>()
        .users_may_import()
        .label("preferences", "회의 선호", "Preferences")
        .label("kind", "종류", "Kind")
        .label("weekdays", "요일(월=1)", "Weekdays (Mon = 1)")
        .label("start_time", "시작", "Start")
        .label("end_time", "종료", "End")
        .label("no_meetings", "회의 안 함", "no meetings")
        .label("working_hours", "근무 시간", "working hours")
}

impl Preference {
    fn holds_on(&self, day: Date) -> bool {
        self.weekdays.is_empty() || self.weekdays.contains(&day.weekday().to_monday_one_offset())
    }

    /// Its hours on a day. An end that is not after the start is the end of the day.
    fn hours(&self, zone: &TimeZone, day: Date) -> Interval {
        let (start, end) = whole_days(zone, day, day);
        let at = |time: Option<Time>| time.map(|time| moment(zone, day.to_datetime(time)));
        let start = at(self.start_time).unwrap_or(start);
        (start, at(self.end_time).filter(|it| *it > start).unwrap_or(end))
    }

    /// "회의 안 함: 매주 금 12:00~24:00"
    pub fn describe(&self, language: Language) -> String {
        let names = language.pick(
            ["월", "화", "수", "목", "금", "토", "일"],
            ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"],
        );
        let days = Vec::from_iter(
            names
                .into_iter()
                .zip(1..)
                .filter(|(_, day)| self.weekdays.contains(day))
                .map(|it| it.0),
        )
        .join(", ");
        let days = if days.is_empty() {
            worded!(language, "매일", "every day")
        } else {
            worded!(language, "매주 {days}", "every {days}")
        };
        let clock = |time: Option<Time>, open: &str| {
            time.map_or(open.into(), |it| it.strftime("%H:%M").to_string())
        };
        let (from, to) = (clock(self.start_time, "00:00"), clock(self.end_time, "24:00"));
        let hours = self
            .start_time
            .or(self.end_time)
            .map(|_| worded!(language, " {from}~{to}", ", {from}–{to}"))
            .unwrap_or_default();
        match self.kind {
            Kind::NoMeetings => {
                worded!(language, "회의 안 함: {days}{hours}", "No meetings: {days}{hours}")
            }
            Kind::WorkingHours => {
                worded!(language, "근무 시간: {days}{hours}", "Working hours: {days}{hours}")
            }
        }
    }

    /// Words such as "금요일 오후" name the same weekdays whenever they are said, and 내일 does not.
    fn read(cx: &Read, kind: Kind, words: &When) -> Result<Self> {
        let (now, language) = (cx.asked_at(), cx.language());
        let weekdays_of = |days: &mut dyn Iterator<Item = Date>| {
            Vec::from_iter(std::collections::BTreeSet::from_iter(
                days.map(|day| day.weekday().to_monday_one_offset()),
            ))
        };
        let plain = EVERY
            .iter()
            .fold(words.as_str().to_lowercase(), |words, every| words.replace(every, " "));
        let plain = ["day", "morning", "afternoon", "evening"]
            .iter()
            .fold(plain, |words, one| words.replace(&format!("{one}s"), one));
        let (weekdays, times) = match when::resolve(words.as_str(), now) {
            Ok(repeat)
                if repeat
                    .rrule
                    .as_ref()
                    .is_some_and(|rule| !rule.contains("INTERVAL") && !rule.contains("MONTH")) =>
            {
                let mut week = each_day(repeat.date, repeat.date.saturating_add(6.days()))
                    .filter(|day| repeat.occurs_between(*day, *day));
                (
                    weekdays_of(&mut week),
                    repeat.time.map(|from| (from, repeat.end_time.unwrap_or(from))),
                )
            }
            _ => {
                let period = cx.period(&When::new(&plain))?;
                let later =
                    when::period(&plain, &now.saturating_add(8.days())).unwrap_or(period.clone());
                let [days, later_days] = [&period, &later].map(|it| {
                    it.first
                        .zip(it.last)
                        .map(|(first, last)| weekdays_of(&mut each_day(first, last).take(7)))
                });
                ensure!(
                    period.first.or(period.last).is_none() || days.as_ref().is_some_and(|it| it.len() < 7) && days == later_days && period != later,
                    language => "매주 되풀이되는 요일이나 시간만 기억할 수 있어요. 한 번뿐이라면 일정으로 넣어 주세요.",
                    "A preference is for weekdays or hours that come back each week. For a single time, save a schedule."
                );
                (days.unwrap_or_default(), period.times)
            }
        };
        // "After 5" begins with 17:01.
        let start =
            |(from, _): (Time, Time)| from.wrapping_sub(i8::from(from.minute() % 5 == 1).minutes());
        let end = |(from, to): (Time, Time)| match to.minute() {
            _ if from == to => from.wrapping_add(1.hour()),
            59 => to.wrapping_add(1.minute()),
            _ => to,
        };
        let weekdays = if weekdays.len() == 7 { Vec::new() } else { weekdays };
        ensure!(
            times.is_some_and(|(from, to)| from < to) || kind == Kind::NoMeetings && (times.is_some() || !weekdays.is_empty()),
            language => "10시부터 7시까지처럼 시작과 끝을 알려 주세요.", "Tell me from when to when, such as 10am to 7pm."
        );
        Ok(Self {
            kind,
            weekdays,
            start_time: times.map(start),
            end_time: times.map(end).filter(|it| *it != Time::MIN),
        })
    }
}

/// One user's preferences.
#[derive(Default)]
pub(super) struct Week(Vec<Preference>);

impl Week {
    pub async fn of<'a>(
        cx: &Read,
        users: impl Iterator<Item = &'a String>,
    ) -> Result<HashMap<String, Self>> {
        let mut all = HashMap::from_iter(users.map(|user| (user.clone(), Self::default())));
        for Stored { owner, record, .. } in
            cx.records().find(Filter::new().owned_by(all.keys())).await?
        {
            all.entry(owner).or_default().0.push(record);
        }
        Ok(all)
    }

    /// The times at which they do not work or do not meet. The newest working hours of a day hold.
    pub fn closed(
        &self,
        calendar: &Calendar,
        zone: &TimeZone,
        (first, last): (Date, Date),
    ) -> Vec<Interval> {
        let mut closed = Vec::new();
        for day in each_day(first, last) {
            let (start, end) = whole_days(zone, day, day);
            let of = |kind| {
                self.0
                    .iter()
                    .filter(move |it| it.kind == kind && it.holds_on(day))
                    .map(|it| it.hours(zone, day))
            };
            let usual = || {
                (
                    moment(zone, day.to_datetime(USUAL_HOURS.0)),
                    moment(zone, day.to_datetime(USUAL_HOURS.1)),
                )
            };
            let works = calendar
                .is_working_day(day)
                .then(|| of(Kind::WorkingHours).next_back().unwrap_or_else(usual));
            let (from, to) = works.unwrap_or((end, end));
            closed.extend([(start, from), (to, end)].into_iter().chain(of(Kind::NoMeetings)));
        }
        closed
    }
}

/// Remember when the user takes no meetings, or their working hours. Searches for a time then keep to it.
#[tool]
pub(super) async fn set_preference(
    cx: &Write,
    /// Weekdays or hours in the user's own words, such as "Friday afternoon".
    no_meetings: Option<When>,
    /// Such as "10am to 7pm".
    working_hours: Option<When>,
) -> Result<Reply> {
    let (language, stored, mut kept) = (
        cx.language(),
        cx.records::<Preference>().find(Filter::new().has("kind")).await?,
        Vec::new(),
    );
    for (kind, words) in [(Kind::NoMeetings, no_meetings), (Kind::WorkingHours, working_hours)] {
        let Some(words) = words.filter(|it| !it.is_blank()) else { continue };
        let new = Preference::read(cx, kind, &words)?;
        let what = new.describe(language);
        ensure!(stored.iter().all(|it| it.record != new), language => "이미 기억하고 있어요. {what}", "I know that already. {what}");
        let outdated = stored.iter().filter(|it| {
            kind == Kind::WorkingHours && it.kind == kind && it.weekdays == new.weekdays
        });
        cx.records::<Preference>().delete(Filter::new().ids(outdated.map(|it| &it.id))).await?;
        cx.records().insert(&new)?;
        kept.push(what);
    }
    ensure!(!kept.is_empty(), language => "어느 요일이나 시간인지 알려 주세요.", "Tell me the weekday or the hours.");
    let what = kept.join("; ");
    Ok(Reply::say(worded!(language, "기억해 둘게요. {what}", "I'll remember. {what}"))
        .summary(what))
}

/// Drop one of the user's preferences for meetings or working hours.
#[tool]
pub(super) async fn forget_preference(
    cx: &Write,
    /// Its weekdays or hours, in the user's own words.
    when: Option<When>,
    id: Option<String>,
) -> Result<Reply> {
    let (language, id) = (cx.language(), given(id));
    let mut found = cx.records::<Preference>().find(Filter::new().id(&id).has("kind")).await?;
    let meant = when
        .filter(|it| !it.is_blank() && id.is_none())
        .map(|it| Preference::read(cx, Kind::NoMeetings, &it))
        .transpose()?;
    let fits = |it: &Preference, meant: &Preference| {
        it.weekdays == meant.weekdays
            && meant.start_time.is_none_or(|_| it.start_time == meant.start_time)
    };
    let is_named =
        id.is_some() || found.iter().any(|it| meant.as_ref().is_some_and(|meant| fits(it, meant)));
    found.retain(|it| !is_named || meant.as_ref().is_none_or(|meant| fits(it, meant)));
    ensure!(!found.is_empty(), language => "그런 선호는 기억하고 있지 않아요.", "I know no such preference of yours.");
    let ([only], true) = (&found[..], is_named) else {
        let choices = found.iter().map(|it| Choice::new(it.describe(language), "id", &*it.id));
        return Err(ToolError::choose(
            language.pick("어느 것을 잊을까요?", "Which one should I forget?"),
            choices,
        ));
    };
    cx.records::<Preference>().delete(Filter::new().ids([&only.id])).await?;
    let what = only.describe(language);
    Ok(Reply::say(worded!(language, "잊었어요. {what}", "Forgotten. {what}")).summary(worded!(
        language,
        "선호 지우기. {what}",
        "Forget the preference. {what}"
    )))
}
