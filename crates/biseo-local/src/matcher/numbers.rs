//! Shows the model "2만 3천원" or "-1,200" as plain digits, which is how most examples have a number.

use std::ops::Range;

use biseo_core::example::{Example, numerals};
use biseo_core::model::ModelRequest;

use super::fit::Reading;
use super::sentence::{Sentence, overlap};

/// A message with plain digits standing in for its other numbers.
pub(super) struct Plain<'a> {
    pub text: String,
    typed: &'a str,
    /// Which run of digits each stand-in is, since respelling moves them, and where its words were.
    stand_ins: Vec<(usize, Range<usize>)>,
}

impl<'a> Plain<'a> {
    /// None if all its numbers are plain already.
    pub(super) fn of(typed: &'a str) -> Option<Self> {
        let (mut text, mut stand_ins, mut done) = (String::new(), Vec::new(), 0);
        let sentence = Sentence::new(typed);
        for numeral in numerals(typed) {
            let range = numeral.range;
            let is_date = sentence.dates().any(|date| overlap(date, &range));
            let is_plain = typed[range.clone()].bytes().all(|it| it.is_ascii_digit());
            let Some(value) = numeral.value.filter(|_| !is_date && !is_plain) else { continue };
            text += &typed[done..range.start];
            done = range.end;
            stand_ins.push((digit_runs(&text).len(), range));
            text += value.trim_start_matches('-').split('.').next().unwrap_or_default();
        }
        text += &typed[done..];
        (!stand_ins.is_empty()).then_some(Self { text, typed, stand_ins })
    }

    /// A reading of the plain text with the typed numbers back, if it takes one of them as a number.
    pub(super) fn restored(&self, mut reading: Reading, request: &ModelRequest) -> Option<Reading> {
        let markings = reading.markings.iter_mut().map(|it| &mut it.0);
        markings.chain([&mut reading.example]).try_for_each(|it| self.restore(it))?;
        let Example { tool, text, marks, .. } = &reading.example;
        let tool = request.tools.iter().find(|it| Some(&it.name) == tool.as_ref())?;
        let mut numbers = marks.iter().filter(|mark| mark.is_number(&tool.parameters));
        let is_taken = numbers.any(|it| self.words().any(|w| text[it.range.clone()].contains(w)));
        is_taken.then_some(reading)
    }

    /// Whether each of those numbers is whole in a mark, as the 4K of a product's name may be.
    pub(super) fn is_marked_in(&self, read: &Example) -> bool {
        self.words().all(|it| read.marks.iter().any(|m| read.text[m.range.clone()].contains(it)))
    }

    fn words(&self) -> impl Iterator<Item = &'a str> {
        self.stand_ins.iter().map(|(_, range)| &self.typed[range.clone()])
    }

    fn restore(&self, example: &mut Example) -> Option<()> {
        let runs = digit_runs(&example.text);
        for (index, typed) in self.stand_ins.iter().rev() {
            let run = runs.get(*index)?;
            example.text.replace_range(run.clone(), &self.typed[typed.clone()]);
            let moved = |at: usize| match at <= run.start {
                true => at,
                false => at.max(run.end) - run.len() + typed.len(),
            };
            for mark in &mut example.marks {
                mark.range = moved(mark.range.start)..moved(mark.range.end);
            }
        }
        Some(())
    }
}

fn digit_runs(text: &str) -> Vec<Range<usize>> {
    let mut runs = Vec::<Range<usize>>::new();
    for (at, _) in text.match_indices(|c: char| c.is_ascii_digit()) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_on_plain_digits_move_to_the_numbers_as_typed() {
        let plain = Plain::of("펜 2개 만 오천원, 자 -1,200.5 내일").unwrap();
        assert_eq!(plain.text, "펜 2개 15000원, 자 1200 내일");
        let marked = "볼펜 [count 2]개 [price 15000원], [item 자] [price 1200] [when 내일]";
        let mut read = Example::parse(None, marked).unwrap();
        plain.restore(&mut read).unwrap();
        assert_eq!(
            read.marked(),
            "볼펜 [count 2]개 [price 만 오천원], [item 자] [price -1,200.5] [when 내일]"
        );
        assert!(Plain::of("2026-01-02 10:30 펜 3-5개 12000원").is_none());
    }
}
