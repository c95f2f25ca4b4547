//! Opens the database file: checks whose it is, sets it up for durability, and migrates it.

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use crate::error::{Error, Result};
use crate::schema::{MIGRATIONS, Migration, known_format};
use crate::sql::Dialect;

/// "BSEO", in the file's header.
const APPLICATION_ID: i64 = 0x4253_454F;

/// How long to wait for another process's transaction.
pub(super) const LOCK_PATIENCE: Duration = Duration::from_secs(30);
/// Between tries for a lock that SQLite does not wait for.
const PAUSE: Duration = Duration::from_millis(5);

/// The connection that writes, with the file ready for use.
pub(crate) fn writer(path: &Path) -> Result<Connection> {
    let had_log = path.with_extension("db-wal").exists();
    let mut connection = at(path, OpenFlags::default())?;
    if let Err(refusal) = version(&connection) {
        // Closing would otherwise fold another version's log into its file.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log)?;
        return Err(refusal);
    }
    use_write_ahead_log(&connection)?;
    // FULL syncs the log at every commit; on macOS only `fullfsync` reaches the disk.
    connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;")?;
    migrate(&mut connection, MIGRATIONS)?;
    Ok(connection)
}

/// A second connection, so that reads do not wait for a sync.
pub(crate) fn reader(path: &Path) -> Result<Connection> {
    at(path, OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE)
}

/// Reads the format, and leaves the file and its log as they are.
pub(super) fn format(path: &Path) -> Result<usize> {
    let had_log = path.with_extension("db-wal").exists();
    let connection = reader(path)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log)?;
    version(&connection)
}

/// A file that stands alone, with no log beside it. Its caller syncs it.
pub(crate) fn backup(path: &Path) -> Result<Connection> {
    let mut connection = connect(Connection::open(path)?)?;
    connection.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF;")?;
    migrate(&mut connection, MIGRATIONS)?;
    Ok(connection)
}

pub(super) fn in_memory() -> Result<Connection> {
    let mut connection = connect(Connection::open_in_memory()?)?;
    migrate(&mut connection, MIGRATIONS)?;
    Ok(connection)
}

fn at(path: &Path, flags: OpenFlags) -> Result<Connection> {
    connect(Connection::open_with_flags(path, flags).map_err(|it| with_owner(it.into(), path))?)
}

/// Files that an administrator has made as root shut out the server's account.
#[cfg(unix)]
fn with_owner(error: Error, path: &Path) -> Error {
    use std::os::unix::fs::MetadataExt;
    match path.ancestors().find_map(|it| Some((it.display(), it.metadata().ok()?.uid()))) {
        Some((name, owner)) => Error::failed(format!(
            "{}. {name} belongs to the user with id {owner}; if that is not who runs Biseo, \
             change its owner with chown",
            error.0
        )),
        None => error,
    }
}

#[cfg(not(unix))]
fn with_owner(error: Error, _: &Path) -> Error {
    error
}

fn connect(connection: Connection) -> Result<Connection> {
    connection.busy_timeout(LOCK_PATIENCE)?;
    connection.set_prepared_statement_cache_capacity(128);
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY, true)?;
    Ok(connection)
}

/// The file's version, or a refusal if this program must not touch it.
fn version(connection: &Connection) -> Result<usize> {
    let (application, version, tables): (i64, u32, i64) = connection.query_row(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
         FROM pragma_application_id, pragma_user_version",
        [],
        |row| row.try_into(),
    )?;
    if application != APPLICATION_ID && tables > 0 {
        return Err(Error::failed(
            "this is another program's database; choose another data folder",
        ));
    }
    known_format(version as usize)
}

fn use_write_ahead_log(connection: &Connection) -> Result<()> {
    let started = Instant::now();
    loop {
        match connection.query_row("PRAGMA journal_mode = WAL", [], |row| row.get::<_, String>(0)) {
            Ok(mode) if mode == "wal" => return Ok(()),
            Ok(_) => return Err(Error::failed("the data folder must be on a local disk")),
            // Two processes that switch a new file at once get this without the usual wait.
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && started.elapsed() < LOCK_PATIENCE =>
            {
                std::thread::sleep(PAUSE);
            }
            Err(error) => return Err(error.into()),
        }
    }
}

/// Until this has worked, the file and its log keep the old pages.
pub(super) fn empty_log(connection: &Connection, patience: Duration) -> Result<()> {
    let started = Instant::now();
    // "Busy" comes as a row and not as an error, and at once if another checkpoint is running.
    while connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
        if started.elapsed() >= patience {
            return Err(Error::failed("a long read, such as a backup, still needs the old pages"));
        }
        std::thread::sleep(PAUSE);
    }
    Ok(())
}

fn migrate(connection: &mut Connection, migrations: &[Migration]) -> Result<()> {
    if version(connection)? == migrations.len() {
        return Ok(());
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Read again under the lock: another process may have migrated meanwhile.
    for migration in &migrations[version(&transaction)?..] {
        transaction.execute_batch(&migration.sql(Dialect::Sqlite))?;
    }
    let version = migrations.len();
    transaction.execute_batch(&format!(
        "PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {version};"
    ))?;
    Ok(transaction.commit()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn p11_every_commit_syncs_a_write_ahead_log() {
        let folder = tempfile::tempdir().unwrap();
        let connection = writer(&folder.path().join("biseo.db")).unwrap();
        let settings: (String, i64) = connection
            .query_row("SELECT * FROM pragma_journal_mode, pragma_synchronous", [], |row| {
                row.try_into()
            })
            .unwrap();
        assert_eq!(settings, ("wal".into(), 2));
    }

    #[test]
    fn a_log_that_a_reader_needs_does_not_pass_for_emptied() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("biseo.db");
        let (writer, reader) = (writer(&file).unwrap(), reader(&file).unwrap());
        writer.busy_timeout(Duration::ZERO).unwrap();
        reader.execute_batch("BEGIN").unwrap();
        version(&reader).unwrap();
        assert!(empty_log(&writer, Duration::ZERO).is_err());

        reader.execute_batch("COMMIT").unwrap();
        empty_log(&writer, Duration::ZERO).unwrap();
        assert_eq!(file.with_extension("db-wal").metadata().unwrap().len(), 0);
    }

    #[test]
    fn a_migration_that_fails_leaves_the_earlier_version() {
        let mut connection = in_memory().unwrap();
        let half = Migration { both: "CREATE TABLE half (a);", sqlite: "NOT SQL", postgres: "" };
        let broken = [MIGRATIONS, &[half]].concat();
        assert!(migrate(&mut connection, &broken).is_err());
        assert_eq!(version(&connection).unwrap(), MIGRATIONS.len());
        assert!(connection.prepare("SELECT * FROM half").is_err());
    }
}
