//! Builds the network from a checkpoint's tensors, by their published names.

use std::path::Path;

use rayon::prelude::*;

use super::attention::Attention;
use super::config::Config;
use super::layer::{Activation, Layer, Norm};
use super::linear::Linear;
use super::weights::Weights;
use super::{ACTION_FEATURES, EMBEDDINGS, Network, Result};

const ACTION_WIDTH: usize = 256;
const HEAD_EPSILON: f32 = 1e-5;

/// What the checkpoint's own settings, and the user, say of the network.
pub(in crate::laya) struct Build {
    pub head_layers: usize,
    pub actions: usize,
    pub quantised: bool,
}

impl Network {
    pub(in crate::laya) fn load(config: &str, weights: &Path, build: &Build) -> Result<Self> {
        let config =
            Config::parse(config).map_err(|fault| format!("encoder/config.json: {fault}"))?;
        let weights = Weights::open(weights)?;
        let (parts, width) = (
            Parts { weights: &weights, config: &config, quantised: build.quantised },
            config.hidden_size,
        );
        let (encoder, head) = rayon::join(
            || {
                (0..config.num_hidden_layers)
                    .into_par_iter()
                    .map(|it| parts.encoder_layer(it))
                    .collect::<Result<_>>()
            },
            || {
                (0..build.head_layers)
                    .into_par_iter()
                    .map(|it| parts.head_layer(it))
                    .collect::<Result<_>>()
            },
        );
        weights.claim(EMBEDDINGS, &[config.vocab_size, width])?;
        weights.claim("temperature", &[3])?;
        // The small layers at the end decide the logits, and cost nothing.
        let parts = Parts { quantised: false, ..parts };
        Ok(Self {
            embedding_norm: parts.plain_norm("encoder.embeddings.norm")?,
            encoder: encoder?,
            final_norm: parts.plain_norm("encoder.final_norm")?,
            kinds: weights.take("type_emb.weight", &[3, width])?,
            head: head?,
            scorer_norm: parts.biased_norm("scorer.0")?,
            scorer: [
                parts.biased("scorer.1.", width, width)?,
                parts.biased("scorer.3.", 1, width)?,
            ],
            actor: [
                parts.biased("act_head.0.", ACTION_WIDTH, width + ACTION_FEATURES)?,
                parts.biased("act_head.2.", build.actions, ACTION_WIDTH)?,
            ],
            file: weights.finish()?,
            config,
        })
    }
}

struct Parts<'a> {
    weights: &'a Weights,
    config: &'a Config,
    quantised: bool,
}

impl Parts<'_> {
    fn encoder_layer(&self, index: usize) -> Result<Layer> {
        let name = |part: &str| format!("encoder.layers.{index}.{part}");
        let (width, inner) = (self.config.hidden_size, self.config.intermediate_size);
        let (heads, reach) = (self.config.num_attention_heads, self.config.reach(index));
        Ok(Layer {
            attention_norm: (index > 0).then(|| self.plain_norm(&name("attn_norm"))).transpose()?,
            project: self.plain(&name("attn.Wqkv."), width.saturating_mul(3), width)?,
            attention: Attention { width, heads, reach },
            mix: self.plain(&name("attn.Wo."), width, width)?,
            mlp_norm: self.plain_norm(&name("mlp_norm"))?,
            widen: self.plain(&name("mlp.Wi."), inner.saturating_mul(2), width)?,
            activation: Activation::GatedGelu,
            narrow: self.plain(&name("mlp.Wo."), width, inner)?,
        })
    }

    fn head_layer(&self, index: usize) -> Result<Layer> {
        let (name, width) =
            (|part: &str| format!("head.layers.{index}.{part}"), self.config.hidden_size);
        Ok(Layer {
            attention_norm: Some(self.biased_norm(&name("norm1"))?),
            project: self.biased(&name("self_attn.in_proj_"), 3 * width, width)?,
            attention: Attention { width, heads: self.config.head_heads(), reach: None },
            mix: self.biased(&name("self_attn.out_proj."), width, width)?,
            mlp_norm: self.biased_norm(&name("norm2"))?,
            widen: self.biased(&name("linear1."), 4 * width, width)?,
            activation: Activation::Relu,
            narrow: self.biased(&name("linear2."), width, 4 * width)?,
        })
    }

    fn plain(&self, prefix: &str, outputs: usize, inputs: usize) -> Result<Linear> {
        let weights = self.weights.take(&format!("{prefix}weight"), &[outputs, inputs])?;
        Ok(Linear::new(weights, inputs, None, self.quantised))
    }

    fn biased(&self, prefix: &str, outputs: usize, inputs: usize) -> Result<Linear> {
        let weights = self.weights.take(&format!("{prefix}weight"), &[outputs, inputs])?;
        let bias = self.weights.take(&format!("{prefix}bias"), &[outputs])?;
        Ok(Linear::new(weights, inputs, Some(bias), self.quantised))
    }

    fn plain_norm(&self, name: &str) -> Result<Norm> {
        let weight = self.weights.take(&format!("{name}.weight"), &[self.config.hidden_size])?;
        Ok(Norm { weight, bias: None, epsilon: self.config.norm_epsilon() })
    }

    fn biased_norm(&self, name: &str) -> Result<Norm> {
        let bias = self.weights.take(&format!("{name}.bias"), &[self.config.hidden_size])?;
        Ok(Norm { bias: Some(bias), epsilon: HEAD_EPSILON, ..self.plain_norm(name)? })
    }
}
