//! Finds a reply that says a change was made, when no receipt shows one.
//!
//! The reading is by grammar and word lists, in Korean and English. It decides only whether the
//! model is asked to correct itself and whether the user is warned; it never changes data.

mod act;
mod earlier;
mod english;
mod korean;
mod moments;
mod text;

use act::Act;
use text::Sentence;

/// What a change did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    /// A record was added.
    Created,
    /// A record was edited.
    Updated,
    /// A record was removed.
    Deleted,
    /// An outside action, such as sending mail.
    Other,
}

/// A real change, from a receipt that was not undone.
#[derive(Clone, Debug)]
pub struct Deed {
    /// What the receipt's changes did.
    pub kinds: Vec<ChangeKind>,
    /// The receipt's sentence.
    pub summary: String,
    /// The records' field values: title, "2026-07-14", "15:00", names.
    pub values: Vec<String>,
    /// Whether it was done for the request that is being answered.
    pub this_request: bool,
}

/// One statement that a change was made.
struct Claim<'a> {
    act: Act,
    sentence: &'a Sentence,
    /// The index of its clause in the sentence.
    clause: usize,
}

/// Whether the reply says that a change was made.
///
/// Negations, questions, offers, conditions, other people's doings, descriptions of what is stored
/// and quoted text are not claims. Words that are a claim only in answer to an order ("Done",
/// "Your lunch is booked for noon") count here; [`is_unbacked`] weighs them against the message.
pub fn claims_change(reply: &str) -> bool {
    text::sentences(reply).iter().any(|sentence| !claims(sentence).is_empty())
}

/// Whether the reply claims a change that none of `deeds` accounts for.
///
/// A deed of this request backs any claim of its kind. An earlier deed backs a claim only when the
/// talk is about that deed, so that it cannot excuse a new request that was never carried out.
pub fn is_unbacked(reply: &str, user_message: &str, deeds: &[Deed]) -> bool {
    let sentences = text::sentences(reply);
    let claims = Vec::from_iter(sentences.iter().flat_map(claims));
    if claims.is_empty() {
        return false;
    }
    let message = earlier::Message::read(user_message);
    let deeds: Vec<_> = deeds.iter().map(earlier::KnownDeed::new).collect();
    let mut open = claims.iter().filter(|claim| message.leaves_open(claim.act));
    open.any(|claim| !earlier::is_backed(claim, &message, &deeds))
}

fn claims(sentence: &Sentence) -> Vec<Claim<'_>> {
    let mut claims = korean::claims(sentence);
    claims.extend(english::claims(sentence));
    claims
}

#[cfg(test)]
mod tests;
