//! How tight or open the country is.

use caves_seed::Seed;
use fearless_simd::dispatch;
use glam::FloatExt;

use super::ease;
use crate::{
    noise::{Fbm, Spectrum},
    recipe::Districts,
    simd,
    space::{Grid, Points, SectorCoord},
};

/// The values of the noise, either side of zero, between which caverns change from the usual size to another.
const CHANGE: (f32, f32) = (0.1, 0.3);
/// The value at which the air is at its least or its most.
const EXTREME: f32 = 0.45;

/// What the districts do at one point.
#[derive(Clone, Copy)]
pub(crate) struct District {
    /// Multiplies the share of air.
    pub air: f32,
    /// How much of it has small caverns, usual ones and large ones. They add up to 1.
    pub sizes: [f32; 3],
}

impl District {
    pub const USUAL: Self = Self { air: 1.0, sizes: [0.0, 1.0, 0.0] };

    /// At each of `points`, which are in samples in the frame of the level of `sector`.
    pub fn at(
        districts: Districts,
        seed: Seed,
        grid: Grid,
        sector: SectorCoord,
        points: &Points,
    ) -> Vec<Self> {
        let spectrum = Spectrum { wavelength: 1.6 * districts.width, octaves: 2, y_stretch: 1.5 };
        let noise =
            Fbm::new(seed.derive("districts", []), spectrum, grid.voxel_size, grid.level_offset(sector));
        let openness = dispatch!(simd::level(), simd => noise.exact(simd, points));
        let district = |openness: f32| {
            let [small, large] =
                [-openness, openness].map(|it| ease((it - CHANGE.0) / (CHANGE.1 - CHANGE.0)));
            let extreme = if openness < 0.0 { districts.air.0 } else { districts.air.1 };
            let way = 2.0 * ease(0.5 + 0.5 * openness.abs() / EXTREME) - 1.0;
            Self { air: 1.0.lerp(extreme, way), sizes: [small, 1.0 - small - large, large] }
        };
        openness.into_iter().map(district).collect()
    }
}
