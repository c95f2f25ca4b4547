//! The `biseo` command.

mod agents;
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
use crate::args::{Cli, Command, Options};

fn main() -> ExitCode {
    let Cli { command, options } = Cli::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") {
            drop(terminal::print_json(&json!({"error": error.to_string().trim()})));
        }
        error.exit()
    });
    let as_json = options.json;
    run(command, options).unwrap_or_else(|error| {
        let message = format!("{error:#}");
        terminal::error(&message);
        if as_json {
            // If standard output is what failed, the message above is all that can be said.
            drop(terminal::print_json(&json!({"error": message})));
        }
        ExitCode::from(if error.is::<WrongUsage>() { 2 } else { 1 })
    })
}

fn run(mut command: Command, options: Options) -> anyhow::Result<ExitCode> {
    let mut app = App::new(options)?;
    let tokio = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    let outcome = tokio.block_on(async {
        let asks_a_model = !matches!(&command, Command::Eval(eval) if !eval.asks_a_model());
        if let Some(agent) = command.agent_mut() {
            *agent = app.load_agent(agent, asks_a_model).await?;
        }
        commands::run(&app, command).await
    });
    // A model that ran out of time may still be computing; nothing waits for it.
    tokio.shutdown_background();
    outcome
}
