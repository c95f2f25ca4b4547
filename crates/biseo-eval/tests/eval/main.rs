//! The evaluator, through its public API, on a small agent with scripted models.

mod cases;
mod desk;
mod drafts;
mod grading;
mod recordings;
mod reports;
mod stories;
