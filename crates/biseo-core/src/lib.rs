//! Events, plans, the guard and the turn machine of Biseo, with no I/O.

pub mod claim;
pub mod example;
pub mod model;
pub mod repair;
pub mod schema;
pub mod plain_answer;
pub mod record_file;

pub use biseo_when::Language;
