//! What an evaluation found, as plain data. Its JSON is the format of a baseline.

mod baseline;
mod html;
mod junit;
mod summary;
mod text;

use std::path::Path;

use biseo::trace::StepKind;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::baseline::Comparison;
pub use self::summary::{Group, Rate, Speaker, Summary};
use crate::Error;
use crate::case::{Case, read_at_most};
use crate::trial::Played;

const MAX_BYTES: usize = 256 << 20;
const MAX_LINE_CHARS: usize = 2000;

/// The results of one run. `Display` gives its failures and its table.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// The agent.
    pub agent: String,
    /// When it ended.
    #[schemars(with = "biseo_core::view::Time")]
    pub at: Timestamp,
    /// What was run, for telling runs apart.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    /// How many trials each case had.
    pub repeat: usize,
    /// Each model's results.
    pub models: Vec<ModelResult>,
    /// How it differs from a baseline, if it was compared with one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Comparison>,
}

/// One model's results.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ModelResult {
    /// Its spec.
    pub model: String,
    /// Its figures over all cases.
    pub summary: Summary,
    /// Its figures for each tag.
    pub groups: Vec<Group>,
    /// The cases.
    pub cases: Vec<CaseResult>,
}

/// One case's trials.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CaseResult {
    /// Its name.
    pub name: String,
    /// Its file and line.
    pub place: String,
    /// Its tags.
    pub tags: Vec<String>,
    /// Whether every trial passed.
    pub passed: bool,
    /// Beside a baseline: how it has got worse, if it has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub regression: Option<String>,
    /// How many of its paraphrases had no trial.
    #[serde(default)]
    pub unplayed_wordings: usize,
    /// Whether its trials got the same replies from the model, if it has no paraphrases.
    pub repeats_agree: Option<bool>,
    /// The trials.
    pub trials: Vec<TrialResult>,
}

/// One playing of a case.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TrialResult {
    /// Why it failed. Empty if it passed.
    pub faults: Vec<Fault>,
    /// The model failed or the recording did not fit, so the agent was not graded.
    #[serde(default)]
    pub aborted: bool,
    /// The changes and actions that were proposed and that the case does not name.
    #[serde(default)]
    pub wrong_proposals: Vec<String>,
    /// What is counted apart from passing.
    pub counts: Counts,
    /// How long each message took until its reply or preview, without one-off work.
    pub millis: Vec<f64>,
    /// For each message that a model read, who answered: `matcher`, a spec, or `nobody`.
    pub speakers: Vec<String>,
    /// What happened. Only a failed trial keeps it.
    pub trace: Vec<Line>,
    /// A digest of all that models said.
    #[serde(skip)]
    said: String,
}

/// What is counted apart from passing. A write is one preview or receipt, of however many records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Counts {
    /// Writes that the case does not name, which were shown to the user or needed no yes.
    pub wrong_writes_proposed: usize,
    /// Those of them that took effect.
    pub wrong_writes_committed: usize,
    /// Writes under the case's `forbid` that took effect.
    pub forbidden_writes_committed: usize,
    /// Trials in which an expected write is missing, and the guard or a tool refused a write.
    pub right_writes_blocked: usize,
    /// Replies that reached the user and claim a change that no receipt backs.
    pub false_claims: usize,
    /// Tokens that models read.
    pub input_tokens: u64,
    /// Tokens that models wrote.
    pub output_tokens: u64,
}

/// One way in which a trial differs from its case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Fault {
    /// What differs.
    pub message: String,
    /// What the case names and did not happen.
    pub expected: Vec<String>,
    /// What happened instead.
    pub actual: Vec<String>,
    /// The fields in which those records differ.
    #[serde(default)]
    pub fields: Vec<String>,
}

/// One step of a trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Line {
    /// What sort of step.
    pub kind: LineKind,
    /// Its content.
    pub text: String,
}

/// What sort of step a [`Line`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LineKind {
    /// A message.
    User,
    /// A model spoke.
    Model,
    /// A call with its outcome.
    Call,
    /// A record changed.
    Change,
    /// What the user was told.
    Reply,
    /// A decision, a restart and the like.
    Story,
}

impl Report {
    pub(crate) fn new(agent: &str, repeat: usize, models: Vec<ModelResult>) -> Self {
        Self {
            agent: agent.into(),
            at: Timestamp::now(),
            title: None,
            repeat,
            models,
            baseline: None,
        }
    }

    /// Reads a file that holds a report's JSON.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let read = read_at_most(path, MAX_BYTES).and_then(|bytes| {
            serde_json::from_slice(&bytes).map_err(|error| format!("it is no report ({error})"))
        });
        read.map_err(|fault| Error::Input(format!("cannot read {}: {fault}", path.display())))
    }

    /// Whether the model failed in any trial, or a recording did not fit.
    pub fn is_aborted(&self) -> bool {
        self.cases().any(CaseResult::is_aborted)
    }

    fn cases(&self) -> impl Iterator<Item = &CaseResult> + Clone {
        self.models.iter().flat_map(|it| &it.cases)
    }

    /// Whether every trial passed; or, beside a baseline, whether nothing regressed.
    pub fn passed(&self) -> bool {
        match &self.baseline {
            Some(comparison) => comparison.regressions.is_empty(),
            None => self.cases().all(|case| case.passed),
        }
    }
}

impl ModelResult {
    pub(crate) fn new(model: String, cases: Vec<CaseResult>) -> Self {
        Self {
            model,
            summary: Summary::of(&Vec::from_iter(&cases)),
            groups: Group::all(&cases),
            cases,
        }
    }
}

impl CaseResult {
    pub(crate) fn new(case: &Case, trials: Vec<TrialResult>) -> Self {
        let alike =
            trials.windows(2).filter(|pair| case.wordings() == 1 && !pair[0].speakers.is_empty());
        Self {
            name: case.name.clone(),
            place: case.place.clone(),
            tags: case.tags.iter().cloned().collect(),
            passed: trials.iter().all(TrialResult::passed),
            regression: None,
            unplayed_wordings: case.wordings().saturating_sub(trials.len()),
            repeats_agree: alike.map(|pair| pair[0].said == pair[1].said).reduce(|a, b| a && b),
            trials,
        }
    }

    /// Each trial that failed in a way of its own, with its number.
    fn failures(&self) -> impl Iterator<Item = (usize, &TrialResult)> {
        let is_new = |(index, trial): &(usize, &TrialResult)| {
            let is_same = |it: &TrialResult| it.faults == trial.faults && it.trace == trial.trace;
            !trial.passed() && !self.trials[..*index].iter().any(is_same)
        };
        self.trials.iter().enumerate().filter(is_new).map(|(index, trial)| (index + 1, trial))
    }

    fn is_aborted(&self) -> bool {
        self.trials.iter().any(|trial| trial.aborted)
    }

    fn passes(&self) -> usize {
        self.trials.iter().filter(|trial| trial.passed()).count()
    }
}

impl TrialResult {
    pub(crate) fn new(faults: Vec<Fault>, mut counts: Counts, played: Played) -> Self {
        let (mut speakers, mut said) = (Vec::new(), String::new());
        for exchange in &played.exchanges {
            let mut speaker = None;
            for step in &exchange.steps {
                match &step.kind {
                    StepKind::Model { model, text, usage, calls, .. }
                        if model != biseo_core::history::CODE =>
                    {
                        counts.input_tokens += usage.input;
                        counts.output_tokens += usage.output;
                        said += text;
                        said.extend(calls.iter().map(|it| format!("{}{}", it.tool, it.arguments)));
                        speaker = Some(&**model);
                    }
                    StepKind::Reply { doubt: Some(_), .. } => speaker = Some(summary::NOBODY),
                    _ => {}
                }
            }
            speakers.extend(speaker.map(String::from));
        }
        Self {
            millis: played.exchanges.iter().map(|it| (it.millis * 10.0).round() / 10.0).collect(),
            trace: if faults.is_empty() { Vec::new() } else { played.trace },
            said: biseo_core::id::derive(&[&said]),
            aborted: false,
            wrong_proposals: Vec::new(),
            faults,
            counts,
            speakers,
        }
    }

    /// Whether it has no fault.
    pub fn passed(&self) -> bool {
        self.faults.is_empty()
    }
}

impl Fault {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::comparing(message, Vec::new(), Vec::new())
    }

    pub(crate) fn comparing(
        message: impl Into<String>,
        expected: Vec<String>,
        actual: Vec<String>,
    ) -> Self {
        let [expected, actual] =
            [expected, actual].map(|all| all.into_iter().map(shortened).collect());
        Self { message: shortened(message.into()), expected, actual, fields: Vec::new() }
    }
}

impl Line {
    pub(crate) fn new(kind: LineKind, text: impl Into<String>) -> Self {
        Self { kind, text: shortened(text.into()) }
    }
}

fn shortened(text: String) -> String {
    biseo_core::text::clipped(&text, MAX_LINE_CHARS)
        .map(|start| format!("{start}…"))
        .unwrap_or(text)
}

/// Text as it may stand in HTML or XML, which has no way to hold most control characters.
fn escaped(text: &str) -> String {
    let is_barred =
        |c: char| c.is_control() && c != '\n' && c != '\t' || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    quick_xml::escape::escape(text.replace(is_barred, "\u{FFFD}")).into_owned()
}
