//! What the targets share.

use std::hash::{DefaultHasher, Hash, Hasher};

const STRETCHED_ONE_IN: usize = 2048;
const MAX_PIECE_BYTES: usize = 32;

/// A number that follows from the input, so that a saved input repeats the choices made by it.
pub fn dice(input: &[u8]) -> usize {
    let mut hasher = DefaultHasher::new();
    input.hash(&mut hasher);
    hasher.finish() as usize
}

/// For a few inputs, the input with one piece repeated to fill `length` bytes.
///
/// A fuzzer's inputs are too short for quadratic work to reach the timeout.
pub fn stretched(input: &[u8], length: usize) -> Option<Vec<u8>> {
    let dice = dice(input);
    if input.is_empty() || !dice.is_multiple_of(STRETCHED_ONE_IN) {
        return None;
    }
    let dice = dice / STRETCHED_ONE_IN;
    let (before, rest) = input.split_at(dice / MAX_PIECE_BYTES % input.len());
    let (piece, after) = rest.split_at(rest.len().min(1 + dice % MAX_PIECE_BYTES));
    Some([before, &piece.repeat(length / piece.len()), after].concat())
}
