//! Data care, as the administrator. All of it works while a server has the store open.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use biseo::host::{self, Filled};
use biseo::{Copied, Erased, Language, Store, Verified, worded};
use clap::Subcommand;
use serde_json::json;

use super::users::print_done;
use crate::app::{App, WrongUsage};
use crate::show::text;
use crate::terminal;

#[derive(Subcommand)]
pub enum Care {
    /// Write the whole store to a new file, also while it is in use
    Backup {
        /// The file to write, which must be new
        file: PathBuf,
    },
    /// Fill a new or empty store from a backup
    Restore {
        /// A file that `biseo backup` wrote
        file: PathBuf,
    },
    /// Copy the whole store into an empty one, such as from SQLite to PostgreSQL
    Copy {
        /// A new folder, or a postgres:// URL
        #[arg(value_name = "DIR|URL")]
        to: PathBuf,
    },
    /// Check the store for damage: every record must follow from its receipts
    Verify,
    /// Delete old sessions. Their records and receipts stay
    Prune {
        /// Those whose last turn is more than this many days ago
        #[arg(long, value_name = "N")]
        days: u16,
        /// Do not ask first
        #[arg(long, short)]
        yes: bool,
    },
}

pub async fn run(app: &App, command: Care) -> Result<ExitCode> {
    let language = app.language();
    let (from, Filled { copied, place: to }) = match command {
        Care::Backup { file } | Care::Restore { file } if host::is_url(&file) => {
            bail!(WrongUsage(
                "a backup is a file; to go from one store to another, use biseo copy TO --data FROM".into()
            ));
        }
        Care::Backup { file } => {
            let from = app.existing_store()?;
            let copied = waiting(app, from.back_up(&file)).await?;
            (host::place_of(&from), Filled { copied, place: file.display().to_string() })
        }
        Care::Restore { file } => {
            refuse_if_read_only(app)?;
            let name = file.display();
            let found = file.metadata().with_context(|| format!("cannot read {name}"))?;
            ensure!(!found.is_dir(), "{name} is a folder; to copy a store, use biseo copy");
            (
                name.to_string(),
                waiting(app, host::restore_into(app.location()?, file.clone())).await?,
            )
        }
        Care::Copy { to } => {
            let from = app.existing_store()?;
            (host::place_of(&from), waiting(app, host::copy_into(to, &from)).await?)
        }
        Care::Verify => return verify(app).await,
        Care::Prune { days, yes } => {
            return prune(app, days, yes).await.map(|()| ExitCode::SUCCESS);
        }
    };
    let Copied { sessions, records, accounts, rows, .. } = copied;
    let words = worded!(
        language,
        "대화 {sessions}개, 기록 {records}개, 계정 {accounts}개를 복사했어요. 행 {rows}개를 모두 다시 읽어 확인했어요.",
        "Copied sessions: {sessions}, records: {records}, accounts: {accounts}. All {rows} rows were read back and compared."
    );
    let (from, to) = (text::line(&from), text::line(&to));
    let places = worded!(language, "원본: {from}\n대상: {to}", "From: {from}\nTo: {to}");
    print_done(app, json!(copied), &format!("{places}\n{words}")).map(|()| ExitCode::SUCCESS)
}

async fn verify(app: &App) -> Result<ExitCode> {
    let store = app.existing_store()?;
    let found = waiting(app, store.verify()).await?;
    let place = text::line(&host::place_of(&store));
    let mut lines = vec![worded!(app.language(), "저장소: {place}", "Store: {place}")];
    lines.extend(found.faults.iter().map(|fault| text::line(fault)));
    lines.push(verdict(&found, app.language()));
    print_done(app, json!(found), &lines.join("\n"))?;
    Ok(if found.faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub(super) fn verdict(found: &Verified, language: Language) -> String {
    let Verified { records, receipts, events, faults, .. } = found;
    match faults.is_empty() {
        true => worded!(
            language,
            "이상 없어요. 기록 {records}개, 영수증 {receipts}개, 단계 {events}개를 확인했어요.",
            "The store is sound. Checked records: {records}, receipts: {receipts}, steps: {events}."
        ),
        false => worded!(
            language,
            "저장소가 손상됐거나 다른 프로그램이 바꿨어요. 백업을 새 저장소에 복원해 주세요.",
            "The store is damaged, or another program has changed it. Restore a backup into a new one."
        ),
    }
}

async fn prune(app: &App, days: u16, yes: bool) -> Result<()> {
    refuse_if_read_only(app)?;
    let (store, language) = (app.existing_store()?, app.language());
    let (before, approval_time) = (host::days_ago(days), biseo::Limits::default().approval_time);
    let old = store.count_prunable(before, approval_time).await?;
    if old > 0 && !yes {
        let question =
            worded!(language, "대화 {old}개를 영구히 지울까요?", "Delete {old} sessions for good?");
        confirm(app, &question)?;
    }
    let gone = waiting(app, store.prune(before, approval_time)).await?;
    let words = worded!(language, "대화 {gone}개를 지웠어요.", "Deleted sessions: {gone}.");
    print_done(app, json!({"sessions": gone}), &words)
}

pub(super) async fn export(
    app: &App,
    store: &Store,
    user: &str,
    file: Option<PathBuf>,
) -> Result<()> {
    let Some(file) = file.filter(|file| file != Path::new("-")) else {
        return found(store.export_user(user, std::io::stdout()).await? > 0, user);
    };
    let (name, path) = (file.display().to_string(), std::path::absolute(&file)?);
    ensure!(path.symlink_metadata().is_err(), "{name} exists already; choose a new name");
    let cannot_write = || format!("cannot export to {name}");
    let draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path));
    let draft = draft.with_context(cannot_write)?;
    let lines =
        waiting(app, store.export_user(user, draft.reopen()?)).await.with_context(cannot_write)?;
    found(lines > 0, user)?;
    draft.as_file().sync_all().with_context(cannot_write)?;
    draft.persist_noclobber(&path).map_err(|failure| failure.error).with_context(cannot_write)?;
    let words = worded!(app.language(), "내보냈어요: {name}", "Exported to {name}");
    print_done(app, json!({"file": name, "lines": lines}), &text::line(&words))
}

pub(super) async fn erase(app: &App, store: &Store, user: &str, yes: bool) -> Result<()> {
    refuse_if_read_only(app)?;
    let (language, name) = (app.language(), text::line(user));
    if !yes {
        let question = worded!(
            language,
            "{name} 님의 계정, 대화, 기록, 기억, 파일을 영구히 지울까요?",
            "Erase the account, sessions, records, memory and files of {name} for good?"
        );
        confirm(app, &question)?;
    }
    let erased = waiting(app, store.erase_user(user)).await?;
    found(erased != Erased::default(), user)?;
    let Erased { sessions, records, receipts, still_named_in, .. } = &erased;
    let mut lines = vec![worded!(
        language,
        "{name} 님을 지웠어요: 대화 {sessions}개, 기록 {records}개, 영수증 {receipts}개의 내용.",
        "Erased {name}. Sessions: {sessions}, records: {records}, receipts emptied: {receipts}."
    )];
    let heading =
        language.pick("이름이 남은 다른 사람의 기록:", "Others' records that still name them:");
    lines.extend((!still_named_in.is_empty()).then(|| heading.into()));
    lines.extend(still_named_in.iter().map(|record| format!("  {}", text::line(record))));
    print_done(app, json!(erased), &lines.join("\n"))
}

fn found(anything: bool, user: &str) -> Result<()> {
    ensure!(anything, "the store has nothing of a user {user:?}; check the name");
    Ok(())
}

fn refuse_if_read_only(app: &App) -> Result<()> {
    if app.options.read_only {
        bail!(WrongUsage("this changes the store, so it does not go with --read-only".into()));
    }
    Ok(())
}

fn confirm(app: &App, question: &str) -> Result<()> {
    if !terminal::is_interactive() || app.options.json {
        bail!(WrongUsage(format!("{question} Add --yes to do so; nothing was changed")));
    }
    let answer = terminal::ask(&format!("{question} [y/N] ")).unwrap_or_default();
    ensure!(host::yes_or_no(&answer) == Some(true), "nothing was changed");
    Ok(())
}

async fn waiting<T>(app: &App, work: impl Future<Output = Result<T, biseo::Error>>) -> Result<T> {
    Ok(app.activity.during(app.language(), work).await?)
}
