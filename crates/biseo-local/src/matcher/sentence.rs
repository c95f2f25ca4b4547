//! Cuts a request into the units that get a label each.
//!
//! A date is one unit. So is a run of letters and digits, except in scripts that glue particles
//! to words: there each character is a unit, so that an argument can end inside a word.

use std::ops::Range;

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Day,
    Time,
    /// A date phrase that would get a question.
    UnclearDate,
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
        matches!(self, Self::Day | Self::Time | Self::UnclearDate)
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
        let mut units = Vec::new();
        let mut done = 0;
        for date in biseo_when::find(text) {
            push_units(text, done..date.start, &mut units);
            done = date.end;
            let shape = match biseo_when::resolve(&text[date.clone()], &any_moment()) {
                Ok(resolved) if resolved.time.is_some() => Shape::Time,
                Ok(_) => Shape::Day,
                Err(_) => Shape::UnclearDate,
            };
            units.push(Unit { range: date, shape });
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

pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Whether a Hangul syllable ends in a consonant, which decides the form of a particle after it.
pub(super) fn ends_in_consonant(syllable: char) -> Option<bool> {
    ('가'..='힣').contains(&syllable).then(|| !(syllable as u32 - '가' as u32).is_multiple_of(28))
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
