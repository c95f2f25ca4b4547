//! Statements and transactions on a SQLite connection.

use rusqlite::types::{Assign, ValueRef};
use rusqlite::{CachedStatement, Connection, ErrorCode, ToSql, params_from_iter};

use crate::error::{Error, Result};
use crate::sql::{Db, Dialect, Row, Value};

const ANY: &str = "= ANY(?)";

/// Stores all that `work` does, or nothing.
pub(crate) fn transact<T>(
    connection: &Connection,
    writes: bool,
    work: impl FnOnce(&dyn Db) -> Result<T>,
) -> Result<T> {
    connection.send(if writes { "BEGIN IMMEDIATE" } else { "BEGIN" }, &[])?;
    let outcome = work(connection).and_then(|value| connection.send("COMMIT", &[]).map(|()| value));
    if !connection.is_autocommit() {
        connection.send("ROLLBACK", &[])?;
    }
    outcome
}

fn prepared<'a>(connection: &'a Connection, sql: &str) -> Result<CachedStatement<'a>> {
    Ok(match sql.contains(ANY) {
        true => connection.prepare_cached(&sql.replace(ANY, "IN (SELECT value FROM json_each(?))")),
        false => connection.prepare_cached(sql),
    }?)
}

impl Db for Connection {
    fn dialect(&self) -> Dialect {
        Dialect::Sqlite
    }

    fn each(
        &self,
        sql: &str,
        params: &[Value<'_>],
        visit: &mut dyn FnMut(&dyn Row) -> Result<bool>,
    ) -> Result<()> {
        let mut statement = prepared(self, sql)?;
        let mut rows = statement.query(params_from_iter(params))?;
        while let Some(row) = rows.next()?
            && visit(row)?
        {}
        Ok(())
    }

    fn execute(&self, sql: &str, params: &[Value<'_>]) -> Result<u64> {
        Ok(prepared(self, sql)?.execute(params_from_iter(params))? as u64)
    }
}

impl Row for rusqlite::Row<'_> {
    fn width(&self) -> usize {
        self.as_ref().column_count()
    }

    fn cell(&self, column: usize) -> Result<Value<'_>> {
        Ok(match self.get_ref(column)? {
            ValueRef::Null => Value::Null,
            ValueRef::Integer(number) => number.into(),
            ValueRef::Blob(bytes) => bytes.into(),
            text => text.as_str().map_err(Error::damaged)?.into(),
        })
    }
}

impl ToSql for Value<'_> {
    fn to_sql(&self, place: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Null => place.assign_null(),
            Self::Integer(number) => number.to_sql(place),
            Self::Text(text) => text.to_sql(place),
            Self::Bytes(bytes) => bytes.to_sql(place),
            Self::List(items) => {
                let items = items.iter().map(|item| match item {
                    Self::Integer(number) => (*number).into(),
                    Self::Text(text) => (&**text).into(),
                    _ => serde_json::Value::Null,
                });
                serde_json::Value::from_iter(items).to_string().to_sql(place)
            }
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let advice = match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                return Self::damaged(error);
            }
            Some(ErrorCode::DiskFull) => "; free some disk space and try again",
            Some(ErrorCode::SystemIoFailure) => "; check that the disk works and is not full",
            Some(ErrorCode::DatabaseBusy) => "; another program keeps it locked",
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                "; check that you may write to the data folder and its files, and that the disk is not full"
            }
            _ => "",
        };
        Self::failed(format!("the store failed: {error}{advice}"))
    }
}
