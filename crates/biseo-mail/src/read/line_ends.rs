//! Turns the line ends of a file that has only CR into LF, which all else looks for.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use super::format::HEAD_BYTES;

/// The bytes of a mail, changed only if its lines end in CR.
pub(super) fn normalized(bytes: &[u8]) -> Cow<'_, [u8]> {
    let mut bytes = Cow::Borrowed(bytes);
    if are_cr(&bytes) {
        replace_cr(bytes.to_mut());
    }
    bytes
}

/// The same for a file that is read in pieces.
pub(super) fn normalizing(input: impl Read) -> io::Result<impl BufRead> {
    let mut input = BufReader::with_capacity(HEAD_BYTES, input);
    let replaces_cr = are_cr(input.fill_buf()?);
    Ok(BufReader::new(Normalizing { input, replaces_cr }))
}

/// An attachment may hold an LF further down, and one stray CR may stand in a first line.
fn are_cr(bytes: &[u8]) -> bool {
    let head = bytes[..bytes.len().min(HEAD_BYTES)].trim_ascii();
    let first_lf = head.iter().position(|&byte| byte == b'\n');
    let above = head[..first_lf.unwrap_or(head.len())].trim_ascii_end();
    above.iter().filter(|&&byte| byte == b'\r').count() > usize::from(first_lf.is_some())
}

fn replace_cr(bytes: &mut [u8]) {
    bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
}

struct Normalizing<R> {
    input: R,
    replaces_cr: bool,
}

impl<R: Read> Read for Normalizing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        if self.replaces_cr {
            replace_cr(&mut buffer[..length]);
        }
        Ok(length)
    }
}
