//! Whether a ball or an upright capsule fits at a point of the field.

use fearless_simd::dispatch;
use glam::{IVec3, Vec2, Vec3};

use super::{
    Player,
    rockiest::{Rockiest, is_all_air},
};
use crate::{
    field::{Voxels, bit_span, decode, row_of, set_bits},
    simd,
    space::{GridBox, split},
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

/// Whether [`ball_fits`] all the way from one height to another, on the upright line through `point`.
/// All are in voxels. The rock round them is read once, and a ball with none near it needs no closer look.
pub(super) fn balls_fit(voxels: &impl Voxels, point: Vec3, (bottom, top): (f32, f32), radius: f32) -> bool {
    let near = |height: f32| samples_within(point.with_y(height), padded(radius) + 1.0);
    // Rounding may put the last ball a little over the top.
    let all = near(bottom).union(near(top + 0.5));
    // A bit for each height that has rock. The last stands for all above it.
    let (bit, mut rocky) = (|y: i32| (y - all.min.y).min(31) as u32, 0);
    voxels.all_parts(all, |dense, part| {
        let span = bit_span((part.min.x & 31) as u32, (part.max.x & 31) as u32);
        for y in part.min.y..part.max.y + 1 {
            let rows = (part.min.z..part.max.z + 1).map(|z| dense.air()[row_of(IVec3::new(0, y, z))]);
            rocky |= u32::from(rows.fold(span, |air, row| air & row) != span) << bit(y);
        }
        true
    });
    let steps = ((top - bottom) / radius.max(2.0) * 2.0) as u32 + 1;
    (0..steps + 1).map(|step| bottom + (top - bottom) * step as f32 / steps as f32).all(|height| {
        let GridBox { min, max } = near(height);
        rocky & bit_span(bit(min.y), bit(max.y)) == 0 || ball_fits(voxels, point.with_y(height), radius)
    })
}

/// The nearest part of a wall may lie between samples, so a ball must clear them by more than its radius.
#[inline(always)]
pub(super) fn padded(radius: f32) -> f32 {
    radius + (0.25 / radius).min(0.3)
}

#[inline(always)]
fn samples_within(center: Vec3, reach: f32) -> GridBox {
    GridBox { min: -split(-(center - reach)).0, max: split(center + reach).0 }
}

/// How far short of a sample of rock the wall lies, in voxels.
#[inline(always)]
pub(super) fn wall_before(sample: u8) -> f32 {
    decode(sample.into()).min(1.0)
}

/// As [`ball_fits`], by looking at all the rock near it.
pub(crate) fn no_wall_within(voxels: &impl Voxels, center: Vec3, radius: f32) -> bool {
    if voxels.depth(center) >= 0.0 {
        return false;
    }
    let (center, radius) = (center / voxels.voxel_size(), padded(radius / voxels.voxel_size()));
    let reach = radius + 1.0;
    voxels.all_parts(samples_within(center, reach), |dense, part| {
        let span = bit_span((part.min.x & 31) as u32, (part.max.x & 31) as u32);
        // Plain loops, since `GridBox::rows` costs more than a row with no rock does.
        for z in part.min.z..part.max.z + 1 {
            for y in part.min.y..part.max.y + 1 {
                let start = IVec3::new(part.min.x & !31, y, z);
                let (row, beside) = (row_of(start), start.as_vec3().with_x(center.x));
                let rock = !dense.air()[row] & span;
                let is_too_near = |x: u32| {
                    let gap = (start + IVec3::X * x as i32).as_vec3().distance(center);
                    gap - wall_before(dense.samples()[row][x as usize]) < radius
                };
                if rock != 0
                    && beside.distance_squared(center) < reach * reach
                    && set_bits(rock).any(is_too_near)
                {
                    return false;
                }
            }
        }
        true
    })
}

/// Points on the surface of a capsule, close enough that no rock the field can hold passes between them.
pub(crate) struct Capsule {
    /// Rings from the sole up, each with its middle's height, its radius and its points.
    rings: Vec<(f32, f32, Vec<Vec3>)>,
    /// Of a box round them.
    half_size: Vec3,
    /// The height of the top of its straight side.
    spine: f32,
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
        Self {
            rings: rings.collect(),
            half_size: Vec3::new(radius, spine + radius, radius),
            spine,
            voxel_size,
        }
    }

    /// Whether it plainly [fits](Self::fits_within) at every one of `centers`, which lie close together.
    pub fn has_room_round(&self, voxels: &impl Voxels, centers: &[Vec3]) -> bool {
        let (min, max) =
            centers.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &at| (min.min(at), max.max(at)));
        let is_clear = |half: Vec3| {
            let (min, max) = ((min - half) / self.voxel_size, (max + half) / self.voxel_size);
            dispatch!(simd::level(), simd => is_all_air(simd, voxels, min, max))
        };
        // In a narrow tunnel the corners of one box are in rock. Each of these holds a ring of each cap.
        let mut tiers = self.rings.iter().filter(|(y, ..)| *y >= self.spine);
        is_clear(self.half_size) || tiers.all(|&(y, radius, _)| is_clear(Vec3::new(radius, y, radius)))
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

#[cfg(test)]
mod tests {
    use caves_seed::Seed;

    use super::*;
    use crate::navigate::rockiest::tests::caverns;

    #[test]
    fn a_capsule_that_plainly_has_room_fits() {
        let (field, mut rng, mut roomy) = (caverns(), Seed(2).rng(), 0);
        for _ in 0..20_000 {
            let player =
                Player { radius: rng.between(0.3, 2.0), height: rng.between(0.6, 8.0), ..Player::default() };
            let (capsule, first) =
                (Capsule::new(&player, 1.0), Vec3::new(rng.unit(), -rng.unit(), rng.unit()) * 64.0);
            let centers = [first, first + Vec3::new(rng.unit(), rng.unit(), rng.unit()) - 0.5];
            if capsule.has_room_round(&field, &centers) {
                assert!(
                    centers.iter().all(|&at| capsule.fits_within(&field, at, (Vec3::MIN, Vec3::MAX))),
                    "{first}"
                );
                roomy += 1;
            }
        }
        assert!(roomy > 2000, "{roomy}");
    }

    #[test]
    fn a_stack_of_balls_fits_where_each_does() {
        let (field, mut rng, mut fitted) = (caverns(), Seed(1).rng(), 0);
        for _ in 0..5000 {
            let point = Vec3::new(rng.unit(), -rng.unit(), rng.unit()) * 64.0;
            let (radius, length) = (rng.between(0.3, 2.0), rng.between(0.0, 36.0) * rng.unit());
            let steps = length as u32 + 1;
            let mut centers = (0..=steps).map(|step| point + Vec3::Y * length * step as f32 / steps as f32);
            let fits = centers.all(|center| ball_fits(&field, center, radius));
            assert_eq!(balls_fit(&field, point, (point.y, point.y + length), radius), fits, "{point}");
            fitted += usize::from(fits);
        }
        assert!(fitted > 500, "{fitted}");
    }
}
