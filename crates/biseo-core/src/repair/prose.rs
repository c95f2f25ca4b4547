//! Tells the tags that a model uses from those that it only quotes, and removes reasoning.

use super::parse;

const REASONING_TAGS: [&str; 2] = ["think>", "thinking>"];

/// `text` without reasoning, trimmed.
pub(super) fn without_reasoning(text: &str) -> Result<String, String> {
    let mut visible = String::new();
    let mut rest = text;
    let mut from = 0;
    // Reasoning may leave a draft or a fence open, which would hide its closing tag.
    let mut is_tidy = true;
    while let Some(at) = next_tag(rest, from) {
        let tag = &rest[at + 1..];
        let named = |tag: &str| REASONING_TAGS.into_iter().find(|n| tag.starts_with(n));
        if let Some(name) = named(tag) {
            visible.push_str(&rest[..at]);
            let close = format!("</{name}");
            let end = is_tidy.then(|| find_unquoted(tag, &close)).flatten();
            is_tidy = end.is_some();
            let end = end
                .or_else(|| tag.find(&close))
                .ok_or("The output stops inside its reasoning. Think less, then answer.")?;
            (rest, from) = (&tag[end + close.len()..], 0);
        } else if let Some(name) = tag.strip_prefix('/').and_then(named) {
            // Some chat templates put the opening tag in the prompt.
            visible.clear();
            (rest, from) = (&tag[1 + name.len()..], 0);
        } else if tag.starts_with("parameter=") {
            from = at + tag.find("</parameter>").unwrap_or(tag.len()) + 1;
        } else {
            from = at + 1;
        }
    }
    visible.push_str(rest);
    Ok(visible.trim().to_owned())
}

fn find_unquoted(text: &str, tag: &str) -> Option<usize> {
    std::iter::successors(next_tag(text, 0), |at| next_tag(text, at + 1))
        .find(|at| text[*at..].starts_with(tag))
}

/// The next `<` at or after `from` that is outside code, quotations and JSON.
pub(super) fn next_tag(text: &str, from: usize) -> Option<usize> {
    let mut at = from;
    loop {
        at += text[at..].find(['<', '`', '~', '>', '"', '{', '['])?;
        let (before, rest) = text.split_at(at);
        let is_line_start = starts_line(before);
        at += match rest.as_bytes()[0] {
            b'<' => return Some(at),
            b'{' | b'[' => parse::prefix(rest).1,
            b'>' if is_line_start => rest.find('\n').unwrap_or(rest.len()),
            b'"' if !before.ends_with(|c: char| c.is_alphanumeric() || c == '\\') => {
                span_length(rest, "\"")
            }
            mark @ (b'`' | b'~') => code_length(rest, char::from(mark), is_line_start),
            _ => 1,
        };
    }
}

/// Whether what follows `before` is the first thing on its line.
pub(super) fn starts_line(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

/// The length of the fenced block or inline code that `text` starts with, or else of its marks.
fn code_length(text: &str, mark: char, is_line_start: bool) -> usize {
    let after = text.trim_start_matches(mark);
    let marks = &text[..text.len() - after.len()];
    // Stops at the next mark, as one long line may hold many that follow a tag.
    let is_alone_on_line = || after.chars().find(|&c| c == mark || c == '\n') != Some(mark);
    if is_line_start && marks.len() >= 3 && is_alone_on_line() {
        let mut lines = after.split_inclusive('\n');
        let mut length = marks.len() + lines.next().map_or(0, str::len);
        for line in lines {
            length += line.len();
            let line = line.trim();
            if line.starts_with(marks) && line.chars().all(|c| c == mark) {
                break;
            }
        }
        return length;
    }
    if mark == '`' && marks.len() <= 3 { span_length(text, marks) } else { marks.len() }
}

/// The length of a span that `mark` opens and closes on one line, or else of the mark alone.
fn span_length(text: &str, mark: &str) -> usize {
    let bytes = text.as_bytes();
    let mut at = mark.len();
    while let Some(rest) = bytes.get(at..) {
        match rest {
            [] | [b'\n', ..] => break,
            [b'\\', b'"' | b'\\', ..] => at += 2,
            _ if rest.starts_with(mark.as_bytes()) => return at + mark.len(),
            _ => at += 1,
        }
    }
    mark.len()
}
