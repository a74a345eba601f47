//! Scattered lumps: nodules.

use caves_seed::Seed;
use fearless_simd::dispatch;
use glam::{IVec3, Vec3};

use super::{Sites, cell_of, first_cell, shares};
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
        let key = key_of(first.map(|(cube, _)| cube)).wrapping_add(rng.bits() as u32);
        Self { nodules, per_sample, key, within: first.map(|(_, within)| within).into() }
    }

    /// Writes each site's distance.
    pub fn measure(&self, sites: &Sites, distances: &mut [f32]) {
        let &Self { nodules: Nodules { radius: (least, most), spacing }, per_sample, key, within } = self;
        dispatch!(simd::level(), _ => sites.update(distances, #[inline(always)] |site, _| {
            let at = site.sample * per_sample + within;
            let (x, y, z) = (cell_of(at.x), cell_of(at.y), cell_of(at.z));
            let [size, east, up, south] = shares(key.wrapping_add(key_of([x.0, y.0, z.0])));
            let radius = least + (most - least) * size * size;
            let middle = 0.5 * spacing + (Vec3::new(east, up, south) - 0.5) * (spacing - 2.0 * (1.0 + DENT) * radius);
            let from_middle = (Vec3::new(x.1, y.1, z.1) * spacing - middle) * Vec3::new(1.0, FLATTEN, 1.0);
            from_middle.length() - radius * (1.0 + DENT * site.ripple)
        }));
    }
}

#[inline(always)]
fn key_of([x, y, z]: [u32; 3]) -> u32 {
    x.wrapping_mul(SPREAD[0]).wrapping_add(y.wrapping_mul(SPREAD[1])).wrapping_add(z.wrapping_mul(SPREAD[2]))
}
