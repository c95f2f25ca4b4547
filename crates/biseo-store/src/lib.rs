//! The store of Biseo, on SQLite or PostgreSQL. Programs reach it through the `biseo` crate.

mod accounts;
mod artifacts;
mod backend;
mod care;
mod catalog;
mod commit;
mod database;
mod error;
mod holding;
mod location;
mod mailbox;
mod memory;
mod paging;
#[cfg(feature = "postgres")]
mod postgres;
mod records;
mod schema;
mod sessions;
mod sql;
mod sqlite;
mod vectors;

pub use care::{Copied, Erased, Filled, Verified};
pub use database::{Database, Found};
pub use location::is_url;
