//! Example requests: the data that small models learn an agent from.
//!
//! `docs/examples.md` describes the file and its marks.

mod arguments;
mod marking;
mod number;
#[cfg(test)]
mod number_tests;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use arguments::Schema;
pub use arguments::{Missing, missing};
#[doc(hidden)]
pub use number::{Numeral, numerals};

const MAX_FILE_BYTES: usize = 1 << 20;
const MAX_EXAMPLES: usize = 4000;
const MAX_PATH_DEPTH: usize = 8;
const NO_TOOL: &str = "none";
const HARD: &str = "hard";
const AMENDMENTS: &str = "amend";

/// A request as a person might type it, with the call that it stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Example {
    /// The tool to call, or `None` when no tool fits.
    pub tool: Option<String>,
    /// The request, without its marks.
    pub text: String,
    /// The words that give the arguments, from left to right. With no tool, those that only look so.
    #[doc(hidden)]
    pub marks: Vec<Mark>,
    /// It changes the last call of this tool, and means nothing without one.
    #[doc(hidden)]
    pub amends: bool,
    /// It has no tool because it is too hard for the matcher, though it needs one.
    #[doc(hidden)]
    pub is_hard: bool,
    /// The argument that is what was just talked about, as with "it" or 그거: `[id^]`.
    #[doc(hidden)]
    pub refers: Option<String>,
    /// It leaves out a required argument, which the user is then asked for: `[when?]`.
    #[doc(hidden)]
    pub lacks: Option<String>,
}

/// Words of a request that give one argument.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Mark {
    /// The argument, such as `items.title`. The path of a list of objects separates two of them.
    pub path: String,
    /// The value that the words stand for, when it is not the words themselves.
    pub fixed: Option<String>,
    /// Where the words are in [`Example::text`], in bytes.
    pub range: Range<usize>,
}

impl Mark {
    /// Marks the words at `range`.
    pub fn new(path: impl Into<String>, fixed: Option<String>, range: Range<usize>) -> Self {
        let path = path.into();
        Self { path, fixed, range }
    }

    /// Whether the words are of a known kind that this call has no argument for: `[_.members Bob]`.
    pub fn is_ignored(&self) -> bool {
        self.path.starts_with("_.")
    }

    /// Whether the tool's schema takes a date in words at this mark's path.
    pub fn is_date(&self, parameters: &Value) -> bool {
        Schema::new(parameters).find(&self.path).is_some_and(Schema::is_date)
    }

    /// Whether it takes a number there.
    pub fn is_number(&self, parameters: &Value) -> bool {
        Schema::new(parameters).find(&self.path).is_some_and(Schema::is_number)
    }
}

/// A mistake in an examples file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ExampleError(String);

impl ExampleError {
    fn within(self, place: impl fmt::Display) -> Self {
        Self(format!("{place}: {self}"))
    }
}

impl Example {
    /// The most characters in the text of an example.
    #[doc(hidden)]
    pub const MAX_CHARS: usize = 300;

    /// Reads an examples file: lists of marked sentences under each tool's name, `none`, `hard` and `amend`.
    #[doc(hidden)]
    pub fn from_yaml(yaml: &str) -> Result<Vec<Self>, ExampleError> {
        if yaml.len() > MAX_FILE_BYTES {
            return Err(ExampleError("an examples file may hold at most 1 MiB".into()));
        }
        let Sections(sections) = serde_saphyr::from_str(yaml).map_err(|error| {
            ExampleError(format!(
                "expected a list of sentences under each tool's name, in quotes where they \
                 start with `[` or hold `: `\n{error}"
            ))
        })?;
        if sections.iter().map(|section| section.sentences.len()).sum::<usize>() > MAX_EXAMPLES {
            return Err(ExampleError(format!("an agent may have at most {MAX_EXAMPLES} examples")));
        }
        let mut examples = Vec::new();
        for section in &sections {
            for (marked, number) in section.sentences.iter().zip(1..) {
                let locate = |error: ExampleError| {
                    error.within(format_args!("{}, example {number}", section.name))
                };
                examples.push(section.example(marked).map_err(locate)?);
            }
        }
        Ok(examples)
    }

    /// Reads one marked sentence, such as `Move [title the review] to [set.when 4pm]`.
    #[doc(hidden)]
    pub fn parse(tool: Option<&str>, marked: &str) -> Result<Self, ExampleError> {
        let fail = |problem: &str| Err(ExampleError(problem.to_owned()));
        let mut text = String::new();
        let (mut marks, mut refers, mut lacks) = (Vec::new(), None, None);
        let mut open: Option<String> = None;
        let mut characters = marked.trim().nfc();
        while let Some(character) = characters.next() {
            match character {
                '[' if open.is_some() => return fail("a mark cannot stand inside another"),
                '[' => open = Some(String::new()),
                ']' => match open.take() {
                    Some(inside) if let Some(path) = wordless(&inside, '^') => {
                        if refers.replace(path).is_some() {
                            return fail("a sentence may have one mark with `^`");
                        }
                    }
                    Some(inside) if let Some(path) = wordless(&inside, '?') => lacks = Some(path),
                    Some(inside) => marks.push(append_mark(&inside, &mut text)?),
                    None => return fail(r"a `]` closes nothing; write `\]` for the character"),
                },
                '\\' => open.as_mut().unwrap_or(&mut text).extend(characters.next()),
                _ => open.as_mut().unwrap_or(&mut text).push(character),
            }
        }
        if open.is_some() {
            return fail(r"a `[` is never closed; write `\[` for the character");
        }
        if text.trim().is_empty() {
            return fail("the sentence is empty");
        }
        if text.chars().count() > Self::MAX_CHARS {
            return fail(&format!("the sentence is over {} characters", Self::MAX_CHARS));
        }
        Ok(Self { refers, lacks, ..Self::new(tool.map(str::to_owned), text, marks) })
    }

    /// A request whose marks are already known.
    #[doc(hidden)]
    pub fn new(tool: Option<String>, text: String, marks: Vec<Mark>) -> Self {
        Self { tool, text, marks, amends: false, is_hard: false, refers: None, lacks: None }
    }

    /// Whether its words alone make a whole call, or none.
    #[doc(hidden)]
    pub fn stands_alone(&self) -> bool {
        !self.amends && !self.is_hard && self.refers.is_none() && self.lacks.is_none()
    }

    /// The arguments of the call, shaped by the tool's schema. An amendment has only those that change.
    pub fn arguments(&self, parameters: &Value) -> Result<Value, ExampleError> {
        let mut named = self.refers.iter().chain(&self.lacks);
        let built = match named.find(|path| Schema::new(parameters).find(path).is_none()) {
            Some(path) => Err(ExampleError(format!("`{path}` is not an argument of the tool"))),
            None => arguments::build(&self.text, &self.marks, parameters, !self.stands_alone()),
        };
        built.map_err(|error| {
            let tool = self.tool.as_deref().unwrap_or(NO_TOOL);
            error.within(format_args!("{tool}, example \"{}\"", self.text))
        })
    }

    /// Its arguments, even if a required one is not among them.
    #[doc(hidden)]
    pub fn some_arguments(&self, parameters: &Value) -> Result<Value, ExampleError> {
        arguments::build(&self.text, &self.marks, parameters, true)
    }
}

/// The path of a mark such as `[id^]`, which has a sign in place of words.
fn wordless(inside: &str, sign: char) -> Option<String> {
    inside.strip_suffix(sign).filter(|path| !path.contains(' ')).map(String::from)
}

/// Reads the inside of a mark and appends its words to `text`.
fn append_mark(inside: &str, text: &mut String) -> Result<Mark, ExampleError> {
    let (head, words) = inside.split_once(' ').unwrap_or((inside, ""));
    let (path, fixed) = match head.split_once('=') {
        Some((path, fixed)) => (path, Some(fixed.to_owned())),
        None => (head, None),
    };
    let words = words.trim();
    if words.is_empty() || path.split('.').any(str::is_empty) {
        return Err(ExampleError(format!(
            "`[{inside}]` should read `[argument words]` or `[argument=value words]`"
        )));
    }
    if path.split('.').count() > MAX_PATH_DEPTH {
        return Err(ExampleError(format!("a path has at most {MAX_PATH_DEPTH} names")));
    }
    let start = text.len();
    text.push_str(words);
    Ok(Mark::new(path, fixed, start..text.len()))
}

/// The sentences under one heading of the file.
struct Section {
    name: String,
    amends: bool,
    sentences: Vec<String>,
}

impl Section {
    fn example(&self, marked: &str) -> Result<Example, ExampleError> {
        let tool = Some(self.name.as_str()).filter(|name| ![NO_TOOL, HARD].contains(name));
        let example = Example::parse(tool, marked)?;
        if self.amends && example.marks.is_empty() {
            return Err(ExampleError("an amendment must mark what changes".into()));
        }
        Ok(Example { amends: self.amends, is_hard: self.name == HARD, ..example })
    }
}

/// The headings in the file's order, which a map would lose.
struct Sections(Vec<Section>);

impl<'de> Deserialize<'de> for Sections {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Sections(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Sections {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("tool names with their sentences")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            if name == AMENDMENTS {
                let Sections(inner) = map.next_value()?;
                self.0.extend(inner.into_iter().map(|each| Section { amends: true, ..each }));
            } else {
                let sentences = map.next_value()?;
                self.0.push(Section { name, amends: false, sentences });
            }
        }
        Ok(self)
    }
}
