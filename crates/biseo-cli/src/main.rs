//! The `biseo` command.

mod app;
mod args;
mod commands;
mod models;
mod show;
mod terminal;

use std::process::ExitCode;

use clap::Parser;
use serde_json::json;

use crate::app::{App, WrongUsage};
use crate::args::Cli;

fn main() -> ExitCode {
    let Cli { command, options } = Cli::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") {
            drop(terminal::print_json(&json!({"error": error.to_string().trim()})));
        }
        error.exit()
    });
    let app = App::new(options);
    let outcome = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .build()
        .map_err(Into::into)
        .and_then(|tokio| {
            let outcome = tokio.block_on(commands::run(&app, command));
            // A model that ran out of time may still be computing; nothing waits for it.
            tokio.shutdown_background();
            outcome
        });
    outcome.unwrap_or_else(|error| {
        let message = format!("{error:#}");
        terminal::error(&message);
        if app.options.json {
            // If standard output is what failed, the message above is all that can be said.
            drop(terminal::print_json(&json!({"error": message})));
        }
        ExitCode::from(if error.is::<WrongUsage>() { 2 } else { 1 })
    })
}
