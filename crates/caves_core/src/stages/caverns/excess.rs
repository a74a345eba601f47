//! By how much the noise exceeds the threshold: positive in air.
//!
//! A retry and the `Auto` threshold change only a sector's interior. Towards a shared face both fade
//! out, leaving a value that depends on the world seed and the recipe alone.

use fearless_simd::{dispatch, prelude::*};
use glam::{IVec3, Vec3};

use super::{
    Hollow,
    bias::{Landmarks, bedding},
};
use crate::{
    draft::Draft,
    field::Chunk,
    noise::{Fbm, Lattice, Spare},
    recipe::{Bounds, Level, Threshold, tunnel_radii},
    simd,
    space::{CHUNK_SIZE, FACE_STEPS, GridBox},
};

/// Metres over which the interior fades into a shared face.
const BLEND: f32 = 8.0;
/// Metres over which caverns close up before a wall, so that it never shows as a flat face.
pub(super) const TAPER: f32 = 4.0;
/// The coarsest lattice that still follows those fades, in samples.
const MAX_STRIDE: i32 = 4;

pub(super) struct Excess<'a> {
    bounds: Bounds,
    level: &'a Level,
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
    landmarks: Landmarks,
}

/// What one coordinate contributes at a point.
#[derive(Clone, Copy)]
struct Terms {
    /// From 0 on a shared face to 1 in the interior.
    interior: f32,
    offset: f32,
}

impl<'a> Excess<'a> {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, draft: &Draft<'a>) -> Self {
        let (recipe, level, mut bounds) = (draft.recipe, draft.level(), draft.bounds.clone());
        let origin = draft.coord.0 * recipe.grid().sector_chunks * CHUNK_SIZE;
        let fbm = |seed, level: &Level| Fbm::new(seed, level.caverns.spectrum(), recipe.voxel_size, origin);
        let beyond = |face: usize| recipe.level_of(draft.coord + FACE_STEPS[face]);
        for face in (2..4).filter(|&face| !beyond(face).caverns.enabled) {
            // They could not carry on, so they close up as at a wall.
            bounds.walls[face] = bounds.walls[face].max(2.0 * recipe.voxel_size);
        }
        let (retried, shared) = (draft.attempt > 0, (0..6).any(|face| bounds.is_shared(face)));
        let noise = fbm(if retried { draft.seed() } else { draft.world_seed }, level);
        let differs_above = bounds.is_shared(3) && beyond(3).caverns.spectrum() != level.caverns.spectrum();
        let noise_above = differs_above.then(|| fbm(draft.world_seed, beyond(3)));
        let stride = noise.stride().min(noise_above.as_ref().map_or(IVec3::MAX, Fbm::stride));

        let nominal = match level.caverns.threshold {
            Threshold::Auto if !shared => 0.0,
            _ => middle_threshold(simd, draft, level) + level.caverns.depth_bias / 2.0,
        };
        let mut face_thresholds = [0.0; 2];
        for face in (2..4).filter(|&face| bounds.is_shared(face)) {
            face_thresholds[face - 2] =
                middle_threshold(simd, draft, level).midpoint(middle_threshold(simd, draft, beyond(face)));
        }
        let layers = if level.flat_floors.is_some() { 1 } else { MAX_STRIDE };
        let mut excess = Self {
            bounds,
            level,
            voxel_size: recipe.voxel_size,
            noise,
            border_noise: (retried && shared).then(|| fbm(draft.world_seed, level)),
            noise_above,
            nominal,
            face_thresholds,
            correction: 0.0,
            stride: stride.min(IVec3::new(MAX_STRIDE, layers, MAX_STRIDE)),
            top: draft.origin().y,
            landmarks: Landmarks::new(draft),
        };
        if level.caverns.threshold == Threshold::Auto {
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

    /// The correction that gives the wanted share of air, from the noise at scattered samples.
    #[inline(always)]
    fn solve<S: Simd>(&self, simd: S, draft: &Draft) -> f32 {
        let (low, high) = self.level.volume_percent;
        let carved = carved_share(draft);
        let share = ((low.midpoint(high) - draft.volume_error) / 100.0 - carved) / (1.0 - carved);
        // Enough that the edge of the range is four standard errors away.
        let count = (share * (1.0 - share) * (800.0 / (high - low)) * (800.0 / (high - low))) as usize;
        let all = draft.field.sample_box();
        let samples = scatter(count.clamp(2048, 65_536), all.min.as_vec3(), all.size().as_vec3());
        let mut layers = [None, None, None];
        for (layer, noise) in layers.iter_mut().zip(self.layers()) {
            if let Some(noise) = noise {
                *layer = Some(noise.exact(simd, &samples));
            }
        }
        let [Some(mut needed), border, above] = layers else {
            unreachable!("the first layer is always there")
        };
        let terms = [0, 1, 2].map(|axis| {
            (all.min[axis]..=all.max[axis]).map(|n| self.terms(axis, n as f32)).collect::<Vec<_>>()
        });
        for (n, (value, sample)) in needed.iter_mut().zip(&samples).enumerate() {
            let [x, y, z] = [0, 1, 2].map(|axis| terms[axis][(sample[axis] as i32 - all.min[axis]) as usize]);
            let interior = x.interior * y.interior * z.interior;
            let noise = border.as_ref().map_or(*value, |border| mix(border[n], *value, interior));
            let noise =
                above.as_ref().map_or(noise, |above| mix(above[n], noise, self.interior(3, sample.y)));
            let protected = self.bounds.shape_distance(*sample * self.voxel_size) < 0.0;
            let bias = |excess| self.landmarks.at(&self.bounds, *sample * self.voxel_size, interior, excess);
            let excess = noise + x.offset + y.offset + z.offset;
            // The bias is linear, so two values give the correction at which this sample turns to air.
            let (now, corrected) = (bias(excess), bias(excess + interior.max(1e-3)));
            *value = if protected { f32::MAX } else { -now / (corrected - now).max(1e-4) };
        }
        quantile(&mut needed, share).clamp(self.nominal - 3.0, self.nominal + 3.0)
    }

    /// From 0 on `face`, if it is shared, to 1 well inside it.
    fn interior(&self, face: usize, sample: f32) -> f32 {
        let width = BLEND.min((self.bounds.max - self.bounds.min)[face / 2] / 4.0);
        let share = self.bounds.inset(face, sample * self.voxel_size) / width;
        if self.bounds.is_shared(face) { ease(share) } else { 1.0 }
    }

    fn terms(&self, axis: usize, sample: f32) -> Terms {
        let (metres, size) = (sample * self.voxel_size, (self.bounds.max - self.bounds.min)[axis]);
        let mut terms = Terms { interior: 1.0, offset: 0.0 };
        if axis == 1 {
            terms.offset = self.level.caverns.depth_bias * (-metres / size) - self.nominal;
            terms.offset += bedding(self.level.flat_floors, self.top + metres, self.voxel_size);
        }
        for face in [axis * 2, axis * 2 + 1] {
            let interior = self.interior(face, sample);
            terms.interior *= interior;
            if !self.bounds.is_shared(face) {
                let room = self.bounds.inset(face, metres) - self.bounds.walls[face];
                terms.offset -= closing(room / TAPER.min(size / 4.0));
            } else if axis == 1 {
                terms.offset += (-self.face_thresholds[face - 2] - terms.offset) * (1.0 - interior);
            }
        }
        terms
    }
}

impl Hollow for Excess<'_> {
    fn stride(&self) -> IVec3 {
        self.stride
    }

    fn least_slope(&self) -> f32 {
        0.5 * self.voxel_size / self.level.caverns.wavelength
    }

    fn lattice(&self, samples: GridBox, spare: &mut Spare) -> Lattice {
        dispatch!(simd::level(), simd => self.lattice_with(simd, samples, spare))
    }
}

impl Excess<'_> {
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
        self.landmarks.apply(&self.bounds, &mut lattice, |first| {
            let at = (first - area.min).as_usizevec3();
            (&x_interior[at.x..], ys[at.y].interior * zs[at.z].interior)
        });
        [border, above].into_iter().flatten().for_each(|used| spare.give(used));
        lattice
    }
}

/// Rises smoothly from 0 to 1 as `share` does, and is level beyond.
#[inline(always)]
pub(in crate::stages) fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// What is taken from the noise at `room` tapers from where the caverns must have closed.
#[inline(always)]
pub(super) fn closing(room: f32) -> f32 {
    let near = (1.0 - room).max(0.0);
    0.7 * near * near
}

/// Blends two independent noises and keeps their spread, so that the blend has as much air as either.
#[inline(always)]
fn mix(from: f32, to: f32, share: f32) -> f32 {
    let rest = 1.0 - share;
    (from * rest + to * share) / (rest * rest + share * share).sqrt()
}

/// The threshold halfway down a level, from the world seed and the recipe alone.
#[inline(always)]
fn middle_threshold<S: Simd>(simd: S, draft: &Draft, level: &Level) -> f32 {
    let caverns = &level.caverns;
    if let Threshold::Fixed(value) = caverns.threshold {
        return value - caverns.depth_bias / 2.0;
    }
    let span = Vec3::splat(64.0 * caverns.wavelength / draft.recipe.voxel_size);
    let noise = Fbm::new(draft.world_seed, caverns.spectrum(), draft.recipe.voxel_size, IVec3::ZERO);
    let air = level.volume_percent.0.midpoint(level.volume_percent.1) / 100.0;
    let (samples, voxel) = (scatter(2048, Vec3::ZERO, span), draft.recipe.voxel_size);
    let mut values = noise.exact(simd, &samples);
    for (value, sample) in values.iter_mut().zip(samples) {
        *value += bedding(level.flat_floors, sample.y * voxel, voxel);
    }
    quantile(&mut values, 1.0 - air).clamp(-1.0, 1.0)
}

/// Roughly how much of the sector the other stages have carved, and will.
fn carved_share(draft: &Draft) -> f32 {
    use std::f32::consts::PI;
    let (narrow, wide) = tunnel_radii(draft.recipe, draft.level());
    let length: f32 =
        draft.links.iter().map(|link| 1.2 * link.from.position.distance(link.to.position)).sum();
    let spheres: f32 = draft
        .anchors
        .iter()
        .map(|anchor| 4.0 / 3.0 * PI * anchor.radius * anchor.radius * anchor.radius)
        .sum();
    // Landings and walkways put back about half as much rock as they take.
    let kept = if draft.level().walkable { 0.45 } else { 1.0 };
    let share =
        kept * (spheres + length * PI * narrow * wide) / draft.field.grid.sector_size().element_product();
    let blind = draft.level().side_tunnels.map_or(0.0, |tunnels| tunnels.blind_percent / 100.0);
    let hollowed = draft.field.chunks.iter().filter(|chunk| **chunk != Chunk::Rock);
    let air: u32 = hollowed.flat_map(|chunk| chunk.dense().air()).map(|row| row.count_ones()).sum();
    let rock = 1.0 - air as f32 / draft.field.sample_box().count() as f32;
    // Carvings overlap more as there are more of them.
    (1.0 - rock * libm::expf(-share - blind)).min(0.99)
}

/// Whole samples spread evenly through a box, by an additive recurrence.
fn scatter(count: usize, min: Vec3, size: Vec3) -> Vec<Vec3> {
    const STEPS: [u32; 3] = [0xd1b5_4a33, 0xabc9_8389, 0x8cb9_2ba7];
    let along = |n: u32, axis: usize| {
        ((u64::from(n.wrapping_mul(STEPS[axis])) * size[axis] as u64) >> 32) as i32 as f32
    };
    (1..count as u32 + 1).map(|n| min + Vec3::new(along(n, 0), along(n, 1), along(n, 2))).collect()
}

/// The value that `share` of `values` lie below. Infinite if that is none of them, or all.
fn quantile(values: &mut [f32], share: f32) -> f32 {
    match (share * values.len() as f32) as usize {
        0 => f32::NEG_INFINITY,
        rank if rank >= values.len() => f32::INFINITY,
        rank => *values.select_nth_unstable_by(rank, f32::total_cmp).1,
    }
}
