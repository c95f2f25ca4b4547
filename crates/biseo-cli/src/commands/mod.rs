//! What each command does.

pub mod artifacts;
pub mod care;
mod chat;
mod chat_file;
mod completions;
pub mod decide;
pub mod doctor;
pub mod documents;
pub mod eval;
mod export;
mod inspect;
pub mod mail;
pub mod mcp;
pub mod memory;
mod new;
mod notifications;
mod read;
mod records;
mod serve;
pub mod session;
pub mod state;
mod turns;
pub mod users;
mod watch;

use std::io::Read;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::app::App;
use crate::args::{Command, Finding};

/// The most that is read from a file, which is also the limit of an import.
const MAX_FILE_BYTES: u64 = 32 << 20;

pub async fn run(app: &App, command: Command) -> Result<ExitCode> {
    match command {
        Command::Run(run) => return turns::run(app, run).await,
        Command::Approve { id } => return turns::approve(app, &id).await,
        Command::Reject { id, reason } => return turns::reject(app, &id, reason.as_deref()).await,
        Command::Undo { receipt } => return turns::undo(app, &receipt).await,
        Command::Settle { id, finding, note } => {
            return turns::settle(app, &id, finding == Finding::Done, note.as_deref()).await;
        }
        Command::Eval(options) => return eval::run(app, options).await,
        Command::Decide(options) => return decide::run(app, options).await,
        Command::Mail(command) => return mail::run(app, command).await,
        Command::Care(command) => return care::run(app, command).await,
        Command::Doctor(options) => return doctor::run(app.options.clone(), options).await,
        Command::Completions { shell } => completions::print(app, shell)?,
        Command::Case(options) => eval::case(app, options).await?,
        Command::Actions => inspect::actions(app).await?,
        Command::Mcp(options) => mcp::serve(app, options).await?,
        Command::Records(command) => return records::run(app, command).await,
        Command::Documents(command) => return documents::run(app, command).await,
        Command::Notifications => notifications::list(app).await?,
        Command::State(command) => state::run(app, command).await?,
        Command::Session(command) => session::run(app, command).await?,
        Command::Chat { agent, session, state } => chat::chat(app, &agent, &session, state).await?,
        Command::Memory(command) => return memory::run(app, command).await,
        Command::Artifacts(command) => artifacts::run(app, command).await?,
        Command::Web(options) => serve::web(app, options).await?,
        Command::Serve(options) => serve::team(app, options).await?,
        Command::Users(command) => users::run(app, command).await?,
        Command::New { folder } => new::new(app, &folder)?,
        Command::Schema => new::schema()?,
        Command::Approvals => inspect::approvals(app).await?,
        Command::Trace { agent, session } => {
            inspect::trace(app, &agent, session.as_deref()).await?
        }
        Command::Tools { agent } => inspect::tools(app, &agent)?,
        Command::When { text } => read::when(app, &text)?,
        Command::Extract { text, schema } => read::extract(app, &text, schema.as_deref()).await?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The bytes of a file, or of standard input for `-`.
fn read_file(path: &Path) -> Result<Vec<u8>> {
    read_up_to(path, MAX_FILE_BYTES)
}

fn read_up_to(path: &Path, most: u64) -> Result<Vec<u8>> {
    let read = || {
        let source: Box<dyn Read> = match path == Path::new("-") {
            true => Box::new(std::io::stdin()),
            false => Box::new(std::fs::File::open(path)?),
        };
        let mut bytes = Vec::new();
        source.take(most + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = read().with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(
        bytes.len() as u64 <= most,
        "{} is larger than {} MB; split it up",
        path.display(),
        most >> 20
    );
    Ok(bytes)
}
