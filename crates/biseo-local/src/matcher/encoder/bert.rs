//! The forward pass of BERT and XLM-RoBERTa, from a safetensors file.

use std::path::Path;

use candle_core::{Device, Error, Module, Result, Tensor, bail};
use candle_nn::{LayerNorm, Linear};
use serde::Deserialize;

use crate::tensor_file::TensorFile;

const WORDS: &str = "embeddings.word_embeddings.weight";

#[derive(Deserialize)]
struct Config {
    model_type: String,
    hidden_act: String,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    layer_norm_eps: f64,
    #[serde(default)]
    pad_token_id: usize,
}

pub(super) struct Bert {
    /// The word embeddings, four fifths of the weights, stay here and are read row by row.
    file: WeightFile,
    positions: Tensor,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Bert {
    pub(super) fn load(config: &Path, weights: &Path) -> Result<Self> {
        let config: Config =
            serde_json::from_slice(&std::fs::read(config)?).map_err(Error::wrap)?;
        let first_position = match (&*config.model_type, &*config.hidden_act) {
            ("bert", "gelu") => 0,
            ("xlm-roberta", "gelu") => config.pad_token_id + 1,
            _ => bail!("it is not a BERT or XLM-RoBERTa model with GELU"),
        };
        if config.num_attention_heads == 0 || config.num_hidden_layers == 0 {
            bail!("it has no layers or no attention heads");
        }
        let file = WeightFile(TensorFile::open(weights)?);
        let segment = file.tensor("embeddings.token_type_embeddings.weight")?.get(0)?;
        let positions = file.tensor("embeddings.position_embeddings.weight")?;
        let positions = positions.narrow(
            0,
            first_position,
            positions.dim(0)?.saturating_sub(first_position),
        )?;
        let layers = (0..config.num_hidden_layers).map(|index| Layer::load(&file, &config, index));
        Ok(Self {
            positions: positions.broadcast_add(&segment)?,
            norm: file.norm("embeddings.LayerNorm", &config)?,
            layers: layers.collect::<Result<_>>()?,
            file,
        })
    }

    pub(super) fn max_tokens(&self) -> Result<usize> {
        self.positions.dim(0)
    }

    /// Each layer's `[sentence, token, hidden]` states, for sentences of one length laid end to end.
    pub(super) fn forward(&self, ids: &[u32], length: usize) -> Result<Vec<Tensor>> {
        let words = self.file.rows(WORDS, ids)?.reshape((ids.len() / length, length, ()))?;
        let mut states =
            self.norm.forward(&words.broadcast_add(&self.positions.narrow(0, 0, length)?)?)?;
        let mut outputs = Vec::new();
        for layer in &self.layers {
            states = layer.forward(&states)?;
            outputs.push(states.clone());
        }
        Ok(outputs)
    }
}

struct Layer {
    heads: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    attention_out: Linear,
    attention_norm: LayerNorm,
    up: Linear,
    up_bias: Vec<f32>,
    down: Linear,
    norm: LayerNorm,
}

impl Layer {
    fn load(file: &WeightFile, config: &Config, index: usize) -> Result<Self> {
        let linear = |name| file.linear(&format!("encoder.layer.{index}.{name}"));
        let norm = |name| file.norm(&format!("encoder.layer.{index}.{name}"), config);
        let (up, up_bias) =
            file.weight_and_bias(&format!("encoder.layer.{index}.intermediate.dense"))?;
        Ok(Self {
            heads: config.num_attention_heads,
            query: linear("attention.self.query")?,
            key: linear("attention.self.key")?,
            value: linear("attention.self.value")?,
            attention_out: linear("attention.output.dense")?,
            attention_norm: norm("attention.output.LayerNorm")?,
            up: Linear::new(up, None),
            up_bias: up_bias.to_vec1()?,
            down: linear("output.dense")?,
            norm: norm("output.LayerNorm")?,
        })
    }

    fn forward(&self, input: &Tensor) -> Result<Tensor> {
        let (batch, length, hidden) = input.dims3()?;
        let head_size = hidden / self.heads;
        let by_head = |projection: &Linear| {
            let projected = projection.forward(input)?;
            projected.reshape((batch, length, self.heads, head_size))?.transpose(1, 2)?.contiguous()
        };
        let scores = by_head(&self.query)?.matmul(&by_head(&self.key)?.t()?)?;
        let attention = candle_nn::ops::softmax_last_dim(&(scores / (head_size as f64).sqrt())?)?;
        let mixed = attention.matmul(&by_head(&self.value)?)?.transpose(1, 2)?;
        let mixed = self.attention_out.forward(&mixed.reshape((batch, length, hidden))?)?;
        let attended = self.attention_norm.forward(&(mixed + input)?)?;
        let widened = biased_gelu(&self.up.forward(&attended)?, &self.up_bias)?;
        self.norm.forward(&(self.down.forward(&widened)? + attended)?)
    }
}

/// Candle's own operations hand tensors of this size to threads that wait by spinning, which
/// crawls on a busy machine.
fn biased_gelu(input: &Tensor, bias: &[f32]) -> Result<Tensor> {
    let mut values = input.flatten_all()?.to_vec1::<f32>()?;
    for row in values.chunks_mut(bias.len().max(1)) {
        row.iter_mut().zip(bias).for_each(|(value, bias)| *value = gelu(*value + bias));
    }
    Tensor::from_vec(values, input.shape(), input.device())
}

/// With the error function of Abramowitz and Stegun's formula 7.1.28, which has no branch.
fn gelu(x: f32) -> f32 {
    const TERMS: [f32; 7] =
        [4.30638e-5, 2.765672e-4, 1.520143e-4, 9.270527e-3, 4.228201e-2, 7.052308e-2, 1.0];
    let distance = x.abs() * std::f32::consts::FRAC_1_SQRT_2;
    let polynomial = TERMS.iter().fold(0.0, |sum, term| sum * distance + term);
    0.5 * (x + x.abs() * (1.0 - polynomial.powi(-16)))
}

/// The weights, whose names may start with `bert.`.
struct WeightFile(TensorFile);

impl WeightFile {
    fn find(&self, name: &str) -> Result<(String, &[usize])> {
        let shaped = |name: String| self.0.shape(&name).map(|shape| (name, shape));
        let found = shaped(name.into()).or_else(|| shaped(format!("bert.{name}")));
        found.ok_or_else(|| Error::msg(format!("its weights lack {name}")))
    }

    fn tensor(&self, name: &str) -> Result<Tensor> {
        let (name, shape) = self.find(name)?;
        Tensor::from_vec(self.0.numbers(&name)?, shape, &Device::Cpu)
    }

    fn rows(&self, name: &str, rows: &[u32]) -> Result<Tensor> {
        Tensor::from_vec(self.0.rows(&self.find(name)?.0, rows)?, (rows.len(), ()), &Device::Cpu)
    }

    fn weight_and_bias(&self, name: &str) -> Result<(Tensor, Tensor)> {
        Ok((self.tensor(&format!("{name}.weight"))?, self.tensor(&format!("{name}.bias"))?))
    }

    fn linear(&self, name: &str) -> Result<Linear> {
        let (weight, bias) = self.weight_and_bias(name)?;
        Ok(Linear::new(weight, Some(bias)))
    }

    fn norm(&self, name: &str, config: &Config) -> Result<LayerNorm> {
        let (weight, bias) = self.weight_and_bias(name)?;
        Ok(LayerNorm::new(weight, bias, config.layer_norm_eps))
    }
}
