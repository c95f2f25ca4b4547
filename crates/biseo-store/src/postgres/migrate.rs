//! Checks the server, and brings its tables up to date.

use super::connection::{Connection, Transaction};
use super::settings::Settings;
use crate::error::{Error, Result};
use crate::schema::{MIGRATIONS, TABLES, known_format};
use crate::sql::{Claim, Db, Dialect, Value, params};

const HAS_TABLE: &str =
    "SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename::text = ANY(?)";

pub(super) fn migrate(settings: &Settings, may_be_new: bool) -> Result<()> {
    let connection = Connection::patient(settings)?;
    let found = format(&connection)?;
    if found == MIGRATIONS.len() {
        return Ok(());
    }
    if found == 0 && !may_be_new {
        return Err(Error::failed(
            "there is no store in this database; check its name, and the schema in the URL",
        ));
    }
    connection.transact(Transaction::Write, |_| bring_up_to_date(&connection, settings))
}

pub(super) fn examine(settings: &Settings) -> Result<usize> {
    let connection = Connection::patient(settings)?;
    let found = format(&connection)?;
    if found == 0 {
        // Only trying shows all that the server would refuse. Nothing of it is committed.
        connection.script("BEGIN")?;
        bring_up_to_date(&connection, settings)?;
        connection.script("ROLLBACK")?;
    }
    Ok(found)
}

fn bring_up_to_date(connection: &Connection, settings: &Settings) -> Result<()> {
    let db: &dyn Db = connection;
    check_server(db)?;
    db.claim(&[Claim { name: ["migration", "", ""], changes: true }])?;
    // Only where it is missing, since even IF NOT EXISTS needs the right to make one.
    if let Some(schema) = &settings.schema {
        let sql = "SELECT 1 FROM pg_namespace WHERE format('\"%s\"', nspname) = ?";
        if db.value::<i64>(sql, params![schema])?.is_none() {
            connection.script(&format!("CREATE SCHEMA {schema}"))?;
        }
    }
    // Read again under the lock: another node may have migrated meanwhile.
    let done = format(db)?;
    if done == 0 {
        refuse_anothers_tables(db)?;
        // A table with no key cannot be updated while it is published for logical replication.
        connection.script(
            "CREATE TABLE biseo_format (version BIGINT PRIMARY KEY);
                 INSERT INTO biseo_format VALUES (0);",
        )?;
    }
    for migration in &MIGRATIONS[done..] {
        connection.script(&migration.sql(Dialect::Postgres))?;
    }
    db.send("UPDATE biseo_format SET version = ?", params![MIGRATIONS.len()])
}

fn format(db: &dyn Db) -> Result<usize> {
    if db.value::<i64>(HAS_TABLE, &[Value::list(["biseo_format"])])?.is_none() {
        return Ok(0);
    }
    let version = db.value("SELECT version FROM biseo_format", &[])?;
    known_format(version.ok_or_else(|| Error::damaged("its format is not noted"))?)
}

fn check_server(db: &dyn Db) -> Result<()> {
    let sql = "SELECT current_setting('server_version_num')::bigint >= 150000
                      AND current_setting('server_encoding') = 'UTF8'";
    match db.value(sql, &[])? {
        Some(true) => Ok(()),
        _ => Err(Error::failed(
            "Biseo needs PostgreSQL 15 or later, and a database that was made with ENCODING 'UTF8'",
        )),
    }
}

fn refuse_anothers_tables(db: &dyn Db) -> Result<()> {
    match db.value::<i64>(HAS_TABLE, &[Value::list(TABLES)])? {
        None => Ok(()),
        Some(_) => Err(Error::failed(
            "another program has tables of the same names here; use another database, or add \
             ?schema=biseo to the URL",
        )),
    }
}
