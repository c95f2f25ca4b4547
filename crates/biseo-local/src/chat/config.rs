//! A model's `config.json`: the shape of its network, and whether the decoder implements it.

use serde::Deserialize;
use serde_json::Value;

use super::error::ChatError;

/// The most tokens in one context. SmolLM2-1.7B needs 393 kB of memory for each.
const MOST_CONTEXT: usize = 8192;
/// Far above any real model, and low enough that no product of sizes overflows.
const MOST_LAYERS_OR_HEADS: usize = 1 << 10;
const MOST_WIDTH: usize = 1 << 20;

pub(super) const EMBEDDING: &str = "model.embed_tokens.weight";
pub(super) const FINAL_NORM: &str = "model.norm.weight";
pub(super) const HEAD: &str = "lm_head.weight";

#[derive(Clone, Debug)]
pub(super) struct Config {
    pub vocabulary: usize,
    pub width: usize,
    pub inner_width: usize,
    pub layers: usize,
    pub heads: usize,
    pub kv_heads: usize,
    pub head_width: usize,
    pub context: usize,
    pub norm_epsilon: f32,
    pub rope_base: f32,
    /// The embedding doubles as the output layer.
    pub tied_head: bool,
    /// Qwen3's one difference from Llama: queries and keys are normalised per head.
    pub head_norms: bool,
}

#[derive(Deserialize)]
struct Published {
    vocab_size: usize,
    hidden_size: usize,
    intermediate_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    num_key_value_heads: Option<usize>,
    head_dim: Option<usize>,
    max_position_embeddings: usize,
    rms_norm_eps: f32,
    #[serde(default)]
    tie_word_embeddings: bool,
}

impl Config {
    pub fn parse(json: &str) -> Result<Self, ChatError> {
        let refuse = |problem: &dyn std::fmt::Display| {
            ChatError::unusable(format!("config.json: {problem}"))
        };
        let json: Value = serde_json::from_str(json).map_err(|error| refuse(&error))?;
        if let Some(setting) = unsupported_setting(&json) {
            return Err(refuse(&format!("{setting} is {}", json[setting])));
        }
        let published = Published::deserialize(&json).map_err(|error| refuse(&error))?;
        let heads = published.num_attention_heads;
        let rope_base =
            json["rope_parameters"]["rope_theta"].as_f64().or(json["rope_theta"].as_f64());
        let config = Self {
            vocabulary: published.vocab_size,
            width: published.hidden_size,
            inner_width: published.intermediate_size,
            layers: published.num_hidden_layers,
            heads,
            kv_heads: published.num_key_value_heads.unwrap_or(heads),
            head_width: published.head_dim.unwrap_or(published.hidden_size / heads.max(1)),
            context: published.max_position_embeddings.min(MOST_CONTEXT),
            norm_epsilon: published.rms_norm_eps,
            rope_base: rope_base.unwrap_or(10_000.0) as f32,
            tied_head: published.tie_word_embeddings,
            head_norms: json["model_type"] == "qwen3",
        };
        if !config.is_consistent() {
            return Err(refuse(&"the sizes are out of range or do not fit together"));
        }
        Ok(config)
    }

    fn is_consistent(&self) -> bool {
        let within = |most, sizes: [usize; 4]| sizes.iter().all(|size| (1..=most).contains(size));
        within(MOST_WIDTH, [self.vocabulary, self.width, self.inner_width, self.context])
            && within(
                MOST_LAYERS_OR_HEADS,
                [self.layers, self.heads, self.kv_heads, self.head_width],
            )
            && self.heads.is_multiple_of(self.kv_heads)
            && self.head_width.is_multiple_of(2)
    }

    /// The name and shape of every tensor that the decoder reads.
    pub fn tensors(&self) -> Vec<(String, Vec<usize>)> {
        let Self { width, inner_width, head_width, .. } = *self;
        let mut tensors = vec![
            (EMBEDDING.to_owned(), vec![self.vocabulary, width]),
            (FINAL_NORM.to_owned(), vec![width]),
        ];
        if !self.tied_head {
            tensors.push((HEAD.to_owned(), vec![self.vocabulary, width]));
        }
        let mut parts = vec![
            ("input_layernorm", vec![width]),
            ("self_attn.q_proj", vec![self.heads * head_width, width]),
            ("self_attn.k_proj", vec![self.kv_heads * head_width, width]),
            ("self_attn.v_proj", vec![self.kv_heads * head_width, width]),
            ("self_attn.o_proj", vec![width, self.heads * head_width]),
            ("post_attention_layernorm", vec![width]),
            ("mlp.gate_proj", vec![inner_width, width]),
            ("mlp.up_proj", vec![inner_width, width]),
            ("mlp.down_proj", vec![width, inner_width]),
        ];
        if self.head_norms {
            parts.push(("self_attn.q_norm", vec![head_width]));
            parts.push(("self_attn.k_norm", vec![head_width]));
        }
        for layer in 0..self.layers {
            let named =
                parts.iter().map(|(part, shape)| (layer_tensor(layer, part), shape.clone()));
            tensors.extend(named);
        }
        tensors
    }
}

pub(super) fn layer_tensor(layer: usize, part: &str) -> String {
    format!("model.layers.{layer}.{part}.weight")
}

/// A setting under which the decoder would run and give wrong numbers.
fn unsupported_setting(json: &Value) -> Option<&'static str> {
    let is_unset_or = |value: &Value, usual: Value| value.is_null() || *value == usual;
    let settings = [
        ("model_type", json["model_type"] == "llama" || json["model_type"] == "qwen3"),
        ("hidden_act", is_unset_or(&json["hidden_act"], "silu".into())),
        ("attention_bias", is_unset_or(&json["attention_bias"], false.into())),
        ("mlp_bias", is_unset_or(&json["mlp_bias"], false.into())),
        ("use_sliding_window", is_unset_or(&json["use_sliding_window"], false.into())),
        ("rope_parameters", is_unset_or(&json["rope_parameters"]["rope_type"], "default".into())),
        ("rope_scaling", json["rope_scaling"].is_null()),
        ("quantization_config", json["quantization_config"].is_null()),
    ];
    settings.into_iter().find(|(_, is_supported)| !is_supported).map(|(name, _)| name)
}
