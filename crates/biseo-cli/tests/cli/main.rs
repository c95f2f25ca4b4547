//! The binary, driven as a script would drive it.

mod commands;
mod completions;
mod doctor;
mod frozen;
mod memory;
mod outside;
mod processes;
mod real_folders;
mod real_models;
mod rig;
#[cfg(unix)]
mod server;
mod snapshots;
mod state;
