//! Tells from its first bytes what a file holds.

use super::mbox;

/// How much of a file is read to tell its format.
pub(super) const HEAD_BYTES: usize = 8 << 10;
/// The starts of a compound file (.msg) and of a .pst or .ost file.
const OUTLOOK_SIGNATURES: &[&[u8]] = &[b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", b"!BDN"];
/// Fields that programs write and people do not.
const TRANSPORT_FIELDS: &[&str] =
    &["message-id", "mime-version", "return-path", "delivered-to", "dkim-signature"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Eml,
    Mbox,
    Outlook,
    Other,
}

impl Format {
    /// The bytes have no BOM, and their lines end in LF.
    pub fn of(bytes: &[u8]) -> Format {
        let (first_line, rest) =
            bytes.split_at(bytes.iter().position(|&b| b == b'\n').map_or(0, |at| at + 1));
        if OUTLOOK_SIGNATURES.iter().any(|signature| bytes.starts_with(signature)) {
            Format::Outlook
        } else if mbox::is_separator(first_line)
            && rest.split(|&b| b == b'\n').next().and_then(field).is_some()
        {
            Format::Mbox
        } else if has_mail_header(bytes.trim_ascii_start()) {
            Format::Eml
        } else {
            Format::Other
        }
    }
}

pub(super) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes)
}

/// The name in lower case and the value of a header field.
pub(super) fn field(line: &[u8]) -> Option<(String, &[u8])> {
    let colon = line.iter().position(|byte| *byte == b':' || !byte.is_ascii_graphic())?;
    (colon > 0 && line[colon] == b':')
        .then(|| (String::from_utf8_lossy(&line[..colon]).to_lowercase(), &line[colon + 1..]))
}

/// A body may begin with "From: Seoul", so a header needs an address or a field that programs write.
fn has_mail_header(bytes: &[u8]) -> bool {
    let (mut fields, mut addressed, mut by_program, mut titled) = (0, false, false, false);
    let mut name = String::new();
    for line in bytes.split(|&b| b == b'\n').take_while(|line| !matches!(line, [] | [b'\r'])) {
        let value = match field(line) {
            Some((new_name, value)) => {
                name = new_name;
                fields += 1;
                value
            }
            None if line[0].is_ascii_whitespace() => line,
            // Text that goes on without a blank line would be lost as a broken header.
            None => return by_program && fields >= 3,
        };
        addressed |= matches!(name.as_str(), "from" | "to") && value.contains(&b'@');
        titled |= matches!(name.as_str(), "subject" | "date");
        by_program |= TRANSPORT_FIELDS.contains(&name.as_str())
            || name == "content-type" && value.contains(&b'/');
    }
    by_program || addressed && titled
}
