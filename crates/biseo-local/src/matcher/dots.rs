//! The dot products of a sentence's vectors with every column's weights, where a fit spends most time.

use pulp::Simd;

/// Each weight that is loaded serves this many rows.
const ROWS: usize = 6;

/// Adds to `scores[row * columns + column]`. `weights` has `width` numbers for each column, and a
/// row may have fewer.
pub(super) fn add_dots(weights: &[f32], width: usize, rows: &[&[f32]], scores: &mut [f32]) {
    if width > 0 {
        pulp::Arch::new().dispatch(Dots { weights, width, rows, scores });
    }
}

struct Dots<'a> {
    weights: &'a [f32],
    width: usize,
    rows: &'a [&'a [f32]],
    scores: &'a mut [f32],
}

impl pulp::WithSimd for Dots<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let (columns, lanes) = (self.weights.len() / self.width, self.width / S::F32_LANES);
        let mut padded = vec![0.0; ROWS * self.width];
        for (rows, scores) in self.rows.chunks(ROWS).zip(self.scores.chunks_mut(ROWS * columns)) {
            padded.fill(0.0);
            for (row, padded) in rows.iter().zip(padded.chunks_exact_mut(self.width)) {
                padded.iter_mut().zip(*row).for_each(|(to, from)| *to = *from);
            }
            let split: [_; ROWS] = std::array::from_fn(|row| {
                S::as_simd_f32s(&padded[row * self.width..][..self.width])
            });
            let heads = split.map(|(head, _)| &head[..lanes]);
            for (column, weights) in self.weights.chunks_exact(self.width).enumerate() {
                let ((head, tail), mut sums) =
                    (S::as_simd_f32s(weights), [simd.splat_f32s(0.0); ROWS]);
                for (lane, weight) in head[..lanes].iter().enumerate() {
                    for row in 0..ROWS {
                        sums[row] = simd.mul_add_e_f32s(*weight, heads[row][lane], sums[row]);
                    }
                }
                for row in 0..rows.len() {
                    let rest: f32 = tail.iter().zip(split[row].1).map(|(a, b)| a * b).sum();
                    scores[row * columns + column] += simd.reduce_sum_f32s(sums[row]) + rest;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_agree_with_plain_sums_at_any_width_and_count() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (width, count) in [(1, 1), (37, 7), (64, 13)] {
            let mut numbers = |length| Vec::from_iter((0..length).map(|_| rng.f32()));
            let (weights, rows) = (
                numbers(3 * width),
                Vec::from_iter((0..count).map(|row| numbers(width - row % 2))),
            );
            let mut scores = vec![0.0; 3 * count];
            add_dots(&weights, width, &Vec::from_iter(rows.iter().map(|it| &it[..])), &mut scores);
            for (index, score) in scores.iter().enumerate() {
                let plain: f32 = rows[index / 3]
                    .iter()
                    .zip(&weights[index % 3 * width..])
                    .map(|(a, b)| a * b)
                    .sum();
                assert!((score - plain).abs() < 1e-4);
            }
        }
    }
}
