//! The Llama and Qwen3 network: tokens in, the next token's logits out.

use std::collections::HashMap;

use candle_core::quantized::{QMatMul, QTensor};
use candle_core::{Device, Module, Result, Tensor};
use candle_nn::ops::{rms_norm, softmax_last_dim};
use candle_nn::rotary_emb::rope;

use super::config::{self, Config};
use super::kv_cache::KvCache;

pub(super) struct Decoder {
    pub config: Config,
    embedding: QMatMul,
    layers: Vec<Layer>,
    final_norm: Tensor,
    head: QMatMul,
}

struct Layer {
    attention_norm: Tensor,
    query: QMatMul,
    key: QMatMul,
    value: QMatMul,
    output: QMatMul,
    query_norm: Option<Tensor>,
    key_norm: Option<Tensor>,
    mlp_norm: Tensor,
    gate: QMatMul,
    up: QMatMul,
    down: QMatMul,
}

/// What every layer needs to know about where the new tokens stand.
struct Positions {
    cos: Tensor,
    sin: Tensor,
    /// Hides later tokens from earlier ones. A single token needs none.
    mask: Option<Tensor>,
}

struct Tensors(HashMap<String, QTensor>);

impl Tensors {
    fn take(&mut self, name: &str) -> Result<QTensor> {
        match self.0.remove(name) {
            Some(tensor) => Ok(tensor),
            None => candle_core::bail!("{name} is missing"),
        }
    }

    fn matrix(&mut self, name: &str) -> Result<QMatMul> {
        QMatMul::from_qtensor(self.take(name)?)
    }

    fn vector(&mut self, name: &str) -> Result<Tensor> {
        self.take(name)?.dequantize(&Device::Cpu)
    }

    fn layer(&mut self, index: usize, head_norms: bool) -> Result<Layer> {
        let name = |part| config::layer_tensor(index, part);
        Ok(Layer {
            attention_norm: self.vector(&name("input_layernorm"))?,
            query: self.matrix(&name("self_attn.q_proj"))?,
            key: self.matrix(&name("self_attn.k_proj"))?,
            value: self.matrix(&name("self_attn.v_proj"))?,
            output: self.matrix(&name("self_attn.o_proj"))?,
            query_norm: head_norms.then(|| self.vector(&name("self_attn.q_norm"))).transpose()?,
            key_norm: head_norms.then(|| self.vector(&name("self_attn.k_norm"))).transpose()?,
            mlp_norm: self.vector(&name("post_attention_layernorm"))?,
            gate: self.matrix(&name("mlp.gate_proj"))?,
            up: self.matrix(&name("mlp.up_proj"))?,
            down: self.matrix(&name("mlp.down_proj"))?,
        })
    }
}

impl Decoder {
    pub fn new(config: Config, tensors: HashMap<String, QTensor>) -> Result<Self> {
        let mut tensors = Tensors(tensors);
        let embedding = tensors.matrix(config::EMBEDDING)?;
        Ok(Self {
            layers: (0..config.layers)
                .map(|index| tensors.layer(index, config.head_norms))
                .collect::<Result<_>>()?,
            final_norm: tensors.vector(config::FINAL_NORM)?,
            head: match config.tied_head {
                true => embedding.clone(),
                false => tensors.matrix(config::HEAD)?,
            },
            embedding,
            config,
        })
    }

    /// Reads `tokens`, which follow those in `cache`, and returns the state after each.
    pub fn read(&self, tokens: &[u32], cache: &mut KvCache) -> Result<Tensor> {
        let positions = self.positions(cache.tokens().len(), tokens.len())?;
        let mut state = self.embedding.embedding(&Tensor::new(tokens, &Device::Cpu)?)?;
        for (index, layer) in self.layers.iter().enumerate() {
            let normed = self.norm(&state, &layer.attention_norm)?;
            state = (state + self.attend(index, &normed, &positions, cache)?)?;
            let normed = self.norm(&state, &layer.mlp_norm)?;
            let inner = (layer.gate.forward(&normed)?.silu()? * layer.up.forward(&normed)?)?;
            state = (state + layer.down.forward(&inner)?)?;
        }
        cache.commit(tokens);
        Ok(state)
    }

    /// How well each token of the vocabulary would follow the last of `states`.
    pub fn logits(&self, states: &Tensor) -> Result<Vec<f32>> {
        let last = states.narrow(0, states.dim(0)?.saturating_sub(1), 1)?;
        let normed = self.norm(&last, &self.final_norm)?;
        self.head.forward(&normed)?.flatten_all()?.to_vec1()
    }

    fn norm(&self, state: &Tensor, weight: &Tensor) -> Result<Tensor> {
        rms_norm(state, weight, self.config.norm_epsilon)
    }

    fn attend(
        &self,
        index: usize,
        state: &Tensor,
        at: &Positions,
        cache: &mut KvCache,
    ) -> Result<Tensor> {
        let Config { heads, kv_heads, head_width, .. } = self.config;
        let (layer, count) = (&self.layers[index], state.dim(0)?);
        let by_head = |matrix: &QMatMul| {
            let projected = matrix.forward(state)?.reshape((count, (), head_width))?;
            projected.transpose(0, 1)?.contiguous()
        };
        let rotated = |matrix, norm: &Option<Tensor>| {
            let vectors = match norm {
                Some(weight) => self.norm(&by_head(matrix)?, weight)?,
                None => by_head(matrix)?,
            };
            rope(&vectors.unsqueeze(0)?, &at.cos, &at.sin)?.squeeze(0)
        };
        let queries = (rotated(&layer.query, &layer.query_norm)? / (head_width as f64).sqrt())?;
        let new_keys = rotated(&layer.key, &layer.key_norm)?;
        let (keys, values) = cache.extend(index, &new_keys, &by_head(&layer.value)?)?;

        // The heads that share a key head become extra rows, so the cache is never copied.
        let rows = heads / kv_heads * count;
        let mut scores = queries.reshape((kv_heads, rows, head_width))?.matmul(&keys.t()?)?;
        if let Some(mask) = &at.mask {
            let masked = scores.reshape((heads, count, ()))?.broadcast_add(mask)?;
            scores = masked.reshape((kv_heads, rows, ()))?;
        }
        let mixed = softmax_last_dim(&scores)?.matmul(&values)?;
        let mixed = mixed.reshape((heads, count, head_width))?.transpose(0, 1)?;
        layer.output.forward(&mixed.reshape((count, heads * head_width))?)
    }

    fn positions(&self, start: usize, count: usize) -> Result<Positions> {
        let (pairs, end) = (self.config.head_width / 2, start + count);
        let frequency = |pair| self.config.rope_base.powf(pair as f32 / pairs as f32).recip();
        let angles =
            (start..end).flat_map(|at| (0..pairs).map(move |pair| at as f32 * frequency(pair)));
        let angles = Tensor::from_iter(angles, &Device::Cpu)?.reshape((count, pairs))?;
        let hidden = |query, key| if key > query { f32::NEG_INFINITY } else { 0.0 };
        let mask = (start..end).flat_map(|query| (0..end).map(move |key| hidden(query, key)));
        let mask =
            (count > 1).then(|| Tensor::from_iter(mask, &Device::Cpu)?.reshape((count, end)));
        Ok(Positions { cos: angles.cos()?, sin: angles.sin()?, mask: mask.transpose()? })
    }
}
