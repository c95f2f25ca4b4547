//! Joins the reply to a question with the words that raised it.

mod choice;
mod day;
#[cfg(test)]
mod tests;
mod time;
mod words;

use jiff::ZonedDateTime;

use crate::lex::term::Term;
use crate::lex::{Lexer, Mode};
use crate::unclear::Doubt;
use crate::{parse, resolve};
use words::Words;

/// The words that carry both `words`, which were unclear, and the user's `reply` to the question.
///
/// They resolve, or raise the next question. `None` when the reply is not an answer, such as
/// another request. Words with only a time stay so, for [`period`](crate::period) and
/// [`reschedule`](crate::reschedule).
pub fn answer(words: &str, reply: &str, now: &ZonedDateTime) -> Option<String> {
    let doubt_about = |words: &str| resolve(words, now).err().map(|unclear| unclear.doubt);
    let doubt = doubt_about(words);
    let reply = parse::lexer(reply, Mode::Reply).ok()?;
    let said = Words::new(&reply);
    let lexer = parse::lexer(words, Mode::Phrase).ok();
    let Some(asked) = lexer.as_ref().and_then(Words::new) else {
        // Nothing is kept of words that could not be read.
        return said.map(|said| said.core().to_owned());
    };

    let chosen =
        doubt.as_ref().and_then(|doubt| choice::choose(&asked, doubt, &reply, said.as_ref(), now));
    let mut candidates = match (chosen, &said) {
        (Some(chosen), _) => chosen,
        (None, Some(said)) => merge(&asked, said, doubt.as_ref(), now),
        (None, None) => vec![asked.append(fragment(&reply)?)],
    };
    candidates.retain(|candidate| parse::words(candidate).is_ok());
    // The words may name two days or two times: the one in doubt is the one whose change helps.
    let best = candidates.into_iter().min_by_key(|candidate| match doubt_about(candidate) {
        next if next == doubt && next.is_some() => 2,
        None | Some(Doubt::WhichMeridiem(..) | Doubt::WhichHour | Doubt::EitherDay(..)) => 0,
        Some(_) => 1,
    });
    let stands_alone = |said: &Words| {
        said.phrase.start.names_day()
            || said.phrase.start.hour.clock.is_some() && !asked.names_day()
    };
    best.or(said.filter(stands_alone).map(|said| said.core().to_owned()))
}

/// A word that is nothing alone, such as the "later" that answers "which way?".
fn fragment<'a>(reply: &'a Lexer) -> Option<&'a str> {
    let readings = reply.readings(0, |_, _| true).remove(&reply.text().len())?;
    readings.into_iter().find_map(|mut reading| {
        reading.retain(|token| !token.terms.is_empty());
        let [token] = reading[..] else { return None };
        let is_fragment =
            matches!(token.terms[..], [Term::Way(_) | Term::Every(..) | Term::Zone(_)]);
        is_fragment.then(|| reply.text().original(token.letters.clone()))
    })
}

/// The ways in which the reply may change the words, the likeliest first.
fn merge(asked: &Words, said: &Words, doubt: Option<&Doubt>, now: &ZonedDateTime) -> Vec<String> {
    let (new, point) = (said.core(), said.phrase.start);
    let again = |words: &str, reply: &str| answer(words, reply, now).into_iter().collect();
    if let Some(number) = point.number.map(|number| number.hour) {
        let asks_day = matches!(
            doubt,
            Some(
                Doubt::WhichDay
                    | Doubt::NoSuchDate
                    | Doubt::RepeatsOnWhichDay
                    | Doubt::EitherDay(..)
                    | Doubt::WrongWeekday(..)
            )
        );
        let spelled = match (asks_day, asked.core().is_ascii()) {
            (true, true) => format!("the {number}"),
            (true, false) => format!("{number}일"),
            (false, true) => format!("at {new}"),
            (false, false) => format!("{new}시"),
        };
        let is_read = parse::words(&spelled).is_ok_and(|phrase| phrase.start.number.is_none());
        return if is_read { again(asked.core(), &spelled) } else { Vec::new() };
    }

    // What made the question goes: the 전에 of "금요일 전에", the 매년 of "매년 추석".
    let cause = match doubt {
        Some(Doubt::WhichDay) if point.names_day() => {
            asked.runs(|term| matches!(term, Term::Bound(_)))
        }
        Some(Doubt::WhichHour)
            if point.hour.clock.is_some() && asked.phrase.start.hour.clock.is_some() =>
        {
            asked.runs(|term| matches!(term, Term::Bound(_)))
        }
        Some(Doubt::CannotRepeat) if point.names_day() => {
            asked.runs(|term| matches!(term, Term::Every(..)))
        }
        _ => Vec::new(),
    };
    if let Some(run) = cause.into_iter().next() {
        return again(&asked.replace(run, ""), new);
    }

    let repeats = said.phrase.repeat.is_some();
    match (point.names_day(), point.names_time()) {
        _ if repeats || doubt == Some(&Doubt::RepeatsOnWhichDay) => {
            vec![asked.append(new), new.to_owned()]
        }
        (false, true) => time::change(asked, said),
        (false, false) => vec![asked.append(new)],
        // "내일 8시" and "내일 저녁" keep the hour.
        (true, true) if point.hour.clock.is_some() || point.day.is_empty() => vec![new.to_owned()],
        _ if !asked.names_day() => vec![asked.replace(0..0, new)],
        (true, true) => {
            asked.runs(Term::is_day).into_iter().map(|run| asked.replace(run, new)).collect()
        }
        (true, false) => day::change(asked, said, doubt, now),
    }
}
