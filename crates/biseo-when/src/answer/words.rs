//! A phrase with its spelling, so that parts of it can be replaced.

use std::ops::Range;

use crate::lex::term::{Part, Term};
use crate::lex::{self, Lexer, Token};
use crate::parse::{self, Phrase};

pub struct Words<'a> {
    lexer: &'a Lexer<'a>,
    /// Without the particles and the politeness.
    tokens: Vec<&'a Token>,
    pub phrase: Phrase,
}

/// Neighbouring tokens, by their positions.
pub type Run = Range<usize>;

impl<'a> Words<'a> {
    pub fn new(lexer: &'a Lexer<'a>) -> Option<Self> {
        let (mut tokens, phrase) = parse::whole(lexer).ok()?;
        tokens.retain(|token| !token.terms.is_empty());
        Some(Self { lexer, tokens, phrase })
    }

    pub fn all(&self) -> Run {
        0..self.tokens.len()
    }

    pub fn spelling(&self, run: Run) -> &'a str {
        match &self.tokens[run] {
            all @ [first, ..] => {
                self.lexer.text().original(first.letters.start..all[all.len() - 1].letters.end)
            }
            [] => "",
        }
    }

    /// From the first word that means something to the last.
    pub fn core(&self) -> &'a str {
        self.spelling(self.all())
    }

    pub fn terms(&self, run: Run) -> Vec<Term> {
        lex::terms(&self.tokens[run])
    }

    /// The first term of a token, which gives its kind.
    pub fn kind(&self, at: usize) -> Option<Term> {
        self.tokens.get(at)?.terms.first().copied()
    }

    pub fn names_day(&self) -> bool {
        self.phrase.start.names_day() || !self.runs(Term::is_day).is_empty()
    }

    pub fn runs(&self, is_kind: fn(Term) -> bool) -> Vec<Run> {
        let is_weekday = |at| matches!(self.kind(at), Some(Term::Weekday(_)));
        // "매주 금요일 내일까지" has two days in a row.
        let ends_pattern =
            |at| self.phrase.repeat.is_some() && is_weekday(at - 1) && !is_weekday(at);
        let mut runs: Vec<Run> = Vec::new();
        for at in self.all().filter(|&at| self.kind(at).is_some_and(is_kind)) {
            match runs.last_mut() {
                Some(run) if run.end == at && !ends_pattern(at) => run.end += 1,
                _ => runs.push(at..at + 1),
            }
        }
        runs
    }

    /// The words with `new` in place of a run, which may be empty.
    pub fn replace(&self, run: Run, new: &str) -> String {
        let parts = [self.spelling(0..run.start), new, self.spelling(run.end..self.tokens.len())];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }

    pub fn append(&self, new: &str) -> String {
        format!("{} {new}", self.core())
    }

    /// The words with `new` in place of each of their days in turn. A time that shares a token
    /// with the day ("tonight", ISO 8601) stays.
    pub fn with_each_day(&self, new: impl Fn(Run) -> String) -> Vec<String> {
        let spell_time = |term| match term {
            Term::Clock(clock) => Some(format!(" T{:02}:{:02}", clock.hour, clock.minute)),
            Term::Part(Part::Morning) => Some(" morning".to_owned()),
            Term::Part(Part::Night) => Some(" night".to_owned()),
            Term::Part(_) => Some(" pm".to_owned()),
            _ => None,
        };
        let with_time = |run: Run| {
            new(run.clone())
                + &self.terms(run).into_iter().filter_map(spell_time).collect::<String>()
        };
        self.runs(Term::is_day)
            .into_iter()
            .map(|run| self.replace(run.clone(), &with_time(run)))
            .collect()
    }
}
