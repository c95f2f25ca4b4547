//! Values and errors on their way to and from PostgreSQL.
//!
//! Its text cannot hold NUL. So NUL is stored as U+0001 twice, and U+0001 as U+0001 U+0002, which
//! keeps the order of texts. JSON is stored as text, so its numbers stay as they were written.

use std::borrow::Cow;

use bytes::BytesMut;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};

use crate::error::{Error, Result};
use crate::sql::{Row, Value};

type Failure = Box<dyn std::error::Error + Sync + Send>;

fn escaped(text: &str) -> Cow<'_, str> {
    match text.contains('\0') || text.contains('\u{1}') {
        true => text.replace('\u{1}', "\u{1}\u{2}").replace('\0', "\u{1}\u{1}").into(),
        false => text.into(),
    }
}

fn unescaped(text: &str) -> Cow<'_, str> {
    match text.contains('\u{1}') {
        true => text.replace("\u{1}\u{1}", "\0").replace("\u{1}\u{2}", "\u{1}").into(),
        false => text.into(),
    }
}

pub(super) fn owned(value: &Value<'_>) -> Value<'static> {
    match value {
        Value::Null => Value::Null,
        Value::Integer(number) => Value::Integer(*number),
        Value::Text(text) => text.to_string().into(),
        Value::Bytes(bytes) => bytes.to_vec().into(),
        Value::List(items) => Value::list(items.iter().map(owned)),
    }
}

impl ToSql for Value<'_> {
    fn to_sql(&self, kind: &Type, out: &mut BytesMut) -> std::result::Result<IsNull, Failure> {
        match self {
            Self::Null => Ok(IsNull::Yes),
            Self::Integer(number) if *kind == Type::INT4 => {
                i32::try_from(*number)?.to_sql_checked(kind, out)
            }
            Self::Integer(number) => number.to_sql_checked(kind, out),
            Self::Text(text) => escaped(text).to_sql_checked(kind, out),
            Self::Bytes(bytes) => bytes.to_sql_checked(kind, out),
            Self::List(items) => items.to_sql_checked(kind, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl<'a> FromSql<'a> for Value<'a> {
    fn from_sql(kind: &Type, raw: &'a [u8]) -> std::result::Result<Self, Failure> {
        Ok(match *kind {
            Type::INT8 => i64::from_sql(kind, raw)?.into(),
            Type::INT4 => i64::from(i32::from_sql(kind, raw)?).into(),
            Type::BOOL => bool::from_sql(kind, raw)?.into(),
            Type::BYTEA => raw.into(),
            _ => Self::Text(unescaped(str::from_utf8(raw)?)),
        })
    }

    fn from_sql_null(_: &Type) -> std::result::Result<Self, Failure> {
        Ok(Self::Null)
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}

impl Row for tokio_postgres::Row {
    fn width(&self) -> usize {
        self.len()
    }

    fn cell(&self, column: usize) -> Result<Value<'_>> {
        Ok(self.try_get(column)?)
    }
}

impl From<tokio_postgres::Error> for Error {
    fn from(error: tokio_postgres::Error) -> Self {
        let Some(stated) = error.as_db_error() else {
            let cause = std::error::Error::source(&error).map(|it| format!(": {it}"));
            let fault = format!("{error}{}", cause.unwrap_or_default());
            // The driver tells its kinds of error apart only in words.
            let advice = if fault.contains("password missing") {
                "put the password in the URL, or in PGPASSWORD"
            } else if fault.contains("UnsupportedCertVersion") {
                "give the server an X.509 version 3 certificate, with its name as subjectAltName"
            } else if fault.contains("TLS handshake") {
                "check sslmode, sslrootcert and the host's name in the URL"
            } else {
                "check that it runs, and the URL"
            };
            return Self::failed(format!("PostgreSQL cannot be reached ({fault}); {advice}"));
        };
        // Only the message: the detail may quote a row.
        let message = stated.message();
        let advice = match *stated.code() {
            SqlState::DATA_CORRUPTED | SqlState::INDEX_CORRUPTED => return Self::damaged(message),
            SqlState::DISK_FULL => "; free some disk space there and try again",
            SqlState::INVALID_CATALOG_NAME => "; make it with CREATE DATABASE",
            SqlState::INSUFFICIENT_PRIVILEGE => "; make this user the database's owner",
            SqlState::TOO_MANY_CONNECTIONS => "; lower `connections` in the URL",
            _ => "",
        };
        Self::failed(format!("PostgreSQL says: {message}{advice}"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn escaping_loses_nothing_and_keeps_the_order(a in "[\\x00-\\x03가]{0,6}", b in "[\\x00-\\x03가]{0,6}") {
            let stored = escaped(&a);
            prop_assert!(!stored.contains('\0'));
            prop_assert_eq!(unescaped(&stored), &*a);
            prop_assert_eq!(stored.cmp(&escaped(&b)), a.cmp(&b));
        }
    }
}
