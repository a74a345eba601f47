//! From noise to samples. Dividing by the slope makes the noise a distance, so that gentle slopes do
//! not turn into terraces and brushes can judge it.

use fearless_simd::{f32x16, prelude::*, u32x16};
use glam::IVec3;

use crate::{
    field::{Chunk, STEPS_PER_VOXEL, encode_row, row_of},
    noise::{Lattice, vectors},
    space::GridBox,
};

/// Writes `slab` of a line of chunks. `excess` has stride one, and a margin of one round the slab.
#[inline(always)]
pub(super) fn write<S: Simd>(simd: S, excess: &Lattice, slab: GridBox, least_slope: f32, line: &mut [Chunk]) {
    let size = excess.area.size().as_usizevec3();
    let (row_pitch, slice_pitch) = (size.x, size.x * size.y);
    let floor = 4.0 * least_slope * least_slope;
    for (n, chunk) in line.iter_mut().enumerate() {
        let dense = chunk.dense_mut();
        for z in slab.min.z..slab.max.z + 1 {
            let first = IVec3::new(slab.min.x + 32 * n as i32, slab.min.y, z);
            let values = excess.from(first - IVec3::Z);
            for y in 0..32 {
                let (row, middle) = (row_of(first) + y, slice_pitch + y * row_pitch);
                let around = [
                    vectors(&values[middle..], 2),
                    vectors(&values[middle - 1..], 2),
                    vectors(&values[middle + 1..], 2),
                    vectors(&values[middle - row_pitch..], 2),
                    vectors(&values[middle + row_pitch..], 2),
                    vectors(&values[middle - slice_pitch..], 2),
                    vectors(&values[middle + slice_pitch..], 2),
                ];
                let samples = encode_row(depth(simd, around, 0, floor), depth(simd, around, 1, floor));
                dense.set_row(row, samples);
            }
        }
    }
}

/// The depth in rock, in steps, of one half of a row: given the row and then its six neighbours.
#[inline(always)]
fn depth<S: Simd>(simd: S, around: [&[[f32; 16]]; 7], half: usize, floor: f32) -> f32x16<S> {
    let x = f32x16::load_array_ref(simd, &around[2][half]) - f32x16::load_array_ref(simd, &around[1][half]);
    let y = f32x16::load_array_ref(simd, &around[4][half]) - f32x16::load_array_ref(simd, &around[3][half]);
    let z = f32x16::load_array_ref(simd, &around[6][half]) - f32x16::load_array_ref(simd, &around[5][half]);
    let squared = x * x + y * y + z * z + floor;
    // An inverse square root from the float's own bits and one Newton step: good to 0.2 %, and unlike
    // the processor's estimate, the same everywhere.
    let guess = f32x16::from_bits(u32x16::splat(simd, 0x5f37_59df) - (squared.to_bits() >> 1));
    // Each rise spans two voxels, and excess is positive in air.
    let scale = -2.0 * STEPS_PER_VOXEL;
    f32x16::load_array_ref(simd, &around[0][half])
        * guess
        * (squared * guess * guess * (-0.5 * scale) + 1.5 * scale)
}
