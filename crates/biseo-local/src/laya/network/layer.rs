//! One transformer layer, of the encoder or of the head on top of it.

use rayon::prelude::*;
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Sum, SumSquareSub};

use super::attention::{Attention, Rotation};
use super::linear::Linear;

/// The tokens that a thread takes through a layer together, so that they stay in its cache.
const MOST_ROWS: usize = 128;

pub(super) struct Norm {
    pub weight: Vec<f32>,
    pub bias: Option<Vec<f32>>,
    pub epsilon: f32,
}

impl Norm {
    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let (mut rows, width) = (rows.to_vec(), self.weight.len());
        for row in rows.chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.weight),
                element_bias: self.bias.as_deref(),
                bias: 0.0,
            };
            Normalize::new_mut(row, options).dispatch();
        }
        rows
    }
}

pub(super) enum Activation {
    /// GELU of the first half, times the second.
    GatedGelu,
    Relu,
}

pub(super) struct Layer {
    pub attention_norm: Option<Norm>,
    pub project: Linear,
    pub attention: Attention,
    pub mix: Linear,
    pub mlp_norm: Norm,
    pub widen: Linear,
    pub activation: Activation,
    pub narrow: Linear,
}

impl Layer {
    /// Takes a sequence's states through the layer, and keeps those of the first `kept` tokens.
    pub fn apply(&self, states: &mut Vec<f32>, rotation: Option<&Rotation>, kept: usize) {
        let width = self.attention.width;
        let block = block_rows(states.len() / width);
        let mut projected = vec![0.0; 3 * states.len()];
        let blocks =
            states.par_chunks(block * width).zip(projected.par_chunks_mut(3 * block * width));
        blocks.enumerate().for_each(|(index, (states, projected))| {
            let normed =
                self.attention_norm.as_ref().map_or_else(|| states.to_vec(), |it| it.apply(states));
            self.project.add_to(projected, normed);
            if let Some(rotation) = rotation {
                for (token, position) in projected.chunks_exact_mut(3 * width).zip(index * block..)
                {
                    rotation.turn(&mut token[..2 * width], position);
                }
            }
        });

        states.truncate(kept * width);
        let block = block_rows(kept);
        states.par_chunks_mut(block * width).enumerate().for_each(|(index, states)| {
            let rows = index * block..index * block + states.len() / width;
            self.mix.add_to(states, self.attention.gather(&projected, rows.clone()));
            let wide = self.widen.apply(self.mlp_norm.apply(states));
            self.narrow.add_to(states, self.activation.apply(wide, rows.len()));
        });
    }
}

/// The rows of blocks of equal size.
fn block_rows(rows: usize) -> usize {
    rows.div_ceil(rows.div_ceil(MOST_ROWS))
}

impl Activation {
    fn apply(&self, mut wide: Vec<f32>, rows: usize) -> Vec<f32> {
        if let Self::Relu = self {
            wide.iter_mut().for_each(|number| *number = number.max(0.0));
            return wide;
        }
        let (half, mut gated) = (wide.len() / rows / 2, Vec::with_capacity(wide.len() / 2));
        for row in wide.chunks_exact_mut(2 * half) {
            let (input, gate) = row.split_at_mut(half);
            Gelu {}.map_mut(input);
            gated.extend(input.iter().zip(&*gate).map(|(input, gate)| input * gate));
        }
        gated
    }
}
