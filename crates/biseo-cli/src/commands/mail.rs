//! `mail clean` and `mail triage`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use biseo::mail::{self, Mailbox};
use biseo::{Language, worded};
use biseo_agents::mail::{Filed, Triage};
use clap::Subcommand;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::app::{App, WrongUsage};
use crate::show::text::{self, BAD, CAUTION, DIM, GOOD, paint};
use crate::terminal;

const MAX_MAIL_BYTES: u64 = 64 << 20;
const MAX_FAILURES_IN_A_ROW: usize = 5;

#[derive(Subcommand)]
pub enum Mail {
    /// Print a mail without its quoted history, signature and disclaimers
    Clean {
        /// An .eml file or a plain-text body, or - for standard input
        file: PathBuf,
    },
    /// File one ticket for each mail that has none
    Triage {
        /// A folder, an mbox or an .eml file
        path: PathBuf,
        /// Decide on each mail as it is, without cleaning it
        #[arg(long)]
        raw: bool,
    },
}

pub async fn run(app: &App, command: Mail) -> Result<ExitCode> {
    match command {
        Mail::Clean { file } => clean(app, &file).map(|()| ExitCode::SUCCESS),
        Mail::Triage { path, raw } => triage(app, &path, raw).await,
    }
}

fn clean(app: &App, file: &Path) -> Result<()> {
    let mail = mail::Mail::parse(&super::read_up_to(file, MAX_MAIL_BYTES)?)
        .with_context(|| file.display().to_string())?;
    let cleaned = mail::clean(&mail.subject, &mail.body);
    if app.options.json {
        return terminal::print_json(&cleaned);
    }
    terminal::print(&text::lines(&cleaned.body))?;
    let language = app.language_for(&cleaned.body);
    for removed in &cleaned.removed {
        let (kind, count) = (text::value(&json!(removed.kind)), removed.text.lines().count());
        let first = text::line(&String::from_iter(
            removed.text.lines().next().unwrap_or_default().chars().take(60),
        ));
        terminal::note(&paint(
            DIM,
            &worded!(
                language,
                "지움 ({kind}, {count}줄): {first}",
                "removed ({kind}, lines: {count}): {first}"
            ),
        ));
    }
    Ok(())
}

/// What a run has done.
#[derive(Default, Serialize)]
struct Outcome {
    session: String,
    tickets: Vec<Map<String, Value>>,
    to_review: usize,
    filed_before: usize,
    failed: Vec<Value>,
    /// The files that are no mail.
    skipped: Vec<String>,
}

async fn triage(app: &App, path: &Path, raw: bool) -> Result<ExitCode> {
    ensure!(
        !app.options.read_only,
        WrongUsage("triage files tickets, so it cannot be --read-only".into())
    );
    let (mailbox, language) = (Mailbox::open(path)?, app.language());
    ensure!(
        !mailbox.is_empty(),
        "there is no mail in {}; give .eml files, an mbox or a Maildir",
        path.display()
    );
    let runtime = app.runtime_with(vec![biseo_agents::mail::agent()], app.model()).await?;
    let mut triage = Triage::new(&runtime, &app.user().language(language)).await?.raw(raw);
    let skipped = mailbox.skipped().iter().map(|it| it.display().to_string()).collect();
    let mut outcome =
        Outcome { session: triage.session().id().into(), skipped, ..Outcome::default() };
    let (all, mut failures_in_a_row) = (mailbox.len(), 0);
    for (done, (place, mail)) in mailbox.into_iter().enumerate() {
        app.activity.count(done, all);
        let filed = match mail {
            Ok(mail) => triage
                .file(&mail)
                .await
                .map_err(|fault| fault.to_string())
                .inspect_err(|_| failures_in_a_row += 1),
            Err(fault) => Err(fault.to_string()),
        };
        if matches!(filed, Ok(Some(_))) {
            failures_in_a_row = 0;
        }
        if let Some(line) = outcome.note(place, filed).filter(|_| !app.options.json) {
            app.activity.aside(|| terminal::print(&line))?;
        }
        // The engine is down, and would fail on all the others too.
        if failures_in_a_row == MAX_FAILURES_IN_A_ROW {
            break;
        }
    }
    app.activity.count(all, all);

    if !outcome.tickets.is_empty() {
        let name = String::from_iter(
            text::line(&path.file_name().unwrap_or_default().to_string_lossy()).chars().take(60),
        );
        triage.session().rename(&worded!(language, "메일 분류: {name}", "Triage: {name}")).await?;
    }
    match app.options.json {
        true => terminal::print_json(&outcome)?,
        false => terminal::print(&outcome.summary(all, language))?,
    }
    Ok(if outcome.failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Outcome {
    /// Counts a mail, and gives its line unless it is nothing new.
    fn note(&mut self, place: String, filed: Result<Option<Filed>, String>) -> Option<String> {
        let name = text::line(&place);
        match filed {
            Ok(None) => {
                self.filed_before += 1;
                None
            }
            Ok(Some(Filed { mut ticket, findings, needs_review, .. })) => {
                let mark = if needs_review { paint(CAUTION, "?") } else { paint(GOOD, "✓") };
                let subject = ticket.get("subject").map(text::value).unwrap_or_default();
                ticket.shift_remove("body");
                ticket.insert("mail".into(), place.into());
                self.tickets.push(ticket);
                self.to_review += usize::from(needs_review);
                Some(format!(
                    "{mark} {subject}  {}\n  {}",
                    paint(DIM, &name),
                    text::line(&findings)
                ))
            }
            Err(cause) => {
                self.failed.push(json!({"mail": place, "error": cause}));
                Some(format!("{} {name}: {}", paint(BAD, "✗"), text::line(&cause)))
            }
        }
    }

    fn summary(&self, all: usize, language: Language) -> String {
        let Self { session, to_review, filed_before, .. } = self;
        let [filed, failed, others] = [self.tickets.len(), self.failed.len(), self.skipped.len()];
        let (left, first) = (
            all.saturating_sub(filed + filed_before + failed),
            self.skipped.first().map(|it| text::line(it)).unwrap_or_default(),
        );
        let lines = [
            (
                1,
                worded!(
                    language,
                    "새 티켓 {filed}건(검토 필요 {to_review}건), 이미 접수됨 {filed_before}건, 실패 {failed}건",
                    "{filed} filed ({to_review} to review), {filed_before} filed before, {failed} failed."
                ),
            ),
            (
                left,
                worded!(
                    language,
                    "실패가 이어져서 {left}통을 남기고 멈췄어요. 같은 명령으로 이어서 할 수 있어요.",
                    "It stopped after several failures, with {left} left. The same command goes on from there."
                ),
            ),
            (
                others,
                worded!(
                    language,
                    "메일이 아닌 파일 {others}개는 건너뛰었어요({first} 등).",
                    "Files that are no .eml or mbox, such as {first}, were skipped: {others}"
                ),
            ),
            (
                *to_review,
                worded!(language, "검토하려면: biseo web mail", "To review them: biseo web mail"),
            ),
            (
                filed,
                worded!(
                    language,
                    "확률을 보려면: biseo trace mail --session {session}",
                    "For the probabilities: biseo trace mail --session {session}"
                ),
            ),
        ];
        Vec::from_iter(lines.into_iter().filter(|it| it.0 > 0).map(|it| it.1)).join("\n")
    }
}
