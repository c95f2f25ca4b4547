//! Questions as callers write them, and their limits.

use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::DecideError;
use crate::asked::{Asked, Kind};
use crate::json::Json;

const MAX_QUESTIONS: usize = 64;
const MAX_CHOICES: usize = 100;
const MAX_LEVELS: usize = 32;
const MAX_OPTIONS_IN_ALL: usize = 512;
const MAX_QUESTION_CHARS: usize = 50_000;

/// One question. It is checked when it is asked.
#[derive(Clone, Debug, PartialEq)]
pub struct Question(pub(crate) Json);

impl Question {
    /// Which of these labels fits. Each has a description, which may be empty.
    pub fn choice<'a>(
        instructions: &str,
        options: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        json!({"type": "choice", "instructions": instructions, "criteria": Value::from_iter(options)}).into()
    }

    /// Where it stands among these levels, the lowest first.
    pub fn score<'a>(instructions: &str, levels: impl IntoIterator<Item = &'a str>) -> Self {
        json!({"type": "score", "instructions": instructions, "criteria": Value::from_iter(levels)})
            .into()
    }

    /// Yes or no.
    pub fn noul(instructions: &str) -> Self {
        json!({"type": "noul", "instructions": instructions}).into()
    }

    /// The keys of its answer's probabilities, each with its description.
    #[doc(hidden)]
    pub fn options(&self) -> Result<Vec<(String, Option<String>)>, DecideError> {
        let asked = Asked::of("", &self.0).map_err(DecideError::Invalid)?;
        Ok(asked.options.into_iter().map(|option| (option.key, option.description)).collect())
    }
}

/// From Laya's form: `{"type", "instructions", "criteria"}`.
impl From<Value> for Question {
    fn from(definition: Value) -> Self {
        Self(definition.into())
    }
}

/// Questions by their ids, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Questions(pub(crate) IndexMap<String, Question>);

impl<S: Into<String>> FromIterator<(S, Question)> for Questions {
    fn from_iter<I: IntoIterator<Item = (S, Question)>>(questions: I) -> Self {
        Self(questions.into_iter().map(|(id, question)| (id.into(), question)).collect())
    }
}

impl<S: Into<String>, const N: usize> From<[(S, Question); N]> for Questions {
    fn from(questions: [(S, Question); N]) -> Self {
        questions.into_iter().collect()
    }
}

impl Questions {
    pub(crate) fn checked(&self) -> Result<Vec<Asked>, DecideError> {
        let within = |count: usize, most: usize, what: &str| match count <= most {
            true => Ok(count),
            false => Err(DecideError::TooLarge(format!(
                "there are {count} {what}, and there may be {most}; split them up"
            ))),
        };
        within(self.0.len(), MAX_QUESTIONS, "questions")?;
        let (mut all, mut options) = (Vec::new(), 0);
        for (id, Question(definition)) in &self.0 {
            if id.trim().is_empty() {
                return Err(DecideError::Invalid(
                    "a question's id is blank; give it a name".into(),
                ));
            }
            let asked =
                Asked::of(id, definition).map_err(|fault| DecideError::in_question(id, fault))?;
            let most = if asked.kind == Kind::Score { MAX_LEVELS } else { MAX_CHOICES };
            options += within(asked.options.len(), most, &format!("options in question {id:?}"))?;
            let chars = asked.texts().map(|text| text.chars().count()).sum();
            within(chars, MAX_QUESTION_CHARS, &format!("characters in question {id:?}"))?;
            all.push(asked);
        }
        within(options, MAX_OPTIONS_IN_ALL, "options in all").map(|_| all)
    }
}
