//! Replies that give a time of day.

use super::words::{Run, Words};
use crate::calendar::solar;
use crate::lex::term::{Meridiem, Named, Term};

pub fn change(asked: &Words, said: &Words) -> Vec<String> {
    let (new, hour) = (said.core(), said.phrase.start.hour);
    let mut runs = asked.runs(Term::is_time);
    if said.phrase.end.is_some() || said.phrase.length.is_some() {
        runs = all_times(asked, &runs).into_iter().collect();
    }
    let is_marker_only = hour.clock.is_none() && !hour.all_day && !hour.half_day;
    let mut candidates = if is_marker_only { mark_each(asked, new) } else { Vec::new() };
    for run in runs {
        // "내일 오후" and "3시", or "저녁 8시" and "9시": the old marker stays if the reply has none.
        if hour.clock.is_some() && !hour.is_marked() {
            candidates.push(asked.replace(
                run.clone(),
                format!("{} {new}", markers(asked, run.clone())).trim_start(),
            ));
        }
        if !is_marker_only
            || !asked
                .terms(run.clone())
                .iter()
                .any(|term| matches!(term, Term::Clock(_) | Term::HalfDay))
        {
            candidates.push(asked.replace(run, new));
        }
    }
    // Right after the day, so before a length or an end: "금요일 [3시] 2시간 동안".
    if asked.phrase.start.hour.clock.is_none() {
        let after_day = asked.runs(Term::is_day).first().map_or(0, |run| run.end);
        candidates.push(asked.replace(after_day..after_day, new));
    }
    // ISO 8601 has its day and its time in one token.
    let day = asked.phrase.start.day;
    if let (Some(Named::Number(year)), Some(Named::Number(month)), Some(number), false) =
        (day.year, day.month, day.of_month, day.lunar || is_marker_only)
    {
        candidates.extend(
            solar(year, month, number)
                .filter(|_| asked.runs(|term| matches!(term, Term::Clock(_))).is_empty())
                .map(|date| format!("{date} {new}")),
        );
    }
    candidates
}

/// The words with a marker such as 저녁 or "pm" beside each of their times in turn.
pub fn mark_each(asked: &Words, marker: &str) -> Vec<String> {
    let place = |run: Run| {
        if marker.is_ascii() { run.end..run.end } else { run.start..run.start }
    };
    asked.runs(Term::is_time).into_iter().map(|run| asked.replace(place(run), marker)).collect()
}

/// From the first time to the last, with the words that make them a range.
fn all_times(asked: &Words, runs: &[Run]) -> Option<Run> {
    let (start, end) = (runs.first()?.start, runs.last()?.end);
    let opens = start > 0 && matches!(asked.kind(start - 1), Some(Term::From | Term::Between));
    let closes = |at: &usize| {
        matches!(
            asked.kind(*at),
            Some(Term::Until | Term::Since | Term::Amount(_) | Term::For | Term::During)
        )
    };
    Some(start - usize::from(opens)..end + (end..).take_while(closes).count())
}

/// What settles the hour of a run, and its zone.
fn markers(asked: &Words, run: Run) -> String {
    let marker = |at: usize| match asked.terms(at..at + 1)[..] {
        [Term::Part(_) | Term::Meridiem(_) | Term::Zone(_)] => Some(asked.spelling(at..at + 1)),
        [_, Term::Meridiem(Meridiem::Am)] => Some("am"),
        [_, Term::Meridiem(Meridiem::Pm)] => Some("pm"),
        _ => None,
    };
    run.filter_map(marker).collect::<Vec<_>>().join(" ")
}
