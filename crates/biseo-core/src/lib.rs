//! Events, plans, the guard and the turn machine of Biseo, with no I/O.

pub mod example;
pub mod model;

pub use biseo_when::Language;
