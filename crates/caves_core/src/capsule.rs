//! Whether an upright capsule fits at a point of the field.

use glam::{Vec2, Vec3};

use crate::{Player, field::Voxels};

/// Points on the surface of a capsule, close enough that no rock the field can hold passes between them.
pub(crate) struct Capsule {
    /// Rings from the sole up, each with its middle's height, its radius and its points.
    rings: Vec<(f32, f32, Vec<Vec3>)>,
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
        Self { rings: rings.collect(), voxel_size }
    }

    /// Whether it is all in air when its middle is at `center`, ignoring what lies outside the corners `known`.
    pub fn fits_within(&self, voxels: &impl Voxels, center: Vec3, known: (Vec3, Vec3)) -> bool {
        let depth = |point: Vec3| (point.clamp(known.0, known.1) == point).then(|| voxels.depth(point));
        self.rings.iter().all(|(y, radius, points)| {
            // Samples are distances, if rough ones: a ring with most of a voxel to spare needs no closer look.
            let spare = depth(center + Vec3::Y * y).map_or(0.0, |depth| -depth - radius);
            spare > 0.75 * self.voxel_size
                || points.iter().all(|&point| depth(center + point).is_none_or(|depth| depth < 0.0))
        })
    }
}
