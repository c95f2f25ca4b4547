//! Sorts what went wrong by what can be done about it, and says so in the user's language.

use biseo_core::Language;
use biseo_core::model::ModelError;
use http::HeaderMap;
use rig_core::ProviderError;
use serde_json::Value;

use super::endpoint::{Endpoint, Provider, SetupError, root_cause};
use super::list;

/// How servers say that the prompt does not fit.
const OVERFLOW: [&str; 16] = [
    "context_length_exceeded",
    "exceed_context_size_error",
    "maximum context length",
    "maximum model length",
    "maximum prompt length",
    "exceeds the context",
    "exceeds the available context",
    "longer than the model's context",
    "longer than the context length",
    "context length of only",
    "context size has been exceeded",
    "prompt is too long",
    "prompt too long",
    "exceed context limit",
    "input token count",
    // Ollama, after it has cut the user's message from a prompt that was too long.
    "no user query found in messages",
];

/// How servers say that waiting will not help, whatever the status.
const BILLING: [&str; 11] = [
    "billing_error",
    "credit balance is too low",
    "specified api usage limits",
    "insufficient_quota",
    "billing_hard_limit_reached",
    "billing_not_active",
    "enforced_spend_limit_reached",
    "exceeded_current_quota",
    "credit_balance_exhausted",
    "spend_limit_exceeded",
    "usage_limit_exceeded",
];

/// How servers say that a safety policy has refused the request.
const FILTERED: [&str; 4] = [PROMPT_BLOCKED, "policy_violation", "bio_policy", "cyber_policy"];

/// How an error that follows HTTP 200 says that the request itself is at fault.
const REJECTED: [&str; 3] = ["invalid_request_error", "invalid_prompt", "data_residency_mismatch"];

/// Our code for a prompt that Gemini blocks, which it reports as a reply and not as an error.
pub(crate) const PROMPT_BLOCKED: &str = "prompt_blocked";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// The connection failed, or the reply stopped before its end.
    Connection,
    /// The server is busy or broke.
    Busy,
    Overflow,
    Billing,
    Key,
    NotFound,
    /// A content filter refused the prompt.
    Filtered,
    /// The server does not take this request.
    Rejected,
    /// The reply is not what the protocol describes.
    Unreadable,
}

/// One attempt that gave no turn.
pub(crate) struct Failure {
    pub kind: Kind,
    pub status: Option<u16>,
    pub headers: HeaderMap,
    /// The server's words, which may hold the key.
    pub message: String,
    /// The whole error body, in lower case.
    pub body: String,
    /// The seconds to wait, where the body states them as Gemini's does.
    pub retry_delay: Option<f64>,
}

impl From<ProviderError> for Failure {
    fn from(error: ProviderError) -> Self {
        let Some(response) = error.provider_response() else {
            let (kind, message) = match &error {
                ProviderError::Http(error) => (Kind::Connection, root_cause(error)),
                ProviderError::Truncated | ProviderError::Json(_) => {
                    (Kind::Connection, error.to_string())
                }
                ProviderError::Response(reason) => (Kind::Unreadable, reason.clone()),
                _ => (Kind::Rejected, error.to_string()),
            };
            return Self {
                kind,
                message,
                status: None,
                headers: HeaderMap::new(),
                body: String::new(),
                retry_delay: None,
            };
        };
        let json: Value = serde_json::from_str(&response.body).unwrap_or_default();
        let json = json.get(0).unwrap_or(&json);
        let detail = json.get("error").unwrap_or(json);
        let message = detail["message"].as_str().or(detail.as_str());
        // An error that follows HTTP 200 may state its own status.
        let stated = || detail["code"].as_u64().and_then(|code| code.try_into().ok());
        let status = (response.status.map(|status| status.as_u16()))
            .or_else(stated)
            .filter(|status| (300..600).contains(status));
        let body = response.body.to_lowercase();
        let delay = |info: &Value| info["retryDelay"].as_str()?.strip_suffix('s')?.parse().ok();
        Self {
            kind: classify(status, &body),
            retry_delay: list(&detail["details"]).iter().find_map(delay),
            status,
            headers: response.headers.clone().unwrap_or_default(),
            message: message.unwrap_or(&response.body).to_owned(),
            body,
        }
    }
}

fn classify(status: Option<u16>, body: &str) -> Kind {
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| body.contains(phrase));
    match status {
        _ if says(&BILLING) => Kind::Billing,
        Some(402) => Kind::Billing,
        Some(401 | 403) => Kind::Key,
        // Gemini names the quota that ran out, and reports a bad key as 400.
        Some(429) if says(&["perday"]) => Kind::Billing,
        Some(400) if says(&["api_key_invalid"]) => Kind::Key,
        Some(429) => Kind::Busy,
        Some(413) => Kind::Overflow,
        _ if says(&OVERFLOW) => Kind::Overflow,
        None | Some(400) if says(&FILTERED) => Kind::Filtered,
        Some(300..=399 | 404 | 405) => Kind::NotFound,
        Some(408 | 409 | 500..) => Kind::Busy,
        Some(_) => Kind::Rejected,
        None if says(&REJECTED) => Kind::Rejected,
        None if says(&["not_found_error"]) => Kind::NotFound,
        None if says(&["authentication_error", "permission_error"]) => Kind::Key,
        None => Kind::Busy,
    }
}

impl Failure {
    pub fn explain(&self, provider: &Provider, at: &Endpoint, language: Language) -> ModelError {
        let (url, key) = (provider.url_variable, provider.key_variable);
        let (korean, english) = match self.kind {
            Kind::Overflow => return ModelError::ContextOverflow,
            Kind::Connection => (
                format!("모델 서버에서 답을 끝까지 받지 못했어요. 서버가 켜져 있는지, {url} 값이 맞는지 확인해 주세요."),
                format!("No complete reply came from the model server. Check that it is running and that {url} is right."),
            ),
            Kind::Busy => (
                "모델 서버가 바쁘거나 오류를 냈어요. 잠시 뒤에 다시 시도해 주세요.".into(),
                "The model server is busy or has a fault. Try again later.".into(),
            ),
            Kind::Billing => (
                "모델 계정의 크레딧이나 사용 한도가 다 됐어요. 결제 설정을 확인해 주세요.".into(),
                "The model account is out of credit or quota. Check its billing.".into(),
            ),
            Kind::Key => (
                format!("모델 서버가 접근을 거부했어요. {key} 값을 확인해 주세요."),
                format!("The model server refused access. Check {key}."),
            ),
            Kind::Filtered => (
                "모델 제공자의 콘텐츠 필터가 요청을 막았어요. 새 대화에서 다르게 표현해 주세요.".into(),
                "The provider's content filter blocked the request. Reword it in a new session.".into(),
            ),
            Kind::NotFound if !provider.default_url.ends_with("/v1") => (
                format!("모델을 찾지 못했어요. 모델 이름과 {url} 값을 확인해 주세요."),
                format!("The model was not found. Check its name and {url}."),
            ),
            Kind::NotFound => (
                format!("모델을 찾지 못했어요. 모델 이름과 {url} 값(보통 /v1로 끝나요)을 확인해 주세요."),
                format!("The model was not found. Check its name and {url}, which usually ends in /v1."),
            ),
            Kind::Rejected => (
                "모델 서버가 요청을 받아들이지 않았어요. 모델과 서버가 도구 호출을 지원하는지 확인해 주세요.".into(),
                "The model server rejected the request. Check that the model and the server support tool calls.".into(),
            ),
            Kind::Unreadable => (
                format!("모델 서버의 답을 읽을 수 없어요. {url} 값을 확인해 주세요."),
                format!("The model server's reply cannot be read. Check {url}."),
            ),
        };
        let advice: String = language.pick(korean, english);
        let status = self.status.map(|status| format!(", HTTP {status}"));
        let (url, words) = (at.quote(at.url.as_str()), at.quote(&self.message));
        let status = status.unwrap_or_default();
        ModelError::Failed(format!("{advice} ({url}{status}: {words})"))
    }
}

impl SetupError {
    pub fn explain(&self, provider: &Provider, language: Language) -> ModelError {
        let (url, key) = (provider.url_variable, provider.key_variable);
        let example = provider.default_url;
        ModelError::Failed(match self {
            Self::BadUrl => language.pick(
                format!("모델 서버 주소가 올바르지 않아요. {url} 값을 {example} 같은 http(s) 주소로, 비밀번호 없이 설정해 주세요."),
                format!("The base URL is not usable. Set {url} to an http or https URL with no password in it, such as {example}."),
            ),
            Self::NoKey => language.pick(
                format!("API 키가 없어요. {key} 값을 설정하거나, 키가 필요 없는 서버를 {url} 값으로 지정해 주세요."),
                format!("There is no API key. Set {key}, or set {url} to a server that needs none."),
            ),
            Self::BadKey => language.pick(
                format!("API 키에 공백이나 쓸 수 없는 문자가 있어요. {key} 값을 확인해 주세요."),
                format!("The API key holds a space or a character that no key has. Check {key}."),
            ),
            Self::Client(cause) => language.pick(
                format!("HTTPS를 준비하지 못했어요. 시스템에 루트 인증서를 설치해 주세요. ({cause})"),
                format!("HTTPS could not be set up. Install the system's root certificates. ({cause})"),
            ),
        })
    }
}
