//! Reads a MIME message through mail-parser.

use std::borrow::Cow;

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::charsets::map::charset_decoder;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Addr, Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};
use sha2::{Digest, Sha256};

use super::disguise::{self, CP949_NAMES, MARK};
use super::{Mail, MailError, flowed, html, limits, line_ends, with_lf};
use crate::clean::ATTACHED_MAIL;

const MAX_ATTACHED_DEPTH: usize = 8;
/// Plain text of this many characters is never a stub.
const MAX_STUB_CHARS: usize = 300;
const STUB_WORDS: &[&str] = &["html", "browser", "plain text", "브라우저"];

pub(super) fn read(bytes: &[u8]) -> Result<Mail, MailError> {
    read_nested(bytes.trim_ascii_start(), 0)
}

fn read_nested(bytes: &[u8], depth: usize) -> Result<Mail, MailError> {
    if depth > MAX_ATTACHED_DEPTH {
        return Err(MailError::TooNested);
    }
    let bytes = line_ends::normalized(bytes);
    limits::check(&bytes)?;
    let bytes = disguise::apply(&bytes);
    let message = MessageParser::new()
        .parse(&*bytes)
        .filter(|it| !it.parts.is_empty())
        .ok_or(MailError::Empty)?;

    let recoded = recoded_header(&message);
    let reparsed = recoded.as_ref().and_then(|header| MessageParser::new().parse_headers(header));
    let header = reparsed.as_ref().filter(|it| !it.parts.is_empty()).unwrap_or(&message);
    let mut mail = Mail {
        message_id: header.message_id().map(str::to_owned),
        from: header.from().and_then(|from| from.first()).map(mailbox_text).unwrap_or_default(),
        subject: disguise::undo(header.subject().unwrap_or_default().trim()),
        date: header.date().filter(|date| date.is_valid()).map(|date| date.to_rfc3339()),
        body: body(&message)?,
        ..Mail::default()
    };

    let mut unshown = Sha256::new();
    for recipient in header.to().into_iter().chain(header.cc()).flat_map(|list| list.iter()) {
        unshown.update(recipient.address().unwrap_or_default().to_lowercase() + "\n");
    }
    for part in message.attachments() {
        mail.attachments.extend(part.attachment_name().map(disguise::undo));
        match is_mail(part).then(|| read_nested(part.contents().trim_ascii_start(), depth + 1)) {
            Some(Ok(attached)) => {
                unshown.update(attached.unshown);
                append_attached(&mut mail, attached);
            }
            Some(Err(MailError::TooNested)) => return Err(MailError::TooNested),
            // An export may change the line ends of an attachment that is not encoded.
            _ => part
                .contents()
                .trim_ascii_end()
                .split(|&byte| byte == b'\r')
                .for_each(|it| unshown.update(it)),
        }
    }
    mail.unshown = unshown.finalize().into();
    Ok(mail)
}

fn is_mail(part: &MessagePart) -> bool {
    ["rfc822", "global"]
        .iter()
        .any(|subtype| part.is_content_type("message", &format!("{MARK}{subtype}")))
}

fn append_attached(mail: &mut Mail, attached: Mail) {
    let gap = if mail.body.is_empty() { "" } else { "\n\n" };
    mail.body.extend([gap, ATTACHED_MAIL, "\n"]);
    let date = attached.date.unwrap_or_default();
    for (label, value) in
        [("From: ", &attached.from), ("Date: ", &date), ("Subject: ", &attached.subject)]
    {
        if !value.is_empty() {
            mail.body.extend([label, value, "\n"]);
        }
    }
    mail.body.extend(["\n", &attached.body]);
    mail.attachments.extend(attached.attachments);
}

fn mailbox_text(sender: &Addr) -> String {
    match (sender.name(), sender.address()) {
        (Some(name), Some(address)) => format!("{name} <{address}>"),
        (name, address) => name.or(address).unwrap_or_default().to_owned(),
    }
}

fn charset<'a>(part: &'a MessagePart) -> Option<&'a str> {
    part.content_type()?.attribute("charset")
}

fn is_cp949(charset: &str) -> bool {
    CP949_NAMES.split('|').any(|name| name.eq_ignore_ascii_case(charset))
}

pub(super) fn decode(bytes: &[u8], charset: &str) -> Option<String> {
    charset_decoder(if is_cp949(charset) { b"euc-kr" } else { charset.as_bytes() })
        .map(|decoder| decoder(bytes))
}

/// Older Korean mailers write the header unencoded, in the charset that the body declares.
fn recoded_header(message: &Message) -> Option<String> {
    let header = message.raw_message.get(..message.root_part().offset_body as usize)?;
    std::str::from_utf8(header).err()?;
    decode(header, message.parts.iter().find_map(charset)?)
}

/// The plain text, unless that is a stub that stands in for the HTML.
fn body(message: &Message) -> Result<String, MailError> {
    let plain = joined_text(message, &message.text_body)?;
    let length = plain.chars().count();
    if length >= MAX_STUB_CHARS || message.html_body == message.text_body {
        return Ok(plain);
    }
    let rich = joined_text(message, &message.html_body).unwrap_or_default();
    let lower = plain.to_lowercase();
    let refers_to_html = STUB_WORDS.iter().any(|word| lower.contains(word));
    let is_stub = !rich.is_empty() && refers_to_html || rich.chars().count() > 3 * length;
    Ok(if is_stub { rich } else { plain })
}

fn joined_text(message: &Message, ids: &[u32]) -> Result<String, MailError> {
    let mut parts: Vec<_> = ids.iter().filter_map(|&id| message.part(id)).collect();
    if parts.is_empty() {
        // mail-parser counts the text of a damaged mail among its attachments.
        parts.extend(
            message.attachments().filter(|part| part.attachment_name().is_none() && !is_mail(part)),
        );
    }
    let mut texts = Vec::new();
    for part in parts {
        let (PartType::Text(text) | PartType::Html(text)) = &part.body else { continue };
        let text = disguise::undo(&with_lf(&decoded(message, part, text)?));
        let parameter =
            |name| part.content_type().and_then(|it| it.attribute(name)).unwrap_or_default();
        let text = if part.is_content_type("text", "html") {
            html::to_text(&text).ok_or(MailError::Undecodable)?
        } else if parameter("format").eq_ignore_ascii_case("flowed") {
            flowed::unwrap(&text, parameter("delsp").eq_ignore_ascii_case("yes"))
        } else {
            text
        };
        texts.push(text.trim_start_matches(['\u{feff}', '\n']).trim_end().to_owned());
    }
    texts.retain(|text| !text.is_empty());
    Ok(texts.join("\n\n"))
}

/// Corrects `text`, which mail-parser has read as UTF-8 if it did not know the charset.
fn decoded<'a>(
    message: &Message,
    part: &MessagePart,
    text: &'a str,
) -> Result<Cow<'a, str>, MailError> {
    let charset = charset(part).unwrap_or_default();
    let known =
        charset.to_lowercase().contains("utf") || charset_decoder(charset.as_bytes()).is_some();
    if known || !is_cp949(charset) && !text.contains('\u{fffd}') {
        return Ok(text.into());
    }
    let raw = message
        .raw_message
        .get(part.offset_body as usize..part.offset_end as usize)
        .unwrap_or_default();
    let bytes = match part.encoding {
        Encoding::Base64 => base64_decode(raw),
        Encoding::QuotedPrintable => quoted_printable_decode(raw),
        Encoding::None => Some(raw.to_vec()),
    };
    let text =
        bytes.and_then(|bytes| decode(&bytes, charset).or_else(|| String::from_utf8(bytes).ok()));
    text.map(Cow::Owned).ok_or(MailError::Undecodable)
}
