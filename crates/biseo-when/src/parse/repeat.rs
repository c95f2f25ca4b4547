//! A phrase that repeats: its pattern of days, its time of day, and where it starts and stops.

use jiff::civil::Weekday;

use super::point::{fill, point};
use super::range;
use super::tree::{Phrase, Repeat};
use crate::calendar::Weekdays;
use crate::holidays::Falls;
use crate::lex::term::{Named, Portion, Term, Unit};

const MAX_INTERVAL: i32 = 99;
const MAX_COUNT: i32 = 999;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Plain,
    From,
    Until,
}

/// Neighbouring terms that name one day or one time.
struct Run {
    role: Role,
    terms: Vec<Term>,
}

pub fn phrase(terms: &[Term]) -> Option<Phrase> {
    let (mut unit, mut interval, mut count, mut lasting) = (None, 1, None, None);
    let mut times = Vec::new();
    // "매주 2회" is twice a week, on days that it does not name.
    if terms.windows(2).any(|pair| matches!(pair, [Term::Every(..), Term::Count(_)]))
        && !terms.iter().any(|term| term.is_day() || term.is_time())
    {
        return None;
    }
    for &term in terms {
        match term {
            Term::Every(named, every) => {
                if let Some(named) = named {
                    (*unit.get_or_insert(named) == named).then_some(())?;
                }
                interval = if every == 1 { interval } else { every };
            }
            Term::Count(times) => fill(&mut count, times)?,
            Term::Length(length) | Term::Amount(length) if length.has_days() => {
                fill(&mut lasting, length)?
            }
            Term::Length(_) | Term::Amount(_) => times.push(term),
            _ => {}
        }
    }
    let mut repeat = Repeat {
        unit: Unit::Day,
        interval,
        weekdays: Weekdays::default(),
        nths: Vec::new(),
        days: Vec::new(),
        month: None,
        lunar: false,
        from: None,
        until: None,
        lasting,
        count,
    };
    let mut names_time = false;
    for Run { role, terms } in runs(&spell_out_weekdays(terms, unit), unit)? {
        if terms[0].is_time() {
            // A second time is an end only if a word says so: "9시 15시" is two times.
            if names_time && role == Role::Until {
                times.push(Term::To);
            }
            times.extend(terms);
            names_time = true;
        } else if role == Role::From {
            fill(&mut repeat.from, point(&terms)?)?;
        } else if role == Role::Until {
            fill(&mut repeat.until, point(&terms)?)?;
        } else if is_setting(&terms, unit) {
            fill(&mut repeat.from, point(&terms)?)?;
            repeat.until = repeat.until.or(repeat.from);
        } else {
            terms.into_iter().try_for_each(|term| add_to_pattern(&mut repeat, term))?;
        }
    }
    repeat.unit = settle_unit(&repeat, unit, names_time)?;
    let stops = [repeat.until.is_some(), lasting.is_some(), count.is_some()];
    let is_sound = (1..=MAX_INTERVAL).contains(&interval)
        && count.is_none_or(|count| (1..=MAX_COUNT).contains(&count))
        && stops.iter().filter(|&&stop| stop).count() <= 1;
    let mut phrase = if times.is_empty() { Phrase::default() } else { range::phrase(&times)? };
    if phrase.start.number.is_some_and(|number| number.hour > 12) {
        return None;
    }
    phrase.start.take_number_as_hour();
    is_sound.then_some(Phrase { repeat: Some(repeat), ..phrase })
}

/// Turns "월~금" into five weekdays. In "월요일부터 금요일까지 매일" they stay a start and an end.
fn spell_out_weekdays(terms: &[Term], unit: Option<Unit>) -> Vec<Term> {
    use Term::{Dash, From, Since, Till, To, Until};
    let mut spelled = Vec::new();
    let mut rest = terms;
    while let Some((&term, after)) = rest.split_first() {
        rest = after;
        let is_bounded = unit == Some(Unit::Day) && !matches!(spelled[..], [.., Term::Every(..)]);
        match (term, after) {
            (
                Term::Weekday(first),
                &[Dash | To | Till | Since, Term::Weekday(last), ref after @ ..],
            ) if !is_bounded => {
                spelled.pop_if(|term| *term == From);
                let days = first.cycle_forward().take(first.until(last) as usize + 1);
                spelled.extend(days.map(Term::Weekday));
                rest = after.strip_prefix(&[Until]).unwrap_or(after);
            }
            _ => spelled.push(term),
        }
    }
    spelled
}

fn runs(terms: &[Term], unit: Option<Unit>) -> Option<Vec<Run>> {
    let mut runs: Vec<Run> = Vec::new();
    // The role of the next run, once a word has ended the last one.
    let mut next = Some(Role::Plain);
    for (index, &term) in terms.iter().enumerate() {
        match term {
            Term::From | Term::Between => next = Some(Role::From),
            Term::And if terms[..index].contains(&Term::Between) => next = Some(Role::Until),
            Term::And | Term::Slash if index > 0 && index + 1 < terms.len() => {}
            Term::Till => next = Some(Role::Until),
            Term::To if index == 0 => {}
            Term::To | Term::Dash | Term::Since | Term::Until if next.is_none() => {
                runs.last_mut()?.role = if term == Term::Until { Role::Until } else { Role::From };
                next = Some(if matches!(term, Term::To | Term::Dash) {
                    Role::Until
                } else {
                    Role::Plain
                });
            }
            Term::Every(..) | Term::Count(_) | Term::Length(_) | Term::Amount(_) => {
                next = next.or(Some(Role::Plain))
            }
            _ if term.is_day()
                || term.is_time()
                || matches!(term, Term::Later(_) | Term::FromNow(_) | Term::Shift(_)) =>
            {
                match runs.last_mut() {
                    Some(run) if next.is_none() && continues(run, term, unit) => {
                        run.terms.push(term)
                    }
                    _ => runs.push(Run { role: next.unwrap_or(Role::Plain), terms: vec![term] }),
                }
                next = None;
            }
            _ => return None,
        }
    }
    matches!(next, None | Some(Role::Plain)).then_some(runs)
}

/// In "매주 화요일 8월 31일까지" the pattern ends where a larger unit begins.
fn continues(run: &Run, term: Term, unit: Option<Unit>) -> bool {
    let last = run.terms[run.terms.len() - 1];
    let ends_pattern = match last {
        Term::Weekday(_) | Term::Portion(Portion::Weekend | Portion::Workweek) => true,
        Term::Day(_) | Term::NthDay(_) => unit == Some(Unit::Month),
        _ => false,
    };
    let begins_date = matches!(
        term,
        Term::Year(_)
            | Term::Month(_)
            | Term::Week(_)
            | Term::Today(_)
            | Term::Holiday(_)
            | Term::Lean(_)
    ) || matches!((last, term), (Term::Weekday(_), Term::Day(_)));
    let counts_in_month =
        run.terms.iter().any(|term| matches!(term, Term::Nth(_))) && unit != Some(Unit::Month);
    last.is_time() == term.is_time()
        && !(run.role == Role::Plain && ends_pattern && begins_date && !counts_in_month)
}

/// Whether the terms say when the repeat holds, as "next week" does in "every day next week".
fn is_setting(terms: &[Term], unit: Option<Unit>) -> bool {
    let is_span = |term: &Term| {
        matches!(
            term,
            Term::Year(_) | Term::Month(_) | Term::Week(_) | Term::Quarter(_) | Term::HalfYear(_)
        )
    };
    terms.iter().all(is_span) && unit != Some(Unit::Year)
}

fn add_to_pattern(repeat: &mut Repeat, term: Term) -> Option<()> {
    match term {
        Term::Weekday(day) => repeat.weekdays.insert(day),
        Term::Portion(Portion::Workweek) => {
            repeat.weekdays = repeat.weekdays.iter().chain(Weekdays::WORKWEEK.iter()).collect()
        }
        Term::Portion(Portion::Weekend) => [Weekday::Saturday, Weekday::Sunday]
            .into_iter()
            .for_each(|day| repeat.weekdays.insert(day)),
        Term::Portion(Portion::Late | Portion::End) => repeat.days.push(-1),
        Term::Nth(nth) | Term::NthWeek(nth) if (1..=5).contains(&nth.abs()) => {
            repeat.nths.push(nth)
        }
        Term::Day(day) | Term::NthDay(day) if (1..=31).contains(&day.abs()) => {
            repeat.days.push(day)
        }
        Term::Month(Named::Number(month @ 1..=12)) => fill(&mut repeat.month, month)?,
        // The "of the month" in "every first Monday of the month".
        Term::Month(Named::Offset(0)) if !repeat.nths.is_empty() || !repeat.days.is_empty() => {}
        Term::Lunar | Term::LeapMonth => repeat.lunar = true,
        Term::Holiday(holiday) => match holiday.falls {
            Falls::Solar(month, day) => {
                fill(&mut repeat.month, month).map(|()| repeat.days.push(day))?
            }
            Falls::Nth(month, nth, day) => {
                fill(&mut repeat.month, month)?;
                repeat.nths.push(nth.into());
                repeat.weekdays.insert(day);
            }
            Falls::Lunar(..) | Falls::Easter(_) => repeat.lunar = true,
        },
        _ => return None,
    }
    Some(())
}

/// The unit that was said, if the pattern suits it, or else the one that the pattern implies.
fn settle_unit(repeat: &Repeat, said: Option<Unit>, names_time: bool) -> Option<Unit> {
    let has_weekdays = !repeat.weekdays.is_empty();
    let (has_days, has_nths) = (!repeat.days.is_empty(), !repeat.nths.is_empty());
    if has_days && (has_weekdays || has_nths) {
        return None;
    }
    let implied = match () {
        () if repeat.lunar => return Some(Unit::Year),
        () if repeat.month.is_some() => Some(Unit::Year),
        () if has_days || has_nths => Some(Unit::Month),
        () => has_weekdays.then_some(Unit::Week),
    };
    match (said, implied) {
        (Some(Unit::Minute | Unit::Hour), _) => None,
        (None, None) => names_time.then_some(Unit::Day),
        (Some(unit), None) | (None, Some(unit)) => Some(unit),
        // "평일 매일", and "매주 둘째 금요일" as people often put it.
        (Some(Unit::Day), Some(Unit::Week)) | (Some(Unit::Week), Some(Unit::Month))
            if repeat.interval == 1 && has_weekdays =>
        {
            implied
        }
        (Some(said), Some(implied)) => (said == implied).then_some(said),
    }
}
