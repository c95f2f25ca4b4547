//! A checkpoint's lengths and temperatures.

use biseo_local::laya::Checkpoint;
use serde_json::Value;

use crate::Request;
use crate::asked::Asked;

pub(super) struct Settings<'a> {
    /// The tokens of a whole sequence.
    pub max_len: usize,
    /// What a question and its options aim to stay within.
    pub head_max_len: usize,
    file: &'a Value,
}

impl<'a> Settings<'a> {
    pub fn of(checkpoint: &'a Checkpoint, request: &Request) -> Self {
        let file = &checkpoint.settings;
        let own =
            |name: &str, usual: usize| file[name].as_u64().map_or(usual, |tokens| tokens as usize);
        Self {
            max_len: request.max_len.unwrap_or(own("max_len", 512)),
            head_max_len: request.head_max_len.unwrap_or(own("head_max_len", 192)),
            file,
        }
    }

    pub fn temperature(&self, asked: &Asked) -> f64 {
        let fitted =
            self.file["temperature_by_options"].get(asked.kind.bucket(asked.options.len()));
        let given = fitted.unwrap_or(&self.file["temperature"][asked.kind as usize]);
        given.as_f64().map_or(1.0, |temperature| temperature.clamp(0.5, 5.0))
    }
}
