//! Answers that are more than a JSON value.

use aide::OperationOutput;
use aide::generate::GenContext;
use aide::openapi::{self, Operation};
use axum::Json;
use axum::http::response::Parts;
use axum::http::{HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::problem::PROBLEM_JSON;

pub(crate) type Responses = Vec<(Option<openapi::StatusCode>, openapi::Response)>;

/// Status 201, with what was made.
pub(crate) struct Created<T>(pub T);

/// Any answer, with one more header.
pub(crate) struct WithHeader<T>(pub [(HeaderName, String); 1], pub T);

impl<T: Serialize> IntoResponse for Created<T> {
    fn into_response(self) -> Response {
        (StatusCode::CREATED, Json(self.0)).into_response()
    }
}

impl<T: JsonSchema> OperationOutput for Created<T> {
    type Inner = T;

    fn inferred_responses(context: &mut GenContext, operation: &mut Operation) -> Responses {
        let response = Json::<T>::operation_response(context, operation).unwrap_or_default();
        vec![(Some(openapi::StatusCode::Code(201)), response)]
    }
}

impl<T: IntoResponse> IntoResponse for WithHeader<T> {
    fn into_response(self) -> Response {
        (self.0, self.1).into_response()
    }
}

impl<T: OperationOutput> OperationOutput for WithHeader<T> {
    type Inner = T::Inner;

    fn inferred_responses(context: &mut GenContext, operation: &mut Operation) -> Responses {
        T::inferred_responses(context, operation)
    }
}

/// A problem's head and `detail`, for another protocol's shape. Any other answer comes back whole.
pub(crate) async fn detail_of(response: Response) -> Result<(Parts, Value), Box<Response>> {
    if response.headers().get(header::CONTENT_TYPE).is_none_or(|kind| kind != PROBLEM_JSON) {
        return Err(response.into());
    }
    let (mut head, body) = response.into_parts();
    head.headers.remove(header::CONTENT_TYPE);
    head.headers.remove(header::CONTENT_LENGTH);
    let bytes = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default();
    Ok((head, serde_json::from_slice::<Value>(&bytes).unwrap_or_default()["detail"].take()))
}
