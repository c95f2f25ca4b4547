//! The stores of Biseo. Programs reach them through the `biseo` crate.

mod sqlite;

pub use sqlite::Sqlite;
