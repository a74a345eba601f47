//! The points that geology is asked about, and the arithmetic that is done on a vector of them at a time.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

use crate::space::{LANES, Points};

/// Some points of a sector, and the noise there that every deposit shares. What is found at one never
/// depends on which others are asked about.
pub(crate) struct Sites<'a> {
    /// In samples, which need not be whole.
    pub(super) points: &'a Points,
    /// From -1 to 1.
    pub(super) folds: Vec<f32>,
    /// From -1 to 1.
    pub(super) ripples: Vec<f32>,
}

/// A vector of [`Sites`].
pub(super) struct Site<S: Simd> {
    pub at: [f32x16<S>; 3],
    pub fold: f32x16<S>,
    pub ripple: f32x16<S>,
}

impl Sites<'_> {
    /// Replaces each site's distance.
    #[inline(always)]
    pub(super) fn update<S: Simd>(
        &self,
        simd: S,
        distances: &mut [f32],
        new: impl Fn(Site<S>, f32x16<S>) -> f32x16<S>,
    ) {
        let [xs, ys, zs] = self.points.axes();
        for (number, distances) in distances.chunks_exact_mut(LANES).enumerate() {
            let lanes = number * LANES..(number + 1) * LANES;
            let site = Site {
                at: [
                    f32x16::from_slice(simd, &xs[lanes.clone()]),
                    f32x16::from_slice(simd, &ys[lanes.clone()]),
                    f32x16::from_slice(simd, &zs[lanes.clone()]),
                ],
                fold: f32x16::from_slice(simd, &self.folds[lanes.clone()]),
                ripple: f32x16::from_slice(simd, &self.ripples[lanes]),
            };
            new(site, f32x16::from_slice(simd, distances)).store_slice(distances);
        }
    }
}

/// Splits a coordinate, in cells, into a whole number that wraps and what is left, from 0 to 1.
#[inline(always)]
pub(super) fn cell_of<S: Simd>(coordinate: f32x16<S>) -> (u32x16<S>, f32x16<S>) {
    let whole = coordinate.floor();
    (whole.to_int::<i32x16<S>>().cast_unsigned(), coordinate - whole)
}

/// As [`cell_of`], for where a level's frame starts. It is as exact at the edge of the world as at its origin.
pub(super) fn first_cell(coordinate: f64) -> (u32, f32) {
    (coordinate.floor() as i64 as u32, (coordinate - coordinate.floor()) as f32)
}

/// Random bits that `key` picks.
#[inline(always)]
pub(super) fn scramble<S: Simd>(key: u32x16<S>) -> u32x16<S> {
    let mixed = (key ^ (key >> 16)) * 0x7feb_352d;
    let mixed = (mixed ^ (mixed >> 15)) * 0x846c_a68b;
    mixed ^ (mixed >> 16)
}

/// A number from 0 to 1, from one of the four bytes of `bits`.
#[inline(always)]
pub(super) fn share<S: Simd>(bits: u32x16<S>, byte: u32) -> f32x16<S> {
    ((bits >> (8 * byte)) & 255).cast_signed().to_float::<f32x16<S>>() * (1.0 / 255.0)
}
