//! Opens the database file: checks whose it is, sets it up for durability, and migrates it.

use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::config::DbConfig;
use rusqlite::functions::FunctionFlags;
use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use super::error::{Error, Result};

/// The store's version is the number of these that have run. A released one is never edited.
const MIGRATIONS: &[&str] = &[
    include_str!("migrations/0001_core.sql"),
    include_str!("migrations/0002_server.sql"),
    include_str!("migrations/0003_memory.sql"),
    include_str!("migrations/0004_actions.sql"),
    include_str!("migrations/0005_indexes.sql"),
    include_str!("migrations/0006_notifications.sql"),
];

/// "BISE", in the file's header.
const APPLICATION_ID: i64 = 0x4249_5345;

/// How long to wait for another process's transaction.
const LOCK_PATIENCE: Duration = Duration::from_secs(30);

/// The connection that writes, with the file ready for use.
pub(super) fn writer(path: &Path) -> Result<Connection> {
    let had_log = path.with_extension("db-wal").exists();
    let mut connection = connect(Connection::open(path)?)?;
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
pub(super) fn reader(path: &Path) -> Result<Connection> {
    connect(Connection::open(path)?)
}

pub(super) fn in_memory() -> Result<Connection> {
    let mut connection = connect(Connection::open_in_memory()?)?;
    migrate(&mut connection, MIGRATIONS)?;
    Ok(connection)
}

fn connect(connection: Connection) -> Result<Connection> {
    connection.busy_timeout(LOCK_PATIENCE)?;
    connection.set_prepared_statement_cache_capacity(128);
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_FKEY, true)?;
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    connection.create_scalar_function("folded_contains", 2, flags, |call| {
        let (text, part) = (call.get::<String>(0)?, call.get::<String>(1)?);
        Ok(biseo_core::text::fold(&text).contains(&part))
    })?;
    connection.create_scalar_function("folded_contains_any", 2, flags, |call| {
        let parts = call.get_or_create_aux(1, |list| {
            serde_json::from_slice::<Vec<String>>(list.as_bytes().unwrap_or_default())
        })?;
        let text = call.get_raw(0).as_str();
        Ok(text.is_ok_and(|text| biseo_core::text::contains_any(text, &*parts)))
    })?;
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
    let (version, known) = (version as usize, MIGRATIONS.len());
    if application != APPLICATION_ID && tables > 0 {
        return Err(Error::failed(
            "this is another program's database; choose another data folder",
        ));
    }
    if version > known {
        return Err(Error::failed(format!(
            "this store was written by a newer version of Biseo (format {version}; this version \
             reads up to {known}); it was left untouched, so upgrade Biseo to open it"
        )));
    }
    Ok(version)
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
                std::thread::sleep(Duration::from_millis(5));
            }
            Err(error) => return Err(error.into()),
        }
    }
}

fn migrate(connection: &mut Connection, migrations: &[&str]) -> Result<()> {
    if version(connection)? == migrations.len() {
        return Ok(());
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Read again under the lock: another process may have migrated meanwhile.
    for migration in &migrations[version(&transaction)?..] {
        transaction.execute_batch(migration)?;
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
    fn the_first_formats_sessions_get_their_title_time_and_progress() {
        let mut connection = connect(Connection::open_in_memory().unwrap()).unwrap();
        migrate(&mut connection, &MIGRATIONS[..1]).unwrap();
        let first_format = r#"
            INSERT INTO sessions VALUES (1, 'a', 'u', 'ended', 4, 1, 30), (2, 'a', 'u', 'cut off', 1, 1, NULL);
            INSERT INTO events VALUES
                (1, 1, 10, '{"started":{"input":{"direct":{"tool":"undo"}}}}'), (1, 2, 20, '{"finished":{}}'),
                (1, 3, 30, '{"started":{"input":{"message":"회의"}}}'), (1, 4, 40, '{"finished":{}}'),
                (2, 1, 50, '{"started":{"input":{"direct":{"tool":"undo"}}}}');
            INSERT INTO receipts VALUES (1, 'r', 'a', 'u', NULL, '{"session":{"id":"ended"}}');"#;
        connection.execute_batch(first_format).unwrap();
        migrate(&mut connection, MIGRATIONS).unwrap();
        let text = |sql| connection.query_row(sql, [], |row| row.get::<_, String>(0)).unwrap();
        assert_eq!(
            text(
                "SELECT json_group_array(json_array(title, updated_at, running) ORDER BY key) FROM sessions"
            ),
            r#"[["회의",30,0],[null,50,1]]"#
        );
        assert_eq!(text("SELECT session FROM receipts"), "ended");
    }

    #[test]
    fn a_migration_that_fails_leaves_the_earlier_version() {
        let mut connection = in_memory().unwrap();
        let broken = [MIGRATIONS, &["CREATE TABLE half (a); NOT SQL"]].concat();
        assert!(migrate(&mut connection, &broken).is_err());
        assert_eq!(version(&connection).unwrap(), MIGRATIONS.len());
        assert!(connection.prepare("SELECT * FROM half").is_err());
    }
}
