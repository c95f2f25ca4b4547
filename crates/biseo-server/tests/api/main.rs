//! The server through real HTTP on loopback, with the schedule agent and a real store.

mod accounts;
mod adk;
mod bodies;
mod browser;
mod data;
mod isolation;
mod limits;
mod memory;
mod office;
mod oidc;
mod settings;
mod streams;
mod turns;

#[path = "../../../biseo-store/tests/place/mod.rs"]
mod place;
