//! Typed decisions, and mails as their states. Nothing here is stored.

use std::collections::BTreeMap;

use aide::axum::ApiRouter;
use aide::axum::routing::post_with;
use axum::Json;
use axum::extract::State;
use biseo::decide::{Overflow, Prediction, Request};
use biseo::mail::{self, Cleaned};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::LanguageQuery;
use crate::app::App;
use crate::http::openapi::about;
use crate::http::{Body, Caller, JsonText, Query};
use crate::problem::{Problem, Result};

pub(super) fn routes() -> ApiRouter<App> {
    ApiRouter::new()
        .api_route(
            "/v1/decisions",
            post_with(decide, about("decide", "Answer typed questions about a state")),
        )
        .api_route(
            "/v1/mail/clean",
            post_with(
                clean,
                about("clean_mail", "Remove a mail's quoted history, signature and disclaimers"),
            ),
        )
}

/// A state, its questions, and how they are to be answered.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct DecisionRequest {
    /// A string, an object, or a list of turns.
    state: Value,
    /// By id, in order: `{"type": "choice" | "score" | "noul", "instructions", "criteria"}`.
    questions: BTreeMap<String, Map<String, Value>>,
    /// What happens to a state that does not fit. The default is `windows`.
    overflow: Option<Overflow>,
    /// Marks the answers whose likeliest option has less than this probability.
    min_confidence: Option<Value>,
    /// The tokens that are read at once.
    max_len: Option<u16>,
    /// The tokens that a question and its options aim to stay within.
    head_max_len: Option<u16>,
    /// `english`, `multilingual` or `typed-decisions`, instead of the checkpoint that suits the text.
    model: Option<String>,
}

/// A mail's text.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct MailText {
    /// It helps to tell a forward from a reply.
    #[serde(default)]
    subject: String,
    /// Plain text.
    body: String,
}

async fn decide(
    State(app): State<App>,
    caller: Caller,
    Query(query): Query<LanguageQuery>,
    body: JsonText<DecisionRequest>,
) -> Result<Json<Prediction>> {
    let (_place, language) =
        (app.turns.admit_prediction(&caller)?, query.language.or(caller.account.language));
    let request = Request::from_json(&body.0, Overflow::Windows)?;
    let request = language.into_iter().fold(request, Request::language);
    Ok(Json(app.runtime.decider().answer(&request).await?))
}

async fn clean(
    State(app): State<App>,
    caller: Caller,
    Body(mail): Body<MailText>,
) -> Result<Json<Cleaned>> {
    let _place = app.turns.admit_prediction(&caller)?;
    let cleaned = tokio::task::spawn_blocking(move || mail::clean(&mail.subject, &mail.body));
    Ok(Json(cleaned.await.map_err(Problem::internal)?))
}
