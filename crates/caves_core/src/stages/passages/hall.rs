//! The air of a hall: a few flat-roofed domes, as beds leave when they fall, over slopes of rubble.

use std::f32::consts::TAU;

use caves_seed::Rng;
use fearless_simd::{f32x16, prelude::*};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::canvas::{Hollow, Lanes, overlap};
use crate::network::KarstHall;

/// How much rougher a hall is than a passage.
const ROUGHNESS: f32 = 2.2;
/// How high the rubble lies at a hall's edge, as a share of its radius.
const RUBBLE: f32 = 0.16;
/// The distance to a dome's corners over that to its straight walls.
const SQUARENESS: f32 = 1.25;

/// In metres.
#[derive(Clone, Copy)]
pub(super) struct Dome {
    /// The middle of the hall's floor.
    base: Vec3,
    /// The rise of that floor over the square of the distance from there.
    bowl: f32,
    center: Vec2,
    /// The direction of the joints that its straight walls follow.
    strike: Vec2,
    /// To its corners.
    radius: f32,
    height: f32,
    roughness: f32,
}

impl Dome {
    /// `base` is the middle of the hall's floor, and `roughness` a passage's.
    pub fn of_hall(hall: &KarstHall, base: Vec3, roughness: f32, rng: &mut Rng) -> [Self; 5] {
        let (whole, heading) = (hall.width / 2.0, rng.unit() * TAU);
        let mut dome = |turns: f32, aside: f32, size: f32, tall: f32| {
            let radius = whole * size * rng.between(0.85, 1.15);
            let strike = Vec2::from(libm::sincosf(heading + (turns + rng.between(-0.06, 0.06)) * TAU));
            let (center, height) = (base.xz() + strike * aside * (whole - radius), hall.height * tall);
            Self {
                base,
                bowl: RUBBLE / whole,
                center,
                strike,
                radius,
                height,
                roughness: ROUGHNESS * roughness,
            }
        };
        // The highest is in the middle, two draw it out along a joint, and two are low bays.
        [
            dome(0.0, 0.0, 0.6, 1.0),
            dome(0.0, 1.0, 0.48, 0.85),
            dome(0.5, 1.0, 0.42, 0.7),
            dome(0.2, 0.8, 0.33, 0.55),
            dome(0.65, 0.75, 0.3, 0.45),
        ]
    }
}

impl Hollow for Dome {
    fn bounds(&self) -> (Vec3, Vec3) {
        let (reach, top) = (self.radius + self.roughness, self.base.y + self.height + self.roughness);
        let corner = |side: f32, y| (self.center + side * reach).extend(y).xzy();
        (corner(-1.0, self.base.y - 0.2 * self.roughness), corner(1.0, top))
    }

    #[inline(always)]
    fn distance<S: Simd>(&self, at: Lanes<S>) -> f32x16<S> {
        let (x, z, up) = (at.x - self.center.x, at.z - self.center.y, (at.y - self.base.y) / self.height);
        let roof = up * up * self.radius;
        let eaten = at.relief * self.roughness;
        let (along, across) = (x * self.strike.x + z * self.strike.y, x * self.strike.y - z * self.strike.x);
        let straight = along.abs().max(across.abs()) * SQUARENESS;
        let wall = ((x * x + z * z).max(straight * straight) + roof * roof).sqrt() - self.radius - eaten;
        let (x, z) = (at.x - self.base.x, at.z - self.base.z);
        let floor = (x * x + z * z) * self.bowl + (self.base.y - at.y) - eaten * 0.2;
        overlap(wall, floor, 0.1 * self.radius)
    }
}
