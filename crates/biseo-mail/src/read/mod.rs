//! Reading: from bytes and files to [`Mail`].

mod disguise;
mod error;
mod flowed;
mod format;
mod html;
mod limits;
mod line_ends;
mod mailbox;
mod mbox;
mod mime;

use std::borrow::Cow;

use sha2::{Digest, Sha256};

pub use error::MailError;
use format::Format;
pub use mailbox::Mailbox;

const MAX_MAIL_BYTES: usize = 64 << 20;

/// One mail, decoded to text.
#[non_exhaustive]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mail {
    /// The Message-ID, without its angle brackets.
    pub message_id: Option<String>,
    /// The sender as `Name <address>`, or whichever of the two is known.
    pub from: String,
    /// The subject, or empty.
    pub subject: String,
    /// When it was sent, in RFC 3339.
    pub date: Option<String>,
    /// The text with LF line ends, not cleaned. The text of attached mails follows it.
    pub body: String,
    /// The names of the attached files.
    pub attachments: Vec<String>,
    /// A hash of the recipients and the attachments' contents, in which alone two mails may differ.
    unshown: [u8; 32],
}

impl Mail {
    /// Reads an .eml file, an mbox of one mail, or else a body in UTF-8 or CP949, as plain text or HTML.
    pub fn parse(bytes: &[u8]) -> Result<Mail, MailError> {
        if bytes.len() > MAX_MAIL_BYTES {
            return Err(MailError::TooLarge);
        }
        let bytes = format::without_bom(bytes);
        let lines = line_ends::normalized(bytes);
        match Format::of(&lines) {
            Format::Outlook => Err(MailError::OutlookFile),
            Format::Eml => mime::read(&lines),
            Format::Mbox => {
                let mut mbox = mbox::Reader::new(&*lines);
                let Ok(Some(mail)) = mbox.next_mail() else { return Err(MailError::Empty) };
                match mbox.next_mail() {
                    Ok(None) => mime::read(&mail),
                    _ => Err(MailError::SeveralMails),
                }
            }
            Format::Other => match text_of(bytes).as_deref() {
                Some(text) if text.trim().is_empty() => Err(MailError::Empty),
                Some(text) if !text.contains('\0') => {
                    let page = is_html(text).then(|| html::to_text(text)).flatten();
                    Ok(Mail { body: page.unwrap_or_else(|| with_lf(text)), ..Mail::default() })
                }
                _ => Err(MailError::Undecodable),
            },
        }
    }

    /// 32 hex digits that are equal for the same mail in any export, and differ between mails even
    /// if their Message-ID is equal or missing.
    pub fn fingerprint(&self) -> String {
        let mut hash = Sha256::new_with_prefix(self.unshown);
        let headers = [
            self.message_id.as_deref(),
            Some(&self.from),
            Some(&self.subject),
            self.date.as_deref(),
        ];
        let names = self.attachments.iter().map(String::as_str);
        for field in headers
            .into_iter()
            .map(Option::unwrap_or_default)
            .chain([self.body.as_str()])
            .chain(names)
        {
            // Exports differ in their line ends and in how they escape "From " lines.
            for line in field.lines() {
                let unescaped =
                    Some(line.trim_start_matches('>')).filter(|rest| rest.starts_with("From "));
                for word in unescaped.unwrap_or(line).split_whitespace() {
                    hash.update(word);
                    hash.update(" ");
                }
            }
            hash.update("\n");
        }
        hash.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// Korean Windows saves text as CP949.
fn text_of(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let cp949 = || mime::decode(bytes, "cp949").filter(|text| !text.contains('\u{fffd}'));
    str::from_utf8(bytes).ok().map(Cow::Borrowed).or_else(|| cp949().map(Cow::Owned))
}

fn is_html(text: &str) -> bool {
    let start = String::from_iter(text.trim_start().chars().take(16)).to_lowercase();
    ["<!doctype html", "<html", "<body", "<div", "<p>"].iter().any(|tag| start.starts_with(tag))
}

fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
