//! A state, its questions, and how they are to be answered.

use std::str::FromStr;

use biseo_core::Language;
use indexmap::IndexMap;
use schemars::JsonSchema;

use crate::asked::{Asked, Kind};
use crate::json::Json;
use crate::{DecideError, Question, Questions, State};

/// The longest state, as its engine reads it.
pub const MAX_STATE_CHARS: usize = 200_000;
const MAX_STATES: usize = 64;
const MAX_LEN: usize = 8192;
const KEYS: &str = "id state states questions overflow max_len head_max_len min_confidence model task lang lang_guess";
const QUESTION_KEYS: &str = "type instructions criteria labels option_order";
const DEFAULT_BUCKET: &str = "default";

/// What happens to a state that does not fit beside a question.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Overflow {
    /// All of it is read, in overlapping windows, and the answer names the one that decided.
    #[default]
    Windows,
    /// As Laya's own package: a list keeps its end, and anything else its start.
    Truncate,
    /// It is an error, and so is a question that would be cut.
    Refuse,
}

impl FromStr for Overflow {
    type Err = DecideError;

    fn from_str(name: &str) -> Result<Self, DecideError> {
        match &*name.to_lowercase() {
            "windows" => Ok(Self::Windows),
            "truncate" => Ok(Self::Truncate),
            "refuse" => Ok(Self::Refuse),
            _ => Err(DecideError::Invalid("overflow must be windows, truncate or refuse".into())),
        }
    }
}

/// A state and its questions, for [`Decider::answer`](crate::Decider::answer).
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub(crate) state: State,
    pub(crate) questions: Questions,
    pub(crate) overflow: Overflow,
    pub(crate) max_len: Option<usize>,
    pub(crate) head_max_len: Option<usize>,
    /// By bucket.
    pub(crate) min_confidence: IndexMap<String, f64>,
    /// What the caller said of the checkpoint, the weightiest first: `model`, `task`, `lang`, `lang_guess`.
    pub(crate) hints: Vec<(&'static str, String)>,
    pub(crate) language: Language,
    pub(crate) sequences: bool,
    /// Keys that mean nothing here. Clients of other servers send some, so they only get a warning.
    pub(crate) unknown_keys: Vec<String>,
}

impl Request {
    /// A request with the default controls.
    pub fn new(state: impl Into<State>, questions: impl Into<Questions>) -> Self {
        Self {
            state: state.into(),
            questions: questions.into(),
            overflow: Overflow::default(),
            max_len: None,
            head_max_len: None,
            min_confidence: IndexMap::new(),
            hints: Vec::new(),
            language: Language::English,
            sequences: false,
            unknown_keys: Vec::new(),
        }
    }

    /// Reads `{"state", "questions"}` and any controls. `overflow` holds unless it names its own.
    pub fn from_json(json: &str, overflow: Overflow) -> Result<Self, DecideError> {
        let body = parse(json)?;
        Self::with_controls(body.field("state").cloned().unwrap_or_default(), &body, overflow)
    }

    /// The same for `{"states", "questions"}`: a request for each state.
    #[doc(hidden)]
    pub fn each_from_json(json: &str, overflow: Overflow) -> Result<Vec<Self>, DecideError> {
        let body = parse(json)?;
        match body.field("states") {
            Some(Json::List(states)) if states.len() > MAX_STATES => Err(DecideError::TooLarge(
                format!("there may be {MAX_STATES} states; split them up"),
            )),
            Some(Json::List(states)) if !states.is_empty() => states
                .iter()
                .map(|state| Self::with_controls(state.clone(), &body, overflow))
                .collect(),
            _ => Err(DecideError::Malformed("`states` must be a list of one or more".into())),
        }
    }

    fn with_controls(state: Json, body: &Json, usual: Overflow) -> Result<Self, DecideError> {
        let Some(Json::Object(questions)) = body.field("questions") else {
            return Err(DecideError::Malformed(
                "`questions` must be an object with a question for each id".into(),
            ));
        };
        let questions =
            Questions::from_iter(questions.iter().map(|(id, it)| (id, Question(it.clone()))));
        // Anything but a count is out of range.
        let length = |name| body.field(name).map(|given| given.count().unwrap_or(0));
        let hint = |name| Some((name, body.field(name)?.text()));
        let request = Self {
            overflow: body.field("overflow").map_or(Ok(usual), |given| given.text().parse())?,
            max_len: length("max_len"),
            head_max_len: length("head_max_len"),
            min_confidence: body.field("min_confidence").map(thresholds).unwrap_or_default(),
            hints: ["model", "task", "lang", "lang_guess"].into_iter().filter_map(hint).collect(),
            unknown_keys: unknown_keys(body, KEYS).collect(),
            ..Self::new(State(state), questions)
        };
        request.checked().map(|_| request)
    }

    /// What happens if the state does not fit.
    pub fn overflow(self, overflow: Overflow) -> Self {
        Self { overflow, ..self }
    }

    /// Marks the answers whose likeliest option has less than this probability.
    pub fn min_confidence(self, threshold: f64) -> Self {
        Self { min_confidence: [(DEFAULT_BUCKET.into(), threshold)].into(), ..self }
    }

    /// The tokens that are read at once, instead of the engine's usual number.
    pub fn max_len(self, tokens: usize) -> Self {
        Self { max_len: Some(tokens), ..self }
    }

    /// The language of warnings.
    pub fn language(self, language: Language) -> Self {
        Self { language, ..self }
    }

    /// Adds the tokens and logits of each of a Laya checkpoint's answers.
    pub fn with_sequences(self, sequences: bool) -> Self {
        Self { sequences, ..self }
    }

    /// Its state.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Equal for requests that ask the same in the same way.
    #[doc(hidden)]
    pub fn digest(&self) -> String {
        let Self { overflow, max_len, head_max_len, min_confidence, hints, .. } = self;
        let controls =
            format!("{overflow:?} {max_len:?} {head_max_len:?} {min_confidence:?} {hints:?}");
        let questions = self.questions.0.iter().map(|(id, it)| format!("{id:?}: {}\n", it.0));
        biseo_core::id::derive(&[
            &self.state.0.to_string(),
            &String::from_iter(questions),
            &controls,
        ])
    }

    /// The state's text and the questions, if all is well and within the limits.
    pub(crate) fn checked(&self) -> Result<(String, Vec<Asked>), DecideError> {
        if self.state.0 == Json::Null {
            return Err(DecideError::Malformed(
                "there is no `state`; give a string, an object or a list".into(),
            ));
        }
        let text = self.state.text();
        if text.chars().nth(MAX_STATE_CHARS).is_some() {
            return Err(DecideError::TooLarge(format!(
                "a state may have {MAX_STATE_CHARS} characters; split it up"
            )));
        }
        if [self.max_len, self.head_max_len].iter().flatten().any(|it| !(1..=MAX_LEN).contains(it))
        {
            return Err(DecideError::Invalid(format!(
                "max_len and head_max_len must be whole numbers from 1 to {MAX_LEN}"
            )));
        }
        let is_bucket = |key: &String| {
            key == DEFAULT_BUCKET
                || Kind::ALL
                    .iter()
                    .any(|kind| [2, 3, 6, 11].iter().any(|it| kind.bucket(*it) == *key))
        };
        if !self
            .min_confidence
            .iter()
            .all(|(key, least)| is_bucket(key) && (0.0..=1.0).contains(least))
        {
            let forms =
                "a number from 0 to 1, or such numbers under keys like `choice:3-5` and `default`";
            return Err(DecideError::Invalid(format!("min_confidence must be {forms}")));
        }
        Ok((text, self.questions.checked()?))
    }

    /// Its own unknown keys, and its questions'.
    pub(crate) fn ignored(&self) -> Vec<String> {
        let of_questions =
            self.questions.0.values().flat_map(|it| unknown_keys(&it.0, QUESTION_KEYS));
        self.unknown_keys.iter().cloned().chain(of_questions).collect()
    }

    pub(crate) fn threshold(&self, asked: &Asked) -> Option<f64> {
        let own = self.min_confidence.get(&asked.kind.bucket(asked.options.len()));
        let least = own.or(self.min_confidence.get(DEFAULT_BUCKET));
        (!self.min_confidence.is_empty()).then(|| least.copied().unwrap_or(0.0))
    }
}

fn unknown_keys<'a>(object: &'a Json, known: &'a str) -> impl Iterator<Item = String> + 'a {
    let keys = if let Json::Object(fields) = object { Some(fields.keys()) } else { None };
    keys.into_iter()
        .flatten()
        .filter(move |key| !known.split(' ').any(|it| it == *key))
        .take(10)
        .cloned()
}

fn parse(json: &str) -> Result<Json, DecideError> {
    match Json::parse(json) {
        Ok(body @ Json::Object(_)) => Ok(body),
        Ok(_) => Err(DecideError::Malformed(
            "a request must be an object with `state` and `questions`".into(),
        )),
        Err(fault) => {
            Err(DecideError::Malformed(format!("the request cannot be read as JSON: {fault}")))
        }
    }
}

/// What is no number becomes one that is out of range.
fn thresholds(given: &Json) -> IndexMap<String, f64> {
    let number = |it: &Json| it.to_string().parse().unwrap_or(f64::NAN);
    match given {
        Json::Object(buckets) if !buckets.is_empty() => {
            buckets.iter().map(|(key, it)| (key.clone(), number(it))).collect()
        }
        other => [(DEFAULT_BUCKET.into(), number(other))].into(),
    }
}
