//! Laya's network: a ModernBERT encoder, two more layers, and a score at each option's marker.

mod attention;
mod config;
mod layer;
mod linear;
mod load;
mod quantise;
mod weights;

use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Softmax};

use self::attention::Rotation;
use self::config::Config;
use self::layer::{Layer, Norm};
use self::linear::Linear;
pub(super) use self::load::Build;
use crate::tensor_file::TensorFile;

/// An error is what is wrong with the checkpoint.
type Result<T> = std::result::Result<T, String>;

const EMBEDDINGS: &str = "encoder.embeddings.tok_embeddings.weight";
const ACTION_FEATURES: usize = 4;

/// One question with its options and the state, as tokens.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sequence {
    /// The tokens.
    pub tokens: Vec<u32>,
    /// Where each option starts, in rising order. There is at least one.
    pub markers: Vec<usize>,
    /// 0 for a choice, 1 for a score and 2 for a yes or no.
    pub kind: usize,
}

/// What the network makes of a [`Sequence`].
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    /// One for each marker.
    pub logits: Vec<f32>,
    /// The probability of acting on the answer.
    pub act: f32,
}

pub(super) struct Network {
    config: Config,
    /// The token embeddings, up to three fifths of the weights, stay here and are read row by row.
    file: TensorFile,
    embedding_norm: Norm,
    encoder: Vec<Layer>,
    final_norm: Norm,
    kinds: Vec<f32>,
    head: Vec<Layer>,
    scorer_norm: Norm,
    scorer: [Linear; 2],
    actor: [Linear; 2],
}

impl Network {
    pub fn score(&self, sequence: &Sequence) -> Result<Scores> {
        let (width, length) = (self.config.hidden_size, sequence.tokens.len());
        let mut states = self.encode(&sequence.tokens)?;
        let kind = &self.kinds[sequence.kind * width..][..width];
        states.chunks_exact_mut(width).for_each(|state| add(state, kind));
        // Nothing reads what the last layer makes of the tokens after the markers.
        let needed = sequence.markers.last().map_or(1, |last| last + 1);
        for (index, layer) in self.head.iter().enumerate() {
            layer.apply(
                &mut states,
                None,
                if index + 1 == self.head.len() { needed } else { length },
            );
        }

        let marked = sequence.markers.iter().flat_map(|at| &states[at * width..][..width]);
        let logits =
            perceptron(&self.scorer, self.scorer_norm.apply(&Vec::from_iter(marked.copied())));
        let mut actions = perceptron(&self.actor, [&states[..width], &certainty(&logits)].concat());
        Ok(Scores { logits, act: Softmax::new_mut(&mut actions).dispatch()[0] })
    }

    fn encode(&self, tokens: &[u32]) -> Result<Vec<f32>> {
        let embedded = self.file.rows(EMBEDDINGS, tokens).map_err(|error| error.to_string())?;
        let mut states = self.embedding_norm.apply(&embedded);
        let head_width = self.config.hidden_size / self.config.num_attention_heads;
        let [full, sliding] = [false, true]
            .map(|slides| Rotation::new(self.config.rope_base(slides), head_width, tokens.len()));
        for layer in &self.encoder {
            let rotation = if layer.attention.reach.is_some() { &sliding } else { &full };
            layer.apply(&mut states, Some(rotation), tokens.len());
        }
        Ok(self.final_norm.apply(&states))
    }
}

fn perceptron([first, second]: &[Linear; 2], input: Vec<f32>) -> Vec<f32> {
    let mut hidden = first.apply(input);
    Gelu {}.map_mut(&mut hidden);
    second.apply(hidden)
}

/// The best option's probability, its lead, the entropy and the number of options.
fn certainty(logits: &[f32]) -> [f32; ACTION_FEATURES] {
    let (mut shares, count) = (logits.to_vec(), logits.len().max(2) as f32);
    Softmax::new_mut(&mut shares).dispatch().sort_by(|a, b| b.total_cmp(a));
    let entropy = -shares.iter().map(|share| share * share.max(1e-9).ln()).sum::<f32>();
    [shares[0], shares[0] - shares.get(1).unwrap_or(&0.0), entropy / count.ln(), count / 255.0]
}

fn add(sums: &mut [f32], numbers: &[f32]) {
    sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += number);
}
