//! Recognises the lines that mail clients write above an earlier mail.

use super::line::{Line, next_written};
use super::phrases::{EMAIL_ADDRESS, Phrases};

/// A longer line is prose.
const MAX_ATTRIBUTION_BYTES: usize = 400;
const MAX_ATTRIBUTION_LINES: usize = 3;
const MAX_FIELD_LINES: usize = 30;

static FORWARD_MARKER: Phrases = Phrases::new(&[
    r"^[-_=*─ ]*(begin )?forwarded (message|mail|e-?mail)( follows)? ?:?[-_=*─ ]*$",
    r"^-{2,} ?forwarded (by|message from) ",
    r"^[-_=*─ ]*(전달된?|전달받은|전달한) ?(메시지|메세지|메일|이메일)( 시작)? ?:?[-_=*─ ]*$",
]);
static ORIGINAL_MARKER: Phrases = Phrases::new(&[
    r"^[-_=─]{2,} ?(original (message|mail|e-?mail|appointment)|reply message|(원본|원래|이전|받은) ?(메시지|메세지|메일|이메일)( 내용)?) ?[-_=─]{2,}",
]);

static ATTRIBUTION: Phrases = Phrases::new(&[
    r"^(-+ )?on .+\bwrote ?(:|-+)$",
    r"^\d{2,4} ?[년./-].+(작성|작성함|작성했습니다|작성하였습니다|쓴 글|씀|wrote) ?:$",
    r"^\d{4}[./-].+@.+> ?:$",
    r"^[^ ]+( [^ ]+){0,3} ?<[^ ]+@[^ ]+> ?(wrote|writes|님이 작성) ?:$",
    r"^[^ ]+( [^ ]+){0,3} wrote on .*\d:\d\d.*:$",
]);
/// Where a wrapped attribution may begin.
static ATTRIBUTION_START: Phrases = Phrases::new(&[
    r"^(-+ )?on ((mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?(\d|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d)",
    r"^\d{2,4} ?[년./-] ?\d",
]);
static SENTENCE_END: Phrases = Phrases::new(&[r"([a-z]{4}|[가-힣])[.!?]$", r"(니다|세요)$"]);
static TIME: Phrases = Phrases::new(&[r"\d:\d\d", r"\d시 ?\d+분"]);
static YEAR: Phrases = Phrases::new(&[r"(19|20)\d\d", r"\d+[./-] ?\d+[./-] ?\d+"]);

#[derive(Clone, Copy, PartialEq)]
enum Field {
    From,
    Sent,
    Date,
    To,
    Subject,
    Other,
}

/// Labels without their spaces, since clients differ in those.
const FIELDS: &[(Field, &[&str])] = &[
    (Field::From, &["from", "sender", "보낸사람", "보낸이", "발신", "발신자", "발신인"]),
    (Field::Sent, &["sent", "보낸날짜", "보낸시간", "보낸일시", "발신일시", "받은날짜"]),
    (Field::Date, &["date", "날짜", "일시", "일자"]),
    (Field::To, &["to", "받는사람", "받는이", "수신", "수신자", "수신인"]),
    (Field::Subject, &["subject", "title", "제목"]),
    (
        Field::Other,
        &[
            "cc",
            "bcc",
            "reply-to",
            "importance",
            "attachments",
            "참조",
            "숨은참조",
            "중요도",
            "첨부파일",
        ],
    ),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// "Forwarded message", which only a forward has.
    Forward,
    /// "On ..., X wrote:", which only a reply has.
    Attribution,
    /// "From: / Sent: / To: / Subject:", which replies and forwards share.
    Fields,
    /// Such fields with no marker above and no "Sent", as people also paste them.
    BareFields,
}

#[derive(Clone, Copy)]
pub(super) struct Header {
    pub style: Style,
    /// The line after its last one.
    pub end: usize,
}

/// The header that begins at line `at`.
pub(super) fn starting_at(lines: &[Line], at: usize) -> Option<Header> {
    let line = &lines[at];
    if line.text.is_empty() {
        return None;
    }
    if FORWARD_MARKER.matches(&line.lower) {
        return Some(Header { style: Style::Forward, end: at + 1 });
    }
    if let Some(end) = attribution_end(lines, at) {
        return Some(Header { style: Style::Attribution, end });
    }
    let end = if let Some(marker) = ORIGINAL_MARKER.regex().find(&line.lower) {
        // Samsung's app runs the marker and the fields together on one line.
        let run_together = field(&line.lower[marker.end()..]).is_some();
        let end = next_written(lines, at + 1).and_then(|first| fields_end(lines, first, true));
        end.or((run_together || marker.end() == line.lower.len()).then_some(at + 1))
    } else if line.is_rule() {
        fields_end(lines, next_written(lines, at + 1)?, false)
    } else {
        let end = fields_end(lines, at, false)?;
        let has_sent = lines[at..end].iter().any(|line| field(&line.lower) == Some(Field::Sent));
        return Some(Header {
            style: if has_sent { Style::Fields } else { Style::BareFields },
            end,
        });
    };
    Some(Header { style: Style::Fields, end: end? })
}

fn attribution_end(lines: &[Line], at: usize) -> Option<usize> {
    let first = &lines[at];
    let may_wrap = ATTRIBUTION_START.matches(&first.lower);
    let mut joined = String::new();
    for (count, line) in
        lines[at..].iter().take(if may_wrap { MAX_ATTRIBUTION_LINES } else { 1 }).enumerate()
    {
        // A sentence that begins with a date may stand right above the real attribution.
        let starts_anew = count > 0 && ATTRIBUTION_START.matches(&line.lower);
        if starts_anew || line.text.is_empty() || line.text.len() > MAX_ATTRIBUTION_BYTES {
            return None;
        }
        if count > 0 {
            joined.push(' ');
        }
        joined.push_str(&line.lower);
        if ATTRIBUTION.matches(&joined) {
            let end = at + count + 1;
            let quote_follows = next_written(lines, end).is_some_and(|next| lines[next].quoted);
            // "On Monday the auditor wrote:" is the sender's own sentence.
            let signs = [
                may_wrap && YEAR.matches(&joined),
                TIME.matches(&joined),
                EMAIL_ADDRESS.matches(&joined),
            ];
            let needed = if quote_follows { 1 } else { 2 };
            return (signs.iter().filter(|&&sign| sign).count() >= needed).then_some(end);
        }
        if SENTENCE_END.matches(&line.lower) {
            return None;
        }
    }
    None
}

fn field(text: &str) -> Option<Field> {
    let (label, _) = text.split_once(':').filter(|(label, _)| label.len() <= 24)?;
    let label = label.replace([' ', '*'], "");
    FIELDS.iter().find(|(_, labels)| labels.contains(&label.as_str())).map(|&(field, _)| field)
}

/// Where the fields from `start` on end, if they are a mail's and not those of a trip or a memo.
fn fields_end(lines: &[Line], start: usize, below_marker: bool) -> Option<usize> {
    let mut seen = vec![field(&lines[start].lower)?];
    let mut end = start + 1;
    for (at, line) in lines.iter().enumerate().skip(end).take(MAX_FIELD_LINES) {
        let complete = seen.contains(&Field::Subject) && seen.contains(&Field::From);
        match field(&line.lower) {
            Some(field) if field != Field::Other && seen.contains(&field) => break,
            Some(field) => {
                seen.push(field);
                end = at + 1;
            }
            // HTML may give each field a paragraph, and a list of recipients may wrap.
            None if line.text.is_empty() && !complete => {}
            None if !line.text.is_empty() && (at == end || line.text.contains(['@', ';'])) => {}
            None => break,
        }
    }
    let has = |field| seen.contains(&field);
    let shows =
        |phrases: &Phrases| lines[start..end].iter().any(|line| phrases.matches(&line.lower));
    let dated = (has(Field::Sent) || has(Field::Date)) && (shows(&TIME) || shows(&YEAR));
    let of_a_mail = if shows(&EMAIL_ADDRESS) {
        dated && (has(Field::Subject) || has(Field::Sent) && has(Field::To))
    } else {
        has(Field::Sent) && has(Field::Subject) && shows(&TIME)
    };
    (below_marker || has(Field::From) && of_a_mail).then_some(end)
}
