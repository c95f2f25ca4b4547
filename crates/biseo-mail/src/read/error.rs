//! Why a mail could not be read.

use std::io;
use std::path::{Path, PathBuf};

/// Why a mail or a mailbox could not be read. Each message says what to do.
#[non_exhaustive]
#[derive(Debug, thiserror::Error)]
pub enum MailError {
    /// One mail has more than 64 MB.
    #[error("the mail is larger than 64 MB; save it again without its attachments")]
    TooLarge,
    /// The MIME structure is beyond the limits that keep reading fast.
    #[error(
        "the mail has more than 200 multipart sections, or attached mails more than 8 deep; \
         save the mail that you need as its own .eml file"
    )]
    TooNested,
    /// A header field is so long and malformed that reading it would take minutes.
    #[error(
        "a header of the mail is too long and malformed to read; give the text of the mail instead"
    )]
    TangledHeader,
    /// The file is in one of Outlook's own formats.
    #[error(
        "this is an Outlook .msg or .pst file, or another Office file; export the mail as .eml or mbox"
    )]
    OutlookFile,
    /// [`Mail::parse`](crate::Mail::parse) was given an mbox with several mails.
    #[error(
        "this is an mbox that holds several mails; read it as a mailbox, or save one mail as an .eml file"
    )]
    SeveralMails,
    /// The text is not UTF-8 and declares no known charset.
    #[error(
        "the text is not UTF-8 and declares no known charset; save it as UTF-8, or export the mail as .eml"
    )]
    Undecodable,
    /// There is nothing but white space.
    #[error("the file is empty; give an .eml file or the text of a mail")]
    Empty,
    /// A file or a folder could not be read.
    #[error("cannot read {}: {cause}; check the path and its permissions", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system reported.
        cause: io::Error,
    },
}

impl MailError {
    pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| MailError::Io { path: path.to_owned(), cause }
    }
}
