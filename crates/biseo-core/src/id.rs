//! Ids that follow from a seed, so that planning the same call again gives the same ids.

use sha2::{Digest, Sha256};

/// Lower-case letters and digits, without the ones that people misread (i, l, o, u).
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// Twelve characters (59 bits) that depend on every part and on where each one ends.
pub fn derive(parts: &[&str]) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    let digest = hash.finalize();
    // An id starts with a letter, so that no spreadsheet or model takes it for a number.
    let first = ALPHABET[10 + usize::from(digest[0]) % 22];
    let rest = digest[1..12].iter().map(|byte| ALPHABET[usize::from(byte % 32)]);
    std::iter::once(first).chain(rest).map(char::from).collect()
}
