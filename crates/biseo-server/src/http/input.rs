//! Reading a request within the limits. Whatever is wrong with it becomes a [`Problem`].

use std::marker::PhantomData;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use aide::OperationInput;
use aide::generate::GenContext;
use aide::openapi::Operation;
use aide::operation::{ParamLocation, add_parameters, parameters_from_schema};
use axum::body::HttpBody;
use axum::extract::{ConnectInfo, FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use futures::StreamExt;
use ipnet::IpNet;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::app::App;
use crate::problem::{Code, Problem, Result};

const MAX_NESTING: usize = 64;
/// How long a body may stall, and how long all of it may take.
const BODY_PAUSE: Duration = Duration::from_secs(30);
const BODY_TIME: Duration = Duration::from_mins(10);

/// A JSON body.
pub(crate) struct Body<T>(pub T);

/// A JSON body of the shape `T`, as its text, in which numbers keep their spelling.
pub(crate) struct JsonText<T>(pub String, pub PhantomData<T>);

/// A body of any type that has not been read yet, so that it can be refused before it is.
pub(crate) struct Upload(Request);

pub(crate) struct Path<T>(pub T);

pub(crate) struct Query<T>(pub T);

/// The client's address, as far as trusted proxies vouch for it.
pub(crate) struct Address(pub IpAddr);

#[derive(JsonSchema)]
pub(crate) struct Key {
    /// The same key in the same session is the same turn: a retry gets the first one's result.
    #[schemars(rename = "Idempotency-Key", length(min = 1, max = 200))]
    pub key: Option<String>,
}

/// Whether the client wants a stream, and from where on.
#[derive(JsonSchema)]
pub(crate) struct Delivery {
    /// The `id` of the last event that the client got from a stream.
    #[schemars(rename = "Last-Event-ID", with = "Option<String>", pattern(r"^[0-9]{1,18}$"))]
    pub last_event: Option<u64>,
    #[schemars(skip)]
    pub streams: bool,
}

impl Upload {
    pub fn declared_length(&self) -> Option<usize> {
        self.0.body().size_hint().exact()?.try_into().ok()
    }

    pub fn content_type(&self) -> Result<Option<&str>> {
        text(self.0.headers(), "content-type")
    }

    pub async fn read_text(self, limit: usize) -> Result<String> {
        let text = String::from_utf8(self.read(limit).await?)
            .map_err(|_| invalid("the body is not UTF-8"))?;
        // Windows tools save UTF-8 with a byte-order mark.
        Ok(text.strip_prefix('\u{FEFF}').map(String::from).unwrap_or(text))
    }

    pub async fn read(self, limit: usize) -> Result<Vec<u8>> {
        let too_large =
            || Code::BodyTooLarge.because(format!("this body may have {limit} bytes at most"));
        if self.declared_length().is_some_and(|length| length > limit) {
            return Err(too_large());
        }
        let (mut chunks, mut bytes) = (self.0.into_body().into_data_stream(), Vec::new());
        let deadline = tokio::time::Instant::now() + BODY_TIME;
        loop {
            let patience = deadline.min(tokio::time::Instant::now() + BODY_PAUSE);
            match tokio::time::timeout_at(patience, chunks.next()).await {
                Ok(None) => return Ok(bytes),
                Ok(Some(Ok(chunk))) if bytes.len() + chunk.len() > limit => return Err(too_large()),
                Ok(Some(Ok(chunk))) => bytes.extend_from_slice(&chunk),
                Ok(Some(Err(_))) => return Err(invalid("the body was cut off")),
                Err(_) => {
                    return Err(Code::RequestTimeout.because("the body took too long to arrive"));
                }
            }
        }
    }
}

impl FromRequest<App> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &App) -> Result<Self> {
        if text(request.headers(), "content-type")?.is_some_and(|it| it.starts_with("multipart/")) {
            let advice = "send the file itself as the body, as curl --data-binary @FILE does";
            return Err(Code::UnsupportedMediaType.because(advice));
        }
        Ok(Self(request))
    }
}

impl<T: DeserializeOwned> FromRequest<App> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        parse(JsonText::<T>::from_request(request, app).await?.0.as_bytes()).map(Self)
    }
}

impl<T> FromRequest<App> for JsonText<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        // No other site's form can send this type, which is a further guard against forgery.
        let kind = text(request.headers(), "content-type")?.unwrap_or_default();
        if !media_type(kind).eq_ignore_ascii_case("application/json") {
            return Err(Code::UnsupportedMediaType.because("send Content-Type: application/json"));
        }
        Ok(Self(Upload(request).read_text(app.settings.body_bytes.get()).await?, PhantomData))
    }
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    if nesting(bytes) > MAX_NESTING {
        return Err(Code::TooDeep.because(format!("JSON may nest {MAX_NESTING} levels at most")));
    }
    let value: serde_json::Value = serde_json::from_slice(bytes)
        .map_err(|error| invalid(format!("the body is not JSON: {error}")))?;
    if !value.is_object() {
        return Err(Code::InvalidInput.because("the body must be a JSON object"));
    }
    serde_path_to_error::deserialize(value)
        .map_err(|error| Code::InvalidInput.because(error.to_string()))
}

/// How deep the brackets of a JSON text go. It is asked before parsing, which has its own limit.
fn nesting(json: &[u8]) -> usize {
    let (mut depth, mut deepest, mut in_string, mut bytes) = (0_usize, 0, false, json.iter());
    while let Some(byte) = bytes.next() {
        match (in_string, byte) {
            (_, b'"') => in_string = !in_string,
            (true, b'\\') => drop(bytes.next()),
            (false, b'[' | b'{') => depth += 1,
            (false, b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

impl<T: DeserializeOwned + Send> FromRequestParts<App> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self> {
        let path = axum::extract::Path::from_request_parts(request, app).await;
        path.map(|path| Self(path.0)).map_err(|fault| invalid(fault.body_text()))
    }
}

impl<T: DeserializeOwned> FromRequestParts<App> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, _: &App) -> Result<Self> {
        let query = axum::extract::Query::try_from_uri(&request.uri);
        query.map(|query| Self(query.0)).map_err(|fault| invalid(fault.body_text()))
    }
}

impl FromRequestParts<App> for Key {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, _: &App) -> Result<Self> {
        // The standard's draft puts the key in quotes; most clients do not.
        let unquoted = |key: &str| {
            key.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(key).to_owned()
        };
        Ok(Self { key: text(&request.headers, "idempotency-key")?.map(unquoted) })
    }
}

impl FromRequestParts<App> for Delivery {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, _: &App) -> Result<Self> {
        let headers = &request.headers;
        let mut accepted = text(headers, header::ACCEPT.as_str())?.unwrap_or_default().split(',');
        let last_event = text(headers, "last-event-id")?.filter(|id| !id.is_empty());
        Ok(Self {
            last_event: last_event.map(|id| super::cursor("Last-Event-ID", id)).transpose()?,
            streams: accepted
                .any(|kind| media_type(kind).eq_ignore_ascii_case("text/event-stream")),
        })
    }
}

impl FromRequestParts<App> for Address {
    type Rejection = Problem;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self> {
        let peer = request.extensions.get::<ConnectInfo<SocketAddr>>();
        let peer = peer.ok_or_else(|| Problem::internal("a request has no peer"))?.ip();
        Ok(Self(client_address(peer, &request.headers, &app.settings.trusted_proxies)))
    }
}

/// Each proxy appends whom it heard from. Whatever stands left of an untrusted one is hearsay.
fn client_address(peer: IpAddr, headers: &HeaderMap, trusted: &[IpNet]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter();
    let mut hops = lines.flat_map(|line| line.to_str().unwrap_or_default().split(','));
    let mut client = peer.to_canonical();
    while trusted.iter().any(|proxy| proxy.contains(&client))
        && let Some(Ok(hop)) = hops.next_back().map(|hop| hop.trim().parse::<IpAddr>())
    {
        client = hop.to_canonical();
    }
    client
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Result<Option<&'a str>> {
    let text = headers.get(name).map(|value| str::from_utf8(value.as_bytes()));
    text.transpose().map_err(|_| invalid(format!("the header {name} is not UTF-8")))
}

fn media_type(header: &str) -> &str {
    header.split(';').next().unwrap_or_default().trim()
}

fn invalid(detail: impl Into<String>) -> Problem {
    Code::InvalidRequest.because(detail)
}

impl<T: JsonSchema> OperationInput for Body<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        axum::Json::<T>::operation_input(context, operation);
    }
}

impl<T: JsonSchema> OperationInput for JsonText<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        axum::Json::<T>::operation_input(context, operation);
    }
}

impl OperationInput for Upload {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Vec::<u8>::operation_input(context, operation);
    }
}

impl<T: JsonSchema> OperationInput for Path<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        describe::<T>(context, operation, ParamLocation::Path);
    }
}

impl<T: JsonSchema> OperationInput for Query<T> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        describe::<T>(context, operation, ParamLocation::Query);
    }
}

impl OperationInput for Key {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        describe::<Self>(context, operation, ParamLocation::Header);
    }
}

impl OperationInput for Delivery {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        describe::<Self>(context, operation, ParamLocation::Header);
    }
}

impl OperationInput for Address {}

/// Makes each field of `T` a parameter. One that is left out is not thereby `null`.
fn describe<T: JsonSchema>(
    context: &mut GenContext,
    operation: &mut Operation,
    place: ParamLocation,
) {
    let mut schema = T::json_schema(&mut context.schema);
    let fields = schema.get_mut("properties").and_then(|it| it.as_object_mut());
    for field in fields.into_iter().flat_map(|fields| fields.values_mut()) {
        if let Some(kind) = field["type"].get(0).cloned() {
            field["type"] = kind;
        }
        if let Some(choice) = field.as_object_mut().and_then(|it| it.remove("anyOf")) {
            field["allOf"] = serde_json::json!([choice[0]]);
        }
    }
    let parameters = parameters_from_schema(context, schema, place);
    add_parameters(context, operation, parameters);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::{Value, json};

    use super::*;

    fn depth(value: &Value) -> usize {
        match value {
            Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
            Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
            _ => 0,
        }
    }

    fn values() -> impl Strategy<Value = Value> {
        let tricky = r#"[\[\]{}"\\가a]{0,6}"#;
        tricky.prop_map(Value::from).prop_recursive(6, 40, 3, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
                prop::collection::btree_map(tricky, inner, 0..3).prop_map(|fields| json!(fields)),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 256, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn nesting_is_that_of_the_parsed_value(value in values()) {
            prop_assert_eq!(nesting(value.to_string().as_bytes()), depth(&value));
        }
    }

    #[test]
    fn only_a_trusted_proxy_is_believed_about_the_client() {
        let mut headers = HeaderMap::new();
        headers.append("x-forwarded-for", "1.1.1.1, 2.2.2.2".parse().unwrap());
        headers.append("x-forwarded-for", "10.0.0.7".parse().unwrap());
        let trusted = ["10.0.0.0/8".parse().unwrap()];
        let client =
            |peer: &str| client_address(peer.parse().unwrap(), &headers, &trusted).to_string();
        assert_eq!(client("::ffff:10.0.0.1"), "2.2.2.2");
        assert_eq!(client("3.3.3.3"), "3.3.3.3");
    }
}
