//! Cleaning. Each pass marks whole lines, and `report` sorts the lines by their marks, so no
//! character is rewritten or lost on the way.

mod card;
mod disclaimer;
mod header;
mod history;
mod line;
mod phrases;
mod signature;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use history::Subject;
use line::Line;

/// Stands above the text of a mail that came as an attachment. No client writes it into a quote,
/// so it also ends the history above it.
pub(crate) const ATTACHED_MAIL: &str = "---------- Attached message ----------";

/// A mail's text, split into what stays and what was removed.
#[non_exhaustive]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Cleaned {
    /// What the sender wrote or forwarded, with LF line ends.
    pub body: String,
    /// What was removed, in order of appearance.
    pub removed: Vec<Removed>,
}

/// Adjacent lines that were removed for the same reason.
#[non_exhaustive]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Removed {
    /// Why they were removed.
    pub kind: RemovedKind,
    /// The lines as they were written, with LF line ends.
    pub text: String,
}

/// Why text was removed.
#[non_exhaustive]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RemovedKind {
    /// A reply header, an attribution line, or an earlier mail that is quoted without `>`.
    History,
    /// Lines of an earlier mail that begin with `>`.
    Quote,
    /// A sign-off with the sender's name and contact details, or a device footer.
    Signature,
    /// A legal notice.
    Disclaimer,
}

/// Removes quoted history, signatures and disclaimers from the text of a mail.
///
/// `subject` helps to tell a forward from a reply, and may be empty. Inline answers, postscripts
/// and forwarded text stay, and a mail that had words never ends up without any.
pub fn clean(subject: &str, body: &str) -> Cleaned {
    let mut lines = line::split(body);
    let attached = lines.iter().position(|line| line.raw == ATTACHED_MAIL).unwrap_or(lines.len());
    let own_end = history::mark(&mut lines[..attached], Subject::of(subject));

    let (own, forwarded) = lines.split_at_mut(own_end);
    disclaimer::mark(own);
    signature::mark(own);
    // The signature of a forwarded mail says who wrote it, so only the boilerplate goes.
    disclaimer::mark(forwarded);
    signature::mark_device_footers(forwarded);

    if !lines.iter().any(Line::is_kept_words) {
        lines.iter_mut().for_each(|line| line.removed = None);
    }
    report(&lines)
}

/// The state that a decision about a mail reads: `subject` (trimmed), `from` (unless empty) and
/// `body` (cleaned), in that order. The sender stands before the body, so a long mail that is cut
/// to fit a model never loses it.
pub fn email_state(subject: &str, body: &str, sender: &str) -> Map<String, Value> {
    let mut state = Map::new();
    state.insert("subject".into(), subject.trim().into());
    if !sender.trim().is_empty() {
        state.insert("from".into(), sender.trim().into());
    }
    state.insert("body".into(), clean(subject, body).body.into());
    state
}

fn report(lines: &[Line]) -> Cleaned {
    let mut kept = Vec::new();
    let mut removed = Vec::new();
    let written: Vec<usize> =
        (0..lines.len()).filter(|&at| !lines[at].raw.trim().is_empty()).collect();
    for run in written.chunk_by(|&a, &b| lines[a].removed == lines[b].removed) {
        let run = &lines[run[0]..=run[run.len() - 1]];
        let text = run.iter().map(|line| line.raw).collect::<Vec<_>>().join("\n");
        match run[0].removed {
            Some(kind) => removed.push(Removed { kind, text }),
            None => kept.push(text),
        }
    }
    Cleaned { body: kept.join("\n\n").trim_end().to_owned(), removed }
}
