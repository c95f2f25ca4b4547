//! A company's documents as passages that can be cited.
//!
//! This crate is internal. Programs use `biseo`, and nothing here is stable.
//!
//! ```
//! let rules = "## 제3장 휴가\n\n**제12조(연차휴가)** 연차휴가는 15일로 한다.";
//! let passages = biseo_docs::read("취업규칙.md", rules.as_bytes())?;
//! assert_eq!(passages[0].article.as_deref(), Some("제12조"));
//! assert_eq!(passages[0].title.as_deref(), Some("연차휴가"));
//! assert_eq!(passages[0].section.as_deref(), Some("제3장 휴가"));
//! assert_eq!(passages[0].text, "연차휴가는 15일로 한다.");
//! # Ok::<(), biseo_docs::Error>(())
//! ```
//!
//! [`read`] takes Markdown, plain text (UTF-8, UTF-16 with a BOM, CP949), PDF, DOCX and HWPX. It
//! splits by article, else by heading, else by paragraph. It leaves out tables of contents, page
//! headers and footers, images, link targets, tracked deletions and Markdown's `~~struck~~` text.
//!
//! # Limits
//!
//! | What | At most |
//! |---|---|
//! | The file | 32 MB |
//! | Its text | 8 MB, in 200,000 lines |
//! | The XML of a DOCX or HWPX | 64 MB unpacked; in a part, 2 million nodes, 200 deep |
//! | The pages and fonts of a PDF | 128 MB unpacked, 16 MB a stream |
//! | The object streams of a PDF | 16 MB unpacked |
//!
//! A PDF's objects are all held in memory, where a file of nothing but tiny objects takes some
//! sixty times its size. A PDF holds no paragraphs or tables, so they are inferred from positions,
//! and so is the space at the end of a wrapped Korean line. Only larger type makes a heading, and
//! a one-page file keeps its header. Columns are read in the order in which they were drawn. Pages
//! without text are skipped, and a file that has more of those than others is refused as a scan.

mod block;
mod error;
mod format;
mod isolate;
mod markdown;
mod office;
mod pdf;
mod split;
mod text;

pub use error::Error;
use format::Format;

/// The size of the largest file that [`read`] takes.
pub const MAX_BYTES: usize = 32 << 20;

/// A part of a document that can be cited alone.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Passage {
    /// Such as "제12조", "제12조의2", "Article 12", "부칙 제1조", "부칙" or "별표 1".
    pub article: Option<String>,
    /// The article's title, such as "연차휴가", or the heading.
    pub title: Option<String>,
    /// The chapter or parent heading, such as "제3장 휴가".
    pub section: Option<String>,
    /// Up to 1,500 characters in NFC, with a line for each paragraph or table row. It leaves out
    /// the heading, unless nothing stands under that.
    pub text: String,
}

/// Splits the file called `name` into passages, in reading order. There is at least one.
///
/// This blocks, for seconds if the file is large. A parser that panics on a damaged file gives
/// [`Error::Damaged`], after the process's panic hook has run.
pub fn read(name: &str, bytes: &[u8]) -> Result<Vec<Passage>, Error> {
    if bytes.len() > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    isolate::run(|| {
        let blocks = match Format::of(name, bytes)? {
            Format::Pdf => pdf::read(bytes)?,
            Format::Zip => office::read(bytes)?,
            Format::Markdown => markdown::read(&text::decode(bytes)?)?,
            Format::Text => text::read(&text::decode(bytes)?)?,
        };
        let passages = split::passages(blocks.into_vec());
        if passages.is_empty() { Err(Error::Empty) } else { Ok(passages) }
    })
}
