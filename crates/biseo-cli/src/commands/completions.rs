//! `completions`: the script that lets a shell complete commands and options.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use crate::app::App;
use crate::args::Cli;
use crate::terminal;

pub fn print(app: &App, shell: Shell) -> Result<()> {
    // Into memory first, since the generator panics when a pipe is closed.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "biseo", &mut script);
    match app.options.json {
        true => terminal::print_json(&json!({"script": String::from_utf8(script)?})),
        false => terminal::print_bytes(&script),
    }
}
