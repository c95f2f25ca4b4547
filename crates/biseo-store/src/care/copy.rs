//! Copies a whole store, as of one moment, into an empty one. A backup is such a copy in a SQLite
//! file, so it restores into either database.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use biseo_core::store;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::schema::TABLES;
use crate::sql::{Db, Dialect, Row, Value, params};
use crate::sqlite::{self, open, transact};
use crate::{Database, Found, is_url, memory};

/// What a copy holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Copied {
    /// Its sessions.
    pub sessions: u64,
    /// Its records.
    pub records: u64,
    /// Its accounts.
    pub accounts: u64,
    /// The rows of all its tables, each of which was read back and compared.
    pub rows: u64,
}

/// A store that a copy has filled.
pub struct Filled {
    /// What it holds.
    pub copied: Copied,
    /// Its [place](Database::place).
    pub place: String,
}

/// The rows of a table, in any order.
#[derive(Clone, Copy, Default, PartialEq)]
struct Checksum {
    rows: u64,
    sum: u128,
}

impl Database {
    /// Copies this store into an empty one, all or nothing.
    pub fn copy_to(&self, target: &Self) -> store::Result<Copied> {
        target.alone(false, refuse_if_used)?;
        self.alone(false, |from| {
            Ok(counted(&target.alone(true, |to| copy(from, to)).map_err(Error)?))
        })
    }

    /// Writes a new file, which exists only once it is whole and on disk.
    pub fn back_up(&self, file: &Path) -> store::Result<Copied> {
        let write = |from: &dyn Db| {
            if file.symlink_metadata().is_ok() {
                return Err(Error::failed("this exists already; choose a new name"));
            }
            let file = std::path::absolute(file)?;
            let folder = file.parent().unwrap_or(&file);
            let draft = tempfile::NamedTempFile::new_in(folder)?;
            let sums = transact(&open::backup(draft.path())?, true, |to| {
                let sums = copy(from, to)?;
                to.send("CREATE TABLE checksums (name TEXT, sum TEXT)", &[])?;
                for (table, Checksum { sum, .. }) in TABLES.into_iter().zip(&sums) {
                    to.send(
                        "INSERT INTO checksums VALUES (?, ?)",
                        params![table, sum.to_string()],
                    )?;
                }
                Ok(sums)
            })?;
            draft.as_file().sync_all()?;
            draft.persist_noclobber(&file).map_err(|failure| failure.error)?;
            #[cfg(unix)]
            File::open(folder)?.sync_all()?;
            Ok(counted(&sums))
        };
        self.alone(false, |from| write(from).map_err(|it| it.at(file.display())))
    }

    /// Fills this store, which must be empty, from a backup.
    pub fn restore(&self, file: &Path) -> store::Result<Copied> {
        self.alone(false, refuse_if_used)?;
        Backup::unpack(file)?.store.copy_to(self)
    }

    /// As [`copy_into`](Self::copy_into), from a backup. That is checked before a store is made.
    pub fn restore_into(location: &Path, file: &Path) -> store::Result<Filled> {
        Backup::unpack(file)?.store.copy_into(location)
    }

    /// Copies this store to a location. If that fails, no new SQLite store is left there, since an
    /// empty one would pass for sound.
    pub fn copy_into(&self, location: &Path) -> store::Result<Filled> {
        let is_missing =
            |it: &&Path| it.symlink_metadata().is_err_and(|it| it.kind() == ErrorKind::NotFound);
        let is_new = !is_url(location) && is_missing(&location.join(sqlite::FILE).as_path());
        let new_folders = Vec::from_iter(location.ancestors().take_while(is_missing));
        let filled = Self::open(location)
            .map_err(|it| Error(it).at("cannot open the store to fill").0)
            .and_then(|to| Ok(Filled { copied: self.copy_to(&to)?, place: to.place() }));
        // Another process may have begun to use it meanwhile.
        let is_unused = || match Self::examine(location) {
            Ok(Found::Current(store)) => store.alone(false, refuse_if_used).is_ok(),
            found => matches!(found, Ok(Found::Nothing)),
        };
        if filled.is_err() && is_new && is_unused() {
            sqlite::remove(location);
            new_folders.iter().for_each(|folder| drop(std::fs::remove_dir(folder)));
        }
        filled
    }
}

/// A checked copy of a backup. An older format is migrated, which must not happen to the original.
struct Backup {
    store: Database,
    _folder: tempfile::TempDir,
}

impl Backup {
    fn unpack(file: &Path) -> Result<Self> {
        let no_room = |error: std::io::Error| {
            let folder = std::env::temp_dir();
            Error::failed(format!(
                "cannot unpack the backup in {}: {error}; set TMPDIR to a folder with room for it",
                folder.display()
            ))
        };
        let folder = tempfile::tempdir().map_err(no_room)?;
        let unpack = || -> Result<Database> {
            let (mut backup, unpacked) = (File::open(file)?, folder.path().join(sqlite::FILE));
            let copied =
                File::create(&unpacked).and_then(|mut it| std::io::copy(&mut backup, &mut it));
            copied.map_err(no_room)?;
            if check_backup(&open::reader(&unpacked)?).is_err() {
                let mut start = Vec::new();
                File::open(&unpacked)?.take(16).read_to_end(&mut start)?;
                return Err(Error::failed(format!("{}; nothing was restored", fault_of(&start))));
            }
            Database::open(folder.path()).map_err(Error)
        };
        let store = unpack().map_err(|it| it.at(file.display()))?;
        Ok(Self { store, _folder: folder })
    }
}

/// What its first bytes say of a file that has failed the check.
fn fault_of(start: &[u8]) -> &'static str {
    match start {
        [] => "this file is empty, so the backup is damaged",
        // gzip, zstd, xz, bzip2 and zip.
        [0x1F, 0x8B, ..]
        | [0x28, 0xB5, 0x2F, 0xFD, ..]
        | [0xFD, b'7', b'z', ..]
        | [b'B', b'Z', b'h', ..]
        | [b'P', b'K', 3, 4, ..] => "this file is compressed, so unpack it first",
        b"SQLite format 3\0" => {
            "this backup is damaged or cut off, or biseo backup did not write it"
        }
        _ => "this is no backup of Biseo, or its start is damaged",
    }
}

fn check_backup(db: &dyn Db) -> Result<()> {
    let noted: Vec<(String, String)> =
        db.list("SELECT name, sum FROM checksums", &[], |it| Ok((it.get(0)?, it.get(1)?)))?;
    let mut is_whole = !noted.is_empty();
    for (table, sum) in noted {
        let table = format!("\"{}\"", table.replace('"', ""));
        is_whole &= read(db, &table, |_| Ok(()))?.sum.to_string() == sum;
    }
    is_whole.then_some(()).ok_or_else(|| Error::damaged("a checksum differs"))
}

/// A server that has only been started has stored these, and stores them again.
const REMADE: [&str; 3] = ["collections", "indexed_fields", "notes"];

fn refuse_if_used(db: &dyn Db) -> Result<()> {
    for table in TABLES.into_iter().filter(|table| !REMADE.contains(table)) {
        if db.value::<i64>(&format!("SELECT 1 FROM {table} LIMIT 1"), &[])?.is_some() {
            return Err(Error::failed(format!(
                "the store to fill has {table} already, and was left as it is; name a new folder or \
                 an empty database"
            )));
        }
    }
    Ok(())
}

fn copy(from: &dyn Db, to: &dyn Db) -> Result<Vec<Checksum>> {
    if to.dialect() == Dialect::Postgres {
        to.send(&format!("LOCK {} IN EXCLUSIVE MODE", TABLES.join(", ")), &[])?;
    }
    refuse_if_used(to)?;
    REMADE.iter().try_for_each(|table| to.send(&format!("DELETE FROM {table}"), &[]))?;
    let mut sums = Vec::new();
    for table in TABLES {
        let mut insert = None;
        let sum = read(from, table, |cells| {
            let marks = || vec!["?"; cells.len()].join(", ");
            to.send(
                insert.get_or_insert_with(|| format!("INSERT INTO {table} VALUES ({})", marks())),
                cells,
            )
        })?;
        if read(to, table, |_| Ok(()))? != sum {
            return Err(Error::failed(format!("the copy of {table} differs, so none was kept")));
        }
        sums.push(sum);
    }
    memory::write::index_all(to)?;
    if to.dialect() == Dialect::Postgres {
        count_on(to)?;
    }
    Ok(sums)
}

/// PostgreSQL's counters do not follow keys that are given to them.
fn count_on(db: &dyn Db) -> Result<()> {
    let sql = "SELECT table_name::text, column_name::text FROM information_schema.columns
               WHERE table_schema = current_schema() AND is_identity = 'YES' AND table_name::text = ANY(?)";
    let counters: Vec<(String, String)> =
        db.list(sql, &[Value::list(TABLES)], |it| Ok((it.get(0)?, it.get(1)?)))?;
    counters.iter().try_for_each(|(table, column)| {
        let counter = format!("pg_get_serial_sequence('{table}', '{column}')");
        db.send(&format!("SELECT setval({counter}, max({column})) FROM {table}"), &[])
    })
}

fn read(
    db: &dyn Db,
    table: &str,
    mut visit: impl FnMut(&[Value<'_>]) -> Result<()>,
) -> Result<Checksum> {
    let mut checksum = Checksum::default();
    db.scan(&format!("SELECT * FROM {table}"), &[], |row: &dyn Row| {
        let cells = (0..row.width()).map(|column| row.cell(column)).collect::<Result<Vec<_>>>()?;
        (checksum.rows, checksum.sum) =
            (checksum.rows + 1, checksum.sum.wrapping_add(digest(&cells)));
        visit(&cells)
    })?;
    Ok(checksum)
}

/// Backups hold sums of these, so this is a stored format.
fn digest(cells: &[Value<'_>]) -> u128 {
    let mut hash = Sha256::new();
    for cell in cells {
        let (kind, bytes): (u8, &[u8]) = match cell {
            Value::Integer(number) => (1, &number.to_le_bytes()),
            Value::Text(text) => (2, text.as_bytes()),
            Value::Bytes(bytes) => (3, bytes),
            Value::Null | Value::List(_) => (0, &[]),
        };
        [&[kind][..], &(bytes.len() as u64).to_le_bytes(), bytes]
            .iter()
            .for_each(|it| hash.update(it));
    }
    hash.finalize()[..16].iter().fold(0, |sum, byte| sum << 8 | u128::from(*byte))
}

fn counted(sums: &[Checksum]) -> Copied {
    let of = |name| TABLES.iter().zip(sums).find(|it| *it.0 == name).map_or(0, |it| it.1.rows);
    let rows = sums.iter().map(|it| it.rows).sum();
    Copied { sessions: of("sessions"), records: of("records"), accounts: of("accounts"), rows }
}
