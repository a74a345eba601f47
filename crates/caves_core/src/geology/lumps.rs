//! Scattered lumps: nodules.

use caves_seed::Seed;
use fearless_simd::{dispatch, prelude::*};
use glam::{IVec3, Vec3};

use super::sites::{Sites, cell_of, first_cell, scramble, share};
use crate::{recipe::Nodules, simd};

/// Odd multipliers that spread a cell's coordinates over its key.
const SPREAD: [u32; 3] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d];
/// Lumps are wider than they are tall, by this much.
const FLATTEN: f32 = 1.3;
/// The share of its radius by which ripples dent a lump.
const DENT: f32 = 0.25;

/// Space is cut into cubes, and each has one lump somewhere in it.
pub(super) struct Lumps {
    nodules: Nodules,
    /// Cubes crossed in a step of one sample.
    per_sample: f32,
    /// The key of the cube of sample zero.
    key: u32,
    /// Where in that cube the sample lies.
    within: Vec3,
}

impl Lumps {
    pub fn new(seed: Seed, nodules: Nodules, voxel: f32, offset: IVec3) -> Self {
        let (per_sample, mut rng) = (voxel / nodules.spacing, seed.rng());
        let first = offset
            .to_array()
            .map(|at| first_cell(f64::from(at) * f64::from(per_sample) + f64::from(rng.unit())));
        let key = (0..3)
            .fold(rng.bits() as u32, |key, axis| key.wrapping_add(first[axis].0.wrapping_mul(SPREAD[axis])));
        Self { nodules, per_sample, key, within: first.map(|(_, within)| within).into() }
    }

    /// Writes each site's distance.
    pub fn measure(&self, sites: &Sites, distances: &mut [f32]) {
        let &Self { nodules: Nodules { radius: (least, most), spacing }, per_sample, key, within } = self;
        dispatch!(simd::level(), simd => sites.update(simd, distances, #[inline(always)] |site, _| {
            let x = cell_of(site.at[0] * per_sample + within.x);
            let y = cell_of(site.at[1] * per_sample + within.y);
            let z = cell_of(site.at[2] * per_sample + within.z);
            let bits = scramble(x.0 * SPREAD[0] + y.0 * SPREAD[1] + z.0 * SPREAD[2] + key);
            let radius = share(bits, 0) * share(bits, 0) * (most - least) + least;
            let play = radius * (-2.0 * (1.0 + DENT)) + spacing;
            let east = (x.1 - 0.5) * spacing - (share(bits, 1) - 0.5) * play;
            let up = ((y.1 - 0.5) * spacing - (share(bits, 2) - 0.5) * play) * FLATTEN;
            let south = (z.1 - 0.5) * spacing - (share(bits, 3) - 0.5) * play;
            (east * east + up * up + south * south).sqrt() - radius * (site.ripple * DENT + 1.0)
        }));
    }
}
