//! Stands between rig's Chat wire and the network, so that both directions can be corrected.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use biseo_core::model::{Message, ModelRequest};
use futures::StreamExt;
use rig_core::ProviderError;
use rig_core::driver::{Exchange, Opened, Opening, Transport};
use rig_core::providers::openai::wire::Chat;
use rig_core::wire::{Body, Encoded, WireFrame};

use super::body::{self, Options};
use super::chunks::Chunks;
use crate::adapter::endpoint::Endpoint;
use crate::adapter::{http, request};

/// The transport of one attempt.
#[derive(Clone)]
pub(super) struct ChatTransport {
    endpoint: Arc<Endpoint>,
    options: Options,
    arguments: Arc<[String]>,
    chunks: Arc<Mutex<Chunks>>,
}

impl ChatTransport {
    pub fn new(endpoint: &Arc<Endpoint>, request: &ModelRequest, options: Options) -> Self {
        let calls = request.messages.iter().flat_map(|message| match message {
            Message::Assistant(turn) => turn.calls.as_slice(),
            _ => &[],
        });
        Self {
            endpoint: Arc::clone(endpoint),
            options,
            arguments: calls.map(request::replayed_arguments).map(String::from).collect(),
            chunks: Arc::default(),
        }
    }

    /// Why a reply that rig read as complete, with this many calls, is not.
    pub fn objection(&self, calls: usize) -> Option<&'static str> {
        self.chunks().objection(calls)
    }

    fn chunks(&self) -> MutexGuard<'_, Chunks> {
        self.chunks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn open(self, encoded: Encoded) -> Result<Opened<WireFrame>, ProviderError> {
        let Body::Bytes(bytes) = encoded.request.body() else {
            return Err(ProviderError::request("a chat request that is not JSON"));
        };
        let mut json = serde_json::from_slice(bytes).map_err(ProviderError::request)?;
        body::correct(&mut json, self.options, &self.arguments);
        let bytes = serde_json::to_vec(&json).map_err(ProviderError::request)?;
        let frames = http::post(&self.endpoint, encoded.request.map(|_| bytes)).await?;
        let correct =
            move |frame: Result<String, _>| self.chunks().correct(frame?).map(WireFrame::Text);
        Ok(Opened::new(frames.map(correct)))
    }
}

impl Transport<Chat> for ChatTransport {
    fn send(&self, encoded: Encoded, _: Exchange) -> Opening<WireFrame> {
        Opening::new(self.clone().open(encoded))
    }
}
