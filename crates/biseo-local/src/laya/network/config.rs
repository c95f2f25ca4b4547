//! The shape of a checkpoint's ModernBERT encoder, from `encoder/config.json`.

use serde::Deserialize;
use serde_json::Value;

use super::Result;

#[derive(Deserialize)]
pub(super) struct Config {
    model_type: String,
    pub vocab_size: usize,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    norm_eps: Option<f32>,
    hidden_activation: Option<String>,
    local_attention: Option<usize>,
    layer_types: Option<Vec<String>>,
    global_attn_every_n_layers: Option<usize>,
    #[serde(default)]
    rope_parameters: Value,
    global_rope_theta: Option<f64>,
    local_rope_theta: Option<f64>,
}

impl Config {
    pub fn parse(json: &str) -> Result<Self> {
        let config: Self = serde_json::from_str(json).map_err(|error| error.to_string())?;
        let (width, heads) = (config.hidden_size, config.num_attention_heads);
        let is_scaled = |kind: &&str| {
            config.rope_parameters[kind]["rope_type"].as_str().is_some_and(|it| it != "default")
        };
        let fault = if config.model_type != "modernbert"
            || config.hidden_activation.as_ref().is_some_and(|it| it != "gelu")
        {
            "it is not ModernBERT with GELU"
        } else if ["full_attention", "sliding_attention"].iter().any(is_scaled) {
            "RoPE scaling is not supported"
        } else if config.layer_types.as_ref().is_some_and(|it| it.len() != config.num_hidden_layers)
        {
            "layer_types does not name each layer"
        } else if [width, config.intermediate_size, config.vocab_size].contains(&0)
            || !width.is_multiple_of(heads.saturating_mul(2))
            || !width.is_multiple_of(config.head_heads())
        {
            "its sizes do not fit together"
        } else {
            return Ok(config);
        };
        Err(fault.into())
    }

    /// The attention heads of the layers on top of the encoder.
    pub fn head_heads(&self) -> usize {
        (self.hidden_size / 64).max(1)
    }

    pub fn norm_epsilon(&self) -> f32 {
        self.norm_eps.unwrap_or(1e-5)
    }

    /// How far a token of this layer sees to each side, unless it sees everything.
    pub fn reach(&self, layer: usize) -> Option<usize> {
        let is_sliding = match &self.layer_types {
            Some(types) => types[layer] == "sliding_attention",
            None => !layer.is_multiple_of(self.global_attn_every_n_layers.unwrap_or(3)),
        };
        is_sliding.then(|| self.local_attention.unwrap_or(128) / 2)
    }

    pub fn rope_base(&self, is_sliding: bool) -> f32 {
        let (kind, older, usual) = match is_sliding {
            true => ("sliding_attention", self.local_rope_theta, 10_000.0),
            false => ("full_attention", self.global_rope_theta, 160_000.0),
        };
        self.rope_parameters[kind]["rope_theta"].as_f64().or(older).unwrap_or(usual) as f32
    }
}
