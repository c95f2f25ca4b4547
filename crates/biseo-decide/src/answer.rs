//! What a request gets back. Its JSON is Laya's, with further fields.

use biseo_core::model::Warning;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The answers to a request, and how they came about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Prediction {
    /// By the questions' ids.
    pub answers: IndexMap<String, Answer>,
    /// What was read.
    pub usage: Usage,
    /// Who answered: `laya/` and a checkpoint, or a chat model's spec. `none` if nothing was asked.
    pub engine: String,
    /// Whether the engine's probabilities have been fitted to how often it is right.
    pub calibrated: bool,
    /// Whether a Laya checkpoint ran in 8-bit integers.
    #[serde(default, skip_serializing_if = "is_false")]
    pub quantised: bool,
    /// Which Laya checkpoint answered, and why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub routing: Option<Routing>,
    /// What else the caller should know.
    pub warnings: Vec<Warning>,
    /// A state that is no string, as it was read, if an answer names a part of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state_text: Option<String>,
}

/// The answer to one question. Its numbers have four decimals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Answer {
    /// What was found.
    #[serde(flatten)]
    pub finding: Finding,
    /// One less the entropy's share of the most that it could be; for a noul, `answer_confidence`.
    pub confidence: f64,
    /// The probability of the likeliest option.
    pub answer_confidence: f64,
    /// A Laya checkpoint's own advice, which its makers report to be of little use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Act>,
    /// Whether `answer_confidence` reached the request's `min_confidence`, if it had one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub abstention: Option<Abstention>,
    /// That `min_confidence`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub abstention_threshold: Option<f64>,
    /// It did not reach it.
    #[serde(default, skip_serializing_if = "is_false")]
    pub low_confidence: bool,
    /// Part of the state was not read for this answer.
    #[serde(default, skip_serializing_if = "is_false")]
    pub truncated: bool,
    /// That part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dropped: Option<Part>,
    /// The window that decided, if the state was read in several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<Window>,
    /// What was not read of the question itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question_cut: Option<QuestionCut>,
    /// What a Laya checkpoint read and wrote, if the request asked for that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sequence: Option<Sequence>,
}

/// What was found, by the type of the question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finding {
    /// One of the labels.
    #[non_exhaustive]
    Choice {
        /// The likeliest.
        choice: Value,
        /// By label.
        probabilities: IndexMap<String, f64>,
    },
    /// A place among the levels.
    #[non_exhaustive]
    Score {
        /// The expected level, from 0.
        score: f64,
        /// The levels by their numbers.
        legend: IndexMap<String, String>,
        /// By the levels' numbers.
        probabilities: IndexMap<String, f64>,
    },
    /// Yes or no.
    #[non_exhaustive]
    Noul {
        /// The probability of yes.
        noul: f64,
    },
}

impl Answer {
    /// By label, by the levels' numbers, or under `false` and `true`.
    pub fn probabilities(&self) -> Vec<(&str, f64)> {
        match &self.finding {
            Finding::Noul { noul } => vec![("false", rounded(1.0 - noul)), ("true", *noul)],
            Finding::Choice { probabilities, .. } | Finding::Score { probabilities, .. } => {
                probabilities.iter().map(|(key, share)| (&**key, *share)).collect()
            }
        }
    }

    /// The key of the greatest of its [`probabilities`](Self::probabilities).
    pub fn likeliest(&self) -> &str {
        let all = self.probabilities().into_iter().rev();
        all.max_by(|a, b| a.1.total_cmp(&b.1)).map_or("", |(key, _)| key)
    }

    /// Whether it rests on a part: something was not read, or the windows gave different answers.
    pub fn is_partial(&self) -> bool {
        self.truncated
            || self.question_cut.is_some()
            || self.window.as_ref().is_some_and(|it| it.agreeing < it.count)
    }
}

/// A Laya checkpoint's advice.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Act {
    /// The probability that acting on the answer is right.
    pub act_probability: f64,
}

/// Whether an answer reached its threshold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Abstention {
    /// It did.
    Passed,
    /// It did not.
    Abstained,
}

/// A stretch of the state's text. Each end is exclusive.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Part {
    /// Its first token.
    pub token_start: usize,
    /// The end of its tokens.
    pub token_end: usize,
    /// Its first character, in Unicode code points.
    pub start: usize,
    /// The end of its characters.
    pub end: usize,
    /// Those characters.
    pub text: String,
}

/// One of the windows that a state was read in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Window {
    /// Which one, from 0.
    pub index: usize,
    /// How many there were.
    pub count: usize,
    /// How many of them, itself included, found the same option likeliest.
    pub agreeing: usize,
    /// What it holds.
    #[serde(flatten)]
    pub part: Part,
}

/// What a Laya checkpoint had no room for in a question.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct QuestionCut {
    /// The end of the instructions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<String>,
    /// The end of each option that was cut.
    pub options: IndexMap<String, String>,
}

/// What a Laya checkpoint read and wrote for an answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Sequence {
    /// The question, its options and the state.
    pub token_ids: Vec<u32>,
    /// Where each option starts.
    pub markers: Vec<usize>,
    /// Each option's score, in that order.
    pub logits: Vec<f32>,
}

/// What was read. A chat model's tokens of the state are an estimate.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Usage {
    /// All tokens that were read.
    pub input_tokens: usize,
    /// Those that a remote chat model wrote.
    pub output_tokens: usize,
    /// The length of the whole state.
    pub state_tokens: usize,
    /// The most of it that any answer did not see.
    pub state_tokens_dropped: usize,
    /// Whether that is any.
    pub truncated: bool,
    /// The questions whose answers did not see it all.
    pub truncated_questions: Vec<String>,
    /// The windows that it was read in, if it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub windows: Option<usize>,
    /// The questions with options that were cut until they read the same.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub options: IndexMap<String, Collapse>,
}

/// Options that were cut until some read the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Collapse {
    /// How many there are.
    pub total: usize,
    /// How many can still be told apart.
    pub distinct: usize,
    /// What each was cut to, if they had to share the room.
    pub tokens_per_option: Option<usize>,
}

/// Which Laya checkpoint answered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Routing {
    /// The one that suits the request: `english`, `multilingual` or `typed-decisions`.
    pub model: String,
    /// Where the one that answered lies. A source with only one uses it for all.
    pub repo: String,
    /// Why.
    pub reason: String,
}

pub(crate) fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}

fn is_false(truth: &bool) -> bool {
    !truth
}
