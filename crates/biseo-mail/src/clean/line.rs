//! A line as it was written, beside the plain form that the rules read.

use unicode_normalization::UnicodeNormalization;

use super::RemovedKind;

const INVISIBLE: &[char] = &[
    '\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{200e}', '\u{200f}', '\u{202a}', '\u{202c}',
    '\u{2060}', '\u{feff}', '\u{fffc}',
];

pub(super) struct Line<'a> {
    pub raw: &'a str,
    /// The plain form, without the quote prefix.
    pub text: String,
    /// `text` in lower case, which is what the phrases match.
    pub lower: String,
    /// Whether it begins with `>`.
    pub quoted: bool,
    pub removed: Option<RemovedKind>,
}

impl<'a> Line<'a> {
    fn new(raw: &'a str) -> Self {
        let plain = plain(raw);
        let quoted = plain.starts_with('>')
            && ![">=", ">_<", ">.<", "><"].iter().any(|s| plain.starts_with(s));
        let text = if quoted { plain.trim_start_matches(['>', ' ']).to_owned() } else { plain };
        Line { raw, lower: text.to_lowercase(), text, quoted, removed: None }
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty() && !self.quoted
    }

    pub fn is_kept_words(&self) -> bool {
        self.removed.is_none() && self.text.chars().any(char::is_alphanumeric)
    }

    /// Whether it is a divider such as `--` or `_____`.
    pub fn is_rule(&self) -> bool {
        self.text.len() >= 2 && self.text.chars().all(|c| "-_=*~─━—– ".contains(c))
    }
}

/// Splits at CRLF, CR and LF.
pub(super) fn split(body: &str) -> Vec<Line<'_>> {
    body.split('\n')
        .flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
        .map(Line::new)
        .collect()
}

/// Composes Hangul, drops invisible characters and folds spaces.
pub(super) fn plain(text: &str) -> String {
    let visible = text.chars().filter(|c| !INVISIBLE.contains(c));
    let composed: String = visible.nfc().map(|c| if c == '：' { ':' } else { c }).collect();
    composed.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(super) fn remove(lines: &mut [Line], kind: RemovedKind) {
    lines.iter_mut().for_each(|line| line.removed = Some(kind));
}

/// The first line from `from` on that is not blank.
pub(super) fn next_written(lines: &[Line], from: usize) -> Option<usize> {
    (from..lines.len()).find(|&at| !lines[at].is_blank())
}

/// The last line above `at` that is not blank.
pub(super) fn previous_written(lines: &[Line], at: usize) -> Option<usize> {
    (0..at).rfind(|&above| !lines[above].is_blank())
}

/// Whether the sender announces the line with a colon, as in "The log says:".
pub(super) fn is_announced(lines: &[Line], at: usize) -> bool {
    previous_written(lines, at)
        .map(|above| &lines[above])
        .is_some_and(|above| above.removed.is_none() && !above.quoted && above.text.ends_with(':'))
}
