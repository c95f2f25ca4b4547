//! Stands between a rig wire and the network, so that both directions can be corrected.

use std::future::ready;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ::http::request::Parts;
use biseo_core::model::{Finish, ModelTurn};
use futures::TryStreamExt;
use rig_core::ProviderError;
use rig_core::completion::{CompletionRequest, CompletionResponse};
use rig_core::driver::{Exchange, Opened, Opening, Transport};
use rig_core::operation::Completion;
use rig_core::wire::{Body, Encoded, Wire, WireFrame};
use serde_json::{Map, Value, json};

use super::client::Attempt;
use super::endpoint::Endpoint;
use super::http::{self, Framing};
use super::reply::{self, Preview};

pub(crate) const MAX_CALLS: usize = 128;
pub(crate) const NAMELESS_CALL: &str = "a call that names no tool";

/// What a provider changes in one request that rig encoded, and in the reply before rig reads it.
pub(crate) trait Corrections: Send + 'static {
    const FRAMING: Framing = Framing::Events;

    fn request(&self, head: &mut Parts, body: &mut Map<String, Value>)
    -> Result<(), ProviderError>;

    /// `None` keeps the frame from rig.
    fn frame(&mut self, text: String) -> Result<Option<String>, ProviderError>;

    /// How many calls the frames have held.
    fn calls(&self) -> usize;
}

pub(crate) struct Relay<C> {
    endpoint: Arc<Endpoint>,
    corrections: Arc<Mutex<C>>,
}

impl<C: Corrections> Relay<C> {
    pub fn new(attempt: &Attempt<'_>, corrections: C) -> Self {
        let corrections = Arc::new(Mutex::new(corrections));
        Self { endpoint: Arc::clone(attempt.endpoint), corrections }
    }

    /// Sends the request and reads the reply to its end, in its neutral form and in rig's.
    pub async fn exchange<W>(
        &self,
        wire: W,
        request: CompletionRequest,
        token_cap: u64,
        preview: &mut Preview<'_>,
    ) -> Result<(ModelTurn, CompletionResponse), ProviderError>
    where
        W: Wire<Op = Completion, Payload = Encoded, Frame = WireFrame>,
    {
        let stream =
            rig_core::Model::new(wire, self.clone()).stream(request.max_tokens(token_cap))?;
        let (mut turn, response) = reply::read(stream, token_cap, preview).await?;
        // rig drops a call that names no tool, and the others must not run without it.
        if turn.calls.len() < self.corrections().calls() {
            object_to(&mut turn, NAMELESS_CALL);
        }
        Ok((turn, response))
    }

    pub fn corrections(&self) -> MutexGuard<'_, C> {
        self.corrections.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn open(self, encoded: Encoded) -> Result<Opened<WireFrame>, ProviderError> {
        let (mut head, Body::Bytes(bytes)) = encoded.request.into_parts() else {
            return Err(ProviderError::request("a request that is not JSON"));
        };
        let mut body = serde_json::from_slice(&bytes).map_err(ProviderError::request)?;
        self.corrections().request(&mut head, &mut body)?;
        let bytes = serde_json::to_vec(&body).map_err(ProviderError::request)?;
        let request = ::http::Request::from_parts(head, bytes);
        let frames = http::post(&self.endpoint, request, C::FRAMING).await?;
        Ok(Opened::new(frames.try_filter_map(move |text| ready(self.pass(text)))))
    }

    fn pass(&self, text: String) -> Result<Option<WireFrame>, ProviderError> {
        let mut corrections = self.corrections();
        let frame = corrections.frame(text)?;
        if corrections.calls() > MAX_CALLS {
            return Err(ProviderError::Response(format!("over {MAX_CALLS} calls")));
        }
        Ok(frame.map(WireFrame::Text))
    }
}

impl<C> Clone for Relay<C> {
    fn clone(&self) -> Self {
        Self { endpoint: Arc::clone(&self.endpoint), corrections: Arc::clone(&self.corrections) }
    }
}

impl<W, C> Transport<W> for Relay<C>
where
    W: Wire<Payload = Encoded, Frame = WireFrame>,
    C: Corrections,
{
    fn send(&self, encoded: Encoded, _: Exchange) -> Opening<WireFrame> {
        Opening::new(self.clone().open(encoded))
    }
}

/// Marks a turn that rig read as complete as one that is not.
pub(crate) fn object_to(turn: &mut ModelTurn, reason: &str) {
    if turn.finish == Finish::Complete {
        turn.finish = Finish::Stopped(reason.into());
    }
}

/// A frame's JSON, or the error that it holds. One that is not JSON reads as null, for rig to judge.
pub(crate) fn parse_frame(text: &str) -> Result<Value, ProviderError> {
    let frame: Value = serde_json::from_str(text).unwrap_or_default();
    match &frame["error"] {
        error @ Value::Object(_) => Err(stated_error(error)),
        error @ Value::String(words) if !words.is_empty() => Err(stated_error(error)),
        _ => Ok(frame),
    }
}

/// An error that followed HTTP 200.
pub(crate) fn stated_error(error: &Value) -> ProviderError {
    ProviderError::from_provider_body(json!({ "error": error }).to_string())
}
