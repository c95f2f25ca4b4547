//! The routes of Laya's own server, so that its clients work. `docs/decisions.md` says what differs.

use std::time::Instant;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router, middleware};
use biseo::decide::{Answer, Finding, Overflow, Request};
use serde_json::{Value, json};

use crate::app::App;
use crate::http::{Caller, Upload, detail_of};
use crate::problem::{Code, Result};

const MAX_BODY_BYTES: usize = 2 << 20;
const MAX_STATE_CHARS: usize = 50_000;

pub(crate) fn routes() -> Router<App> {
    Router::new()
        .route("/v1/systemone", post(one))
        .route("/v1/systemone/batch", post(batch))
        .route_layer(middleware::map_response(reshaped))
}

async fn one(State(app): State<App>, caller: Caller, body: Upload) -> Result<Response> {
    let request = Request::from_json(&body.read_text(MAX_BODY_BYTES).await?, Overflow::Truncate)?;
    let (mut results, time) = answers(&app, &caller, &[request]).await?;
    Ok((time, Json(results.pop())).into_response())
}

async fn batch(State(app): State<App>, caller: Caller, body: Upload) -> Result<Response> {
    let requests =
        Request::each_from_json(&body.read_text(MAX_BODY_BYTES).await?, Overflow::Truncate)?;
    let (results, time) = answers(&app, &caller, &requests).await?;
    let total =
        |name: &str| results.iter().filter_map(|it| it["usage"][name].as_u64()).sum::<u64>();
    let usage =
        json!({"input_tokens": total("input_tokens"), "output_tokens": total("output_tokens")});
    Ok((time, Json(json!({"results": results, "total_usage": usage}))).into_response())
}

/// The results, and the header that says how long they took.
async fn answers(
    app: &App,
    caller: &Caller,
    requests: &[Request],
) -> Result<(Vec<Value>, [(&'static str, String); 1])> {
    if requests.iter().any(|it| it.state().text().chars().nth(MAX_STATE_CHARS).is_some()) {
        return Err(Code::TooLarge.because(format!(
            "a state may have {MAX_STATE_CHARS} characters here; /v1/decisions takes more"
        )));
    }
    let (_place, started) = (app.turns.admit_prediction(caller)?, Instant::now());
    let (decider, mut results) = (app.runtime.decider(), Vec::new());
    for request in requests {
        let prediction = decider.answer(request).await?;
        let mut result = json!(prediction);
        result["model"] = "laya-rl-agent".into();
        for (id, answer) in &prediction.answers {
            if let Some(confidence) = jev_confidence(answer) {
                result["answers"][id]["x_jev_confidence"] =
                    ((confidence * 1e4).round() / 1e4).into();
            }
        }
        results.push(result);
    }
    Ok((
        results,
        [("x-inference-time-ms", format!("{:.2}", started.elapsed().as_secs_f64() * 1e3))],
    ))
}

/// How far a choice's best option stands above chance, or how closely a score gathers at its best level.
fn jev_confidence(answer: &Answer) -> Option<f64> {
    let shares = Vec::from_iter(answer.probabilities().into_iter().map(|it| it.1));
    let (count, total) = (shares.len() as f64, shares.iter().sum::<f64>());
    let best = (0..shares.len()).rev().max_by(|a, b| shares[*a].total_cmp(&shares[*b]))?;
    match answer.finding {
        Finding::Noul { .. } => None,
        _ if shares.len() == 1 => Some(1.0),
        Finding::Score { .. } => {
            let spread = shares
                .iter()
                .enumerate()
                .map(|(level, it)| it / total * level.abs_diff(best) as f64);
            let widest =
                (0..shares.len()).map(|level| (level as f64 - (count - 1.0) / 2.0).abs() / count);
            Some((1.0 - spread.sum::<f64>() / widest.sum::<f64>()).max(0.0))
        }
        _ => Some((shares[best] / total - 1.0 / count) / (1.0 - 1.0 / count)),
    }
}

/// Its errors are `{"detail"}`, and a full queue is a 503.
async fn reshaped(response: Response) -> Response {
    let (mut head, detail) = match detail_of(response).await {
        Ok(problem) => problem,
        Err(other) => return *other,
    };
    if head.status == StatusCode::TOO_MANY_REQUESTS {
        head.status = StatusCode::SERVICE_UNAVAILABLE;
    }
    (head, Json(json!({"detail": detail}))).into_response()
}
