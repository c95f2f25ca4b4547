//! Errors as RFC 9457 problem details, each with a stable code.

use std::time::Duration;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use biseo::decide::DecideError;
use biseo_core::store::StoreError;
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) type Result<T, E = Problem> = std::result::Result<T, E>;

pub(crate) const PROBLEM_JSON: &str = "application/problem+json";

/// Why a request was not carried out.
#[derive(Clone, Debug, Serialize, JsonSchema, thiserror::Error)]
#[error("{detail}")]
pub struct Problem {
    /// Always `about:blank`: `code` names the kind.
    #[serde(rename = "type")]
    kind: &'static str,
    /// The name of the status.
    title: &'static str,
    /// The HTTP status.
    status: u16,
    pub(crate) code: Code,
    /// What is wrong and what to do, for people.
    detail: String,
    #[serde(skip)]
    retry_after: Option<Duration>,
}

/// What is wrong, for programs. A code keeps its meaning; later versions may add others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Code {
    InvalidRequest,
    Unauthenticated,
    WrongPassword,
    Forbidden,
    Csrf,
    NotFound,
    LinkInvalid,
    MethodNotAllowed,
    RequestTimeout,
    AlreadyDecided,
    AlreadyExists,
    SessionBusy,
    BodyTooLarge,
    MessageTooLong,
    TooDeep,
    TooLarge,
    UnsupportedMediaType,
    InvalidInput,
    WeakPassword,
    KeyReused,
    DoesNotFit,
    TooManyTurns,
    TooManyStreams,
    TooManyTransfers,
    TooManyAttempts,
    ModelBusy,
    EngineFailed,
    Internal,
    Unavailable,
}

impl Code {
    fn status(self) -> StatusCode {
        use Code::*;
        match self {
            InvalidRequest => StatusCode::BAD_REQUEST,
            Unauthenticated | WrongPassword => StatusCode::UNAUTHORIZED,
            Forbidden | Csrf => StatusCode::FORBIDDEN,
            NotFound | LinkInvalid => StatusCode::NOT_FOUND,
            MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            RequestTimeout => StatusCode::REQUEST_TIMEOUT,
            AlreadyDecided | AlreadyExists | SessionBusy => StatusCode::CONFLICT,
            BodyTooLarge | MessageTooLong | TooDeep | TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            UnsupportedMediaType => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            InvalidInput | WeakPassword | KeyReused | DoesNotFit => {
                StatusCode::UNPROCESSABLE_ENTITY
            }
            TooManyTurns | TooManyStreams | TooManyTransfers | TooManyAttempts | ModelBusy => {
                StatusCode::TOO_MANY_REQUESTS
            }
            Internal => StatusCode::INTERNAL_SERVER_ERROR,
            Unavailable | EngineFailed => StatusCode::SERVICE_UNAVAILABLE,
        }
    }

    pub fn because(self, detail: impl Into<String>) -> Problem {
        let status = self.status();
        Problem {
            kind: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            code: self,
            detail: detail.into(),
            retry_after: None,
        }
    }
}

impl Problem {
    pub(crate) fn retry_after(self, wait: Duration) -> Self {
        Self { retry_after: Some(wait), ..self }
    }

    /// The same words whatever was asked for, so that another user's is exactly a missing one.
    pub(crate) fn not_found() -> Self {
        Code::NotFound.because("you have no such thing; check its id")
    }

    pub(crate) fn internal(cause: impl std::fmt::Display) -> Self {
        Code::Internal.because(cause.to_string())
    }

    /// Whether what was asked for is wrong in itself, whatever the store holds.
    pub fn is_invalid_input(&self) -> bool {
        matches!(self.code, Code::InvalidInput | Code::WeakPassword)
    }

    /// The problem as a client may read it. The server's own faults go to the log instead.
    pub(crate) fn for_client(self) -> Self {
        let detail = match self.code {
            Code::Internal => "the server failed; its log has the cause",
            Code::Unavailable => "the server cannot do this now; try again with the same key",
            _ => return self,
        };
        tracing::error!(cause = self.detail, "request failed");
        self.code.because(detail).retry_after(Duration::from_secs(5))
    }
}

impl From<biseo::Error> for Problem {
    fn from(error: biseo::Error) -> Self {
        use biseo::Error;
        let code = match error {
            Error::NotFound(_) => return Self::not_found(),
            Error::KeyReused => {
                let advice = "this Idempotency-Key was used for another request; give each its own";
                return Code::KeyReused.because(advice);
            }
            Error::Input(_) => Code::InvalidInput,
            Error::AlreadyDecided(_) => Code::AlreadyDecided,
            Error::AlreadyExists(_) => Code::AlreadyExists,
            Error::Forbidden(_) => Code::Forbidden,
            Error::Busy => Code::SessionBusy,
            Error::Store(_) => Code::Unavailable,
            _ => Code::Internal,
        };
        code.because(error.to_string())
    }
}

impl From<DecideError> for Problem {
    fn from(error: DecideError) -> Self {
        let detail = error.to_string();
        match error {
            DecideError::Malformed(_) => Code::InvalidRequest.because(detail),
            DecideError::Invalid(_) => Code::InvalidInput.because(detail),
            DecideError::TooLarge(_) => Code::TooLarge.because(detail),
            DecideError::DoesNotFit(_) => Code::DoesNotFit.because(detail),
            DecideError::Busy(_) => {
                Code::ModelBusy.because(detail).retry_after(Duration::from_secs(2))
            }
            _ => Code::EngineFailed.because(detail).retry_after(Duration::from_secs(10)),
        }
    }
}

impl From<StoreError> for Problem {
    fn from(error: StoreError) -> Self {
        biseo::Error::from(error).into()
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let problem = self.for_client();
        let wait = problem.retry_after.map(|wait| wait.as_secs_f64().ceil().max(1.0).to_string());
        let status = problem.code.status();
        (
            status,
            [(header::CONTENT_TYPE, PROBLEM_JSON)],
            wait.map(|seconds| [(header::RETRY_AFTER, seconds)]),
            (status == StatusCode::UNAUTHORIZED).then_some([(header::WWW_AUTHENTICATE, "Bearer")]),
            axum::Json(problem),
        )
            .into_response()
    }
}
