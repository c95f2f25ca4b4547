//! The `biseo` command.

mod agents;
mod app;
mod args;
mod commands;
mod models;
mod show;
mod terminal;

use std::process::ExitCode;

use serde_json::json;

use crate::app::{App, WrongUsage};
use crate::args::{Cli, Command, Options};
use crate::show::text::without_passwords;

fn main() -> ExitCode {
    let Cli { command, options } = Cli::read().unwrap_or_else(|error| {
        let message = without_passwords(&error.to_string());
        if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") {
            drop(terminal::print_json(&json!({"error": message.trim()})));
        }
        if error.use_stderr() && message != error.to_string() {
            terminal::error(message.trim().trim_start_matches("error: "));
            std::process::exit(error.exit_code());
        }
        error.exit()
    });
    let as_json = options.json;
    run(command, options).unwrap_or_else(|error| {
        let message = without_passwords(&format!("{error:#}"));
        terminal::error(&message);
        if as_json {
            // If standard output is what failed, the message above is all that can be said.
            drop(terminal::print_json(&json!({"error": message})));
        }
        ExitCode::from(if error.is::<WrongUsage>() { 2 } else { 1 })
    })
}

fn run(mut command: Command, options: Options) -> anyhow::Result<ExitCode> {
    let tokio = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
    let outcome = tokio.block_on(async {
        if let Command::Doctor(doctor) = command {
            return commands::doctor::run(options, doctor).await;
        }
        let mut app = App::new(options)?;
        let asks_a_model = !matches!(&command, Command::Eval(eval) if !eval.asks_a_model());
        if let Some(agent) = command.agent_mut() {
            *agent = app.load_agent(agent, asks_a_model).await?;
        }
        commands::run(&app, command).await
    });
    tokio.block_on(biseo::host::close_mcp_connections());
    // A model that ran out of time may still be computing; nothing waits for it.
    tokio.shutdown_background();
    outcome
}
