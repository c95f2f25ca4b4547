//! How code, not the model, reads the user's short answers.
//!
//! Both readers accept a message only when they understand all of it. Anything else is `None`,
//! and goes to the model as an ordinary message.

mod choice;
mod decision;

use unicode_normalization::UnicodeNormalization;

pub use choice::choice;
pub use decision::decision;

/// Anything longer says more than a plain answer.
const LONGEST_ANSWER_BYTES: usize = 600;

/// Composed, lower case and half width. Not NFKC, which would turn ㅇㅇ into other code points.
fn folded(text: &str) -> String {
    text.nfc()
        .map(|c| match c {
            '！'..='～' => char::from_u32(u32::from(c) - 0xFEE0).unwrap_or(c),
            '’' => '\'',
            _ => c,
        })
        .flat_map(char::to_lowercase)
        .collect()
}

/// Marks that add tone to an answer and no meaning. A question mark is not one of them.
fn is_decoration(c: char) -> bool {
    c.is_whitespace() || ",.!~^…。〜\u{FE0F}😊🙂😀😄🙏".contains(c)
}

#[cfg(test)]
mod tests;
