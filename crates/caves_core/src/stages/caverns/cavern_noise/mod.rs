//! The noise of the caverns less its threshold. This "excess" is positive in air.
//!
//! A retry and the `Auto` threshold change only a sector's interior. Towards a shared face both fade
//! out, leaving a value that depends on the world seed and the recipe alone.

mod threshold;

use fearless_simd::{dispatch, prelude::*};
use glam::IVec3;
use threshold::middle_threshold;
pub(super) use threshold::scatter;

use super::{
    Hollow,
    bias::{Biases, bedding, interior, wall_closing},
};
use crate::{
    draft::Draft,
    noise::{Fbm, Lattice, Spare},
    recipe::{Bounds, Caverns, FlatFloors, Threshold},
    simd,
    space::{CHUNK_SIZE, FACE_STEPS, GridBox},
};

/// The coarsest lattice that still follows those fades, in samples.
const MAX_STRIDE: i32 = 4;

pub(super) struct CavernNoise {
    bounds: Bounds,
    settings: Settings,
    voxel_size: f32,
    /// This attempt's noise.
    noise: Fbm,
    /// The noise of the shared faces, where that differs.
    border_noise: Option<Fbm>,
    /// The noise of the level above, where that differs and carries on through the top.
    noise_above: Option<Fbm>,
    /// The threshold at the level's top, as far as the recipe alone decides it.
    nominal: f32,
    /// The threshold on the floor and on the top, where they are shared.
    face_thresholds: [f32; 2],
    /// How far `Auto` lowers the threshold in the interior.
    correction: f32,
    stride: IVec3,
    /// The height of the level's top in the cave's frame.
    top: f32,
    biases: Biases,
}

/// The part of a biome that shapes its caverns.
#[derive(Clone, Copy, PartialEq)]
struct Settings {
    caverns: Caverns,
    flat_floors: Option<FlatFloors>,
    volume_percent: (f32, f32),
}

impl Settings {
    /// Those of the sector one `step` from the draft's.
    fn read(draft: &Draft, step: IVec3) -> Self {
        draft.read(move |recipe, coord| {
            let biome = recipe.biome_of(coord + step);
            Self {
                caverns: biome.caverns,
                flat_floors: biome.flat_floors,
                volume_percent: biome.volume_percent,
            }
        })
    }
}

/// What one coordinate contributes at a point.
#[derive(Clone, Copy)]
struct Terms {
    /// From 0 on a shared face to 1 in the interior.
    interior: f32,
    offset: f32,
}

impl CavernNoise {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, draft: &Draft) -> Self {
        let (settings, mut bounds) = (Settings::read(draft, IVec3::ZERO), draft.bounds.clone());
        let origin = draft.coord.0 * draft.field.grid.sector_chunks * CHUNK_SIZE;
        let fbm =
            |seed, settings: Settings| Fbm::new(seed, settings.caverns.spectrum(), draft.voxel_size, origin);
        let beyond = |face: usize| Settings::read(draft, FACE_STEPS[face]);
        for face in (2..4).filter(|&face| !beyond(face).caverns.enabled) {
            // They could not carry on, so they close up as at a wall.
            bounds.walls[face] = bounds.walls[face].max(2.0 * draft.voxel_size);
        }
        let (retried, shared) = (draft.attempt > 0, (0..6).any(|face| bounds.is_shared(face)));
        let noise = fbm(if retried { draft.seed() } else { draft.world_seed }, settings);
        let differs_above =
            bounds.is_shared(3) && beyond(3).caverns.spectrum() != settings.caverns.spectrum();
        let noise_above = differs_above.then(|| fbm(draft.world_seed, beyond(3)));
        let stride = noise.stride().min(noise_above.as_ref().map_or(IVec3::MAX, Fbm::stride));

        let nominal = match settings.caverns.threshold {
            Threshold::Auto if !shared => 0.0,
            _ => middle_threshold(simd, draft, settings) + settings.caverns.depth_bias / 2.0,
        };
        let mut face_thresholds = [0.0; 2];
        for face in (2..4).filter(|&face| bounds.is_shared(face)) {
            face_thresholds[face - 2] =
                middle_threshold(simd, draft, settings).midpoint(middle_threshold(simd, draft, beyond(face)));
        }
        let layers = if settings.flat_floors.is_some() { 1 } else { MAX_STRIDE };
        let mut excess = Self {
            bounds,
            settings,
            voxel_size: draft.voxel_size,
            noise,
            border_noise: (retried && shared).then(|| fbm(draft.world_seed, settings)),
            noise_above,
            nominal,
            face_thresholds,
            correction: 0.0,
            stride: stride.min(IVec3::new(MAX_STRIDE, layers, MAX_STRIDE)),
            top: draft.origin().y,
            biases: Biases::new(draft),
        };
        if settings.caverns.threshold == Threshold::Auto {
            excess.correction = excess.solve(simd, draft);
        }
        excess
    }

    /// The `Fixed` threshold that gives the same interior.
    pub fn threshold(&self) -> f32 {
        self.nominal - self.correction
    }

    fn layers(&self) -> [Option<&Fbm>; 3] {
        [Some(&self.noise), self.border_noise.as_ref(), self.noise_above.as_ref()]
    }

    /// From 0 on `face`, if it is shared, to 1 well inside it.
    fn interior(&self, face: usize, sample: f32) -> f32 {
        interior(&self.bounds, face, sample * self.voxel_size)
    }

    fn terms(&self, axis: usize, sample: f32) -> Terms {
        let (metres, size) = (sample * self.voxel_size, (self.bounds.max - self.bounds.min)[axis]);
        let mut terms = Terms { interior: 1.0, offset: 0.0 };
        if axis == 1 {
            terms.offset = self.settings.caverns.depth_bias * (-metres / size) - self.nominal;
            terms.offset += bedding(self.settings.flat_floors, self.top + metres, self.voxel_size);
        }
        for face in [axis * 2, axis * 2 + 1] {
            let interior = self.interior(face, sample);
            terms.interior *= interior;
            if !self.bounds.is_shared(face) {
                terms.offset -= wall_closing(&self.bounds, face, metres);
            } else if axis == 1 {
                terms.offset += (-self.face_thresholds[face - 2] - terms.offset) * (1.0 - interior);
            }
        }
        terms
    }
}

impl Hollow for CavernNoise {
    fn stride(&self) -> IVec3 {
        self.stride
    }

    fn least_slope(&self) -> f32 {
        0.5 * self.voxel_size / self.settings.caverns.wavelength
    }

    fn lattice(&self, samples: GridBox, spare: &mut Spare) -> Lattice {
        dispatch!(simd::level(), simd => self.lattice_with(simd, samples, spare))
    }
}

impl CavernNoise {
    #[inline(always)]
    fn lattice_with<S: Simd>(&self, simd: S, samples: GridBox, spare: &mut Spare) -> Lattice {
        let mut layers = [None, None, None];
        for (layer, noise) in layers.iter_mut().zip(self.layers()) {
            if let Some(noise) = noise {
                *layer = Some(noise.lattice(simd, samples, self.stride, spare));
            }
        }
        let [Some(mut lattice), border, above] = layers else {
            unreachable!("the first layer is always there")
        };
        let area = lattice.area;
        let [xs, ys, zs] = [0, 1, 2].map(|axis| {
            let terms =
                (area.min[axis]..=area.max[axis]).map(|n| self.terms(axis, (n * self.stride[axis]) as f32));
            terms.collect::<Vec<_>>()
        });
        let (x_interior, x_offset): (Vec<f32>, Vec<f32>) = xs.iter().map(|x| (x.interior, x.offset)).unzip();
        for (n, row) in lattice.values[..area.count()].chunks_exact_mut(xs.len()).enumerate() {
            let (y, z, start) = (ys[n % ys.len()], zs[n / ys.len()], n * xs.len());
            let (interior, offset) = (y.interior * z.interior, y.offset + z.offset);
            if let Some(border) = &border {
                for ((value, &border), x) in row.iter_mut().zip(&border.values[start..]).zip(&x_interior) {
                    *value = mix(border, *value, x * interior);
                }
            }
            if let Some(above) = &above {
                let below_top =
                    self.interior(3, ((area.min.y + (n % ys.len()) as i32) * self.stride.y) as f32);
                row.iter_mut()
                    .zip(&above.values[start..])
                    .for_each(|(value, &above)| *value = mix(above, *value, below_top));
            }
            for ((value, x_interior), x_offset) in row.iter_mut().zip(&x_interior).zip(&x_offset) {
                *value += x_offset + offset + x_interior * (interior * self.correction);
            }
        }
        self.biases.apply(&self.bounds, &mut lattice, |first| {
            let at = (first - area.min).as_usizevec3();
            (&x_interior[at.x..], ys[at.y].interior * zs[at.z].interior)
        });
        [border, above].into_iter().flatten().for_each(|used| spare.give(used));
        lattice
    }
}

/// Blends two independent noises and keeps their spread, so that the blend has as much air as either.
#[inline(always)]
fn mix(from: f32, to: f32, share: f32) -> f32 {
    let rest = 1.0 - share;
    (from * rest + to * share) / (rest * rest + share * share).sqrt()
}
