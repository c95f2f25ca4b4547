//! Events, plans, the guard and the turn machine of Biseo, with no I/O.
//!
//! This crate is internal. Programs use `biseo`, and only what that re-exports is stable.

pub mod account;
pub mod artifact;
pub mod assessment;
pub mod catalog;
pub mod claim;
pub mod document;
pub mod event;
pub mod example;
pub mod filter;
pub mod guard;
pub mod history;
pub mod id;
pub mod index;
pub mod judge;
pub mod limits;
pub mod machine;
pub mod meaning;
pub mod memory;
pub mod model;
pub mod notification;
mod outline;
pub mod page;
pub mod phrases;
pub mod plain_answer;
pub mod plan;
pub mod question;
pub mod record;
pub mod record_file;
pub mod repair;
pub mod schema;
pub mod state_file;
pub mod store;
pub mod text;
pub mod trace;
pub mod transcript;
pub mod view;

pub use biseo_when::Language;
