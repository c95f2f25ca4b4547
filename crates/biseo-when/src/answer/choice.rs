//! Replies that pick one of a question's two choices.

use jiff::ZonedDateTime;
use jiff::civil::Date;

use super::words::Words;
use super::{answer, time};
use crate::calendar::{Weekdays, add_days};
use crate::lex::Lexer;
use crate::lex::term::Term;
use crate::parse::Day;
use crate::period;
use crate::unclear::Doubt;

const FIRST: &str =
    "전자|앞|앞쪽|첫_번째|첫째|처음|먼저|1_번|빠른|가까운|이번|first|former|earlier|sooner|this";
const SECOND: &str = "후자|뒤|뒤쪽|두_번째|둘째|나중|2_번|늦은|다음|second|latter|later|next";

/// The new words, if the question had two choices and the reply picks one.
pub fn choose(
    asked: &Words,
    doubt: &Doubt,
    reply: &Lexer,
    said: Option<&Words>,
    now: &ZonedDateTime,
) -> Option<Vec<String>> {
    let place = place(reply);
    match *doubt {
        Doubt::EitherDay(first, second) | Doubt::WrongWeekday(first, second) => {
            let choices = [first, second];
            let date =
                place.map(|place| choices[place]).or_else(|| described(choices, said?, now))?;
            let times = said
                .filter(|said| said.phrase.start.names_time())
                .and_then(|said| Some(said.spelling(said.runs(Term::is_time).pop()?)));
            let with_time =
                |words: String| times.and_then(|time| answer(&words, time, now)).unwrap_or(words);
            Some(asked.with_each_day(|_| date.to_string()).into_iter().map(with_time).collect())
        }
        Doubt::ClocksRepeat(_, first, second) => {
            let minutes = [first, second][place?].seconds() / 60;
            let sign = if minutes < 0 { '-' } else { '+' };
            let offset = format!("UTC{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60);
            let zone = asked.runs(|term| matches!(term, Term::Zone(_))).pop();
            Some(vec![
                zone.map_or_else(|| asked.append(&offset), |zone| asked.replace(zone, &offset)),
            ])
        }
        Doubt::WhichMeridiem(..) | Doubt::WhichHalfDay => {
            let markers = if asked.core().is_ascii() { ["am", "pm"] } else { ["오전", "오후"] };
            Some(time::mark_each(asked, markers[place?]))
        }
        _ => None,
    }
}

/// 0 if the reply is "the first one", and 1 if it is "the second".
fn place(reply: &Lexer) -> Option<usize> {
    let text = reply.text();
    let after_politeness = |start| reply.readings(start, |_, token| token.terms.is_empty());
    [FIRST, SECOND].into_iter().position(|words| {
        let mut ends =
            after_politeness(0).into_keys().filter_map(|start| text.any_word(start, words));
        ends.any(|end| after_politeness(end).contains_key(&text.len()))
    })
}

/// The choice that the reply describes: "내년", "다음 주", "the 17th", "Wednesday".
fn described(choices: [Date; 2], said: &Words, now: &ZonedDateTime) -> Option<Date> {
    let (phrase, day) = (&said.phrase, said.phrase.start.day);
    if phrase.end.is_some()
        || phrase.repeat.is_some()
        || phrase.start.lead.or(phrase.start.shift).is_some()
    {
        return None;
    }
    let covered = period(said.spelling(said.runs(Term::is_day).pop()?), now).ok();
    let is_number_or_weekday =
        Day { of_month: None, weekdays: Weekdays::default(), ..day }.is_empty();
    let fits = |date: &Date| match day.from_today {
        // Asked which day "tomorrow" is, someone who says it again means the later one.
        Some(days) => add_days(now.date(), days) == Some(*date),
        None if is_number_or_weekday => {
            day.of_month.is_none_or(|number| number == i32::from(date.day()))
                && (day.weekdays.is_empty() || day.weekdays.contains(date.weekday()))
        }
        None => covered
            .as_ref()
            .is_some_and(|days| days.first <= Some(*date) && Some(*date) <= days.last),
    };
    match choices.map(|date| Some(date).filter(fits)) {
        [Some(date), None] | [None, Some(date)] => Some(date),
        _ => None,
    }
}
