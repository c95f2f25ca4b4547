//! Rows as 8-bit integers, each with a scale of its own.
//!
//! ModernBERT has a few activations that are thousands of times the rest, and one scale for such a
//! row would round the rest to nothing. So inputs and weights both pass the same Hadamard transform
//! first. It spreads each large number over its block, and leaves their product as it was.

use pulp::Arch;

/// What stands for 0 among the unsigned inputs.
pub(super) const ZERO: u8 = 128;

const BLOCK: usize = 64;

/// Adding this leaves a small number, rounded, in the low bits of a float.
const ROUNDER: f32 = 12_582_912.0;

/// The integers, none beyond `largest`, and each row's scale.
pub(super) fn weights(rows: &mut [f32], width: usize, largest: f32) -> (Vec<i8>, Vec<f32>) {
    let (bytes, scales) = quantised(rows, width, largest, 0);
    (bytemuck::cast_slice(&bytes).to_vec(), scales)
}

/// The integers around [`ZERO`], and each row's scale.
pub(super) fn inputs(rows: &mut [f32], width: usize) -> (Vec<u8>, Vec<f32>) {
    quantised(rows, width, 127.0, ZERO)
}

fn quantised(rows: &mut [f32], width: usize, largest: f32, zero: u8) -> (Vec<u8>, Vec<f32>) {
    let (mut bytes, mut scales) = (vec![0; rows.len()], vec![0.0; rows.len() / width]);
    let rows = rows.chunks_exact_mut(width).zip(bytes.chunks_exact_mut(width)).zip(&mut scales);
    // Only a closure that uses up what it holds is inlined, and so gets the wide instructions.
    Arch::new().dispatch(
        #[inline(always)]
        || {
            for ((row, bytes), scale) in rows {
                for block in row.as_chunks_mut().0 {
                    spread(block);
                }
                // Floats without a sign are ordered as their bits are, and those vectorise.
                let peak = row.iter().fold(0, |peak, number| peak.max(number.abs().to_bits()));
                *scale = f32::from_bits(peak).max(1e-20) / largest;
                let (factor, offset) = (scale.recip(), ROUNDER + f32::from(zero));
                for (byte, number) in bytes.iter_mut().zip(&*row) {
                    *byte = (number * factor + offset).to_bits() as u8;
                }
            }
        },
    );
    (bytes, scales)
}

/// The Hadamard transform, scaled so that it keeps lengths.
#[inline(always)]
fn spread(block: &mut [f32; BLOCK]) {
    for _ in 0..BLOCK.ilog2() {
        let before = *block;
        for pair in 0..BLOCK / 2 {
            block[2 * pair] = before[pair] + before[pair + BLOCK / 2];
            block[2 * pair + 1] = before[pair] - before[pair + BLOCK / 2];
        }
    }
    block.iter_mut().for_each(|number| *number /= BLOCK.isqrt() as f32);
}

/// Adds each product to its sum, at the scales of its row and its column.
pub(super) fn add_scaled(sums: &mut [f32], products: &[i32], rows: &[f32], columns: &[f32]) {
    let lines = sums.chunks_exact_mut(columns.len()).zip(products.chunks_exact(columns.len()));
    Arch::new().dispatch(
        #[inline(always)]
        || {
            for ((sums, products), row) in lines.zip(rows) {
                for ((sum, product), column) in sums.iter_mut().zip(products).zip(columns) {
                    *sum += *product as f32 * row * column;
                }
            }
        },
    );
}
