//! The command line.

use std::path::PathBuf;

use biseo::Language;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum};
use clap_complete::Shell;
use jiff::Timestamp;
use jiff::fmt::temporal::{DateTimeParser, Pieces, PiecesOffset};
use jiff::tz::{Offset, TimeZone};

use crate::commands::artifacts::Artifacts;
use crate::commands::care::Care;
use crate::commands::decide::Decide;
use crate::commands::doctor::Doctor;
use crate::commands::documents::Documents;
use crate::commands::eval::{Case, Eval};
use crate::commands::mail::Mail;
use crate::commands::mcp::Mcp;
use crate::commands::memory::Memory;
use crate::commands::session::WholeSession;
use crate::commands::state::State;
use crate::commands::users::Users;
use crate::models::ModelSpec;

/// AI agents that do real work: the model proposes, code decides, you confirm.
#[derive(Parser)]
#[command(name = "biseo", bin_name = "biseo", version, after_help = EXAMPLE)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub options: Options,
}

const EXAMPLE: &str = "Try:
  biseo run schedule \"다음 주 화요일 세 시에 민수랑 회의\"
  biseo run schedule \"Lunch with Alice on Friday at noon\"
  biseo web
  biseo doctor    # if something does not work";

const INSTALLING: &str = "To turn it on:
  bash        add to ~/.bashrc: source <(biseo completions bash)
  zsh         add to ~/.zshrc, after compinit: source <(biseo completions zsh)
  fish        biseo completions fish > ~/.config/fish/completions/biseo.fish
  powershell  add to $PROFILE: biseo completions powershell | Out-String | Invoke-Expression";

impl Cli {
    /// This process's arguments. For `doctor`, a bad `--model` is one more fault to report.
    pub fn read() -> Result<Self, clap::Error> {
        let matches = Self::without_empty_variables().try_get_matches();
        let cli = matches.and_then(|it| Self::from_arg_matches(&it));
        cli.or_else(|error| Self::doctor_with_bad_model().ok_or(error))
    }

    /// Compose and CI give an unset variable as an empty one. For the store that stays an error,
    /// which is better than using another.
    fn without_empty_variables() -> clap::Command {
        Self::command().mut_args(|arg| {
            let is_empty = arg.get_env().and_then(std::env::var_os).is_some_and(|it| it.is_empty());
            if is_empty && arg.get_id() != "data" { arg.env(None) } else { arg }
        })
    }

    fn doctor_with_bad_model() -> Option<Self> {
        let any_text = |_: &str| Ok::<_, std::convert::Infallible>(ModelSpec::default());
        let lenient =
            Self::without_empty_variables().mut_arg("model", |it| it.value_parser(any_text));
        let matches = lenient.try_get_matches().ok()?;
        let spec = matches.get_raw("model")?.next()?.to_str()?;
        let mut cli = Self::from_arg_matches(&matches).ok()?;
        let Command::Doctor(doctor) = &mut cli.command else { return None };
        let advice = spec.parse::<ModelSpec>().err()?;
        doctor.model_fault = Some(format!("{spec:?} names no model; {advice}"));
        cli.options.model = None;
        Some(cli)
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Options of every command")]
pub struct Options {
    /// The store: a folder, or a postgres:// URL [default: the platform's data folder]
    #[arg(long, global = true, env = "BISEO_DATA", hide_env_values = true, value_name = "DIR|URL")]
    pub data: Option<PathBuf>,
    /// The model: local (the matcher, which learns from examples, and then a small chat model),
    /// matcher, local/REPO_OR_PATH, or PROVIDER/NAME with openai, anthropic, gemini, ollama or
    /// openai-chat. matcher+SPEC asks the matcher first [default: local]
    #[arg(long, global = true, env = "BISEO_MODEL", hide_env_values = true, value_name = "SPEC")]
    pub model: Option<ModelSpec>,
    /// What answers typed questions, such as where a mail goes: the small classifier Laya, or the
    /// chat model of --model [default: laya]
    #[arg(
        long,
        global = true,
        env = "BISEO_ENGINE",
        hide_env_values = true,
        value_name = "laya|chat",
        hide_possible_values = true
    )]
    pub engine: Option<Engine>,
    /// A Laya checkpoint, instead of the published ones
    #[arg(
        long,
        global = true,
        env = "BISEO_CHECKPOINT",
        hide_env_values = true,
        value_name = "REPO_OR_DIR"
    )]
    pub checkpoint: Option<String>,
    /// Run Laya in 8-bit integers, which is faster and moves its probabilities a little
    #[arg(long, global = true, env = "BISEO_QUANTISED", hide_env_values = true, alias = "quantized", value_parser = clap::builder::FalseyValueParser::new())]
    pub quantised: bool,
    /// Who is asking [default: your login name]
    #[arg(long, global = true, env = "BISEO_USER", hide_env_values = true, value_name = "NAME")]
    pub user: Option<String>,
    /// The moment that dates are counted from, such as 2026-07-08T09:00:00+09:00 [default: now]
    #[arg(long, global = true, env = "BISEO_NOW", hide_env_values = true, value_name = "RFC3339", value_parser = moment)]
    pub now: Option<Moment>,
    /// Your time zone, such as Asia/Seoul [default: the offset of --now, or the system's]
    #[arg(long, global = true, env = "BISEO_TZ", hide_env_values = true, value_name = "ZONE", value_parser = zone, allow_hyphen_values = true)]
    pub tz: Option<TimeZone>,
    /// The language of replies [default: that of the message]
    #[arg(long, global = true, env = "BISEO_LANG", hide_env_values = true, value_name = "ko|en", value_parser = language)]
    pub lang: Option<Language>,
    /// Where your records are seen: in all your sessions, or only the one that made them
    #[arg(
        long,
        global = true,
        env = "BISEO_RECORD_SCOPE",
        hide_env_values = true,
        value_name = "SCOPE",
        default_value = "user"
    )]
    pub record_scope: RecordScope,
    /// A TOML settings file, for what no option gives
    #[arg(long, global = true, env = "BISEO_CONFIG", hide_env_values = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Offer only tools that read, and carry out no approval, import or undo
    #[arg(long, global = true)]
    pub read_only: bool,
    /// Print JSON instead of text
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Send an agent one message
    Run(Run),
    /// Talk with an agent
    Chat {
        /// A shipped agent, such as schedule, or a folder
        agent: String,
        #[command(flatten)]
        session: SessionChoice,
        /// Go on from this file if it exists, and save to it after each turn
        #[arg(long, value_name = "FILE")]
        state: Option<PathBuf>,
    },
    /// Start your own agent from a working one, in a new folder
    New {
        /// The folder, which is made if need be
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    /// Print the JSON Schema of agent.yaml
    Schema,
    /// Open the web UI for yourself, on this machine
    Web(Serve),
    /// Serve the web UI and the HTTP API to a team
    Serve(Serve),
    /// Manage the accounts of a server
    #[command(subcommand)]
    Users(Users),
    #[command(flatten)]
    Care(Care),
    /// List the changes that wait for your yes
    Approvals,
    /// Carry out a change that waits
    Approve {
        /// The approval's id, from `biseo approvals`
        id: String,
    },
    /// Turn down a change that waits
    Reject {
        /// The approval's id, from `biseo approvals`
        id: String,
        /// Why, for the agent to read
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Reverse a change, unless its records have changed since
    Undo {
        /// The receipt's id, which was printed with the change
        receipt: String,
    },
    /// List your outside actions whose outcome is unknown
    Actions,
    /// Say whether an action with an unknown outcome took effect
    Settle {
        /// The action's id, from `biseo actions`
        id: String,
        /// What you found in the outside system
        finding: Finding,
        /// What else you found, for the agent to read
        #[arg(long, value_name = "TEXT")]
        note: Option<String>,
    },
    /// Offer an agent's tools to an MCP client, on standard input and output
    Mcp(Mcp),
    /// Show every step of a session
    Trace {
        /// A shipped agent, such as schedule, or a folder
        agent: String,
        /// The session [default: your latest]
        #[arg(long, value_name = "ID")]
        session: Option<String>,
    },
    /// Run an agent's test cases, and grade what it has stored and said
    Eval(Eval),
    /// Turn a session, or an ADK evaluation set, into a test case for `biseo eval`
    Case(Case),
    /// List an agent's tools
    Tools {
        /// A shipped agent, such as schedule, or a folder
        agent: String,
    },
    /// List, import or export an agent's records
    #[command(subcommand)]
    Records(Records),
    /// List, add, remove or search the documents that an agent answers from
    #[command(subcommand)]
    Documents(Documents),
    /// List your newest notifications, and mark them as seen
    Notifications,
    /// Export or import a session's state
    #[command(subcommand)]
    State(State),
    /// Export or import a whole session: its conversation and its state
    #[command(subcommand)]
    Session(WholeSession),
    /// List, search, add to or remove what an agent remembers of you
    #[command(subcommand)]
    Memory(Memory),
    /// List, upload, download or delete a session's files
    #[command(subcommand)]
    Artifacts(Artifacts),
    /// Answer typed questions (yes or no, a choice, a score) about texts or JSON
    Decide(Decide),
    /// Strip a mail of quotes and signatures, or file a mailbox as tickets
    #[command(subcommand)]
    Mail(Mail),
    /// Show the date that a Korean or English phrase stands for
    When {
        /// The phrase, such as "next Tuesday at 3" or "담주 화욜 세시반"
        text: String,
    },
    /// Turn a text into JSON, and save nothing
    Extract {
        /// The text
        text: String,
        /// A JSON Schema for the answer [default: the text's schedule requests]
        #[arg(long, value_name = "FILE")]
        schema: Option<PathBuf>,
    },
    /// Check the settings, store, agents and models, and say how to fix each fault
    Doctor(Doctor),
    /// Print the script that lets your shell complete commands and options
    #[command(after_help = INSTALLING)]
    Completions {
        /// Your shell
        shell: Shell,
    },
}

impl Command {
    /// Its AGENT, if it takes exactly one.
    pub fn agent_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Run(Run { agent, .. })
            | Self::Chat { agent, .. }
            | Self::Trace { agent, .. }
            | Self::Eval(Eval { agent, .. })
            | Self::Case(Case { agent, .. })
            | Self::Tools { agent } => Some(agent),
            Self::Records(
                Records::List { of, .. } | Records::Import { of, .. } | Records::Export { of, .. },
            ) => Some(&mut of.agent),
            Self::Mcp(mcp) => Some(&mut mcp.agent),
            Self::State(State::Export { agent, .. } | State::Import { agent, .. })
            | Self::Session(
                WholeSession::Export { agent, .. } | WholeSession::Import { agent, .. },
            )
            | Self::Memory(
                Memory::List { agent, .. }
                | Memory::Search { agent, .. }
                | Memory::Add { agent, .. }
                | Memory::Forget { agent, .. },
            ) => Some(agent),
            Self::Artifacts(command) => Some(command.agent_mut()),
            Self::Documents(command) => Some(command.agent_mut()),
            Self::New { .. }
            | Self::Notifications
            | Self::Actions
            | Self::Settle { .. }
            | Self::Schema
            | Self::Doctor(_)
            | Self::Completions { .. }
            | Self::Web(_)
            | Self::Serve(_)
            | Self::Users(_)
            | Self::Care(_)
            | Self::Approvals
            | Self::Approve { .. }
            | Self::Reject { .. }
            | Self::Undo { .. }
            | Self::Decide(_)
            | Self::Mail(_)
            | Self::When { .. }
            | Self::Extract { .. } => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Engine {
    Laya,
    Chat,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Finding {
    Done,
    NotDone,
}

#[derive(Args)]
pub struct Run {
    /// A shipped agent, such as schedule, or a folder
    pub agent: String,
    /// What you want
    pub message: String,
    #[command(flatten)]
    pub session: SessionChoice,
    /// Make a retry safe: the same KEY again returns the first result
    #[arg(long, value_name = "KEY")]
    pub request_id: Option<String>,
    /// Say yes in advance to what this message leads to
    #[arg(long, short)]
    pub yes: bool,
}

#[derive(Args)]
pub struct Serve {
    /// Shipped agents or folders [default: those in the settings, or all that are shipped]
    #[arg(value_name = "AGENT")]
    pub agents: Vec<String>,
    /// The address and port to listen on; port 0 picks a free one [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDR")]
    pub listen: Option<String>,
}

#[derive(Args)]
pub struct SessionChoice {
    /// The session, which is created on first use [default: a new one]
    #[arg(long, value_name = "ID")]
    pub session: Option<String>,
    /// Go on with your latest session
    #[arg(long = "continue", short, conflicts_with = "session")]
    pub continue_latest: bool,
}

#[derive(Subcommand)]
pub enum Records {
    /// Show the records that you may see
    List {
        #[command(flatten)]
        of: CollectionChoice,
        /// See them as this session does
        #[arg(long, value_name = "ID")]
        session: Option<String>,
    },
    /// Store the rows of a JSON, JSON Lines, CSV, Excel or calendar file, all or none
    Import {
        #[command(flatten)]
        of: CollectionChoice,
        /// The file, or - for standard input
        file: PathBuf,
        /// Store them without asking
        #[arg(long, short)]
        yes: bool,
        /// The session that they are made in [default: a new one]
        #[arg(long, value_name = "ID")]
        session: Option<String>,
    },
    /// Write the records that you may see to a file
    Export {
        #[command(flatten)]
        of: CollectionChoice,
        /// The file [default: standard output]
        file: Option<PathBuf>,
        /// json, jsonl, csv, xlsx, or the collection's own, such as ics [default: by the file's
        /// extension, or json]
        #[arg(long)]
        format: Option<String>,
    },
}

#[derive(Args)]
pub struct CollectionChoice {
    /// A shipped agent, such as schedule, or a folder
    pub agent: String,
    /// Its collection, such as schedules
    pub collection: String,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum RecordScope {
    User,
    Session,
}

/// An instant, with the offset that it was written in unless that was `Z`.
#[derive(Clone, Copy)]
pub struct Moment {
    pub instant: Timestamp,
    pub offset: Option<Offset>,
}

fn moment(text: &str) -> Result<Moment, String> {
    let advice = |_| "write it with an offset, like 2026-07-08T09:00:00+09:00".to_owned();
    let offset = match Pieces::parse(text).map_err(advice)?.offset() {
        Some(PiecesOffset::Numeric(numeric)) => Some(numeric.offset()),
        _ => None,
    };
    Ok(Moment { instant: text.parse().map_err(advice)?, offset })
}

pub fn zone(text: &str) -> Result<TimeZone, String> {
    let advice = |_| "use an IANA name such as Asia/Seoul, or an offset such as +09:00".into();
    DateTimeParser::new().parse_time_zone(text).map_err(advice)
}

pub fn language(text: &str) -> Result<Language, String> {
    match text.to_ascii_lowercase().as_str() {
        "ko" => Ok(Language::Korean),
        "en" => Ok(Language::English),
        _ => Err("use ko or en".into()),
    }
}
