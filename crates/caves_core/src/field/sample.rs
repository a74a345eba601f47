//! What a sample means: a signed distance to the wall, clamped and stored in a byte.

use fearless_simd::{f32x16, i32x16, prelude::*, u8x32};

/// The lowest sample that is rock. The wall is at 127.5, so no sample lies on it.
pub const SOLID: u8 = 128;
/// Steps of a sample per voxel of distance.
pub(crate) const STEPS_PER_VOXEL: f32 = 64.0;
/// How far samples reach on either side of the wall, in voxels.
pub(crate) const BAND: f32 = 2.0;

/// How deep in rock a sample, or a blend of samples, lies. In voxels, and negative in air.
#[inline(always)]
pub(crate) fn decode(sample: f32) -> f32 {
    (sample - 127.5) / STEPS_PER_VOXEL
}

/// A row of samples from its depths in rock, in steps. NaN is rock.
#[inline(always)]
pub(crate) fn encode_row<S: Simd>(low: f32x16<S>, high: f32x16<S>) -> u8x32<S> {
    let (low, high) = (encode(low).cast_unsigned(), encode(high).cast_unsigned());
    let words = low.relaxed_narrow(high);
    let (low, high) = words.split();
    low.relaxed_narrow(high)
}

#[inline(always)]
fn encode<S: Simd>(steps: f32x16<S>) -> i32x16<S> {
    // Lane by lane this is one instruction on x86. The vector's own `min` treats NaN differently elsewhere.
    let mut values: [f32; 16] = (steps + f32::from(SOLID)).into();
    for value in &mut values {
        *value = if *value < 255.0 { *value } else { 255.0 };
    }
    f32x16::load_array_ref(steps.token(), &values).max(0.0).to_int()
}

/// A bit for each sample of `row` that is air.
#[inline(always)]
pub(super) fn air_bits<S: Simd>(row: u8x32<S>) -> u32 {
    row.simd_lt(SOLID).to_bitmask() as u32
}
