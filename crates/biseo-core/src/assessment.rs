//! What a decision found during a turn. This is a stored format: add only fields with defaults.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Language, worded};

/// The code of the warning with which a decision goes to the user.
pub const WARNING: &str = "flagged_by_decision";

/// What one decision found, and what came of that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Assessment {
    /// The decision's name, or the id of a tool's question.
    pub name: String,
    /// What it was made for.
    pub purpose: Purpose,
    /// What came of it.
    pub ruling: Ruling,
    /// By option. Empty if it failed.
    pub probabilities: IndexMap<String, f64>,
    /// Who answered.
    pub engine: String,
    /// Whether that engine's probabilities have been fitted to how often it is right.
    pub calibrated: bool,
    /// Why it failed, or what the engine warns of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// What a decision is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Purpose {
    /// Which agent gets a message.
    Route,
    /// Whether a conversation needs a person.
    Watch,
    /// Whether a call must be confirmed.
    Confirm,
    /// A tool's own question.
    Tool,
}

/// What came of a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ruling {
    /// A route or a tool got its answer.
    Answered,
    /// What it looks for is not there.
    Clear,
    /// What it looks for is there.
    Flagged,
    /// Its confidence is below the threshold.
    Unsure,
    /// Something was not read, or the windows gave different answers.
    Partial,
    /// The engine gave no answer.
    Failed,
}

impl Ruling {
    /// Whether code may not go on by itself.
    pub fn needs_a_person(self) -> bool {
        !matches!(self, Self::Answered | Self::Clear)
    }

    /// In a word or two.
    pub fn label(self, language: Language) -> &'static str {
        let (korean, english) = match self {
            Self::Answered => ("답함", "answered"),
            Self::Clear => ("해당 없음", "clear"),
            Self::Flagged => ("해당함", "flagged"),
            Self::Unsure => ("확신 없음", "unsure"),
            Self::Partial => ("일부만 근거", "rests on a part"),
            Self::Failed => ("판단 실패", "failed"),
        };
        language.pick(korean, english)
    }
}

impl Assessment {
    /// One with no answer yet.
    #[doc(hidden)]
    pub fn new(name: &str, purpose: Purpose, ruling: Ruling) -> Self {
        let (probabilities, engine, calibrated, notes) = Default::default();
        Self { name: name.into(), purpose, ruling, probabilities, engine, calibrated, notes }
    }

    /// Why a person is needed, as a sentence.
    #[doc(hidden)]
    pub fn concern(&self, language: Language) -> String {
        let name = &self.name;
        match self.ruling {
            Ruling::Flagged => worded!(
                language,
                "'{name}' 검사에 걸렸어요.",
                "The check '{name}' has flagged this."
            ),
            Ruling::Partial => worded!(
                language,
                "'{name}' 검사가 내용의 일부만 보고 답했어요.",
                "The check '{name}' rests on only a part of this."
            ),
            Ruling::Failed => worded!(
                language,
                "'{name}' 검사를 하지 못했어요.",
                "The check '{name}' could not be made."
            ),
            _ => worded!(
                language,
                "'{name}' 검사 결과가 확실하지 않아요.",
                "The check '{name}' is not sure about this."
            ),
        }
    }
}
