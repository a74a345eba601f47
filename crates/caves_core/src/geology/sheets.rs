//! Parallel sheets of uneven thickness and spacing: beds and seams.

use std::f32::consts::TAU;

use caves_seed::Seed;
use fearless_simd::{dispatch, prelude::*};
use glam::{IVec3, Vec3};

use super::{
    RIPPLE,
    sites::{Sites, cell_of, first_cell, scramble, share},
};
use crate::simd;

/// The thinnest sheet whose samples touch each other at any tilt, in voxels.
const THINNEST: f32 = 1.5;

/// Space is cut into slabs, and each has one sheet somewhere in it.
pub(super) struct Sheets {
    /// The mean, in metres.
    pub thickness: f32,
    thinnest: f32,
    spacing: f32,
    /// Slabs crossed in a step of one sample along each axis.
    per_sample: Vec3,
    /// The slab of sample zero, mixed with the seed, and how far through it that sample lies.
    first: (u32, f32),
}

/// The unit normal of a plane that dips by `degrees`, in a direction that `seed` picks.
pub(super) fn dipping(seed: Seed, degrees: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(degrees.to_radians());
    let (east, south) = libm::sincosf(seed.rng().unit() * TAU);
    Vec3::new(sin * east, cos, sin * south)
}

impl Sheets {
    pub fn new(seed: Seed, normal: Vec3, thickness: f32, spacing: f32, voxel: f32, offset: IVec3) -> Self {
        let (per_sample, mut rng) = (normal * (voxel / spacing), seed.rng());
        let (slab, within) = first_cell(offset.as_dvec3().dot(per_sample.as_dvec3()) + f64::from(rng.unit()));
        let (first, thinnest) = ((slab.wrapping_add(rng.bits() as u32), within), THINNEST * voxel);
        Self { thickness: thickness.max(thinnest), thinnest, spacing, per_sample, first }
    }

    /// Writes each site's distance. Folds move the sheets by up to `fold` metres.
    pub fn measure(&self, sites: &Sites, fold: f32, distances: &mut [f32]) {
        let &Self { thickness, thinnest, spacing, per_sample, first } = self;
        let (fold, ripple) = (fold / spacing, RIPPLE / spacing);
        dispatch!(simd::level(), simd => sites.update(simd, distances, #[inline(always)] |site, _| {
            let across = site.at[0] * per_sample.x + site.at[1] * per_sample.y + site.at[2] * per_sample.z;
            let (slab, within) = cell_of(across + first.1 + site.fold * fold + site.ripple * ripple);
            let bits = scramble(slab + first.0);
            let thickness = ((share(bits, 0) * 0.8 + 0.6) * thickness).max(thinnest);
            let middle = (share(bits, 1) - 0.5) * 0.6 * (-thickness + spacing).max(0.0) + 0.5 * spacing;
            (within * spacing - middle).abs() - thickness * 0.5
        }));
    }
}
