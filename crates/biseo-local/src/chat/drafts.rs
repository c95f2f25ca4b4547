//! Guesses at what the model will write next. One pass checks several tokens for little more than
//! the price of one, and a call is mostly copied: its values from the message, its shape from examples.

use llguidance::Matcher;
use llguidance::toktrie::TokenizerEnv;

use super::vocabulary::Vocabulary;

/// A wrong guess costs a fraction of a pass for each of its tokens.
const MOST_TOKENS: usize = 8;
/// How much of the end of the output is looked up, at least and at most.
const MATCHED_BYTES: std::ops::RangeInclusive<usize> = 3..=48;
const COPIED_BYTES: usize = 24;

/// The tokens that may follow `written`, going by where its end occurs in `read`.
pub(super) fn guess(
    read: &[u8],
    written: &[u8],
    grammar: &Matcher,
    vocabulary: &Vocabulary,
) -> Vec<u32> {
    let (mut grammar, mut written, mut draft) =
        (grammar.deep_clone(), written.to_vec(), Vec::new());
    while draft.len() < MOST_TOKENS {
        let copied = vocabulary.tokenize_bytes(continuation(read, &written));
        // The last token may be the stump of a longer one.
        let copied = &copied[..copied.len().saturating_sub(1)];
        let Ok(fitting @ 1..) = grammar.try_consume_tokens(copied) else { break };
        for token in [&copied[..fitting], &grammar.consume_ff_tokens()].concat() {
            draft.push(token);
            written.extend(vocabulary.spelling(token));
        }
    }
    // What ends the turn is never read.
    draft.truncate(
        MOST_TOKENS.min(draft.len() - usize::from(grammar.is_stopped() && !draft.is_empty())),
    );
    draft
}

/// What follows the longest end of `written` in `read`, at its last place.
fn continuation<'a>(read: &'a [u8], written: &[u8]) -> &'a [u8] {
    let shared = |end: usize| {
        let pairs = read[..end].iter().rev().zip(written.iter().rev());
        pairs.take(*MATCHED_BYTES.end()).take_while(|(a, b)| a == b).count()
    };
    let best = (0..read.len()).map(|end| (shared(end), end)).max();
    match best.filter(|(length, _)| MATCHED_BYTES.contains(length)) {
        Some((_, end)) => &read[end..read.len().min(end + COPIED_BYTES)],
        None => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_and_then_the_latest_match_is_continued() {
        let read = b"a team lunch, the team dinner, my team party";
        assert_eq!(continuation(read, b"\"team"), b" party");
        assert!(continuation(read, b"the team").starts_with(b" dinner"));
        assert_eq!(continuation(read, b"xam"), b"");
    }
}
