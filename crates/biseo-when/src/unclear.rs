//! Why words give no date, and the question that settles it.

use std::fmt;

use jiff::civil::{Date, Time};
use jiff::tz::Offset;

use crate::describe::{clock, day};
use crate::{Language, MAX_CHARS};

/// The question to ask before words can become a date.
///
/// [`answer`](crate::answer()) takes the reply. It displays in English.
#[derive(Clone, Debug, PartialEq)]
pub struct Unclear {
    pub(crate) doubt: Doubt,
    pub(crate) today: Date,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Doubt {
    TooLong,
    Unknown(String),
    /// Known words that make no phrase together.
    Tangled,
    NoDate,
    NoSuchDate,
    NoSuchTime,
    /// The earlier choice comes first.
    EitherDay(Date, Date),
    /// The date that was said, and the nearest day with the weekday that was said.
    WrongWeekday(Date, Date),
    WhichDay,
    SeveralDays,
    WhichHour,
    /// The hour and minute, on a clock of twelve hours.
    WhichMeridiem(i32, i32),
    WhichHalfDay,
    WhichWay,
    Backwards,
    ClocksSkip(Time),
    /// With the offsets of the first and the second time.
    ClocksRepeat(Time, Offset, Offset),
    RepeatsOnWhichDay,
    CannotRepeat,
    NeverHappens,
}

impl From<jiff::Error> for Doubt {
    fn from(_: jiff::Error) -> Self {
        Self::NoSuchDate
    }
}

impl Unclear {
    /// A polite question that names the choices, or the word that was not understood.
    pub fn question(&self, language: Language) -> String {
        let day = |date: &Date| day(*date, language, self.today);
        let either = |a: String, b: String| {
            language.pick(format!("{a}인가요, {b}인가요?"), format!("Do you mean {a} or {b}?"))
        };
        let say = |korean: &str, english: &str| language.pick(korean, english).to_owned();
        match &self.doubt {
            Doubt::TooLong => say(
                &format!("날짜가 너무 길어요. {MAX_CHARS}자 안으로 다시 알려 주시겠어요?"),
                &format!(
                    "That is too long for a date. Could you say it in at most {MAX_CHARS} characters?"
                ),
            ),
            Doubt::Unknown(word) => say(
                &format!(
                    "‘{word}’ 부분을 날짜로 이해하지 못했어요. 날짜와 시간을 다시 알려 주시겠어요?"
                ),
                &format!(
                    "I can't read \"{word}\" as part of a date. What day and time do you mean?"
                ),
            ),
            Doubt::Tangled => say(
                "언제인지 정확히 알지 못했어요. 날짜와 시간을 다시 알려 주시겠어요?",
                "I can't tell when that is. What day and time do you mean?",
            ),
            Doubt::NoDate => say("언제인지 알려 주시겠어요?", "When is it?"),
            Doubt::NoSuchDate => say(
                "달력에 없는 날짜예요. 몇 월 며칠인가요?",
                "There is no such date. Which day do you mean?",
            ),
            Doubt::NoSuchTime => say(
                "그런 시각은 없어요. 몇 시인가요?",
                "There is no such time. What time do you mean?",
            ),
            Doubt::EitherDay(first, second) => {
                let named = |date: &Date| {
                    if *date == self.today {
                        format!("{} {}", language.pick("오늘", "today,"), day(date))
                    } else {
                        day(date)
                    }
                };
                either(named(first), named(second))
            }
            Doubt::WrongWeekday(said, other) => {
                let choice = either(day(said), day(other));
                say(
                    &format!("날짜와 요일이 맞지 않아요. {choice}"),
                    &format!("The date and the weekday don't match. {choice}"),
                )
            }
            Doubt::WhichDay => say("정확히 어느 날인가요?", "Which day exactly?"),
            Doubt::SeveralDays => say(
                "매주 반복인가요, 그중 하루인가요? 하루라면 어느 날인지 알려 주세요.",
                "Is that every week, or one of those days? If one, which?",
            ),
            Doubt::WhichHour => say("몇 시인가요?", "At what time?"),
            Doubt::WhichMeridiem(hour, minute) => {
                let (korean, english) = match minute {
                    0 => (format!("{hour}시"), format!("{hour}")),
                    _ => (format!("{hour}시 {minute}분"), format!("{hour}:{minute:02}")),
                };
                say(
                    &format!("오전 {korean}인가요, 저녁 {korean}인가요?"),
                    &format!("Is that {english} in the morning or in the evening?"),
                )
            }
            Doubt::WhichHalfDay => {
                say("오전 반차인가요, 오후 반차인가요?", "Is that the morning or the afternoon?")
            }
            Doubt::WhichWay => {
                say("그만큼 뒤로 미룰까요, 앞으로 당길까요?", "That much later or earlier?")
            }
            Doubt::Backwards => say(
                "끝이 시작보다 뒤가 아니에요. 언제부터 언제까지인가요?",
                "That doesn't end after it starts. From when to when is it?",
            ),
            Doubt::ClocksSkip(time) => say(
                &format!("그날은 서머타임으로 {} 시각을 건너뛰어요. 몇 시로 할까요?", clock(*time)),
                &format!("The clocks skip {} that day. What time should it be?", clock(*time)),
            ),
            Doubt::ClocksRepeat(time, ..) => say(
                &format!(
                    "그날은 서머타임이 끝나서 {} 시각이 두 번 있어요. 첫 번째인가요, 두 번째인가요?",
                    clock(*time)
                ),
                &format!(
                    "The clocks go back that day, so {} comes twice. The first or the second?",
                    clock(*time)
                ),
            ),
            Doubt::RepeatsOnWhichDay => {
                say("어느 날마다 반복할까요?", "On which day does it repeat?")
            }
            Doubt::CannotRepeat => say(
                "그 날짜는 양력에서 매번 달라져서 반복으로 잡을 수 없어요. 이번에는 어느 날로 할까요?",
                "That day moves about the calendar, so it can't be a repeat. Which day is it this time?",
            ),
            Doubt::NeverHappens => say(
                "그 기간에는 해당하는 날이 없어요. 언제까지 반복할까요?",
                "That leaves no day for it. Until when does it repeat?",
            ),
        }
    }
}

impl fmt::Display for Unclear {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.question(Language::English))
    }
}

impl std::error::Error for Unclear {}
