//! Two-way attention over one sequence, with rotary positions and a sliding window.

use std::ops::Range;

use rayon::prelude::*;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_tensor::NdTensorView;
use rten_tensor::prelude::*;
use rten_vecmath::Softmax;

/// The cosine and sine of each position's angle for each pair of a head's numbers.
pub(super) struct Rotation {
    pairs: usize,
    cosines: Vec<f32>,
    sines: Vec<f32>,
}

impl Rotation {
    pub fn new(base: f32, head_width: usize, positions: usize) -> Self {
        let pairs = head_width / 2;
        let frequencies =
            Vec::from_iter((0..pairs).map(|pair| base.powf(pair as f32 / pairs as f32).recip()));
        let angles = (0..positions).flat_map(|at| frequencies.iter().map(move |it| at as f32 * it));
        let (sines, cosines) = angles.map(f32::sin_cos).unzip();
        Self { pairs, cosines, sines }
    }

    /// Turns each head in `heads`, which belong to the token at `position`.
    pub fn turn(&self, heads: &mut [f32], position: usize) {
        let at = position * self.pairs..(position + 1) * self.pairs;
        let (cosines, sines) = (&self.cosines[at.clone()], &self.sines[at]);
        for head in heads.chunks_exact_mut(2 * self.pairs) {
            let (first, second) = head.split_at_mut(self.pairs);
            for ((x, y), (cos, sin)) in first.iter_mut().zip(second).zip(cosines.iter().zip(sines))
            {
                (*x, *y) = (*x * cos - *y * sin, *y * cos + *x * sin);
            }
        }
    }
}

pub(super) struct Attention {
    pub width: usize,
    pub heads: usize,
    /// How far a token sees to each side, unless it sees everything.
    pub reach: Option<usize>,
}

impl Attention {
    /// What the tokens in `rows` gather. `projected` has every token's query, key and value.
    pub fn gather(&self, projected: &[f32], rows: Range<usize>) -> Vec<f32> {
        let (tokens, head_width) = (projected.len() / (3 * self.width), self.width / self.heads);
        let projected = NdTensorView::from_data([tokens, 3, self.heads, head_width], projected);
        let reach = self.reach.unwrap_or(tokens).min(tokens);
        let seen_by =
            |rows: Range<usize>| rows.start.saturating_sub(reach)..tokens.min(rows.end + reach);
        let keys = seen_by(rows.clone());

        let of_head = |head: usize| {
            let part =
                |rows: &Range<usize>, which: usize| projected.slice((rows.clone(), which, head));
            let mut weights = product(
                part(&rows, 0),
                part(&keys, 1).transposed(),
                (head_width as f32).sqrt().recip(),
            );
            for (row, weights) in rows.clone().zip(weights.chunks_exact_mut(keys.len())) {
                let seen = seen_by(row..row + 1);
                let (before, rest) = weights.split_at_mut(seen.start - keys.start);
                let (within, after) = rest.split_at_mut(seen.len());
                Softmax::new_mut(within).dispatch();
                before.fill(0.0);
                after.fill(0.0);
            }
            product(
                NdTensorView::from_data([rows.len(), keys.len()], &weights[..]),
                part(&keys, 2),
                1.0,
            )
        };
        let by_head: Vec<_> = (0..self.heads).into_par_iter().map(of_head).collect();
        let mut gathered = Vec::with_capacity(rows.len() * self.width);
        for row in 0..rows.len() {
            for head in &by_head {
                gathered.extend_from_slice(&head[row * head_width..][..head_width]);
            }
        }
        gathered
    }
}

fn product(left: NdTensorView<f32, 2>, right: NdTensorView<f32, 2>, scale: f32) -> Vec<f32> {
    let mut product = vec![0.0; left.size(0) * right.size(1)];
    let options = GemmOptions { alpha: scale, ..GemmOptions::default() };
    GemmExecutor::<f32>::new()
        .gemm(&mut product, GemmInputA::Unpacked(left), GemmInputB::Unpacked(right), options)
        .expect("both are parts of one tensor");
    product
}
