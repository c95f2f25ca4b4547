//! Colours, widths, and keeping other people's text from acting on the terminal.

use anstyle::{AnsiColor, Style};
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const CAUTION: Style = AnsiColor::Yellow.on_default();
pub const NAME: Style = AnsiColor::Cyan.on_default();

/// Styles text that is already safe to print.
pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

/// Text on one line, with whatever could move the cursor or reorder the line written as an escape.
pub fn line(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}') {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Like [`line`], but line breaks and tabs stay white space.
pub fn lines(text: &str) -> String {
    text.lines().map(|each| line(&each.replace('\t', "    "))).collect::<Vec<_>>().join("\n")
}

/// A value on one line: text as it is, a list with commas, anything else as JSON.
pub fn value(value: &Value) -> String {
    match value {
        Value::String(text) => line(text),
        Value::Array(items) => items.iter().map(self::value).collect::<Vec<_>>().join(", "),
        other => line(&other.to_string()),
    }
}

/// Fills text up to `columns`. A Hangul syllable takes two.
pub fn padded(text: &str, columns: usize) -> String {
    text.to_owned() + &" ".repeat(columns.saturating_sub(text.width()))
}

pub fn widest<'a>(texts: impl IntoIterator<Item = &'a str>) -> usize {
    texts.into_iter().map(UnicodeWidthStr::width).max().unwrap_or(0)
}

pub fn indented(text: &str, columns: usize) -> String {
    let margin = " ".repeat(columns);
    text.lines().map(|line| format!("{margin}{line}")).collect::<Vec<_>>().join("\n")
}

/// A word as a POSIX shell reads it back.
pub fn shell_word(word: &str) -> String {
    let plain = word.chars().all(|c| c.is_alphanumeric() || "-_./:+@".contains(c));
    line(&if plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) })
}

/// An error may quote a database's URL or a libpq string that was put in the wrong place.
pub fn without_passwords(message: &str) -> String {
    let in_url = |word: &str| {
        // Taken for a path, it has lost a slash.
        let parts = word.split_once(":/").or_else(|| word.split_once("//"));
        let (scheme, rest) = parts.filter(|it| it.0.contains("postgres"))?;
        let is_our_example = rest.starts_with("/USER:PASSWORD@HOST:");
        let may_have_one = rest.contains('@') || rest.contains("password=");
        (may_have_one && !is_our_example).then(|| format!("{scheme}://…"))
    };
    let hide = |word: &str| {
        let after_key = || Some(format!("{}password=…", word.split_once("password=")?.0));
        let end = word.trim_end_matches(|c: char| c.is_whitespace() || "'\";:,".contains(c)).len();
        Some(in_url(word).or_else(after_key)? + &word[end..])
    };
    let words = message.split_inclusive(char::is_whitespace);
    words.map(|word| hide(word).unwrap_or_else(|| word.into())).collect()
}
