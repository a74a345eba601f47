//! Noise that is worked out on a coarser lattice than a level's own is, since a point may need several.
//!
//! It strays further from the exact noise, which no one can tell. Every sector has the same lattice, so
//! they all stray alike.

use caves_seed::Seed;
use fearless_simd::{dispatch, prelude::*};
use glam::{IVec3, Vec3};

use crate::{
    noise::{Fbm, Lattice, Spare, Spectrum},
    simd,
    space::{GridBox, Points},
};

/// The coarsest lattice that still follows walls and borders, in samples.
pub(super) const MAX_STRIDE: i32 = 4;
/// The most of the finest octave's wavelength that may lie between two points.
const LONGEST_STEP: f32 = 0.3;

pub(super) struct SparseNoise {
    /// Its samples are the points of the lattice.
    noise: Fbm,
    pub stride: IVec3,
}

impl SparseNoise {
    /// `origin` is the sample of the cave that local sample zero stands for.
    pub fn new(seed: Seed, spectrum: Spectrum, voxel_size: f32, origin: IVec3) -> Self {
        let finest = spectrum.wavelength / (1 << (spectrum.octaves - 1)) as f32 / voxel_size;
        let longest = LONGEST_STEP * finest / Vec3::new(1.0, spectrum.y_stretch, 1.0);
        let stride = longest.as_ivec3().map(|samples| 1 << samples.clamp(1, MAX_STRIDE).ilog2());
        let y_stretch = spectrum.y_stretch * stride.y as f32 / stride.x as f32;
        let spacing = voxel_size * stride.x as f32;
        Self { noise: Fbm::new(seed, Spectrum { y_stretch, ..spectrum }, spacing, origin / stride), stride }
    }

    /// Its values at some points of its own lattice.
    pub fn at(&self, points: &Points) -> Vec<f32> {
        dispatch!(simd::level(), simd => self.noise.exact(simd, points))
    }

    /// The lattice from which `samples` can be interpolated. `stride` is no coarser than its own.
    pub fn lattice<S: Simd>(&self, simd: S, samples: GridBox, stride: IVec3, spare: &mut Spare) -> Lattice {
        let points = support(samples, self.stride, spare);
        let own = simd.vectorize(
            #[inline(always)]
            || self.noise.lattice(simd, points, IVec3::ONE, spare),
        );
        Lattice { stride: self.stride, ..own }.refine(simd, samples, stride, spare)
    }
}

/// The points of a lattice of `stride` that `samples` are interpolated from.
pub(super) fn support(samples: GridBox, stride: IVec3, spare: &mut Spare) -> GridBox {
    let lattice = Lattice::zeroed(samples, stride, spare);
    let area = lattice.area;
    spare.give(lattice);
    area
}
