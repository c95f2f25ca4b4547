//! The binary, driven as a script would drive it.

mod commands;
mod processes;
mod real_models;
mod rig;
