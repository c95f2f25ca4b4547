//! Finds the JSON values that stand in a text, among prose and code fences.

use serde_json::Value;

use super::parse::{self, Fault};
use crate::schema::shorten;

const MAX_VALUES: usize = 64;

/// Every outermost array and object, and every scalar that has a line to itself.
///
/// Broken JSON anywhere fails the whole text, since what parses may be only a part of it.
pub(super) fn values(text: &str) -> Result<Vec<Value>, String> {
    match parse::whole(text) {
        Ok(value) => return Ok(vec![value]),
        Err(Fault::Syntax(_)) => {}
        Err(_) if text.is_empty() => {}
        Err(fault) => return Err(fault.to_string()),
    }
    let mut values = Vec::new();
    let mut at = 0;
    while let Some(next) = text[at..].chars().next() {
        let (before, rest) = text.split_at(at);
        let is_line_start = before.is_empty() || before.ends_with('\n');
        let scalar = is_line_start.then(|| scalar_line(rest)).flatten();
        let (value, length) = match (scalar, next) {
            (Some((value, length)), _) => (Some(value), length),
            (None, '{' | '[') => bracketed(before, rest).map_err(|fault| fault.to_string())?,
            (None, '}' | ']') => return Err(Fault::Syntax(shorten(rest, 20)).to_string()),
            (None, _) => (None, next.len_utf8()),
        };
        values.extend(value);
        at += length;
        if values.len() > MAX_VALUES {
            return Err("The output holds many JSON values. Send exactly one.".into());
        }
    }
    Ok(values)
}

fn scalar_line(text: &str) -> Option<(Value, usize)> {
    let line = text.lines().next()?;
    let scalar = line.trim().trim_matches('`');
    if scalar.starts_with(['{', '[']) {
        return None;
    }
    Some((parse::whole(scalar).ok()?, line.len()))
}

/// The value that opens at a bracket, or none if the brackets are prose, and the bytes it takes.
fn bracketed(before: &str, text: &str) -> Result<(Option<Value>, usize), Fault> {
    match parse::prefix(text) {
        (Ok(_), length) if is_fragment(before, &text[length..]) => {
            Err(Fault::Syntax(shorten(&text[length..], 20)))
        }
        (Ok(value), length) => Ok((Some(value), length)),
        (Err(fault @ Fault::Syntax(_)), read) => match aside_length(text) {
            Some(length) if read < length => Ok((None, length)),
            _ => Err(fault),
        },
        (Err(fault), _) => Err(fault),
    }
}

/// Whether the text around a value shows it to be a piece of a larger, broken one.
fn is_fragment(before: &str, after: &str) -> bool {
    let key = before.trim_end().strip_suffix(':');
    let follows_key = key.is_some_and(|key| {
        let mut pieces = key.rsplitn(3, '"');
        let (gap, lead) = (pieces.next(), pieces.nth(1).map(str::trim_end));
        gap == Some("") && lead.is_some_and(|lead| lead.is_empty() || lead.ends_with(','))
    });
    let next_item = after.trim_start().strip_prefix(',').map(str::trim_start);
    follows_key
        || after.starts_with(['"', '\''])
        || next_item.is_some_and(|item| item.is_empty() || item.starts_with(['"', '\'']))
}

/// The length of bracketed prose, such as `{name}` or `[see below]`, that `text` starts with.
fn aside_length(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    let mut has_brace = false;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'"' => return None,
            b':' if has_brace => return None,
            b'{' | b'[' => {
                depth += 1;
                has_brace |= byte == b'{';
            }
            b'}' | b']' if depth <= 1 => return Some(at + 1),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    None
}
