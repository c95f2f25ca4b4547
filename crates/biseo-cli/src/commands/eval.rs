//! `eval` and `case`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use biseo::worded;
use biseo_eval::{Evaluation, Recording, Report, Suite};
use clap::Args;
use serde_json::json;

use super::read_file;
use crate::app::{App, WrongUsage, from_arguments};
use crate::models::ModelSpec;
use crate::show::table;
use crate::show::text::{self, BAD, BOLD, CAUTION, DIM, GOOD, paint};
use crate::terminal;

/// Where an agent's folder keeps its cases.
pub(super) const FOLDER: &str = "evals";

#[derive(Args)]
pub struct Eval {
    /// A shipped agent, such as schedule, or a folder
    pub agent: String,
    /// YAML files, folders of them, or ADK's .evalset.json [default: the agent's own, in evals/]
    cases: Vec<PathBuf>,
    /// How many times each case is run [default: 3]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u8).range(1..=100))]
    repeat: Option<u8>,
    /// Only the cases with this tag; ko and en are tags too
    #[arg(long)]
    tag: Vec<String>,
    /// Only the cases with these words in their name
    #[arg(long, value_name = "WORDS")]
    case: Option<String>,
    /// Only every Nth of the selected cases
    #[arg(long, value_name = "N", default_value = "1", hide_default_value = true)]
    every: std::num::NonZeroUsize,
    /// Run the cases with this model too, and show both results
    #[arg(long, value_name = "SPEC")]
    beside: Vec<ModelSpec>,
    /// How many cases run at once
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u8).range(1..=64))]
    jobs: u8,
    /// Keep the models' replies in this file, for --replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Play the replies that --record kept, with no model or key
    #[arg(long, value_name = "FILE", conflicts_with_all = ["record", "beside"])]
    replay: Option<PathBuf>,
    /// Play each message's reference calls, to check the cases themselves
    #[arg(long, conflicts_with_all = ["record", "replay", "beside"])]
    reference: bool,
    /// Fail only on what is worse than in this JSON report
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write a report: .json, .html, or .xml for JUnit
    #[arg(long, value_name = "FILE")]
    report: Vec<PathBuf>,
}

#[derive(Args)]
pub struct Case {
    /// A shipped agent, such as schedule, or a folder
    pub agent: String,
    /// The YAML file to write, which must be new [default: standard output]
    file: Option<PathBuf>,
    /// The session [default: your latest]
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Convert this .evalset.json of Google's ADK instead of a session
    #[arg(long, value_name = "FILE", conflicts_with = "session")]
    adk: Option<PathBuf>,
}

impl Eval {
    pub fn asks_a_model(&self) -> bool {
        self.replay.is_none() && !self.reference
    }

    fn is_selective(&self) -> bool {
        !self.cases.is_empty()
            || !self.tag.is_empty()
            || self.case.is_some()
            || self.every.get() > 1
    }

    /// The words that tell this run from others.
    fn title(&self) -> String {
        let name =
            |file: &PathBuf| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let words =
            self.cases.iter().map(name).chain(self.tag.iter().map(|it| format!("--tag {it}")));
        let words = words.chain(self.case.iter().map(|it| format!("--case {it}")));
        let words = words.chain((self.every.get() > 1).then(|| format!("--every {}", self.every)));
        Vec::from_iter(words.chain(self.replay.iter().map(|it| format!("--replay {}", name(it)))))
            .join(" ")
    }
}

pub async fn run(app: &App, options: Eval) -> Result<ExitCode> {
    // All that can be wrong with the command shows before any trial is spent.
    let suite = selected(app, &options)?;
    let baseline = options.baseline.as_ref().map(Report::read).transpose().map_err(usage)?;
    if baseline.as_ref().is_some_and(|it| it.agent != options.agent) {
        bail!(WrongUsage(format!("the baseline has no results for {}", options.agent)));
    }
    options.report.iter().try_for_each(|file| format_of(file).map(drop))?;
    options.report.iter().chain(&options.record).try_for_each(|file| check_folder(file))?;

    let evaluation = evaluation(app, &options)?;
    let outcome = match &options.record {
        Some(_) => evaluation.record(&suite).await.map(|(report, kept)| (report, Some(kept))),
        None => evaluation.run(&suite).await.map(|report| (report, None)),
    };
    app.activity.count(0, 0);
    let (mut report, recording) = outcome.map_err(usage)?;
    baseline.iter().try_for_each(|baseline| report.compare_with(baseline))?;
    report.title = Some(options.title()).filter(|title| !title.is_empty());

    match app.options.json {
        true => terminal::print_json(&report)?,
        false => terminal::print(&shown(app, &report))?,
    }
    keep_files(app, &options, &report, recording)?;
    if let Err(error) =
        app.data_folder().and_then(|it| Ok(biseo_server::keep_report(&it, &report)?))
    {
        terminal::note(&paint(DIM, &format!("The web UI will not show this run: {error:#}")));
    }
    Ok(if report.passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A bad or partial run replaces no recording and no baseline.
fn keep_files(
    app: &App,
    options: &Eval,
    report: &Report,
    recording: Option<Recording>,
) -> Result<()> {
    let spare = |file: &Path, why: &str| {
        terminal::note(&paint(
            CAUTION,
            &format!("{} was not written, since {why}.", file.display()),
        ))
    };
    match options.record.as_ref().zip(recording) {
        Some((file, _)) if report.is_aborted() => spare(file, "the model failed"),
        Some((file, new)) => {
            let earlier = Recording::read(file).ok().filter(|_| options.is_selective());
            write(file, &earlier.iter().fold(new, Recording::keeping).to_json())?;
        }
        None => {}
    }
    let baseline = options.baseline.as_ref().and_then(|it| it.canonicalize().ok());
    let is_partial =
        report.baseline.as_ref().is_some_and(|it| !it.not_run.is_empty()) && options.is_selective();
    for file in &options.report {
        if baseline.is_some()
            && file.canonicalize().ok() == baseline
            && (is_partial || !report.passed())
        {
            spare(file, "it is the baseline, and this run is worse or has only some of its cases");
        } else {
            write(file, &format_of(file)?(report, app.language()))?;
        }
    }
    Ok(())
}

fn evaluation(app: &App, options: &Eval) -> Result<Evaluation> {
    let (agent, activity) = (app.agent(&options.agent)?, app.activity.clone());
    let mut evaluation = match &options.replay {
        Some(file) => Evaluation::replaying(agent, Recording::read(file).map_err(usage)?),
        None if options.reference => Evaluation::of_references(agent),
        None => Evaluation::new(agent, app.model()),
    };
    evaluation = options.beside.iter().fold(evaluation, |all, spec| all.beside(app.model_of(spec)));
    evaluation = biseo_agents::all().into_iter().fold(evaluation, Evaluation::neighbour);
    evaluation = options.repeat.iter().fold(evaluation, |all, trials| all.repeat((*trials).into()));
    Ok(evaluation
        .embedder(app.embedder(&app.model()))
        .decider(app.decider(app.hub()))
        .jobs(options.jobs.into())
        .on_progress(move |done, all| activity.count(done, all)))
}

fn selected(app: &App, options: &Eval) -> Result<Suite> {
    let own = app.folder(&options.agent).map(|folder| folder.join(FOLDER));
    let files = match (&options.cases[..], own) {
        ([], Some(folder)) if folder.is_dir() => vec![folder],
        ([], Some(folder)) => bail!(WrongUsage(format!(
            "there are no cases in {}; write some there, or make one from a session with `biseo case`",
            folder.display()
        ))),
        (named, _) => named.to_vec(),
    };
    let mut suite = Suite::default();
    for (file, yaml) in biseo_agents::cases(&options.agent).iter().filter(|_| files.is_empty()) {
        suite = suite.and(Suite::parse(file, yaml)?)?;
    }
    for file in &files {
        let more = match file.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) {
            true => Suite::parse(&file.to_string_lossy(), &from_adk(app, &options.agent, file)?),
            false => Suite::read(file),
        };
        suite = more.and_then(|more| suite.and(more)).map_err(usage)?;
    }
    let (all, tagged) =
        (suite.len(), options.tag.iter().fold(suite, |suite, tag| suite.tagged(tag)));
    let suite =
        tagged.named(options.case.as_deref().unwrap_or_default()).every(options.every.get());
    if suite.is_empty() {
        bail!(WrongUsage(format!("of the {all} cases that were found, none is selected")));
    }
    Ok(suite)
}

fn from_adk(app: &App, agent: &str, file: &Path) -> Result<String> {
    let tools = biseo::host::offered_tools(&app.agent(agent)?)?;
    // Unless it is asked for, nothing of this machine or this moment may reach a recording.
    let (now, is_zoned) = (
        app.options.now.map(|it| it.instant),
        app.options.now.is_some() || app.options.tz.is_some(),
    );
    let zone = if is_zoned { app.zone() } else { jiff::tz::TimeZone::UTC };
    let cases = biseo_eval::cases_from_adk(&read_file(file)?, &tools, now, zone);
    let cases = cases.map_err(|fault| WrongUsage(format!("{}: {fault}", file.display())))?;
    let left_out = cases.lines().filter(|line| line.starts_with("# Left out"));
    left_out.for_each(|line| terminal::note(&paint(CAUTION, &text::line(&line[2..]))));
    Ok(cases)
}

fn shown(app: &App, report: &Report) -> String {
    let (language, mut parts) = (app.language(), Vec::new());
    for model in &report.models {
        let name =
            if report.models.len() > 1 { format!("{}: ", model.model) } else { String::new() };
        parts.extend(model.cases.iter().filter(|case| !case.passed).map(|case| {
            let heading = paint(BOLD, &text::line(&format!("{name}{}", case.heading())));
            let explanation = text::indented(&text::lines(&case.explanation()), 2);
            format!("{} {heading}\n{explanation}", paint(BAD, "✗"))
        }));
    }
    parts.push(table::aligned(&report.table(language)));
    parts.push(paint(DIM, &text::lines(&report.notes(language).join("\n"))));
    parts.push(paint(if report.passed() { GOOD } else { BAD }, &report.verdict(language)));
    parts.join("\n\n")
}

type Format = fn(&Report, biseo::Language) -> String;

fn format_of(file: &Path) -> Result<Format> {
    Ok(match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("json") => |report, _| format!("{:#}\n", json!(report)),
        Some("xml") => |report, _| report.to_junit(),
        Some("html" | "htm") => Report::to_html,
        _ => bail!(WrongUsage(format!("{} must end in .json, .html or .xml", file.display()))),
    })
}

fn check_folder(file: &Path) -> Result<()> {
    let folder = file.parent().filter(|it| *it != "");
    folder
        .map_or(Ok(()), std::fs::create_dir_all)
        .with_context(|| format!("cannot write {}", file.display()))
}

fn write(file: &Path, text: &str) -> Result<()> {
    std::fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))
}

fn usage(error: biseo_eval::Error) -> anyhow::Error {
    match error {
        biseo_eval::Error::Input(message) => WrongUsage(message).into(),
        other => other.into(),
    }
}

pub async fn case(app: &App, Case { agent, file, session, adk }: Case) -> Result<()> {
    let yaml = match &adk {
        Some(set) => from_adk(app, &agent, set)?,
        None => {
            let mut agents = vec![app.agent(&agent)?];
            agents.extend(
                app.folder(&agent)
                    .is_none()
                    .then(biseo_agents::all)
                    .into_iter()
                    .flatten()
                    .filter(|it| it.name() != agent),
            );
            let runtime = app.runtime_with(agents, app.model()).await?;
            let session = match session {
                Some(id) => runtime.session(&agent, &app.user(), &id).map_err(from_arguments)?,
                None => runtime
                    .latest_session(&agent, &app.user())
                    .await?
                    .context("you have no session with this agent yet")?,
            };
            biseo_eval::case_from_session(&runtime, &agent, &app.user(), session.id()).await?
        }
    };
    let Some(file) = file else {
        return match app.options.json {
            true => terminal::print_json(&json!({"yaml": yaml})),
            false => terminal::print_bytes(yaml.as_bytes()),
        };
    };
    anyhow::ensure!(!file.exists(), "{} exists already, so nothing was written", file.display());
    check_folder(&file)?;
    write(&file, &yaml)?;
    if app.options.json {
        return terminal::print_json(&json!({"file": file.to_string_lossy()}));
    }
    let [word, file] = [app.word_for(&agent), &file.to_string_lossy()].map(text::shell_word);
    terminal::print(&worded!(
        app.language(),
        "사례를 적었어요. 기대값이 맞는지 읽어 보고 실행하세요: biseo eval {word} {file}",
        "Written. Read what it expects, and then run: biseo eval {word} {file}"
    ))
}
