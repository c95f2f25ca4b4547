//! Splits an mbox into mails. Unlike mail-parser's reader, it bounds the size of a mail and does
//! not split at a sentence that begins with "From ".

use std::io::{self, BufRead, Read};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::MAX_MAIL_BYTES;
use super::format::without_bom;

/// Longer lines are read in pieces.
const PIECE_BYTES: u64 = 64 << 10;

static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)^From (\S* +(Mon|Tue|Wed|Thu|Fri|Sat|Sun),? .*\d:\d\d.*|-? ?)\r?\n$")
        .expect("a valid pattern")
});

pub(super) fn is_separator(line: &[u8]) -> bool {
    line.starts_with(b"From ") && SEPARATOR.is_match(line)
}

pub(super) struct Reader<R> {
    input: R,
    /// Whether a separator has been read and its mail has not.
    in_mail: bool,
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R) -> Self {
        Reader { input, in_mail: false }
    }

    /// The next mail. One that is too large is cut just above the limit.
    pub fn next_mail(&mut self) -> io::Result<Option<Vec<u8>>> {
        let (mut mail, mut piece) = (Vec::new(), Vec::new());
        let mut at_line_start = true;
        loop {
            piece.clear();
            if self.input.by_ref().take(PIECE_BYTES).read_until(b'\n', &mut piece)? == 0 {
                return Ok(std::mem::take(&mut self.in_mail).then_some(mail));
            }
            if at_line_start && is_separator(without_bom(&piece)) {
                if std::mem::replace(&mut self.in_mail, true) {
                    return Ok(Some(mail));
                }
            } else if mail.len() <= MAX_MAIL_BYTES {
                let marks = piece.iter().take_while(|&&byte| byte == b'>').count();
                let escaped = at_line_start && marks > 0 && piece[marks..].starts_with(b"From ");
                mail.extend_from_slice(&piece[usize::from(escaped)..]);
            }
            at_line_start = piece.ends_with(b"\n");
        }
    }
}
