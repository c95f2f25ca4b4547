//! The OpenAPI 3.1 document, which follows from the routes' own types.

use aide::OperationOutput;
use aide::axum::ApiRouter;
use aide::generate::GenContext;
use aide::openapi::{
    MediaType, OpenApi, Operation, ReferenceOr, Response, SchemaObject, StatusCode,
};
use aide::transform::TransformOperation;
use axum::body::Bytes;
use axum::{Json, Router};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, json_schema};
use serde_json::{Value, json};

use super::Streamable;
use super::output::Responses;
use crate::app::App;
use crate::problem::{PROBLEM_JSON, Problem};

/// The routes without their document, which would take a third of the server's start.
pub(crate) fn undescribed(routes: fn() -> ApiRouter<App>) -> Router<App> {
    aide::generate::infer_responses(false);
    let router = routes().into();
    aide::generate::reset_context();
    router
}

/// The document that describes the routes.
pub(crate) fn document(routes: fn() -> ApiRouter<App>) -> Bytes {
    // OpenAPI 3.1 uses this draft of JSON Schema, and aide an older one unless told.
    let schemas = SchemaSettings::draft2020_12()
        .with(|it| it.definitions_path = "#/components/schemas/".into());
    aide::generate::in_context(|context| context.schema = schemas.into_generator());
    let mut api = OpenApi::default();
    drop(routes().finish_api(&mut api));

    let mut document = json!(api);
    document["info"] = json!({
        "title": "Biseo",
        "version": env!("CARGO_PKG_VERSION"),
        "description": "Agents that change real data: the model proposes, code decides, a person \
                        confirms. Another user's session, record, approval or receipt looks exactly \
                        like a missing one. Later versions may add fields, event types and codes.",
    });
    document["components"]["securitySchemes"] = json!({
        "bearer": {"type": "http", "scheme": "bearer", "description": "A token from `biseo users token`, or the OIDC issuer's JWT."},
    });
    let paths = document["paths"].as_object_mut().into_iter().flat_map(|paths| paths.values_mut());
    for operation in paths.filter_map(Value::as_object_mut).flat_map(|path| path.values_mut()) {
        if operation.get("security").is_none() {
            operation["security"] = json!([]);
        }
    }
    document.to_string().into()
}

pub(super) fn require_sign_in(operation: &mut Operation) {
    operation.security = vec![[("bearer".into(), Vec::new())].into_iter().collect()];
}

/// Describes a success that a handler writes itself, in any of these media types.
pub(crate) fn answers_in<'a>(
    mut operation: TransformOperation<'a>,
    media_types: &[&str],
) -> TransformOperation<'a> {
    let content = media_types.iter().map(|kind| ((*kind).into(), MediaType::default())).collect();
    let response = Response { description: "The content.".into(), content, ..Response::default() };
    let responses = operation.inner_mut().responses.get_or_insert_default();
    responses.responses.insert(StatusCode::Code(200), ReferenceOr::Item(response));
    operation
}

/// Names an operation and says what it does.
pub(crate) fn about(
    id: &'static str,
    summary: &'static str,
) -> impl FnOnce(TransformOperation<'_>) -> TransformOperation<'_> {
    move |operation| operation.id(id).summary(summary)
}

impl OperationOutput for Problem {
    type Inner = Self;

    fn inferred_responses(context: &mut GenContext, operation: &mut Operation) -> Responses {
        let mut response = Json::<Self>::operation_response(context, operation).unwrap_or_default();
        response.content =
            response.content.into_values().map(|it| (PROBLEM_JSON.into(), it)).collect();
        [4, 5].map(|class| (Some(StatusCode::Range(class)), response.clone())).into()
    }
}

impl<T: JsonSchema> OperationOutput for Streamable<T> {
    type Inner = T;

    fn inferred_responses(context: &mut GenContext, operation: &mut Operation) -> Responses {
        let mut response = Json::<T>::operation_response(context, operation).unwrap_or_default();
        let json_schema = json_schema!({
            "description": "Server-sent events. Each stored Step has its `seq` as `id` and its `type` \
                            as `event`. `text` is a piece of the model's draft. A turn's stream ends \
                            with `turn`; any stream may end with `problem` or `deleted`.",
        });
        let schema = Some(SchemaObject { json_schema, example: None, external_docs: None });
        response
            .content
            .insert("text/event-stream".into(), MediaType { schema, ..Default::default() });
        vec![(Some(StatusCode::Code(200)), response)]
    }
}
