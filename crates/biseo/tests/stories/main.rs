//! Stories told through the public API, with a scripted model, a fixed clock and a real database.

mod actions;
mod approvals;
mod artifacts;
mod claims;
mod collections;
mod context;
mod decisions;
mod desk;
mod documents;
mod folders;
mod guard;
mod handover;
mod hostile;
mod meaning;
mod memory;
mod neighbours;
mod output;
mod python;
mod recovery;
mod retention;
mod state;
mod tools;
mod turns;
mod views;

#[path = "../../../biseo-store/tests/place/mod.rs"]
mod place;
