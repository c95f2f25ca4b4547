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

/// An error may quote a database's URL that was put in the wrong place.
fn without_passwords(message: &str) -> String {
    let hide = |word: &str| {
        // Taken for a path, it has lost a slash.
        let (scheme, rest) = word.split_once(":/").filter(|it| it.0.contains("postgres"))?;
        let may_have_one = rest.contains('@') || rest.contains("password=");
        let end = word.trim_end_matches(|c: char| c.is_whitespace() || "'\";:,".contains(c)).len();
        may_have_one.then(|| format!("{scheme}://…{}", &word[end..]))
    };
    let words = message.split_inclusive(char::is_whitespace);
    words.map(|word| hide(word).unwrap_or_else(|| word.into())).collect()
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
