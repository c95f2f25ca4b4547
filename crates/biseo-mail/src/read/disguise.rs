//! Rewrites two things in a mail before mail-parser sees it, in a way that can be undone in text
//! that only quotes them.
//!
//! mail-parser opens attached mails without a limit and then overflows the stack, so their content
//! types are hidden from it. And it does not know the Korean Windows charset by its own names.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

pub(super) const MARK: &str = "xhiddenbybiseo";
pub(super) const CP949_NAMES: &str = "cp949|ms949|x-windows-949|uhc";
const NESTING_SUBTYPES: &str = "rfc822|global|digest";

pub(super) fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?i-u){source}")).expect("a valid pattern")
}

/// Matches whole fields as leniently as mail-parser, which skips white space inside a name.
pub(super) fn field_pattern(name: &str) -> Regex {
    let letters: Vec<_> = name.chars().chain([':']).map(String::from).collect();
    pattern(&format!(r"{}(?:[^\n]|\n[ \t])*", letters.join(r"[ \t\r\f]*")))
}

pub(super) static CONTENT_TYPE: LazyLock<Regex> = LazyLock::new(|| field_pattern("content-type"));
static NESTING_TYPE: LazyLock<Regex> = LazyLock::new(|| pattern("message|multipart"));
/// mail-parser skips comments, quotes and backslashes before a subtype.
static NESTING_SUBTYPE: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r#"([/)][ \t\r"\\]*)({NESTING_SUBTYPES})\b"#)));
static CP949_WORD: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"=\?({CP949_NAMES})\?")));
static MARKED: LazyLock<regex::Regex> =
    LazyLock::new(|| regex::Regex::new(&format!(r"(euc-kr\*)?{MARK}")).expect("a valid pattern"));

pub(super) fn apply(mail: &[u8]) -> Cow<'_, [u8]> {
    let hidden_subtype = format!("${{1}}{MARK}${{2}}");
    let mail = CONTENT_TYPE.replace_all(mail, |field: &Captures| match &field[0] {
        field if NESTING_TYPE.is_match(field) => {
            NESTING_SUBTYPE.replace_all(field, hidden_subtype.as_bytes()).into_owned()
        }
        field => field.to_vec(),
    });
    // What follows the star is a language, which mail-parser ignores.
    match CP949_WORD.replace_all(&mail, format!("=?euc-kr*{MARK}${{1}}?").as_bytes()) {
        Cow::Borrowed(_) => mail,
        Cow::Owned(renamed) => Cow::Owned(renamed),
    }
}

pub(super) fn undo(text: &str) -> String {
    MARKED.replace_all(text, "").into_owned()
}
