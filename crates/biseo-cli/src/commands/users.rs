//! `users`: accounts, as the administrator. It works while a server has the store open.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use biseo::{Language, Page, Paging, worded};
use biseo_server::{Invitation, NewUser, Problem, UserChange};
use clap::{Args, Subcommand};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::app::{App, WrongUsage};
use crate::show::text::{self, BOLD, DIM, paint};
use crate::{args, show, terminal};

#[derive(Subcommand)]
pub enum Users {
    /// Make an account, and print the link at which its user chooses a password
    Add {
        /// The user name
        name: String,
        #[command(flatten)]
        details: Details,
    },
    /// List the accounts
    List,
    /// Change an account. Any --role replaces all of its roles
    Set {
        /// The user name
        name: String,
        #[command(flatten)]
        details: Details,
        /// Take all of its roles away
        #[arg(long, conflicts_with = "roles")]
        no_roles: bool,
    },
    /// Make a bearer token that acts as this user. It is shown once
    Token {
        /// The user name
        name: String,
        /// What it is for
        #[arg(long, value_name = "TEXT", default_value = "command line")]
        label: String,
        /// How many days it lasts [default: until it is revoked]
        #[arg(long, value_name = "N")]
        days: Option<u16>,
    },
    /// List a user's tokens
    Tokens {
        /// The user name
        name: String,
    },
    /// End a token at once
    Revoke {
        /// The user name
        name: String,
        /// The token's id, from `biseo users tokens`
        id: String,
    },
    /// Set a password, which is asked for or read from standard input
    Password {
        /// The user name
        name: String,
    },
    /// End a password, its sign-ins and its tokens, and print a link for a new one
    Reset {
        /// The user name
        name: String,
    },
    /// Shut a user out: their tokens, sign-ins and links end, and their data stays
    Deactivate {
        /// The user name
        name: String,
    },
    /// Let a deactivated user sign in again
    Activate {
        /// The user name
        name: String,
    },
    /// Write all that the store has of a user, as JSON Lines
    Export {
        /// The user name
        name: String,
        /// A new file [default: standard output]
        file: Option<PathBuf>,
    },
    /// Remove a user's account, sessions, records, memory and files for good
    Erase {
        /// The user name
        name: String,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
}

#[derive(Args)]
pub struct Details {
    /// A role, such as admin; repeat it for several
    #[arg(long = "role", value_name = "ROLE", value_delimiter = ',')]
    roles: Vec<String>,
    /// What the person is called
    #[arg(long, value_name = "TEXT")]
    display_name: Option<String>,
    /// The language of replies to this user [default: that of each message]
    #[arg(long, value_name = "ko|en", value_parser = args::language)]
    language: Option<Language>,
    /// This user's time zone [default: the server's]
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    time_zone: Option<String>,
}

pub async fn run(app: &App, command: Users) -> Result<()> {
    perform(app, command).await.map_err(|error| match error.downcast_ref::<Problem>() {
        Some(problem) if problem.is_invalid_input() => WrongUsage(problem.to_string()).into(),
        _ => error,
    })
}

async fn perform(app: &App, command: Users) -> Result<()> {
    let store = match command {
        Users::Export { .. } | Users::Erase { .. } => app.existing_store()?,
        _ => app.store()?,
    };
    let (users, language) = (biseo_server::Users::new(store.clone()), app.language());
    let public_url = app.settings()?.public_url.map(String::from);
    let active = |active| UserChange { active: Some(active), ..UserChange::default() };
    match command {
        Users::Add { name, details: Details { roles, display_name, language, time_zone } } => {
            let user = NewUser { name, display_name, roles, language, time_zone };
            print_link(app, &users.add(user, public_url.as_deref()).await?)
        }
        Users::Reset { name } => {
            print_link(app, &users.reset_password(&name, public_url.as_deref()).await?)
        }
        Users::Export { name, file } => super::care::export(app, &store, &name, file).await,
        Users::Erase { name, yes } => super::care::erase(app, &store, &name, yes).await,
        Users::List => print_table(app, &all(async |paging| users.list(paging).await).await?),
        Users::Tokens { name } => {
            print_table(app, &all(async |paging| users.tokens(&name, paging).await).await?)
        }
        Users::Set { name, details, no_roles } => {
            let change = UserChange {
                display_name: details.display_name,
                roles: Some(details.roles).filter(|roles| no_roles || !roles.is_empty()),
                language: details.language.map(Some),
                time_zone: details.time_zone.map(Some),
                active: None,
            };
            print_one(app, &users.change(&name, change).await?)
        }
        Users::Deactivate { name } => print_one(app, &users.change(&name, active(false)).await?),
        Users::Activate { name } => print_one(app, &users.change(&name, active(true)).await?),
        Users::Token { name, label, days } => {
            let token = users.new_token(&name, &label, days).await?;
            if app.options.json {
                return terminal::print_json(&token);
            }
            let id = &token.info.id;
            let note = worded!(
                language,
                "토큰 {id}: 지금 한 번만 보여 드려요.",
                "Token {id}, shown this once:"
            );
            terminal::note(&paint(DIM, &note));
            terminal::print(&token.token)
        }
        Users::Revoke { name, id } => {
            let revoked = users.revoke_token(&name, &id).await;
            revoked
                .with_context(|| format!("see biseo users tokens {}", text::shell_word(&name)))?;
            print_done(app, json!({"revoked": id}), language.pick("토큰을 폐기했어요.", "Revoked."))
        }
        Users::Password { name } => {
            users.set_password(&name, &read_password(language)?).await?;
            print_done(
                app,
                json!({"name": name}),
                language.pick("비밀번호를 정했어요.", "The password is set."),
            )
        }
    }
}

async fn all<T>(page: impl AsyncFn(Paging) -> Result<Page<T>, Problem>) -> Result<Vec<T>> {
    let (mut items, mut after) = (Vec::new(), None);
    loop {
        let page = page(Paging::oldest(1000).after(after)).await?;
        items.extend(page.items);
        after = page.next;
        if after.is_none() {
            return Ok(items);
        }
    }
}

/// Never from an argument, which other users of the machine can see.
fn read_password(language: Language) -> Result<String> {
    if !terminal::is_interactive() {
        let line = std::io::stdin().lines().next().transpose();
        return Ok(line.context("cannot read the password")?.unwrap_or_default());
    }
    let password = rpassword::prompt_password(language.pick("새 비밀번호: ", "New password: "))?;
    let again = rpassword::prompt_password(language.pick("한 번 더: ", "Again: "))?;
    ensure!(password == again, "the two passwords differ; nothing was changed");
    Ok(password)
}

fn print_link(app: &App, invitation: &Invitation) -> Result<()> {
    let Invitation { user, url, expires_at } = invitation;
    let mut value = json!(user);
    (value["invitation"], value["expires_at"]) = (json!(url), json!(expires_at));
    let until = expires_at.to_zoned_datetime(app.zone()).strftime("%Y-%m-%d %H:%M %Z").to_string();
    let (name, word, link) =
        (text::line(&user.name), text::shell_word(&user.name), paint(BOLD, url));
    let words = worded!(
        app.language(),
        "{name} 님은 이 링크에서 비밀번호를 정해요. {until}까지 한 번 쓸 수 있어요.\n\n  {link}\n\n프로그램에는 비밀번호가 필요 없어요: biseo users token {word}",
        "{name} chooses a password at this link, which works once, until {until}:\n\n  {link}\n\nA program needs no password: biseo users token {word}"
    );
    print_done(app, value, &words)
}

pub(super) fn print_done(app: &App, value: Value, words: &str) -> Result<()> {
    if app.options.json { terminal::print_json(&value) } else { terminal::print(words) }
}

fn print_one(app: &App, row: &impl Serialize) -> Result<()> {
    if app.options.json { terminal::print_json(row) } else { print_table(app, &[row]) }
}

fn print_table(app: &App, rows: &[impl Serialize]) -> Result<()> {
    let mut cells: Vec<Map<String, Value>> = serde_json::from_value(json!(rows))?;
    for (name, cell) in cells.iter_mut().flatten() {
        if let Some(at) = cell.as_str().filter(|_| name.ends_with("_at")) {
            let at = at.parse::<jiff::Timestamp>()?.to_zoned_datetime(app.zone());
            *cell = at.strftime("%Y-%m-%d %H:%M").to_string().into();
        }
    }
    cells.iter_mut().for_each(|row| row.retain(|_, cell| !cell.is_null()));
    if rows.is_empty() {
        return print_done(
            app,
            json!([]),
            app.language().pick("아직 없어요.", "There are none yet."),
        );
    }
    print_done(app, json!(rows), &show::table::records(&cells, app.language()))
}
