//! An example cut at its marks and dates, so that it can be put together another way.

use biseo_core::example::{Example, Mark};

use super::sentence::{Sentence, Shape, Unit, is_syllable, overlap};

/// Text that is one date, or has none.
#[derive(Clone)]
pub(super) struct Run {
    pub text: String,
    pub date: Option<Shape>,
}

/// The words of one mark, or those between two.
#[derive(Clone)]
pub(super) struct Part<'a> {
    pub runs: Vec<Run>,
    pub mark: Option<&'a Mark>,
}

#[derive(Clone)]
pub(super) struct Parts<'a> {
    pub example: &'a Example,
    pub parts: Vec<Part<'a>>,
    pub is_korean: bool,
}

impl Part<'_> {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { runs: vec![Run { text: text.into(), date: None }], mark: None }
    }

    /// The shape of its date, if that is of a kind that no ordinary date can stand in for.
    pub fn special_date(&self) -> Option<Shape> {
        self.runs
            .iter()
            .filter_map(|run| run.date)
            .find(|it| matches!(it, Shape::Shift | Shape::Lead | Shape::DismissedDate))
    }

    pub fn last_char(&self) -> Option<char> {
        self.runs.iter().rev().find_map(|run| run.text.chars().next_back())
    }
}

impl<'a> Parts<'a> {
    pub fn of(sentence: &Sentence, example: &'a Example) -> Self {
        let part = |start: usize, end: usize, mark| {
            let (mut runs, mut done) = (Vec::new(), start);
            let mut push = |to: usize, date| {
                let text = example.text.get(done..to).filter(|it| !it.is_empty());
                runs.extend(text.map(|text| Run { text: text.into(), date }));
                done = to.max(done);
            };
            for Unit { range, shape } in &sentence.units {
                if shape.is_date() && range.start < end && start < range.end {
                    push(range.start, None);
                    push(range.end.min(end), Some(*shape));
                }
            }
            push(end, None);
            Part { runs, mark }
        };
        let (mut parts, mut done) = (Vec::new(), 0);
        for mark in &example.marks {
            parts.extend([
                part(done, mark.range.start, None),
                part(mark.range.start, mark.range.end, Some(mark)),
            ]);
            done = mark.range.end;
        }
        parts.push(part(done, example.text.len(), None));
        parts.retain(|part| !part.runs.is_empty());
        Self { example, parts, is_korean: example.text.contains(is_syllable) }
    }

    /// The unmarked words at the end, after any date.
    pub fn ending(&mut self) -> Option<&mut String> {
        let run = self.parts.last_mut().filter(|part| part.mark.is_none())?.runs.last_mut()?;
        run.date.is_none().then_some(&mut run.text)
    }

    /// The example that these parts make, and its dates.
    pub fn joined(&self) -> (Example, Vec<Unit>) {
        let (mut example, mut dates) = (self.example.clone(), Vec::new());
        example.text.clear();
        example.marks.clear();
        for Part { runs, mark } in &self.parts {
            let start = example.text.len();
            for Run { text, date } in runs {
                let range = example.text.len()..example.text.len() + text.len();
                dates.extend(date.map(|shape| Unit { range, shape }));
                example.text += text;
            }
            let moved =
                |mark: &Mark| Mark::new(&mark.path, mark.fixed.clone(), start..example.text.len());
            example.marks.extend(mark.map(moved));
        }
        (example, dates)
    }
}

/// Widens each mark that holds only part of a date, since a date is read whole.
pub(super) fn with_whole_dates(example: &Example) -> Example {
    let mut example = example.clone();
    for date in Vec::from_iter(Sentence::new(&example.text).dates().cloned()) {
        let mut inside = example.marks.iter_mut().filter(|mark| overlap(&mark.range, &date));
        if let (Some(mark), None) = (inside.next(), inside.next()) {
            mark.range = mark.range.start.min(date.start)..mark.range.end.max(date.end);
        }
    }
    example
}
