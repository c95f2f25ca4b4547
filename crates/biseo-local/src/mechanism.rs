//! What the local models do beyond plain learning. Each can be turned off, to measure what it adds.

use std::sync::LazyLock;

use biseo_core::model::ModelError;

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

const NAMES: [(&str, Mechanism); 13] = [
    ("meaning", Mechanism::Meaning),
    ("recombination", Mechanism::Recombination),
    ("retyping", Mechanism::Retyping),
    ("respelling", Mechanism::Respelling),
    ("negatives", Mechanism::Negatives),
    ("context", Mechanism::Context),
    ("clauses", Mechanism::Clauses),
    ("schemas", Mechanism::Schemas),
    ("gist", Mechanism::Gist),
    ("abstention", Mechanism::Abstention),
    ("shortlist", Mechanism::Shortlist),
    ("neighbours", Mechanism::Neighbours),
    ("drafts", Mechanism::Drafts),
];

static TURNED_OFF: LazyLock<Result<Vec<Mechanism>, String>> =
    LazyLock::new(|| parse(&std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy()));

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
        !TURNED_OFF.as_ref().is_ok_and(|off| off.contains(&self))
    }

    /// With a mistyped name, a run would measure the whole system and find that nothing changes.
    pub fn check_variable() -> Result<(), ModelError> {
        TURNED_OFF.as_ref().map(drop).map_err(|why| ModelError::Failed(why.clone()))
    }
}

fn parse(list: &str) -> Result<Vec<Mechanism>, String> {
    let named = |name: &str| match NAMES.iter().find(|it| it.0.eq_ignore_ascii_case(name)) {
        Some((_, mechanism)) => Ok(*mechanism),
        None => {
            let known = NAMES.map(|it| it.0).join(", ");
            Err(format!("{VARIABLE} has the unknown name `{name}`; use some of: {known}"))
        }
    };
    list.split(',').map(str::trim).filter(|name| !name.is_empty()).map(named).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistyped_mechanism_is_refused() {
        assert_eq!(parse(""), Ok(Vec::new()));
        assert_eq!(parse("Gist, drafts,"), Ok(vec![Mechanism::Gist, Mechanism::Drafts]));
        let why = parse("gist,neighbors").unwrap_err();
        assert!(why.contains("`neighbors`") && why.contains("neighbours"), "{why}");
    }
}
