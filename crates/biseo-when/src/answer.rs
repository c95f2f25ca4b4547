//! Joins the reply to a question with the words that raised it.

use std::ops::Range;

use jiff::ZonedDateTime;
use jiff::civil::Date;

use crate::lex::term::Term;
use crate::lex::{self, Lexer, Mode, Strength, Token};
use crate::parse::{self, Day, Phrase};
use crate::resolve::single_day;
use crate::unclear::Doubt;
use crate::{period, resolve};

const FIRST_CHOICE: &str = "전자|앞|앞에|앞쪽|앞의|첫_번째|첫째|처음|먼저|1_번|빠른|가까운|이번|first|former|earlier|sooner|this";
const SECOND_CHOICE: &str =
    "후자|뒤|뒤에|뒤쪽|뒤의|두_번째|둘째|나중|2_번|늦은|다음|second|latter|later|next";

/// The words that carry both `words`, which were unclear, and the user's `reply` to the question.
///
/// They resolve, or raise the next question. `None` when the reply is not an answer, such as
/// another request. Words with only a time stay so, for [`period`] and
/// [`reschedule`](crate::reschedule).
pub fn answer(words: &str, reply: &str, now: &ZonedDateTime) -> Option<String> {
    let doubt_about = |words: &str| resolve(words, now).err().map(|unclear| unclear.doubt);
    let doubt = doubt_about(words);
    let reply = parse::lexer(reply, Mode::Reply).ok()?;
    let asked = parse::lexer(words, Mode::Phrase).ok();
    let asked = asked
        .as_ref()
        .and_then(|lexer| Some(Words::new(lexer, parse::whole(lexer).ok()?)));
    let said = parse::whole(&reply)
        .ok()
        .map(|parsed| Words::new(&reply, parsed));
    let Some(asked) = asked else {
        return said.map(|said| said.core().to_owned());
    };

    let candidates = match doubt
        .as_ref()
        .and_then(|doubt| choose(&asked, doubt, &reply, said.as_ref(), now))
    {
        Some(chosen) => chosen,
        None => match &said {
            Some(said) => merge(&asked, said, doubt.as_ref(), now),
            // A word that is nothing alone, such as the "later" that answers "which way?".
            None => vec![format!("{} {}", asked.core(), fragment(&reply)?)],
        },
    };
    // The words may name two days or two times: the one in doubt is the one whose change helps.
    candidates
        .into_iter()
        .filter(|candidate| parse::words(candidate).is_ok())
        .min_by_key(|candidate| match doubt_about(candidate) {
            None => 0,
            next if next != doubt => 1,
            _ => 2,
        })
}

/// Words that make a phrase.
struct Words<'a> {
    lexer: &'a Lexer<'a>,
    /// Without the particles and the politeness.
    tokens: Vec<&'a Token>,
    phrase: Phrase,
}

/// Neighbouring tokens of one kind, as positions in [`Words::tokens`].
type Run = Range<usize>;

impl<'a> Words<'a> {
    fn new(lexer: &'a Lexer<'a>, (mut tokens, phrase): (Vec<&'a Token>, Phrase)) -> Self {
        tokens.retain(|token| !token.terms.is_empty());
        Self {
            lexer,
            tokens,
            phrase,
        }
    }

    fn spelling(&self, run: Run) -> &'a str {
        match &self.tokens[run] {
            all @ [first, ..] => self
                .lexer
                .text()
                .original(first.letters.start..all[all.len() - 1].letters.end),
            [] => "",
        }
    }

    fn core(&self) -> &'a str {
        self.spelling(0..self.tokens.len())
    }

    fn runs(&self, is_kind: fn(Term) -> bool) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for at in (0..self.tokens.len()).filter(|&at| is_kind(self.tokens[at].terms[0])) {
            match runs.last_mut() {
                Some(run) if run.end == at => run.end += 1,
                _ => runs.push(at..at + 1),
            }
        }
        runs
    }

    fn terms(&self, run: Run) -> Vec<Term> {
        lex::terms(&self.tokens[run])
    }

    /// The words with `new` in place of a run, which may be empty.
    fn replace(&self, run: Run, new: &str) -> String {
        let parts = [
            self.spelling(0..run.start),
            new,
            self.spelling(run.end..self.tokens.len()),
        ];
        parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The words with `new` in place of each of their days in turn. A time that shares a token
    /// with the day ("tonight", ISO 8601) stays.
    fn with_each_day(&self, new: impl Fn(Run) -> String) -> Vec<String> {
        let kept = |run: Run| {
            self.terms(run)
                .into_iter()
                .filter_map(spell_time)
                .collect::<String>()
        };
        self.runs(Term::is_day)
            .into_iter()
            .map(|run| self.replace(run.clone(), &(new(run.clone()) + &kept(run))))
            .collect()
    }
}

fn spell_time(term: Term) -> Option<String> {
    match term {
        Term::Clock(clock) => Some(format!("T{:02}:{:02}", clock.hour, clock.minute)),
        Term::Part(part) => Some(format!(" {part:?}").to_lowercase()),
        _ => None,
    }
}

/// The one meaningful token of a reply that makes no phrase.
fn fragment<'a>(reply: &'a Lexer) -> Option<&'a str> {
    let readings = reply.readings(0, |_, _| true).remove(&reply.text().len())?;
    readings.into_iter().find_map(|mut reading| {
        reading.retain(|token| !token.terms.is_empty());
        match reading[..] {
            [token] if matches!(token.terms[..], [Term::Way(_) | Term::Every(..)]) => {
                Some(reply.text().original(token.letters.clone()))
            }
            _ => None,
        }
    })
}

/// The words, if the question had two choices and the reply picks one.
fn choose(
    asked: &Words,
    doubt: &Doubt,
    reply: &Lexer,
    said: Option<&Words>,
    now: &ZonedDateTime,
) -> Option<Vec<String>> {
    let picks_second = picks_second(reply);
    match *doubt {
        Doubt::EitherDay(first, second) | Doubt::WrongWeekday(first, second) => {
            let by_place = picks_second.map(|is_second| if is_second { second } else { first });
            let date = by_place.or_else(|| pick_day([first, second], said?, now))?;
            let with_day = asked.with_each_day(|_| date.to_string());
            let time = said
                .and_then(|said| Some(said.spelling(said.runs(Term::is_time).pop()?)))
                .filter(|_| said.is_some_and(|said| said.phrase.start.names_time()));
            Some(
                with_day
                    .into_iter()
                    .map(|words| {
                        time.and_then(|time| answer(&words, time, now))
                            .unwrap_or(words)
                    })
                    .collect(),
            )
        }
        Doubt::ClocksRepeat(_, first, second) => {
            let minutes = if picks_second? { second } else { first }.seconds() / 60;
            let offset = format!(
                "UTC{}{:02}:{:02}",
                if minutes < 0 { '-' } else { '+' },
                minutes.abs() / 60,
                minutes.abs() % 60
            );
            let is_zone = |term| matches!(term, Term::Zone(_));
            let end = asked.tokens.len();
            Some(vec![asked.replace(
                asked.runs(is_zone).pop().unwrap_or(end..end),
                &offset,
            )])
        }
        Doubt::WhichMeridiem(..) | Doubt::WhichHalfDay => Some(mark_each_time(
            asked,
            if picks_second? { "pm" } else { "am" },
        )),
        _ => None,
    }
}

/// Whether the reply is "the second one" or "the first one", if it is either.
fn picks_second(reply: &Lexer) -> Option<bool> {
    let text = reply.text();
    let after_politeness = |start| {
        reply.readings(start, |_, token| {
            matches!(token.strength, Strength::Glue | Strength::Chat) && token.terms.is_empty()
        })
    };
    let is_only = |choice| {
        let ends = after_politeness(0)
            .into_keys()
            .filter_map(|start| text.any_word(start, choice));
        ends.into_iter()
            .any(|end| after_politeness(end).contains_key(&text.len()))
    };
    [(FIRST_CHOICE, false), (SECOND_CHOICE, true)]
        .into_iter()
        .find(|(choice, _)| is_only(choice))
        .map(|(_, is_second)| is_second)
}

/// The choice that the reply describes: "내년", "다음 주", "the 17th", "Wednesday".
fn pick_day(choices: [Date; 2], said: &Words, now: &ZonedDateTime) -> Option<Date> {
    let point = said.phrase.start;
    let (day, number) = (
        point.day,
        point
            .day
            .of_month
            .or(point.number.map(|number| number.hour)),
    );
    let only_names_day = Day {
        of_month: None,
        weekdays: Default::default(),
        ..day
    }
    .is_empty();
    let covered = period(
        said.spelling(said.runs(Term::is_day).pop().unwrap_or(0..0)),
        now,
    )
    .ok();
    let fits = |date: &Date| match day.from_today {
        // Asked which day "tomorrow" is, someone who says it again means the later one.
        Some(days) => crate::calendar::add_days(now.date(), days) == Some(*date),
        None if only_names_day => {
            number.is_none_or(|number| number == i32::from(date.day()))
                && (day.weekdays.is_empty() || day.weekdays.contains(date.weekday()))
        }
        None => covered
            .as_ref()
            .is_some_and(|days| days.first <= Some(*date) && Some(*date) <= days.last),
    };
    let is_plain = said.phrase.end.is_none()
        && said.phrase.repeat.is_none()
        && point.lead.or(point.shift).is_none();
    match choices.map(|date| Some(date).filter(fits)) {
        [Some(date), None] | [None, Some(date)] if is_plain => Some(date),
        // "Next Wednesday", asked about this one and the next.
        _ => None,
    }
}

fn mark_each_time(asked: &Words, marker: &str) -> Vec<String> {
    let is_english = marker.is_ascii();
    let place = |run: Run| {
        if is_english {
            run.end..run.end
        } else {
            run.start..run.start
        }
    };
    asked
        .runs(Term::is_time)
        .into_iter()
        .map(|run| asked.replace(place(run), marker))
        .collect()
}

/// The ways in which the reply may change the words, the likeliest first.
fn merge(asked: &Words, said: &Words, doubt: Option<&Doubt>, now: &ZonedDateTime) -> Vec<String> {
    let (new, point, end) = (said.core(), said.phrase.start, asked.tokens.len());
    let (prepended, appended) = (asked.replace(0..0, new), asked.replace(end..end, new));
    let is_day_number = point.number.is_some()
        && matches!(
            doubt,
            Some(Doubt::WhichDay | Doubt::NoSuchDate | Doubt::RepeatsOnWhichDay | Doubt::Backwards)
        )
        && !asked.runs(Term::is_day).is_empty();
    if let Some(number) = point.number {
        let (day, hour) = if asked.core().is_ascii() {
            (format!("the {}", number.hour), format!("at {new}"))
        } else {
            (format!("{}일", number.hour), format!("{new}시"))
        };
        let is_day = is_day_number || doubt == Some(&Doubt::RepeatsOnWhichDay) || number.hour > 24;
        return answer(asked.core(), if is_day { &day } else { &hour }, now)
            .into_iter()
            .collect();
    }
    let names_day = point.names_day() || said.phrase.repeat.is_some();
    let names_time = point.names_time() || point.shift.is_some() && !names_day;
    let mut candidates = match (names_day, names_time) {
        (false, true) => new_time(asked, said),
        (false, false) => vec![appended],
        (true, true) if asked.phrase.repeat.is_none() || said.phrase.repeat.is_some() => Vec::new(),
        _ if doubt == Some(&Doubt::RepeatsOnWhichDay)
            || doubt == Some(&Doubt::SeveralDays) && said.phrase.repeat.is_some() =>
        {
            vec![appended]
        }
        _ if asked.runs(Term::is_day).is_empty() && asked.phrase.start.lead.is_none() => {
            vec![prepended]
        }
        _ => new_day(asked, said, doubt, now),
    };
    candidates.retain(|candidate| parse::words(candidate).is_ok());
    if candidates.is_empty() && names_day {
        candidates.push(new.to_owned());
    }
    candidates
}

fn new_time(asked: &Words, said: &Words) -> Vec<String> {
    let (new, hour, end) = (said.core(), said.phrase.start.hour, asked.tokens.len());
    let runs = asked.runs(Term::is_time);
    let (Some(first), Some(last)) = (runs.first(), runs.last()) else {
        // Before a length, or the end of a range of days: "금요일 [3시] 2시간 동안".
        let after_day = asked.runs(Term::is_day).first().map_or(0, |run| run.end);
        let replaces_clock = asked
            .terms(0..end)
            .iter()
            .any(|term| matches!(term, Term::Clock(_)));
        return match (replaces_clock, asked.phrase.start.day) {
            (true, day) => day_of_iso(&day)
                .map(|date| format!("{date} {new}"))
                .into_iter()
                .collect(),
            _ => vec![asked.replace(after_day..after_day, new)],
        };
    };
    if said.phrase.end.is_some() || said.phrase.length.is_some() {
        let is_tail = |token: &&&Token| {
            matches!(
                token.terms[0],
                Term::Until | Term::Since | Term::Amount(_) | Term::For | Term::During
            )
        };
        let tail = asked.tokens[last.end..].iter().take_while(is_tail).count();
        let head = usize::from(
            first.start > 0
                && matches!(
                    asked.tokens[first.start - 1].terms[0],
                    Term::From | Term::Between
                ),
        );
        return vec![asked.replace(first.start - head..last.end + tail, new)];
    }
    let mut candidates = Vec::new();
    if hour.clock.is_none() && !hour.all_day && !hour.half_day {
        candidates.extend(mark_each_time(asked, new));
    }
    for run in runs.iter().cloned() {
        // "내일 오후" and "3시", or "저녁 8시" and "9시": the old marker stays if the reply has none.
        let is_marker = |at: &usize| {
            asked.tokens[*at]
                .terms
                .iter()
                .all(|term| matches!(term, Term::Part(_) | Term::Meridiem(_) | Term::Zone(_)))
        };
        let markers: Vec<_> = run
            .clone()
            .filter(is_marker)
            .map(|at| asked.spelling(at..at + 1))
            .collect();
        let half = asked.terms(run.clone()).into_iter().find_map(|term| {
            if let Term::Meridiem(half) = term {
                Some(format!("{half:?}").to_lowercase())
            } else {
                None
            }
        });
        if hour.clock.is_some() && !hour.is_marked() {
            let marked = if markers.is_empty() {
                half.map(|half| format!("{new} {half}"))
            } else {
                Some(format!("{} {new}", markers.join(" ")))
            };
            candidates.extend(marked.map(|marked| asked.replace(run.clone(), &marked)));
        }
        if hour.clock.is_some() || hour.all_day || hour.half_day || markers.len() == run.len() {
            candidates.push(asked.replace(run, new));
        }
    }
    // A range whose end alone has an hour: "내일[ 9시]부터 금요일 5시까지".
    candidates.extend(
        asked
            .runs(Term::is_day)
            .first()
            .filter(|_| !asked.phrase.start.names_time())
            .map(|run| asked.replace(run.end..run.end, new)),
    );
    candidates
}

/// ISO 8601 has its day and time in one token.
fn day_of_iso(day: &Day) -> Option<Date> {
    use crate::lex::term::Named::Number;
    let (Number(year), Number(month)) = (day.year?, day.month?) else {
        return None;
    };
    crate::calendar::solar(year, month, day.of_month?)
}

fn new_day(asked: &Words, said: &Words, doubt: Option<&Doubt>, now: &ZonedDateTime) -> Vec<String> {
    let new = said.core();
    if said.phrase.end.is_some()
        || said.phrase.length.is_some()
        || doubt == Some(&Doubt::CannotRepeat)
    {
        let times: Vec<_> = asked
            .runs(Term::is_time)
            .into_iter()
            .map(|run| asked.spelling(run))
            .collect();
        let keeps_time = said.phrase.end.is_none() && !times.is_empty();
        return vec![if keeps_time {
            format!("{new} {}", times.join(" ~ "))
        } else {
            new.to_owned()
        }];
    }
    let new = said
        .runs(Term::is_day)
        .pop()
        .filter(|_| said.phrase.bound.is_some() && said.phrase.start.lead.is_none())
        .map_or(new, |run| said.spelling(run));
    let narrowed = |run: Run| {
        let old = parse::phrase(&asked.terms(run))?.start.day;
        single_day(&within(&old, &said.phrase.start.day)?, now).map(|date| date.to_string())
    };
    let replaced = asked.with_each_day(|run| narrowed(run).unwrap_or_else(|| new.to_owned()));
    // "8월" and "둘째 주" is still no day, but nearer to one.
    let is_counted =
        said.phrase.start.day.nth_week.is_some() || said.phrase.start.day.portion.is_some();
    let extended = asked
        .runs(Term::is_day)
        .into_iter()
        .filter(|_| is_counted)
        .map(|run| asked.replace(run.end..run.end, new));
    let mut candidates: Vec<_> = extended
        .filter(|words| parse::words(words).is_ok())
        .collect();
    if candidates.is_empty() {
        candidates = replaced;
    }
    if doubt == Some(&Doubt::NeverHappens) || doubt == Some(&Doubt::Backwards) {
        candidates.reverse();
    }
    candidates
}

/// The new day, inside the week, month or year that the old one named: "다음 주" and "화요일".
fn within(old: &Day, new: &Day) -> Option<Day> {
    let stands_alone =
        new.from_today.or(new.week).is_some() || new.holiday.is_some() || new.lean.is_some();
    let mut day = *new;
    match (stands_alone, new.year, new.month) {
        (true, ..) => return None,
        (_, Some(_), None) => {
            day = Day {
                year: new.year,
                weekdays: new.weekdays,
                ..*old
            }
        }
        (_, _, Some(_)) if !new.is_exact() => {
            day = Day {
                month: new.month,
                year: new.year.or(old.year),
                weekdays: new.weekdays,
                ..*old
            }
        }
        (_, None, Some(month)) => {
            day.year = old
                .year
                .filter(|_| matches!(month, crate::lex::term::Named::Number(_)))
        }
        (_, None, None) if new.of_month.or(new.nth_day).or(new.nth).is_some() => {
            (day.year, day.month, day.lunar, day.leap_month) =
                (old.year, old.month, old.lunar, old.leap_month);
            day.week = old.week.filter(|_| new.of_month.is_some());
        }
        (_, None, None) if !old.is_exact() || old.weekdays.iter().count() > 1 => {
            day = Day {
                weekdays: new.weekdays,
                portion: None,
                ..*old
            }
        }
        _ => {}
    }
    (day != *new && !(day.week.is_none() && !day.has_months() && day.holiday.is_none()))
        .then_some(day)
}
