//! Dates in words, for previews and receipts.

use jiff::civil::{Date, Time, Weekday};

use crate::calendar::Weekdays;
use crate::lex::term::Unit;
use crate::rule::Rule;
use crate::{Language, Resolved};

const KOREAN_WEEKDAYS: [&str; 7] = ["월", "화", "수", "목", "금", "토", "일"];
const ENGLISH_WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const ENGLISH_MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

impl Resolved {
    /// "7월 14일(화) 15:00" or "Tue, Jul 14, 15:00–16:00". The year shows when it is not `today`'s.
    pub fn describe(&self, language: Language, today: Date) -> String {
        let (dash, gap) = language.pick(("~", " "), ("–", ", "));
        let moment = |date, time: Option<Time>| match time {
            Some(time) => format!("{}{gap}{}", day(date, language, today), clock(time)),
            None => day(date, language, today),
        };
        let start = moment(self.date, self.time);
        let once = match (self.end_date, self.end_time) {
            (Some(date), time) => format!("{start} {dash} {}", moment(date, time)),
            (None, Some(time)) => format!("{start}{dash}{}", clock(time)),
            (None, None) => start,
        };
        match (self.rule(), &self.rrule) {
            (Some(rule), _) => format!(
                "{once}, {}",
                language.pick(korean_repeat as fn(&Rule, Date) -> String, english_repeat)(
                    &rule, today
                )
            ),
            (None, Some(rrule)) => {
                format!("{once}, {} ({rrule})", language.pick("반복", "repeating"))
            }
            (None, None) => once,
        }
    }
}

pub fn clock(time: Time) -> String {
    time.strftime("%H:%M").to_string()
}

pub fn day(date: Date, language: Language, today: Date) -> String {
    let (year, month, day) = (date.year(), date.month(), date.day());
    let weekday = weekday(date.weekday(), language);
    match (language, year == today.year()) {
        (Language::Korean, true) => format!("{month}월 {day}일({weekday})"),
        (Language::Korean, false) => format!("{year}년 {month}월 {day}일({weekday})"),
        (Language::English, true) => date.strftime("%a, %b %-d").to_string(),
        (Language::English, false) => date.strftime("%a, %b %-d, %Y").to_string(),
    }
}

fn weekday(day: Weekday, language: Language) -> &'static str {
    language.pick(KOREAN_WEEKDAYS, ENGLISH_WEEKDAYS)[day.to_monday_zero_offset() as usize]
}

fn list<T>(
    items: impl IntoIterator<Item = T>,
    separator: &str,
    name: impl Fn(T) -> String,
) -> String {
    items.into_iter().map(name).collect::<Vec<_>>().join(separator)
}

fn korean_repeat(rule: &Rule, today: Date) -> String {
    let (every, unit) = match rule.unit {
        Unit::Year => ("매년", "년"),
        Unit::Month => ("매월", "개월"),
        Unit::Week => ("매주", "주"),
        _ => ("매일", "일"),
    };
    let counted = |n: i32, name: &str| {
        if n > 0 { format!("{n}{name}") } else { format!("끝에서 {}{name}", -n) }
    };
    let parts = [
        match (rule.interval, rule.unit) {
            (1, _) => every.to_owned(),
            (2, Unit::Week) => "격주".to_owned(),
            (interval, _) => format!("{interval}{unit}마다"),
        },
        list(rule.month, "", |month| format!("{month}월")),
        list(&rule.nths, "·", |&nth| match nth {
            1..=5 => ["첫째", "둘째", "셋째", "넷째", "다섯째"][nth as usize - 1].to_owned(),
            -1 => "마지막".to_owned(),
            _ => counted(nth, "번째"),
        }),
        match rule.weekdays {
            Weekdays::WORKWEEK => "평일".to_owned(),
            days if days.is_empty() => String::new(),
            days => {
                list(days.iter(), "·", |day| weekday(day, Language::Korean).to_owned()) + "요일"
            }
        },
        list(&rule.days, "·", |&day| match day {
            -1 => "말일".to_owned(),
            ..0 => counted(day, "번째 날"),
            _ => counted(day, "일"),
        }),
        list(rule.last_day(), "", |last| format!("{}까지", day(last, Language::Korean, today))),
        list(rule.count, "", |count| format!("{count}회")),
        "반복".to_owned(),
    ];
    list(parts.into_iter().filter(|part| !part.is_empty()), " ", |part| part)
}

fn english_repeat(rule: &Rule, today: Date) -> String {
    let unit = match rule.unit {
        Unit::Year => "year",
        Unit::Month => "month",
        Unit::Week => "week",
        _ => "day",
    };
    let mut text = match rule.interval {
        1 => format!("every {unit}"),
        2 => format!("every other {unit}"),
        interval => format!("every {interval} {unit}s"),
    };
    if !rule.days.is_empty() {
        let day = |&day: &i32| {
            if day < 0 { format!("{} day", ordinal(day)) } else { ordinal(day) }
        };
        text += &format!(" on the {}", list(&rule.days, " and ", day));
    }
    let weekdays =
        list(rule.weekdays.iter(), ", ", |day| weekday(day, Language::English).to_owned());
    text += &match rule.weekdays {
        days if days.is_empty() => String::new(),
        _ if !rule.nths.is_empty() => {
            format!(" on the {} {weekdays}", list(&rule.nths, " and ", |&nth| ordinal(nth)))
        }
        Weekdays::WORKWEEK => " on weekdays".to_owned(),
        _ => format!(" on {weekdays}"),
    };
    text += &list(rule.month, "", |month| format!(" of {}", ENGLISH_MONTHS[month as usize - 1]));
    text += &list(rule.last_day(), "", |last| {
        format!(" until {}", day(last, Language::English, today))
    });
    text + &list(rule.count, "", |count| {
        if count == 1 { ", once".to_owned() } else { format!(", {count} times") }
    })
}

fn ordinal(n: i32) -> String {
    match n {
        -1 => "last".to_owned(),
        ..=-2 => format!("{} last", ordinal(-n)),
        1 | 21 | 31 => format!("{n}st"),
        2 | 22 => format!("{n}nd"),
        3 | 23 => format!("{n}rd"),
        _ => format!("{n}th"),
    }
}
