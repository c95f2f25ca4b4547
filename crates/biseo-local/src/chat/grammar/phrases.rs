//! What an argument may say when it has to be taken from the conversation.

use std::collections::BTreeSet;
use std::ops::Range;

use biseo_core::model::{Message, ModelRequest};
use biseo_when::Language;
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use crate::chat::habits::looks_like_code;
use crate::chat::prompt::Format;

/// How many of the user's messages are quoted from, the newest included.
const RECENT_REQUESTS: usize = 3;
/// The size of a set of phrases. A message of about 50 words fills it.
const MOST_BYTES: usize = 150_000;

/// `None` stands for too many phrases to list, and leaves the argument free.
#[derive(Default)]
pub(super) struct Phrases {
    /// The user's words for dates.
    pub dates: Option<BTreeSet<String>>,
    /// Whether the newest message has one.
    pub has_date: bool,
    /// Runs of the user's words, and the values in recent calls and results.
    pub quotes: Option<BTreeSet<String>>,
    /// The quotes that could be an id that the user means.
    pub codes: Option<BTreeSet<String>>,
}

impl Phrases {
    pub fn of(request: &ModelRequest, format: Format) -> Self {
        let starts = request.messages.iter().enumerate().rev();
        let recent: Vec<(usize, String)> = starts
            .filter_map(|(index, message)| match message {
                Message::User { text, .. } => Some((index, text.nfc().collect())),
                _ => None,
            })
            .take(RECENT_REQUESTS)
            .collect();
        let Some((newest_at, newest)) = recent.first() else {
            return Self::default();
        };

        let mut earlier_dates = Vec::new();
        if is_follow_up(request, *newest_at) {
            earlier_dates.extend(recent.iter().skip(1).flat_map(|(_, text)| dates_in(text)));
        }
        let new_dates = dates_in(newest);
        let has_date = !new_dates.is_empty();
        let dates = bounded(with_corrections(&new_dates, &earlier_dates));

        let oldest_at = recent.last().map_or(0, |(index, _)| *index);
        let (Some(mut quotes), Some(mut values)) =
            (bounded(runs(newest)), bounded(values_in(request, oldest_at)))
        else {
            return Self { dates, has_date, ..Self::default() };
        };
        let mut codes: BTreeSet<_> =
            quotes.iter().filter(|quote| looks_like_code(quote)).cloned().collect();
        // SmolLM2 is not shown earlier results, so it could only guess among their ids.
        if format == Format::Qwen {
            codes.extend(
                values.iter().filter(|value| !value.contains(char::is_whitespace)).cloned(),
            );
        }
        quotes.extend(recent.iter().skip(1).filter_map(|(_, text)| bounded(runs(text))).flatten());
        quotes.append(&mut values);
        Self { dates, has_date, quotes: Some(quotes), codes: Some(codes) }
    }
}

fn bounded(phrases: impl IntoIterator<Item = String>) -> Option<BTreeSet<String>> {
    let mut room = MOST_BYTES;
    let admit = |phrase: String| {
        room = room.checked_sub(phrase.len())?;
        Some(phrase)
    };
    phrases.into_iter().map(admit).collect()
}

/// Whether the message at `index` may be correcting a proposal or answering a question.
/// Otherwise earlier dates are done with, and a small model would only copy them by mistake.
fn is_follow_up(request: &ModelRequest, index: usize) -> bool {
    let previous = request.messages[..index].iter().rev().find_map(|message| match message {
        Message::Assistant(turn) => Some(&turn.text),
        _ => None,
    });
    !request.waiting.is_empty() || previous.is_some_and(|text| text.contains('?'))
}

fn dates_in(text: &str) -> Vec<&str> {
    biseo_when::find(text).into_iter().filter_map(|range| text.get(range)).collect()
}

/// Both sets, and each earlier date with a new one spliced in: "tomorrow at 3pm" and "4pm" also
/// give "tomorrow at 4pm".
fn with_corrections<'a>(new: &'a [&str], earlier: &'a [&str]) -> impl Iterator<Item = String> + 'a {
    let splices = earlier.iter().flat_map(move |old| {
        let count = old.split_whitespace().count();
        let gaps = (0..=count).flat_map(move |start| (start..=count).map(move |end| (start, end)));
        gaps.flat_map(move |(start, end)| {
            new.iter().map(move |new| {
                let words = old.split_whitespace();
                Vec::from_iter(words.clone().take(start).chain([*new]).chain(words.skip(end)))
                    .join(" ")
            })
        })
    });
    new.iter().chain(earlier).map(|date| (*date).to_owned()).chain(splices)
}

/// Every run of whole words that does not lead into a date. A Korean word may also end early,
/// before its particle.
fn runs(text: &str) -> impl Iterator<Item = String> + '_ {
    let dates = biseo_when::find(text);
    let (starts, ends) = boundaries(text);
    starts.into_iter().flat_map(move |start| {
        let next = dates.partition_point(|date| date.start <= start);
        // A run may begin with a date ("Friday drinks"), but has to go past it.
        let after = next.checked_sub(1).map_or(start, |own| dates[own].end.max(start));
        let until = dates.get(next).map_or(text.len(), |date: &Range<usize>| date.start);
        let first = ends.partition_point(|&end| end <= after);
        let reachable = ends[first..].iter().take_while(|&&end| end <= until);
        let ends: Vec<usize> = reachable.copied().collect();
        ends.into_iter().map(move |end| text[start..end].to_owned())
    })
}

/// Where a run may start and where it may end, in bytes.
fn boundaries(text: &str) -> (Vec<usize>, Vec<usize>) {
    let is_hangul = |c: char| {
        !c.is_ascii() && Language::of(c.encode_utf8(&mut [0; 4])) == Some(Language::Korean)
    };
    let (mut starts, mut ends) = (Vec::new(), Vec::new());
    let mut before = ' ';
    for (at, after) in text.char_indices().chain([(text.len(), ' ')]) {
        let is_inside_word = before.is_alphanumeric() && after.is_alphanumeric();
        if !after.is_whitespace()
            && (before.is_whitespace() || (after.is_alphanumeric() && !is_inside_word))
        {
            starts.push(at);
        }
        if !before.is_whitespace() && (!is_inside_word || is_hangul(after)) {
            ends.push(at);
        }
        before = after;
    }
    (starts, ends)
}

/// The strings in the calls and results from the message at `start` on: ids, titles, names.
fn values_in(request: &ModelRequest, start: usize) -> Vec<String> {
    let mut documents: Vec<&str> = request.waiting.iter().map(|call| &*call.arguments).collect();
    for message in &request.messages[start..] {
        match message {
            Message::Assistant(turn) => {
                documents.extend(turn.calls.iter().map(|call| &*call.arguments))
            }
            Message::Result { content, .. } => documents.push(content),
            _ => {}
        }
    }
    let mut open: Vec<Value> = documents.into_iter().flat_map(serde_json::from_str).collect();
    let mut values = Vec::new();
    while let Some(value) = open.pop() {
        match value {
            Value::String(text) if !text.trim().is_empty() => values.push(text),
            Value::Array(items) => open.extend(items),
            Value::Object(fields) => open.extend(fields.into_values()),
            _ => {}
        }
    }
    values
}
