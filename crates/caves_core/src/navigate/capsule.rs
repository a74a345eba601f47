//! Whether a ball or an upright capsule fits at a point of the field.

use glam::{IVec3, Vec2, Vec3};

use super::{Player, rockiest::Rockiest};
use crate::{
    field::{Chunk, Voxels, bit_span, decode, row_of, set_bits},
    space::GridBox,
};

/// How far from a wall a sample can be trusted to give the distance, in voxels.
pub(crate) const KNOWN_REACH: f32 = 1.0;
/// By how much a blend of samples may overstate the distance to a sharp edge, in voxels.
pub(crate) const BLEND_ERROR: f32 = 0.2;
/// The least radius that cannot slip through a wall between two looks half a voxel apart, in voxels.
pub(crate) const THINNEST: f32 = 0.25;

/// Whether a ball is all in air. A small one is taken on the word of the samples at its middle.
#[inline]
pub(crate) fn ball_fits(voxels: &impl Voxels, center: Vec3, radius: f32) -> bool {
    // Where two hollows barely overlap, samples remember a wall that is gone. So they can only say yes.
    radius <= KNOWN_REACH * voxels.voxel_size() && voxels.depth(center) <= -radius
        || no_wall_within(voxels, center, radius)
}

/// As [`ball_fits`], by looking at all the rock near it. Each sample says how far short of it the wall lies.
pub(crate) fn no_wall_within(voxels: &impl Voxels, center: Vec3, radius: f32) -> bool {
    if voxels.depth(center) >= 0.0 {
        return false;
    }
    let (center, radius) = (center / voxels.voxel_size(), radius / voxels.voxel_size());
    // The nearest part of the wall may lie between samples.
    let radius = radius + (0.25 / radius).min(0.3);
    let reach = radius + 1.0;
    let samples =
        GridBox { min: (center - reach).ceil().as_ivec3(), max: (center + reach).floor().as_ivec3() };
    for coord in samples.chunks() {
        let (dense, part) =
            (voxels.chunk(coord).unwrap_or(&Chunk::Rock).dense(), samples.overlap(coord.samples()));
        let span = bit_span((part.min.x & 31) as u32, (part.max.x & 31) as u32);
        // Plain loops, since `GridBox::rows` costs more than a row with no rock does.
        for z in part.min.z..part.max.z + 1 {
            for y in part.min.y..part.max.y + 1 {
                let start = IVec3::new(part.min.x & !31, y, z);
                let (row, beside) = (row_of(start), start.as_vec3().with_x(center.x));
                let rock = !dense.air()[row] & span;
                let is_too_near = |x: u32| {
                    let gap = (start + IVec3::X * x as i32).as_vec3().distance(center);
                    gap - decode(dense.samples()[row][x as usize].into()).min(1.0) < radius
                };
                if rock != 0
                    && beside.distance_squared(center) < reach * reach
                    && set_bits(rock).any(is_too_near)
                {
                    return false;
                }
            }
        }
    }
    true
}

/// Points on the surface of a capsule, close enough that no rock the field can hold passes between them.
pub(crate) struct Capsule {
    /// Rings from the sole up, each with its middle's height, its radius and its points.
    rings: Vec<(f32, f32, Vec<Vec3>)>,
    /// Of a box round them.
    half_size: Vec3,
    voxel_size: f32,
}

impl Capsule {
    pub fn new(player: &Player, voxel_size: f32) -> Self {
        let (radius, spine) = (player.radius, (player.height / 2.0 - player.radius).max(0.0));
        let gap = 0.7 * voxel_size;
        let divisions = |length: f32, least: usize| ((length / gap) as usize + 1).max(least);
        let turn = |share: f32| {
            let (sin, cos) = libm::sincosf(share * std::f32::consts::TAU);
            Vec2::new(cos, sin)
        };
        let (sides, bends) = (divisions(2.0 * spine, 1), divisions(radius * std::f32::consts::FRAC_PI_2, 2));
        let side = (0..=sides).map(|n| (spine * (2.0 * n as f32 / sides as f32 - 1.0), radius));
        let caps = (1..=bends).flat_map(|n| {
            let on_cap = turn(n as f32 / bends as f32 / 4.0) * radius;
            [-1.0, 1.0].map(|sign| (sign * (spine + on_cap.y), on_cap.x.max(0.0)))
        });
        let rings = side.chain(caps).map(|(y, radius)| {
            let count = if radius < 1e-4 { 1 } else { divisions(radius * std::f32::consts::TAU, 8) };
            let ring = (0..count).map(|n| turn(n as f32 / count as f32) * radius);
            (y, radius, ring.map(|at| Vec3::new(at.x, y, at.y)).collect())
        });
        Self { rings: rings.collect(), half_size: Vec3::new(radius, spine + radius, radius), voxel_size }
    }

    /// Whether it is all in air when its middle is at `center`, ignoring what lies outside the corners `known`.
    pub fn fits_within(&self, voxels: &impl Voxels, center: Vec3, known: (Vec3, Vec3)) -> bool {
        let depth = |point: Vec3| (point.clamp(known.0, known.1) == point).then(|| voxels.depth(point));
        let voxel = voxels.voxel_size();
        let rockiest =
            Rockiest::new(voxels, (center - self.half_size) / voxel, (center + self.half_size) / voxel);
        let mut doubtful = self.rings.iter().filter(|(y, ..)| !rockiest.is_air_at((center.y + y) / voxel));
        doubtful.all(|(y, radius, points)| {
            // Samples are distances, if rough ones: a ring with most of a voxel to spare needs no closer look.
            let spare = depth(center + Vec3::Y * y).map_or(0.0, |depth| -depth - radius);
            spare > 0.75 * self.voxel_size
                || points.iter().all(|&point| depth(center + point).is_none_or(|depth| depth < 0.0))
        })
    }
}
