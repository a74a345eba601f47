//! From noise to samples. Dividing by the slope makes the noise a distance, so that gentle slopes do
//! not turn into terraces and brushes can judge it.

use fearless_simd::{f32x16, prelude::*, u32x16};
use glam::IVec3;

use crate::{
    field::{Chunk, Dense, STEPS_PER_VOXEL, encode_row, row_of},
    noise::Slice,
};

/// The most chunks in a line.
pub(super) const WIDEST: usize = 4;
/// Rows whose depths are found together.
const BATCH: usize = 4;

/// Writes one slice of a line of chunks.
#[inline(always)]
pub(super) fn write<S: Simd>(simd: S, excess: Slice, least_slope: f32, line: &mut [Chunk]) {
    let floor = 4.0 * least_slope * least_slope;
    let mut line: Vec<&mut Dense> = line.iter_mut().map(Chunk::dense_mut).collect();
    // From noise to sample is too long a chain of steps for rows to overlap, so it is cut in two.
    let mut depths = [[[f32x16::splat(simd, 0.0); 2]; BATCH]; WIDEST];
    for first in (0..32).step_by(BATCH) {
        for y in 0..BATCH {
            let runs = excess.around(first + y, line.len());
            for (n, depths) in depths[..line.len()].iter_mut().enumerate() {
                let around = [
                    &runs[0][n],
                    &runs[1][n],
                    &runs[2][n],
                    &runs[3][n],
                    &runs[4][n],
                    &runs[5][n],
                    &runs[6][n],
                ];
                depths[y] = [depth(simd, around, 0, floor), depth(simd, around, 16, floor)];
            }
        }
        for (dense, depths) in line.iter_mut().zip(&depths) {
            for (y, &[low, high]) in depths.iter().enumerate() {
                dense.set_row(row_of(IVec3::new(0, (first + y) as i32, excess.z)), encode_row(low, high));
            }
        }
    }
}

/// The depth in rock, in steps, of 16 samples of a row from the `first`: given the row and then its six neighbours.
#[inline(always)]
fn depth<S: Simd>(simd: S, around: [&[f32; 32]; 7], first: usize, floor: f32) -> f32x16<S> {
    let x = half(simd, around[2], first) - half(simd, around[1], first);
    let y = half(simd, around[4], first) - half(simd, around[3], first);
    let z = half(simd, around[6], first) - half(simd, around[5], first);
    let squared = x * x + y * y + z * z + floor;
    // An inverse square root from the float's own bits and one Newton step: good to 0.2 %, and unlike
    // the processor's estimate, the same everywhere.
    let guess = f32x16::from_bits(u32x16::splat(simd, 0x5f37_59df) - (squared.to_bits() >> 1));
    // Each rise spans two voxels, and excess is positive in air.
    let scale = -2.0 * STEPS_PER_VOXEL;
    half(simd, around[0], first) * guess * (squared * guess * guess * (-0.5 * scale) + 1.5 * scale)
}

#[inline(always)]
fn half<S: Simd>(simd: S, row: &[f32; 32], first: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &row[first..][..16])
}
