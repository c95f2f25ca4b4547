//! Decides which earlier mails are history, and where forwarded text begins.

use super::RemovedKind::{History, Quote};
use super::header::{self, Header, Style};
use super::line::{self, Line, is_announced, next_written, previous_written, remove};
use super::phrases::{
    ANSWERS_INLINE, FAREWELL, FORWARD_SUBJECT, GREETING, PASSES_ON, POINTS_BELOW, Phrases,
    REPLY_SUBJECT, THANKS,
};
use super::{disclaimer, signature};

/// After `>`, these make it "more than".
static AMOUNT: Phrases = Phrases::new(&[r"^[$€£₩]?\d[\d,]*(\.\d+)?([^\d.,)]|$)"]);
static SENTENCE: Phrases = Phrases::new(&[r"[.?!]$", r"(니다|요|까)$"]);
/// Above `>` lines, these make them something that the sender pasted.
static PASTED: Phrases = Phrases::new(&[
    r"\b(error|log|output|command|says|reads|shows|following|clause)\b",
    r"(다음|아래)[과와] 같|오류|에러|로그[가는를에 ]|문구|조항",
]);
/// The new reader has not seen the mail below, and is asked to act on it.
static BRINGS_IN: Phrases =
    Phrases::new(&[r"^(adding|looping in|cc.?ing) .*\b(can|could|please)\b"]);
static ANSWER_MARK: Phrases = Phrases::new(&[
    r"^(→|⇒|▶|ㄴ|[-=]+>|(a\d?|answer|답|답변) ?[:)]|\[[^\]]{1,12}\]|[a-z가-힣]{2,10}[:>] )",
]);

/// What the subject says about the mail.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Reply,
    Forward,
    New,
    Unknown,
}

impl Subject {
    pub fn of(subject: &str) -> Self {
        match line::plain(subject).to_lowercase().as_str() {
            "" => Subject::Unknown,
            subject if REPLY_SUBJECT.matches(subject) => Subject::Reply,
            subject if FORWARD_SUBJECT.matches(subject) => Subject::Forward,
            _ => Subject::New,
        }
    }
}

/// Marks history and quotes. Returns the line where forwarded text begins, or else the end.
pub(super) fn mark(lines: &mut [Line], subject: Subject) -> usize {
    let Some((start, header)) = next_header(lines, 0) else {
        if matches!(subject, Subject::Reply | Subject::Unknown) {
            mark_bare_quotes(lines);
        }
        return lines.len();
    };
    let pasted = header.style == Style::BareFields && subject == Subject::New;
    if header.style == Style::Forward || subject == Subject::Forward || pasted {
        return start;
    }
    let announced = is_announced(lines, start);
    let note = own_words(&mut lines[..start]);
    let says = |phrases: &Phrases| note.iter().any(|words| phrases.matches(words));
    let answers_inline = says(&ANSWERS_INLINE);
    let last_words = note.iter().rfind(|words| !THANKS.matches(words));
    let points_below = announced || last_words.is_some_and(|words| POINTS_BELOW.matches(words));
    let passes_on = subject != Subject::Reply && says(&PASSES_ON) || says(&BRINGS_IN);
    let prefixed = next_written(lines, header.end).is_some_and(|next| lines[next].quoted);

    let may_be_forward = header.style != Style::Attribution && !answers_inline;
    if may_be_forward && (passes_on || points_below) {
        return start;
    }
    if prefixed {
        remove(&mut lines[start..header.end], History);
        let own_end = mark_replied_quotes(lines, header.end);
        // With no word of the sender's outside the quote, the answers have been typed into it.
        if (note.is_empty() || answers_inline)
            && own_words(&mut lines[header.end..own_end]).is_empty()
        {
            let kept = if answers_inline { header.end } else { start };
            lines[kept..].iter_mut().for_each(|line| line.removed = None);
            return kept;
        }
        return own_end;
    }
    if note.is_empty() {
        return start;
    }
    let older = next_header(lines, header.end).map_or(lines.len(), |(older, _)| older);
    if answers_inline || points_below || has_marked_answers(&lines[header.end..older]) {
        remove(&mut lines[start..header.end], History);
        remove(&mut lines[older..], History);
        // Answers may stand anywhere in there, even in what looks like a signature.
        return header.end;
    }
    remove(&mut lines[start..], History);
    lines.len()
}

/// The next header that is not buried inside a quote.
fn next_header(lines: &[Line], from: usize) -> Option<(usize, Header)> {
    let mut in_quote = false;
    (from..lines.len()).find_map(|at| {
        let line = &lines[at];
        if line.text.is_empty() {
            return None;
        }
        let buried = in_quote && line.quoted;
        in_quote = line.quoted;
        if buried { None } else { Some((at, header::starting_at(lines, at)?)) }
    })
}

/// The lines that say something, without greeting, sign-off and boilerplate. Leaves no marks.
fn own_words(lines: &mut [Line]) -> Vec<String> {
    let marks: Vec<_> = lines.iter().map(|line| line.removed).collect();
    disclaimer::mark(lines);
    signature::mark(lines);
    let words = lines
        .iter()
        .filter(|line| line.removed.is_none() && !line.text.is_empty() && !line.is_rule())
        .filter(|line| !GREETING.matches(&line.lower) && !FAREWELL.matches(&line.lower))
        .map(|line| line.lower.clone())
        .collect();
    lines.iter_mut().zip(marks).for_each(|(line, mark)| line.removed = mark);
    words
}

/// Whether a question is followed by a line such as "→ Yes" or "[Nora] Yes".
fn has_marked_answers(lines: &[Line]) -> bool {
    let written: Vec<_> = lines.iter().filter(|line| !line.is_blank()).collect();
    written.windows(2).any(|pair| {
        pair[0].text.ends_with('?') && (pair[1].quoted || ANSWER_MARK.matches(&pair[1].lower))
    })
}

fn quote_end(lines: &[Line], start: usize) -> usize {
    (start..lines.len()).find(|&at| !lines[at].quoted).unwrap_or(lines.len())
}

/// Whether the `>` lines are the sender's own: amounts, pasted text, or a "From" that an mbox escaped.
fn is_own(lines: &[Line], start: usize, end: usize) -> bool {
    let run = &lines[start..end];
    is_announced(lines, start)
        || run.iter().all(|line| AMOUNT.matches(&line.text) && !line.text.ends_with('?'))
        || matches!(run, [line] if line.raw.starts_with(">From "))
}

/// Marks the quotes below a reply header and leaves the answers between them. Returns the line
/// where forwarded text begins, or else the end.
fn mark_replied_quotes(lines: &mut [Line], mut at: usize) -> usize {
    while at < lines.len() {
        if lines[at].quoted {
            let end = quote_end(lines, at);
            let continues =
                previous_written(lines, at).is_some_and(|above| lines[above].removed.is_some());
            if continues || !is_own(lines, at, end) {
                remove(&mut lines[at..end], Quote);
            }
            at = end;
        } else if let Some(header) = header::starting_at(lines, at) {
            if header.style == Style::Forward {
                return at;
            }
            remove(&mut lines[at..header.end], History);
            at = header.end;
        } else {
            at += 1;
        }
    }
    lines.len()
}

/// Without a header, `>` may be a prompt or a bullet, so only whole sentences count as a quote.
fn mark_bare_quotes(lines: &mut [Line]) {
    if lines.iter().any(|line| !line.quoted && PASSES_ON.matches(&line.lower)) {
        return;
    }
    let mut at = 0;
    while let Some(start) = (at..lines.len()).find(|&start| lines[start].quoted) {
        at = quote_end(lines, start);
        let pasted = previous_written(lines, start).is_some_and(|above| {
            lines[above].removed.is_none() && PASTED.matches(&lines[above].lower)
        });
        let has_sentence = lines[start..at].iter().any(|line| SENTENCE.matches(&line.text));
        if has_sentence && !pasted && !is_own(lines, start, at) {
            remove(&mut lines[start..at], Quote);
        }
    }
    if own_words(lines).is_empty() {
        lines.iter_mut().for_each(|line| line.removed = None);
    }
}
