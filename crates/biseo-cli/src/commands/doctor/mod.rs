//! `doctor`: checks the settings, the store, agents and models, and says how to fix each fault.

mod agents;
mod model_files;
mod models;
mod store;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use biseo::{Language, Store, Webhooks, worded};
use biseo_server::Settings;
use clap::Args;
use serde::Serialize;
use serde_json::json;

use crate::app::App;
use crate::args::Options;
use crate::show::text::{self, BAD, BOLD, CAUTION, GOOD, paint};
use crate::terminal;

#[derive(Args)]
pub struct Doctor {
    /// Shipped agents or folders [default: those in the settings, or all that are shipped]
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// Why `--model` is no spec, which would have stopped any other command.
    #[arg(skip)]
    pub model_fault: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Status {
    Ok,
    Warning,
    Fault,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Area {
    Settings,
    Store,
    Agent,
    Model,
}

#[derive(Serialize)]
struct Check {
    area: Area,
    subject: String,
    status: Status,
    /// What was found, and what to do unless it is in order.
    message: String,
}

/// A status with its message.
type Finding = (Status, String);

fn fault(error: impl Into<anyhow::Error>) -> Finding {
    (Status::Fault, format!("{:#}", error.into()))
}

#[derive(Default)]
struct Report(Vec<Check>);

impl Report {
    fn add(&mut self, area: Area, subject: &str, findings: impl IntoIterator<Item = Finding>) {
        self.0.extend(findings.into_iter().map(|(status, message)| Check {
            area,
            subject: text::without_passwords(subject),
            status,
            message: text::without_passwords(&message),
        }));
    }

    fn count(&self, status: Status) -> usize {
        self.0.iter().filter(|check| check.status == status).count()
    }

    fn shown(&self, language: Language) -> String {
        let status = |status| match status {
            Status::Ok => (GOOD, language.pick("정상", "ok")),
            Status::Warning => (CAUTION, language.pick("주의", "warning")),
            Status::Fault => (BAD, language.pick("문제", "fault")),
        };
        let width = text::widest([status(Status::Warning).1]) + 2;
        let mut lines = Vec::new();
        for group in self.0.chunk_by(|a, b| (a.area, &a.subject) == (b.area, &b.subject)) {
            let area = match group[0].area {
                Area::Settings => language.pick("설정", "Settings"),
                Area::Store => language.pick("저장소", "Store"),
                Area::Agent => language.pick("에이전트", "Agent"),
                Area::Model => language.pick("모델", "Model"),
            };
            lines.push(paint(BOLD, text::line(&format!("{area} {}", group[0].subject)).trim_end()));
            for check in group {
                let (style, word) = status(check.status);
                let message = text::indented(&text::lines(&check.message), width + 2);
                let word = paint(style, &text::padded(word, width));
                lines.push(format!("  {word}{}", message.trim_start()));
            }
        }
        let (faults, warnings) = (self.count(Status::Fault), self.count(Status::Warning));
        let total = worded!(
            language,
            "문제 {faults}개, 주의 {warnings}개.",
            "Faults: {faults}, warnings: {warnings}."
        );
        format!("{}\n\n{total}", lines.join("\n"))
    }
}

/// It makes its own [`App`], since a broken settings file must not keep it from the other checks.
pub async fn run(options: Options, doctor: Doctor) -> Result<ExitCode> {
    let file = options.config.as_ref().map(|file| file.display().to_string());
    let (app, settings) = match App::new(options.clone()) {
        Ok(app) => {
            let settings = checked_settings(&app).await;
            (app, settings)
        }
        Err(error) => {
            let app = App::new(Options { config: None, ..options })?;
            let meanwhile = app.language().pick(
                "아래 검사는 이 파일 없이 했어요.",
                "The checks below were made without this file.",
            );
            (app, Err(anyhow::anyhow!("{error:#}\n{meanwhile}")))
        }
    };
    let (mut report, language) = (Report::default(), app.language());
    // A fault in another setting or in a variable does not change which agents are meant.
    let readable = app
        .settings()
        .ok()
        .or_else(|| Settings::load(app.options.config.as_deref(), |_| None).ok());
    let configured = readable.map(|it| it.agents).unwrap_or_default();
    let valid = language.pick("설정에 문제가 없어요.", "The settings are valid.");
    let finding = match settings {
        Ok(_) => file.is_some().then(|| (Status::Ok, valid.into())),
        Err(error) => Some(fault(error)),
    };
    report.add(Area::Settings, &file.unwrap_or_default(), finding);

    let checking = async {
        store::check(&app, &mut report).await;
        let words = if doctor.agents.is_empty() { &configured } else { &doctor.agents };
        let mut used = agents::check(&app, words, &mut report).await;
        if let Some(advice) = doctor.model_fault {
            report.add(Area::Model, "--model", [(Status::Fault, advice)]);
            used.retain(|model| model.name() != app.model().name());
        }
        for model in used {
            report.add(Area::Model, model.name(), models::check(&app, &model).await);
        }
    };
    app.activity.during(language, checking).await;

    let is_well = report.count(Status::Fault) == 0;
    match app.options.json {
        true => terminal::print_json(&json!({"ok": is_well, "checks": report.0}))?,
        false => terminal::print(&report.shown(language))?,
    }
    Ok(if is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// With the two that a server reads only when it starts.
async fn checked_settings(app: &App) -> Result<Settings> {
    let settings = app.settings()?;
    if let Some(address) = &settings.listen {
        super::serve::resolve(address).await.context("listen")?;
    }
    Webhooks::new(Store::in_memory()?, &settings.webhook_hosts).context("webhook_hosts")?;
    Ok(settings)
}

/// Tries a file with no name in the folder or, if that is still to be made, in the nearest above it.
fn try_writing(folder: &Path) -> std::io::Result<()> {
    let folder = std::path::absolute(folder)?;
    let nearest = folder.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(&folder);
    tempfile::tempfile_in(nearest).map(drop).map_err(|error| error.kind().into())
}
