//! The way back: from a message and its call to an example, and from that to its marked sentence.

use std::ops::Range;

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::arguments::Schema;
use super::{Example, Mark, numerals};
use crate::model::ToolSpec;
use crate::text::plain;

impl Example {
    /// Marks each argument of a call where the message has its words. Also gives the paths of
    /// those that it does not have, which the author has to mark.
    #[doc(hidden)]
    pub fn of_call(message: &str, tool: &ToolSpec, arguments: &Value) -> (Self, Vec<String>) {
        let text: String = message.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect();
        let mut values = Vec::new();
        leaves(arguments, Schema::new(&tool.parameters), "", &mut values);
        // Dates first and then the longest, so that the 3 of "3시" is not taken for a quantity.
        values.sort_by_key(|(_, words, is_date)| (!is_date, std::cmp::Reverse(words.len())));

        let (mut marks, mut unmarked) = (Vec::<Mark>::new(), Vec::new());
        for (path, words, is_date) in values {
            let is_free = |range: &Range<usize>| {
                marks.iter().all(|it| it.range.end <= range.start || range.end <= it.range.start)
            };
            let (folded, words) = (text.to_ascii_lowercase(), words.to_ascii_lowercase());
            let found = folded.match_indices(&words).map(|(start, it)| start..start + it.len());
            let mut found = Vec::from_iter(found.filter(|it| !it.is_empty()));
            if Schema::new(&tool.parameters).find(&path).is_some_and(Schema::is_number) {
                let equal = numerals(&text).into_iter().filter(|numeral| {
                    numeral.to_json().is_some_and(|it| it.as_f64() == words.parse().ok())
                });
                found = equal.map(|numeral| numeral.range).collect();
            }
            // A model may have written the date in ISO 8601.
            found.extend(is_date.then(|| biseo_when::find(&text)).into_iter().flatten());
            match found.into_iter().find(is_free) {
                Some(range) => marks.push(Mark::new(path, None, range)),
                None => unmarked.push(path),
            }
        }
        marks.sort_by_key(|mark| mark.range.start);
        (Self::new(Some(tool.name.clone()), text, marks), unmarked)
    }

    /// The sentence with its marks, which [`parse`](Self::parse) reads back.
    #[doc(hidden)]
    pub fn marked(&self) -> String {
        let escaped = |range: Range<usize>| {
            let words = self.text.get(range).unwrap_or_default();
            words.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]")
        };
        let signs = [(&self.refers, '^'), (&self.lacks, '?')].into_iter();
        let mut marked = String::from_iter(
            signs.filter_map(|(path, sign)| Some(format!("[{}{sign}]", path.as_ref()?))),
        );
        let mut done = 0;
        for Mark { path, fixed, range } in &self.marks {
            let fixed = fixed.as_ref().map(|value| format!("={value}")).unwrap_or_default();
            let (before, words) = (escaped(done..range.start), escaped(range.clone()));
            marked += &format!("{before}[{path}{fixed} {words}]");
            done = range.end;
        }
        marked + &escaped(done..self.text.len())
    }
}

/// Each single value with its path, and whether it is a date.
fn leaves(value: &Value, schema: Schema, path: &str, all: &mut Vec<(String, String, bool)>) {
    match value {
        Value::Null => {}
        Value::Array(items) => {
            items.iter().for_each(|item| leaves(item, schema.item().unwrap_or(schema), path, all))
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
                schema
                    .property(name)
                    .into_iter()
                    .for_each(|inner| leaves(field, inner, &path, all));
            }
        }
        single => all.push((path.into(), plain(single).trim().nfc().collect(), schema.is_date())),
    }
}
