//! The little that the store's code needs of a database, so that it is written once for both.
//!
//! Statements mark their parameters with `?` or `?1`, and test a list with `= ANY(?)`.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    Sqlite,
    #[cfg_attr(not(feature = "postgres"), expect(dead_code))]
    Postgres,
}

/// A connection, inside its job's transaction.
pub(crate) trait Db {
    fn dialect(&self) -> Dialect;

    /// Visits rows for as long as `visit` says true. It must not use the same connection.
    fn each(
        &self,
        sql: &str,
        params: &[Value<'_>],
        visit: &mut dyn FnMut(&dyn Row) -> Result<bool>,
    ) -> Result<()>;

    /// Says how many rows it changed.
    fn execute(&self, sql: &str, params: &[Value<'_>]) -> Result<u64>;

    /// A statement that nothing waits for. It may travel with a later one, and fail there.
    fn send(&self, sql: &str, params: &[Value<'_>]) -> Result<()> {
        self.execute(sql, params).map(drop)
    }

    /// Keeps other writers off these things until the transaction ends. A job calls it once, before
    /// it changes anything, so no two wait for each other. SQLite has one writer anyway.
    fn claim(&self, _claims: &[Claim<'_>]) -> Result<()> {
        Ok(())
    }
}

impl dyn Db + '_ {
    pub fn list<T>(
        &self,
        sql: &str,
        params: &[Value<'_>],
        mut read: impl FnMut(&dyn Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.scan(sql, params, |row| read(row).map(|item| items.push(item)))?;
        Ok(items)
    }

    pub fn scan(
        &self,
        sql: &str,
        params: &[Value<'_>],
        mut visit: impl FnMut(&dyn Row) -> Result<()>,
    ) -> Result<()> {
        self.each(sql, params, &mut |row| visit(row).map(|()| true))
    }

    /// For a statement that gives one row at most.
    pub fn one<T>(
        &self,
        sql: &str,
        params: &[Value<'_>],
        read: impl FnMut(&dyn Row) -> Result<T>,
    ) -> Result<Option<T>> {
        Ok(self.list(sql, params, read)?.pop())
    }

    /// The first column of that row.
    pub fn value<T: FromValue>(&self, sql: &str, params: &[Value<'_>]) -> Result<Option<T>> {
        self.one(sql, params, |row| row.get(0))
    }
}

/// Something that several sessions may read and change.
#[cfg_attr(not(feature = "postgres"), expect(dead_code))]
pub(crate) struct Claim<'a> {
    pub name: [&'a str; 3],
    /// Readers share a claim.
    pub changes: bool,
}

impl<'a> Claim<'a> {
    pub const OUTBOX: Self = Self { name: ["outbox", "", ""], changes: true };

    /// Its records, with their keys and timers.
    pub fn collection(agent: &'a str, collection: &'a str) -> Self {
        Self { name: ["collection", agent, collection], changes: true }
    }

    /// A user's memory, files and `user:` state; with no name, the agent's `app:` state.
    pub fn belongings(agent: &'a str, user: &'a str) -> Self {
        Self { name: ["belongings", agent, user], changes: true }
    }

    pub fn account(folded_name: &'a str) -> Self {
        Self { name: ["account", folded_name, ""], changes: true }
    }

    pub fn for_reading(self) -> Self {
        Self { changes: false, ..self }
    }
}

pub(crate) trait Row {
    fn width(&self) -> usize;
    fn cell(&self, column: usize) -> Result<Value<'_>>;
}

impl dyn Row + '_ {
    pub fn get<T: FromValue>(&self, column: usize) -> Result<T> {
        T::from_value(self.cell(column)?).ok_or_else(wrong_type)
    }

    pub fn text(&self, column: usize) -> Result<Cow<'_, str>> {
        let Value::Text(text) = self.cell(column)? else { return Err(wrong_type()) };
        Ok(text)
    }

    pub fn bytes(&self, column: usize) -> Result<Cow<'_, [u8]>> {
        let Value::Bytes(bytes) = self.cell(column)? else { return Err(wrong_type()) };
        Ok(bytes)
    }

    /// A column that holds JSON.
    pub fn json<T: DeserializeOwned>(&self, column: usize) -> Result<T> {
        Ok(serde_json::from_str(&self.text(column)?)?)
    }
}

fn wrong_type() -> Error {
    Error::damaged("a value of the wrong type")
}

/// A parameter or a cell. Only parameters are lists.
#[derive(Clone, Debug)]
pub(crate) enum Value<'a> {
    Null,
    Integer(i64),
    Text(Cow<'a, str>),
    Bytes(Cow<'a, [u8]>),
    List(Vec<Value<'a>>),
}

impl<'a> Value<'a> {
    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    pub fn json(value: &impl Serialize) -> Result<Self> {
        Ok(serde_json::to_string(value)?.into())
    }

    /// About how many bytes it takes.
    pub fn size(&self) -> usize {
        match self {
            Self::Null | Self::Integer(_) => 8,
            Self::Text(text) => text.len(),
            Self::Bytes(bytes) => bytes.len(),
            Self::List(items) => items.iter().map(Self::size).sum(),
        }
    }
}

macro_rules! params {
    ($($value:expr),* $(,)?) => { &[$($crate::sql::Value::from($value)),*] };
}
pub(crate) use params;

macro_rules! values_from {
    ($($type:ty => $convert:expr;)*) => {$(
        impl<'a> From<$type> for Value<'a> {
            fn from(value: $type) -> Self {
                $convert(value)
            }
        }
    )*};
}

values_from! {
    i64 => Value::Integer;
    u32 => |it| Value::Integer(i64::from(it));
    u64 => |it| Value::Integer(i64::try_from(it).unwrap_or(i64::MAX));
    usize => |it| Value::from(it as u64);
    bool => |it| Value::Integer(i64::from(it));
    Timestamp => |it| Value::Integer(Timestamp::as_microsecond(it));
    String => |it| Value::Text(Cow::Owned(it));
    &'a str => |it| Value::Text(Cow::Borrowed(it));
    &'a String => |it| Value::from(String::as_str(it));
    Vec<u8> => |it| Value::Bytes(Cow::Owned(it));
    &'a [u8] => |it| Value::Bytes(Cow::Borrowed(it));
}

impl<'a, T: Into<Value<'a>>> From<Option<T>> for Value<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

pub(crate) trait FromValue: Sized {
    fn from_value(value: Value<'_>) -> Option<Self>;
}

macro_rules! from_values {
    ($($type:ty: $pattern:pat => $converted:expr;)*) => {$(
        impl FromValue for $type {
            fn from_value(value: Value<'_>) -> Option<Self> {
                if let $pattern = value { $converted } else { None }
            }
        }
    )*};
}

from_values! {
    i64: Value::Integer(it) => Some(it);
    u32: Value::Integer(it) => it.try_into().ok();
    u64: Value::Integer(it) => it.try_into().ok();
    usize: Value::Integer(it) => it.try_into().ok();
    bool: Value::Integer(it) => Some(it != 0);
    Timestamp: Value::Integer(it) => Timestamp::from_microsecond(it).ok();
    String: Value::Text(it) => Some(it.into_owned());
    Vec<u8>: Value::Bytes(it) => Some(it.into_owned());
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Value<'_>) -> Option<Self> {
        if matches!(value, Value::Null) { Some(None) } else { T::from_value(value).map(Some) }
    }
}

/// Parameters that a job can own.
pub(crate) fn texts<const N: usize>(texts: [&str; N]) -> [Value<'static>; N] {
    texts.map(|text| text.to_owned().into())
}
