//! The cracks along which crystals grow: winding sheets, which meet the walls in lines.

use caves_seed::Seed;
use glam::{Vec3, Vec3Swizzles};
use noise::{NoiseFn, Perlin};

/// How near to zero the noise is within a seam.
const HALF_WIDTH: f32 = 0.07;

/// Positions are in metres, in the cave's frame. Saves depend on `holds` and `mineral_draw`.
pub(crate) struct CrystalSeams {
    seed: Seed,
    noise: Perlin,
    spacing: f32,
}

impl CrystalSeams {
    /// About how much of a wall they [hold](Self::holds).
    pub const SHARE: f32 = 0.085;

    /// `spacing` is about how far it is from one seam to the next.
    pub fn new(world_seed: Seed, spacing: f32) -> Self {
        let seed = world_seed.derive("crystal seams", []);
        Self { seed, noise: Perlin::new(seed.0 as u32), spacing }
    }

    fn value(&self, point: Vec3) -> f32 {
        // The noise is zero at every whole point, so its grid is kept askew to level floors.
        let skewed = point + Vec3::new(0.37 * point.y, 0.29 * point.z - 0.23 * point.x, 0.31 * point.x);
        self.noise.get((skewed / (1.2 * self.spacing) + 0.37).as_dvec3().to_array()) as f32
    }

    /// Half of each seam is barren, in long stretches.
    pub fn holds(&self, point: Vec3) -> bool {
        self.value(point).abs() < HALF_WIDTH && self.value(point.zxy() + 50.0 * self.spacing) > 0.0
    }

    /// Which way a seam runs on a wall that faces `normal`.
    pub fn heading(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let across = Vec3::from(Vec3::AXES.map(|axis| self.value(point + axis) - self.value(point - axis)));
        across.cross(normal).try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector())
    }

    /// From 0 to 1, and the same for a stretch of seam, so that neighbours are of one mineral.
    pub fn mineral_draw(&self, point: Vec3) -> f32 {
        let stretch = (point / (0.7 * self.spacing)).floor().as_ivec3();
        self.seed.derive("mineral", stretch.to_array()).rng().unit()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seams_hold_the_share_of_space_that_is_claimed() {
        let (seams, mut rng) = (CrystalSeams::new(Seed(1), 16.0), Seed(2).rng());
        let points = (0..20_000).map(|_| Vec3::new(rng.unit(), rng.unit(), rng.unit()) * 500.0);
        let share = points.filter(|&point| seams.holds(point)).count() as f32 / 20_000.0;
        assert!((share - CrystalSeams::SHARE).abs() < 0.01, "{share}");
    }
}
