//! Finds the mails of a folder or a file, and reads them one at a time.

use std::fs::{self, File};
use std::io::{self, BufRead, Read};
use std::iter;
use std::path::{Path, PathBuf};

use super::format::{Format, HEAD_BYTES, without_bom};
use super::{MAX_MAIL_BYTES, Mail, MailError, line_ends, mbox};

type Item = (String, Result<Mail, MailError>);

/// The mails of a folder (.eml files, mbox files and Maildirs at any depth), an mbox or one file.
///
/// Iterating gives each mail with its place, such as `a.eml` or `inbox.mbox #3`, in the order of
/// the paths. One mail is in memory at a time, and one that cannot be read does not stop the others.
#[derive(Debug)]
pub struct Mailbox {
    sources: Vec<Source>,
    skipped: Vec<PathBuf>,
}

#[derive(Debug)]
struct Source {
    path: PathBuf,
    /// The path from the opened folder on.
    name: String,
    content: Content,
}

#[derive(Debug)]
enum Content {
    OneMail,
    Mbox { mails: usize },
    Unreadable(MailError),
}

impl Mailbox {
    /// Lists and counts the mails at `path`, which takes one pass over each mbox.
    pub fn open(path: &Path) -> Result<Mailbox, MailError> {
        let mut mailbox = Mailbox { sources: Vec::new(), skipped: Vec::new() };
        if fs::metadata(path).map_err(MailError::at(path))?.is_dir() {
            mailbox.add_folder(path)?;
        } else {
            let content = match format_of(path).map_err(MailError::at(path))? {
                Format::Outlook => return Err(MailError::OutlookFile),
                Format::Mbox => count_mbox(path).map_err(MailError::at(path))?,
                Format::Eml | Format::Other => Content::OneMail,
            };
            mailbox.add(path.parent().unwrap_or(path), path.to_owned(), content);
        }
        Ok(mailbox)
    }

    /// How many items iterating gives, those that fail included.
    pub fn len(&self) -> usize {
        self.sources
            .iter()
            .map(|source| if let Content::Mbox { mails } = source.content { mails } else { 1 })
            .sum()
    }

    /// Whether no mail was found.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The files that are no mail, hidden files aside.
    pub fn skipped(&self) -> &[PathBuf] {
        &self.skipped
    }

    fn add_folder(&mut self, root: &Path) -> Result<(), MailError> {
        let mut pending = entries(root).map_err(MailError::at(root))?;
        while let Some(path) = pending.pop() {
            // Links to folders are not followed, since they may form a loop.
            let content = if path.is_dir() && !path.is_symlink() {
                entries(&path).map(|entries| pending.extend(entries)).map(|()| None)
            } else {
                content_of(&path)
                    .inspect(|content| self.skipped.extend(content.is_none().then(|| path.clone())))
            };
            match content {
                Ok(Some(content)) => self.add(root, path, content),
                Ok(None) => {}
                Err(cause) => {
                    self.add(root, path.clone(), Content::Unreadable(MailError::Io { path, cause }))
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, root: &Path, path: PathBuf, content: Content) {
        let parts: Vec<_> = path
            .strip_prefix(root)
            .unwrap_or(&path)
            .iter()
            .map(|part| part.to_string_lossy())
            .collect();
        self.sources.push(Source { name: parts.join("/"), path, content });
    }
}

impl IntoIterator for Mailbox {
    type Item = (String, Result<Mail, MailError>);
    type IntoIter = Box<dyn Iterator<Item = Self::Item> + Send>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.sources.into_iter().flat_map(Source::read))
    }
}

impl Source {
    fn read(self) -> Box<dyn Iterator<Item = Item> + Send> {
        let Source { path, name, content } = self;
        let only = match content {
            Content::Unreadable(error) => Err(error),
            Content::OneMail => read_start(&path, MAX_MAIL_BYTES + 1)
                .map_err(MailError::at(&path))
                .and_then(|bytes| Mail::parse(&bytes)),
            Content::Mbox { mails } => match File::open(&path).and_then(line_ends::normalizing) {
                Ok(file) => return Box::new(read_mbox(file, path, name, mails)),
                Err(cause) => Err(MailError::Io { path, cause }),
            },
        };
        Box::new(iter::once((name, only)))
    }
}

fn read_mbox(
    file: impl BufRead,
    path: PathBuf,
    name: String,
    mails: usize,
) -> impl Iterator<Item = Item> {
    let mut reader = mbox::Reader::new(file);
    (1..=mails).map_while(move |number| {
        let bytes = reader.next_mail().map_err(MailError::at(&path)).transpose()?;
        Some((format!("{name} #{number}"), bytes.and_then(|bytes| Mail::parse(&bytes))))
    })
}

/// The visible entries of a folder, last first. A Maildir's subfolders begin with a dot and count,
/// while its `tmp` holds unfinished mails and does not.
fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_maildir = |path: &Path| path.join("cur").is_dir();
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let hidden =
            entry.file_name().as_encoded_bytes().starts_with(b".") && !is_maildir(&entry.path());
        let unfinished = entry.file_name() == "tmp" && is_maildir(folder);
        if !hidden && !unfinished {
            paths.push(entry.path());
        }
    }
    paths.sort_by(|a, b| b.cmp(a));
    Ok(paths)
}

/// `None` if the file is no mail.
fn content_of(path: &Path) -> io::Result<Option<Content>> {
    if !path.is_file() {
        return Ok(None);
    }
    let is_eml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("eml"));
    let in_maildir = path.parent().is_some_and(|folder| {
        folder.ends_with("cur") || folder.ends_with("new") && folder.with_file_name("cur").is_dir()
    });
    Ok(match format_of(path)? {
        Format::Mbox => Some(count_mbox(path)?),
        Format::Eml if path.parent().is_some_and(|folder| folder.ends_with("new")) => {
            Some(Content::OneMail)
        }
        _ => (is_eml || in_maildir).then_some(Content::OneMail),
    })
}

fn format_of(path: &Path) -> io::Result<Format> {
    read_start(path, HEAD_BYTES).map(|head| Format::of(&line_ends::normalized(without_bom(&head))))
}

fn count_mbox(path: &Path) -> io::Result<Content> {
    let mut reader = mbox::Reader::new(line_ends::normalizing(File::open(path)?)?);
    let mut mails = 0;
    while reader.next_mail()?.is_some() {
        mails += 1;
    }
    Ok(Content::Mbox { mails })
}

fn read_start(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
