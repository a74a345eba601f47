//! Finds the threshold that gives the wanted share of air, from the noise at scattered samples.

use fearless_simd::prelude::*;
use glam::{IVec3, Vec3};

use super::{CavernNoise, Settings, mix};
use crate::{
    draft::Draft,
    field::Chunk,
    noise::Fbm,
    recipe::{Threshold, TunnelRadii},
    space::Points,
    stages::caverns::bias::bedding,
};

impl CavernNoise {
    /// How far the threshold must be lowered in the interior to give the wanted share of air.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(&self, simd: S, draft: &Draft) -> f32 {
        let (low, high) = self.settings.volume_percent;
        let carved = carved_share(draft);
        let share = ((low.midpoint(high) - draft.volume_error) / 100.0 - carved) / (1.0 - carved);
        // Enough that the edge of the range is four standard errors away.
        let count = (share * (1.0 - share) * (800.0 / (high - low)) * (800.0 / (high - low))) as usize;
        let all = draft.field.sample_box();
        let samples = scatter(count.clamp(2048, 65_536), all.min.as_vec3(), all.size().as_vec3());
        let points = Points::of(&samples);
        let mut layers = [None, None, None];
        for (layer, noise) in layers.iter_mut().zip(self.layers()) {
            if let Some(noise) = noise {
                *layer = Some(noise.exact(simd, &points));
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
            let point = *sample * self.voxel_size;
            let protected = self.bounds.shape_distance(point) < 0.0;
            let bias = |excess| self.biases.at(&self.bounds, point, interior, excess);
            let excess = noise + x.offset + y.offset + z.offset;
            // The bias is linear, so two values give the correction at which this sample turns to air.
            let (now, corrected) = (bias(excess), bias(excess + interior.max(1e-3)));
            *value = if protected { f32::MAX } else { -now / (corrected - now).max(1e-4) };
        }
        quantile(&mut needed, share).clamp(self.nominal - 3.0, self.nominal + 3.0)
    }
}

/// The threshold halfway down a level, from the world seed and the recipe alone.
#[inline(always)]
pub(super) fn middle_threshold<S: Simd>(simd: S, draft: &Draft, settings: Settings) -> f32 {
    let caverns = &settings.caverns;
    if let Threshold::Fixed(value) = caverns.threshold {
        return value - caverns.depth_bias / 2.0;
    }
    let span = Vec3::splat(64.0 * caverns.wavelength / draft.voxel_size);
    let noise = Fbm::new(draft.world_seed, caverns.spectrum(), draft.voxel_size, IVec3::ZERO);
    let air = settings.volume_percent.0.midpoint(settings.volume_percent.1) / 100.0;
    let (samples, voxel) = (scatter(2048, Vec3::ZERO, span), draft.voxel_size);
    let mut values = noise.exact(simd, &Points::of(&samples));
    for (value, sample) in values.iter_mut().zip(samples) {
        *value += bedding(settings.flat_floors, sample.y * voxel, voxel);
    }
    quantile(&mut values, 1.0 - air).clamp(-1.0, 1.0)
}

/// Roughly how much of the sector the other stages have carved, and will.
fn carved_share(draft: &Draft) -> f32 {
    use std::f32::consts::PI;
    let TunnelRadii { narrow, wide } = draft.radii;
    let length: f32 =
        draft.links.iter().map(|link| 1.2 * link.from.position.distance(link.to.position)).sum();
    let spheres: f32 = draft
        .anchors
        .iter()
        .map(|anchor| 4.0 / 3.0 * PI * anchor.radius * anchor.radius * anchor.radius)
        .sum();
    // Landings and walkways put back about half as much rock as they take.
    let kept = if draft.walkable { 0.45 } else { 1.0 };
    let share =
        kept * (spheres + length * PI * narrow * wide) / draft.field.grid.sector_size().element_product();
    let blind = draft.biome(|biome| biome.side_tunnels.map_or(0.0, |tunnels| tunnels.blind_percent / 100.0));
    let hollowed = draft.field.chunks.iter().filter(|chunk| **chunk != Chunk::Rock);
    let air: u32 = hollowed.flat_map(|chunk| chunk.dense().air()).map(|row| row.count_ones()).sum();
    let rock = 1.0 - air as f32 / draft.field.sample_box().count() as f32;
    // Carvings overlap more as there are more of them.
    (1.0 - rock * libm::expf(-share - blind)).min(0.99)
}

/// Whole samples spread evenly through a box, by an additive recurrence.
pub(in crate::stages::caverns) fn scatter(count: usize, min: Vec3, size: Vec3) -> Vec<Vec3> {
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
