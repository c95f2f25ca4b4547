//! The classes of words and numbers that patterns name in angle brackets.

use std::ops::RangeInclusive;

use super::numerals::Script::{self, English, Native, Ordinal, Sino};
use super::term::Unit;
use crate::{holidays, zones};

pub enum Class {
    Words(Vec<Word>),
    Number {
        /// The ways to write it, beside digits.
        scripts: &'static [Script],
        /// How many digits it may have.
        digits: RangeInclusive<usize>,
        /// Whether a second capture says if it has a leading zero.
        tells_padding: bool,
    },
}

pub struct Word {
    pub first: char,
    pub spelling: &'static str,
    pub value: Option<i32>,
}

/// The units that `<unit>` counts from 0.
const UNITS: [Unit; 6] = [Unit::Minute, Unit::Hour, Unit::Day, Unit::Week, Unit::Month, Unit::Year];

pub fn unit(index: i32) -> Unit {
    UNITS[index as usize]
}

impl Class {
    /// Panics on a name that is not listed, which any test of the lexicon shows.
    pub fn named(name: &str) -> Self {
        let number = |scripts, digits| Self::Number { scripts, digits, tells_padding: false };
        let hour = |scripts| Self::Number { scripts, digits: 1..=2, tells_padding: true };
        let from =
            |first: i32, words: &'static str| Self::numbered(first, words.split_whitespace());
        match name {
            "d" => number(&[], 1..=2),
            "d1" => number(&[], 1..=1),
            "d2" => number(&[], 2..=2),
            "d3-4" => number(&[], 3..=4),
            "d4" => number(&[], 4..=4),
            "d8" => number(&[], 8..=8),
            "digits" => number(&[], 1..=9),
            "hour" => hour(&[]),
            "zone" => Self::numbered(0, zones::codes()),
            "place" => Self::numbered(0, zones::places()),
            "holiday" => Self::numbered(0, holidays::names()),

            "ko-hour" => hour(&[Sino, Native]),
            "ko-count" => number(&[Sino, Native], 1..=4),
            "sino" => number(&[Sino], 1..=4),
            "native" => number(&[Native], 1..=2),
            "ko-weekday" => from(0, "월 화 수 목 금 토 일"),
            "ko-nth" => from(1, "첫|첫째 둘째 셋째|세째 넷째|네째 다섯째"),
            "ko-days" => from(
                1,
                "하루 이틀 사흘 나흘 닷새 엿새 이레 여드레 아흐레 열흘 열하루 열이틀 열사흘 열나흘 보름",
            ),
            "ko-which" => from(
                -2,
                "지지난|저저번|전전 지난|저번|지난번 이번|요번|금번 다음|담|오는|돌아오는 다다음|다담|다음_다음|담담",
            ),

            "en-hour" => hour(&[English]),
            "en-count" => number(&[English], 1..=4),
            "en-minute" => number(&[English], 2..=2),
            "ordinal" => number(&[Ordinal], 0..=0),
            "en-day" => number(&[Ordinal, English], 1..=2),
            "unit" => from(
                0,
                "minute|minutes|min|mins hour|hours|hr|hrs day|days week|weeks|wk|wks month|months year|years|yr|yrs",
            ),
            "en-which" => from(
                -1,
                "last|past|previous|this_past this|current next|following|coming|upcoming|this_coming",
            ),
            "weekday" => from(
                0,
                "monday tuesday|tue|tues wednesday|weds thursday|thu|thur|thurs friday|fri saturday sunday",
            ),
            "short-weekday" => from(0, "mon tue wed thu fri sat sun"),
            "weekdays" => {
                from(0, "mondays tuesdays wednesdays thursdays fridays saturdays sundays")
            }
            "month" => from(
                1,
                "january|jan february|feb march|mar april|apr may june|jun july|jul \
                august|aug september|sep|sept october|oct november|nov december|dec",
            ),
            _ => unreachable!("the lexicon has no class <{name}>"),
        }
    }

    pub fn literals(choices: &'static str) -> Self {
        Self::Words(words(choices, None).collect())
    }

    fn numbered(first: i32, choices: impl Iterator<Item = &'static str>) -> Self {
        Self::Words(
            (first..).zip(choices).flat_map(|(n, choices)| words(choices, Some(n))).collect(),
        )
    }

    pub fn captures(&self) -> bool {
        match self {
            Self::Words(words) => words.iter().any(|word| word.value.is_some()),
            Self::Number { .. } => true,
        }
    }
}

fn words(choices: &'static str, value: Option<i32>) -> impl Iterator<Item = Word> {
    choices
        .split('|')
        .filter_map(move |spelling| Some(Word { first: spelling.chars().next()?, spelling, value }))
}
