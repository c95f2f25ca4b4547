//! Refuses what would take mail-parser quadratic time. Text that quotes a header counts too, so
//! each limit is far above what a mail program writes.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::MailError;
use super::disguise::{CONTENT_TYPE, field_pattern, pattern};

/// For each of these, mail-parser may search the rest of the mail.
const MAX_MULTIPARTS: usize = 200;
const MAX_UNCLOSED_WORDS: usize = 200;
/// A star marks a piece of a parameter, and each piece copies all those before it.
const MAX_STARS_IN_FIELD: usize = 1000;
/// A boundary is compared at each `--`.
const MAX_COMPARED_BYTES: u64 = 1 << 33;

static CONTENT_DISPOSITION: LazyLock<Regex> =
    LazyLock::new(|| field_pattern("content-disposition"));
static MULTIPART: LazyLock<Regex> = LazyLock::new(|| pattern("multipart"));
static UNCLOSED_WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"=\?[^?\n]*\?q\?[^?]*\?[^=]"));

pub(super) fn check(mail: &[u8]) -> Result<(), MailError> {
    let fields = |name: &'static Regex| name.find_iter(mail).map(|field| field.as_bytes());
    let multiparts: Vec<_> = fields(&CONTENT_TYPE)
        .filter(|field| MULTIPART.is_match(field))
        .take(MAX_MULTIPARTS + 1)
        .collect();
    if multiparts.len() > MAX_MULTIPARTS {
        return Err(MailError::TooNested);
    }
    let longest_boundary = multiparts.iter().map(|field| field.len()).max().unwrap_or(0);
    let comparisons = mail.windows(2).filter(|&pair| pair == b"--").count();
    let stars = |field: &[u8]| field.iter().filter(|&&byte| byte == b'*').count();
    let is_tangled = longest_boundary as u64 * comparisons as u64 > MAX_COMPARED_BYTES
        || UNCLOSED_WORD.find_iter(mail).nth(MAX_UNCLOSED_WORDS).is_some()
        || fields(&CONTENT_TYPE)
            .chain(fields(&CONTENT_DISPOSITION))
            .any(|field| stars(field) > MAX_STARS_IN_FIELD);
    if is_tangled { Err(MailError::TangledHeader) } else { Ok(()) }
}
