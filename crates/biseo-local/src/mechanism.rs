//! What the local models do beyond plain learning. Each can be turned off, to measure what it adds.

use std::sync::LazyLock;

const VARIABLE: &str = "BISEO_WITHOUT";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mechanism {
    /// The encoder's vectors.
    Meaning,
    /// Examples with swapped values.
    Recombination,
    /// Examples as typed in a hurry, more politely or with a remark.
    Retyping,
    /// Reading a mistyped word as the nearest of the examples.
    Respelling,
    /// Built-in small talk, and negated examples.
    Negatives,
    /// Reading a message against the last call.
    Context,
    /// Reading a message in parts: two requests, or one with remarks.
    Clauses,
    /// Choosing the likeliest marking that fits the tool's schema.
    Schemas,
    /// A classifier that marks nothing has a vote on the tool.
    Gist,
    /// Leaving what it is unsure of.
    Abstention,
    /// The matcher narrows the chat model's tools.
    Shortlist,
    /// The chat model sees the nearest examples.
    Neighbours,
    /// The chat model checks several guessed tokens in one pass.
    Drafts,
}

static TURNED_OFF: LazyLock<String> =
    LazyLock::new(|| std::env::var(VARIABLE).unwrap_or_default().to_lowercase());

impl Mechanism {
    /// Those that a fit depends on.
    pub const OF_FITS: [Self; 6] = [
        Self::Meaning,
        Self::Recombination,
        Self::Retyping,
        Self::Negatives,
        Self::Clauses,
        Self::Gist,
    ];

    pub fn is_on(self) -> bool {
        TURNED_OFF.is_empty()
            || !TURNED_OFF
                .split(',')
                .any(|name| name.trim().eq_ignore_ascii_case(&format!("{self:?}")))
    }
}
