//! The parts of a view. All of their text is plain, in the user's language.

use jiff::civil::{Date, Time};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

/// A part of a page.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Block {
    /// A card: an item, with some large figures.
    #[non_exhaustive]
    Card {
        /// Its title, text and buttons.
        item: Item,
        /// The figures, the most important first.
        figures: Vec<Labelled>,
    },
    /// Items under a heading.
    #[non_exhaustive]
    List {
        /// The heading.
        title: String,
        /// The items.
        items: Vec<Item>,
        /// What is said when there are none.
        empty: String,
    },
    /// Items on a grid of the days that were asked for.
    #[non_exhaustive]
    Days {
        /// The items.
        entries: Vec<Entry>,
        /// Days with a name, such as holidays. A value is a date.
        marks: Vec<Labelled>,
    },
}

impl Block {
    /// A card: an item, with some large figures.
    pub fn card(item: Item, figures: impl IntoIterator<Item = Labelled>) -> Self {
        Self::Card { item, figures: figures.into_iter().collect() }
    }

    /// Items under a heading, and what is said when there are none.
    pub fn list(
        title: impl Into<String>,
        items: impl IntoIterator<Item = Item>,
        empty: impl Into<String>,
    ) -> Self {
        Self::List { title: title.into(), items: items.into_iter().collect(), empty: empty.into() }
    }

    /// Items on a grid of days, and the days that have a name.
    pub fn days(
        entries: impl IntoIterator<Item = Entry>,
        marks: impl IntoIterator<Item = Labelled>,
    ) -> Self {
        Self::Days { entries: entries.into_iter().collect(), marks: marks.into_iter().collect() }
    }
}

/// A value with the words for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Labelled {
    /// The words.
    pub label: String,
    /// The value.
    pub value: String,
}

impl Labelled {
    /// From both.
    pub fn new(label: impl Into<String>, value: impl ToString) -> Self {
        Self { label: label.into(), value: value.to_string() }
    }
}

/// How something is coloured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tone {
    /// Ordinary.
    #[default]
    Plain,
    /// Done or wanted.
    Good,
    /// Open, or in need of a look.
    Waiting,
    /// Refused or destructive.
    Bad,
    /// Over and done with.
    Faded,
}

/// One thing, with what can be done about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Item {
    /// Its title.
    pub title: String,
    /// More about it.
    pub lines: Vec<String>,
    /// Its state in a word.
    pub badge: Option<String>,
    /// The colour of that state.
    pub tone: Tone,
    /// Its buttons.
    pub buttons: Vec<Button>,
}

impl Item {
    /// An item with only a title.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Adds lines of text. An `Option` is one line or none.
    pub fn lines(mut self, lines: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.lines.extend(lines.into_iter().map(Into::into));
        self
    }

    /// Gives its state.
    pub fn badge(self, badge: impl Into<String>, tone: Tone) -> Self {
        Self { badge: Some(badge.into()), tone, ..self }
    }

    /// Adds buttons.
    pub fn buttons(mut self, buttons: impl IntoIterator<Item = Button>) -> Self {
        self.buttons.extend(buttons);
        self
    }
}

/// An item on some days.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Entry {
    /// The item.
    pub item: Item,
    /// Its first day.
    pub first: String,
    /// Its last day.
    pub last: String,
    /// When it starts on the first day, as `15:00`. Without it, it takes whole days.
    pub start: Option<String>,
    /// When it ends on the last day.
    pub end: Option<String>,
}

impl Entry {
    /// An item that takes whole days.
    pub fn new(item: Item, first: Date, last: Date) -> Self {
        Self { item, first: first.to_string(), last: last.to_string(), start: None, end: None }
    }

    /// Gives its times, in the user's zone.
    pub fn times(self, start: Option<Time>, end: Option<Time>) -> Self {
        let [start, end] = [start, end].map(|time| Some(time?.strftime("%H:%M").to_string()));
        Self { start, end, ..self }
    }
}

/// A button.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Button {
    /// Its words.
    pub label: String,
    /// Its colour.
    pub tone: Tone,
    /// What it does.
    pub target: Target,
    /// What the user is asked before a call.
    pub inputs: Vec<Input>,
}

/// What a button does.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Target {
    /// Calls one of the agent's tools.
    Call {
        /// The tool.
        tool: String,
        /// Its arguments, besides the inputs.
        args: Value,
    },
    /// Opens a collection, with its import and export.
    Records {
        /// The collection.
        collection: String,
    },
    /// Opens the agent's documents.
    Documents,
}

impl Button {
    /// A button for any target.
    pub fn new(label: impl Into<String>, target: Target) -> Self {
        Self { label: label.into(), tone: Tone::Plain, target, inputs: Vec::new() }
    }

    /// A button that calls a tool.
    pub fn call(label: impl Into<String>, tool: &str, args: Value) -> Self {
        Self::new(label, Target::Call { tool: tool.into(), args })
    }

    /// Gives it a colour.
    pub fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    /// Asks for an argument first.
    pub fn input(mut self, input: Input) -> Self {
        self.inputs.push(input);
        self
    }
}

/// A field that fills one argument. Its text is read as the tool's schema says.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Input {
    /// The argument. Dots go into objects and lists, as in `items.0.title`.
    pub argument: String,
    /// Its label.
    pub label: String,
    /// An example.
    pub hint: Option<String>,
    /// Whether it may be left empty.
    pub optional: bool,
    /// The values to pick from, if it is not free text.
    pub options: Vec<Labelled>,
}

impl Input {
    /// A text that must be filled in.
    pub fn new(argument: &str, label: impl Into<String>) -> Self {
        Self { argument: argument.into(), label: label.into(), ..Self::default() }
    }

    /// Shows an example.
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Lets it be left empty.
    pub fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    /// Offers these values, the first by default.
    pub fn options(self, options: impl IntoIterator<Item = Labelled>) -> Self {
        Self { options: options.into_iter().collect(), ..self }
    }
}
