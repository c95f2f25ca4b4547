//! Results as text for people.

pub mod table;
pub mod text;
pub mod trace;
pub mod turn;
