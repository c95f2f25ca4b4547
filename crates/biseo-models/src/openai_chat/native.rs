//! What a server needs back beyond a turn's text and calls: reasoning and signatures.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

const VERSION: u32 = 1;

/// The stored form of a turn's `native`. It holds the server's own fields.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Native {
    version: u32,
    /// The same model name at another host is another provider.
    host: String,
    /// The message's further fields: its reasoning, and Gemini's signature.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub fields: Map<String, Value>,
    /// The text of its thinking parts.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub thinking: String,
    /// For each call, its fields beyond the standard ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Map<String, Value>>,
}

impl Native {
    /// What to store, or `None` when the turn's neutral form says it all.
    pub fn stored(mut self, host: &str) -> Option<Value> {
        if self.calls.iter().all(Map::is_empty) {
            self.calls.clear();
        }
        if self.fields.is_empty() && self.thinking.is_empty() && self.calls.is_empty() {
            return None;
        }
        serde_json::to_value(Self { version: VERSION, host: host.into(), ..self }).ok()
    }

    pub fn read(stored: &Value, host: &str) -> Option<Self> {
        Self::deserialize(stored).ok().filter(|it| it.version == VERSION && it.host == host)
    }
}
