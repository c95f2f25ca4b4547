//! Cuts a request into the units that get a label each.
//!
//! A date is one unit. So is a run of letters and digits, except in scripts that glue particles
//! to words: there each character is a unit, so that an argument can end inside a word.

use std::ops::Range;

use biseo_when::Resolved;
use jiff::ZonedDateTime;
use jiff::civil::{date, time};
use jiff::tz::TimeZone;

const CORRECTIONS: [&str; 7] =
    ["말고", "아니라", "아니고", "아니 ", " but not ", " not ", " instead of "];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Day,
    Time,
    /// A date phrase that would get a question.
    UnclearDate,
    /// The date that a correction takes back.
    DismissedDate,
    /// A time that counts from something else: the 30분 전 of "회의 30분 전".
    Lead,
    /// How far something moves: "an hour later", 하루 미뤄.
    Shift,
    Syllable,
    Lower,
    Capitalized,
    Upper,
    Digits,
    LettersAndDigits,
    Punctuation,
}

impl Shape {
    pub(super) fn is_date(self) -> bool {
        matches!(
            self,
            Self::Day
                | Self::Time
                | Self::UnclearDate
                | Self::DismissedDate
                | Self::Lead
                | Self::Shift
        )
    }

    fn of_run(run: &str) -> Self {
        let count = |test: fn(char) -> bool| run.chars().filter(|c| test(*c)).count();
        match (count(char::is_numeric), count(char::is_uppercase), run.chars().count()) {
            (digits, _, all) if digits == all => Self::Digits,
            (1.., _, _) => Self::LettersAndDigits,
            (_, 0, _) => Self::Lower,
            (_, upper, all) if upper == all => Self::Upper,
            _ => Self::Capitalized,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Unit {
    pub range: Range<usize>,
    pub shape: Shape,
}

pub(super) struct Sentence<'a> {
    pub text: &'a str,
    pub units: Vec<Unit>,
}

impl<'a> Sentence<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let date = |range: Range<usize>| {
            let shape = match biseo_when::resolve(&text[range.clone()], &any_moment()) {
                _ if is_shift(&text[range.clone()]) => Shape::Shift,
                Ok(resolved) if resolved.time.is_some() => Shape::Time,
                Ok(_) => Shape::Day,
                Err(_) => Shape::UnclearDate,
            };
            Unit { range, shape }
        };
        // An arrow before a date says that something moves there.
        let bare = |range: Range<usize>| {
            range.end - text[range.clone()].trim_start_matches(['→', '-', '=', '>', ' ']).len()
                ..range.end
        };
        let dates = biseo_when::find(text)
            .into_iter()
            .map(bare)
            .filter(|it| !it.is_empty())
            .flat_map(|range| match correction(text, &range) {
                Some((dismissed, meant)) => {
                    let mut both =
                        vec![Unit { range: dismissed, shape: Shape::DismissedDate }, date(meant)];
                    both.sort_by_key(|unit| unit.range.start);
                    both
                }
                None => vec![lead(text, &range).unwrap_or_else(|| date(range))],
            });
        Self::with_dates(text, dates)
    }

    /// A sentence whose dates are known already, in order. Finding them costs more than all else.
    pub(super) fn with_dates(text: &'a str, dates: impl IntoIterator<Item = Unit>) -> Self {
        let (mut units, mut done) = (Vec::new(), 0);
        for date in dates {
            push_units(text, done..date.range.start, &mut units);
            done = date.range.end;
            units.push(date);
        }
        push_units(text, done..text.len(), &mut units);
        Self { text, units }
    }

    pub(super) fn dates(&self) -> impl Iterator<Item = &Range<usize>> {
        self.units.iter().filter(|unit| unit.shape.is_date()).map(|unit| &unit.range)
    }

    pub(super) fn words_of(&self, unit: &Unit) -> &'a str {
        &self.text[unit.range.clone()]
    }
}

/// The dismissed and the meant date of "3시 말고 4시" or "4pm, not 3pm", which the grammar finds as one.
fn correction(text: &str, found: &Range<usize>) -> Option<(Range<usize>, Range<usize>)> {
    let words = text[found.clone()].to_ascii_lowercase();
    let (at, joint) = CORRECTIONS.iter().find_map(|joint| Some((words.find(joint)?, joint)))?;
    let date_in = |part: Range<usize>| match &biseo_when::find(&words[part.clone()])[..] {
        [date] => Some(found.start + part.start + date.start..found.start + part.start + date.end),
        _ => None,
    };
    let (first, second) = (date_in(0..at)?, date_in(at + joint.len()..words.len())?);
    Some(if joint.is_ascii() { (second, first) } else { (first, second) })
}

/// Whether the words move two things, a week and some hours apart, equally far.
fn is_shift(words: &str) -> bool {
    let distance = |day, hour| {
        let (mut from, start) = (Resolved::on(date(2026, 2, day)), time(hour, 0, 0, 0));
        from.time = Some(start);
        let to = biseo_when::reschedule(words, &any_moment(), &from).ok()?;
        Some(to.date.to_datetime(to.time?).duration_since(from.date.to_datetime(start)))
    };
    distance(4, 11).is_some_and(|first| Some(first) == distance(11, 14))
}

/// The grammar takes in the word that such a time counts from, but that word may be a value.
fn lead(text: &str, found: &Range<usize>) -> Option<Unit> {
    let (word, rest) = text[found.clone()].split_once(' ')?;
    let is_lead = rest.ends_with('전')
        && word.chars().all(is_syllable)
        && biseo_when::resolve(&text[found.clone()], &any_moment()).is_err()
        && biseo_when::resolve(rest, &any_moment()).is_ok();
    is_lead.then(|| Unit { range: found.end - rest.len()..found.end, shape: Shape::Lead })
}

pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Hangul, kana and Han characters.
pub(super) fn is_syllable(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{9fff}' | '가'..='힣')
}

/// Only the shape of a date is read against this, so that a fit does not depend on the clock.
fn any_moment() -> ZonedDateTime {
    let a_wednesday_morning = jiff::Timestamp::constant(1_767_772_800, 0);
    a_wednesday_morning.to_zoned_datetime(TimeZone::UTC)
}

fn push_units(text: &str, within: Range<usize>, units: &mut Vec<Unit>) {
    let is_in_run = |c: char| c.is_alphanumeric() && !is_syllable(c);
    let mut start = within.start;
    while let Some(first) = text[start..within.end].chars().next() {
        let rest = &text[start..within.end];
        let (length, shape) = if is_in_run(first) {
            let length = rest.find(|c| !is_in_run(c)).unwrap_or(rest.len());
            (length, Shape::of_run(&rest[..length]))
        } else if is_syllable(first) {
            (first.len_utf8(), Shape::Syllable)
        } else {
            (first.len_utf8(), Shape::Punctuation)
        };
        if !first.is_whitespace() {
            units.push(Unit { range: start..start + length, shape });
        }
        start += length;
    }
}
