//! The noise of one biome's caverns, at one size.

use caves_seed::Seed;
use fearless_simd::prelude::*;
use glam::{FloatExt, IVec3, Vec3};

use super::sparse::SparseNoise;
use crate::{
    draft::Draft,
    noise::{Lattice, Spare, Spectrum},
    recipe::{BiomeCaverns, CavernForm, FlatFloors},
    space::{GridBox, Points},
    stages::caverns::{bias::bedding, cavern_noise::scatter},
};

/// The values drawn to learn how the noise is spread.
const DRAWS: usize = 2048;

/// All that decides a layer. Levels that agree on it share the layer.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Style {
    pub seed: Seed,
    pub caverns: BiomeCaverns,
    pub flat_floors: Option<FlatFloors>,
}

impl Style {
    /// Another noise whose caverns are `scale` times the size. Its finest detail stays much as it was, and
    /// so does its cost.
    pub fn scaled(self, scale: f32, voxel_size: f32) -> Self {
        let wavelength = (self.caverns.wavelength * scale).max(4.0 * voxel_size);
        let octaves = (self.caverns.octaves as f32 + libm::log2f(scale)).round().clamp(1.0, 8.0) as u32;
        let seed = self.seed.derive("scale", [scale.to_bits() as i32]);
        Self { seed, caverns: BiomeCaverns { wavelength, octaves, ..self.caverns }, ..self }
    }

    /// `origin` is the sample of the cave that local sample zero stands for.
    fn noise(&self, voxel_size: f32, origin: IVec3) -> Noise {
        let BiomeCaverns { form, wavelength, octaves, y_stretch } = self.caverns;
        let noise = |seed, octaves| {
            SparseNoise::new(seed, Spectrum { wavelength, octaves, y_stretch }, voxel_size, origin)
        };
        let second = self.seed.derive("second", []);
        let pinch = match form {
            CavernForm::Chambers => None,
            CavernForm::Tubes => Some((noise(second, octaves), 1.0)),
            CavernForm::Fissures => Some((noise(second, 1), 0.2)),
        };
        Noise { first: noise(self.seed, octaves), pinch }
    }
}

struct Noise {
    first: SparseNoise,
    /// With a second noise and its weight, air is where both are near zero. The zeros of one are sheets,
    /// and those of two meet in lines.
    pinch: Option<(SparseNoise, f32)>,
}

impl Noise {
    /// Of the lattice that it is worked out on.
    fn stride(&self) -> IVec3 {
        // A tube or a fissure is much thinner than the noise that makes it.
        let pinched = |(second, _): &(SparseNoise, f32)| second.stride.min(IVec3::splat(2));
        self.first.stride.min(self.pinch.as_ref().map_or(IVec3::MAX, pinched))
    }

    #[inline(always)]
    fn lattice<S: Simd>(&self, simd: S, samples: GridBox, spare: &mut Spare) -> Lattice {
        let mut own = self.first.lattice(simd, samples, self.stride(), spare);
        if let Some((second, weight)) = &self.pinch {
            let second = second.lattice(simd, samples, self.stride(), spare);
            for (value, second) in own.values[..own.area.count()].iter_mut().zip(&second.values) {
                *value = pinched(*value, second * weight);
            }
            spare.give(second);
        }
        own
    }
}

#[inline(always)]
fn pinched(first: f32, second: f32) -> f32 {
    // The constant rounds off the ridge, which a lattice could not follow.
    -1.7 * (first * first + second * second + 1e-3).sqrt()
}

pub(super) struct Layer {
    noise: Noise,
    flat_floors: Option<FlatFloors>,
    voxel_size: f32,
    /// The height of the level's top in the cave's frame.
    top: f32,
    /// Values from all over the cave, greatest first.
    draws: Vec<f32>,
    /// Their standard deviation.
    pub spread: f32,
}

impl Layer {
    pub fn new(draft: &Draft, style: Style) -> Self {
        let (voxel_size, flat_floors) = (draft.voxel_size, style.flat_floors);
        let span = Vec3::splat(64.0 * style.caverns.wavelength / voxel_size);
        let (points, noise) =
            (Points::of(&scatter(DRAWS, Vec3::ZERO, span)), style.noise(voxel_size, IVec3::ZERO));
        let mut draws = noise.first.at(&points);
        if let Some((second, weight)) = &noise.pinch {
            draws
                .iter_mut()
                .zip(second.at(&points))
                .for_each(|(draw, second)| *draw = pinched(*draw, second * weight));
        }
        for (n, draw) in draws.iter_mut().enumerate() {
            *draw += bedding(flat_floors, points.get(n).y * voxel_size, voxel_size);
        }
        draws.sort_unstable_by(|a, b| b.total_cmp(a));
        let mean = draws.iter().sum::<f32>() / DRAWS as f32;
        let variance = draws.iter().map(|draw| (draw - mean) * (draw - mean)).sum::<f32>() / DRAWS as f32;
        let noise = style.noise(voxel_size, draft.field.grid.level_offset(draft.coord));
        Self {
            noise,
            flat_floors,
            voxel_size,
            top: draft.origin().y,
            draws,
            spread: variance.sqrt().max(1e-3),
        }
    }

    /// The value that it exceeds over the share `air` of space.
    pub fn threshold(&self, air: f32) -> f32 {
        let rank = air * (DRAWS - 1) as f32;
        let above = (rank as usize).min(DRAWS - 2);
        self.draws[above].lerp(self.draws[above + 1], rank - above as f32)
    }

    /// The coarsest lattice that it can be given on.
    pub fn stride(&self) -> IVec3 {
        let stride = self.noise.stride();
        if self.flat_floors.is_some() { stride.with_y(1) } else { stride }
    }

    /// Adds `gain` times itself to `sum`. Both are the lattice from which `samples` can be interpolated.
    #[inline(always)]
    pub fn add<S: Simd>(
        &self,
        simd: S,
        samples: GridBox,
        gain: &Lattice,
        sum: &mut Lattice,
        spare: &mut Spare,
    ) {
        let (area, stride) = (sum.area, sum.stride);
        let own = self.noise.lattice(simd, samples, spare).refine(simd, samples, stride, spare);
        let heights = (area.min.y..=area.max.y).map(|y| self.top + (y * stride.y) as f32 * self.voxel_size);
        let beds: Vec<f32> =
            heights.map(|height| bedding(self.flat_floors, height, self.voxel_size)).collect();
        let width = area.size().x as usize;
        let terms =
            own.values.chunks_exact(width).zip(gain.values.chunks_exact(width)).zip(beds.iter().cycle());
        for (row, ((own, gain), bed)) in sum.values[..area.count()].chunks_exact_mut(width).zip(terms) {
            row.iter_mut().zip(own).zip(gain).for_each(|((sum, own), gain)| *sum += gain * (own + bed));
        }
        spare.give(own);
    }
}
