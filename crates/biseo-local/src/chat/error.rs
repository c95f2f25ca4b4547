//! Why the chat model gave no turn, before it is put in the user's language.

use std::path::PathBuf;

use biseo_core::model::ModelError;
use biseo_when::Language;

use crate::hub::HubError;

#[derive(Debug)]
pub(super) enum ChatError {
    Hub(HubError),
    /// The model's own files are malformed, or of a kind that the decoder does not implement.
    Unusable(String),
    /// The converted weights cannot be read back.
    Damaged {
        path: PathBuf,
        cause: String,
    },
    NotReady,
    Overflow,
    /// Nobody waits for the answer any more.
    Cancelled,
    Internal(String),
}

impl ChatError {
    pub fn unusable(cause: impl ToString) -> Self {
        Self::Unusable(first_line(cause))
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self::Internal(first_line(cause))
    }

    pub fn in_language(self, language: Language) -> ModelError {
        let (korean, english) = match self {
            Self::NotReady => return ModelError::NotReady,
            Self::Overflow => return ModelError::ContextOverflow,
            Self::Hub(error) => return ModelError::Failed(error.message(language)),
            Self::Unusable(cause) => (
                format!(
                    "이 대화 모델은 쓸 수 없어요({cause}). safetensors 형식의 Qwen3 또는 SmolLM2 모델을 골라 주세요."
                ),
                format!(
                    "This chat model cannot be used ({cause}). Choose a Qwen3 or SmolLM2 model in safetensors format."
                ),
            ),
            Self::Damaged { path, cause } => (
                format!(
                    "{} 파일을 읽지 못했어요({cause}). 이 파일을 지우고 다시 실행해 주세요.",
                    path.display()
                ),
                format!(
                    "Could not read {} ({cause}). Delete that file and run again.",
                    path.display()
                ),
            ),
            Self::Cancelled => {
                ("대화 모델을 중단했어요.".into(), "The chat model was stopped.".into())
            }
            Self::Internal(cause) => (
                format!(
                    "대화 모델이 답하지 못했어요({cause}). 표현을 바꾸거나 --model로 다른 모델을 골라 주세요."
                ),
                format!(
                    "The chat model failed ({cause}). Rephrase the request, or choose another model with --model."
                ),
            ),
        };
        ModelError::Failed(language.pick(korean, english))
    }
}

impl From<HubError> for ChatError {
    fn from(error: HubError) -> Self {
        Self::Hub(error)
    }
}

impl From<candle_core::Error> for ChatError {
    fn from(error: candle_core::Error) -> Self {
        Self::internal(error)
    }
}

/// The libraries append backtraces and whole grammars to their errors.
pub(super) fn first_line(cause: impl ToString) -> String {
    let cause = cause.to_string();
    cause.lines().next().unwrap_or_default().to_owned()
}
