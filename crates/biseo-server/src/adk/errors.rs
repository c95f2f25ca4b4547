//! Our problem details in the shape of FastAPI's errors.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::http::detail_of;

pub(super) async fn reshaped(response: Response) -> Response {
    let (mut head, mut detail) = match detail_of(response).await {
        Ok(problem) => problem,
        Err(other) => return *other,
    };
    if matches!(head.status, StatusCode::BAD_REQUEST | StatusCode::UNPROCESSABLE_ENTITY) {
        head.status = StatusCode::UNPROCESSABLE_ENTITY;
        detail = json!([validation_error(detail.as_str().unwrap_or_default())]);
    }
    (head, Json(json!({"detail": detail}))).into_response()
}

fn validation_error(message: &str) -> Value {
    match message.strip_prefix("missing field `").and_then(|rest| rest.strip_suffix('`')) {
        Some(field) => json!({"type": "missing", "loc": ["body", field], "msg": "Field required"}),
        None => json!({"type": "value_error", "loc": ["body"], "msg": message}),
    }
}
