//! A bound on the rock round an upright line, which spares a body in open air from being probed point by point.

use glam::{FloatExt, IVec3, Vec3};

use crate::{
    field::{SOLID, Voxels, row_of},
    space::{GridBox, split},
};

/// How many heights are read. Nothing is known above them.
const LAYERS: usize = 16;

/// The greatest sample at each height of a box. No blend of them can be greater.
pub(super) struct Rockiest {
    lowest: i32,
    layers: [u8; LAYERS],
}

impl Rockiest {
    /// For the points between two corners, in voxels.
    #[inline]
    pub fn new(voxels: &impl Voxels, min: Vec3, max: Vec3) -> Self {
        let (min, max) = (split(min).0, split(max).0 + 1);
        let (top, mut layers) = (max.y.min(min.y + LAYERS as i32 - 1), [u8::MAX; LAYERS]);
        layers[..(top - min.y + 1) as usize].fill(0);
        voxels.all_parts(GridBox { min, max: max.with_y(top) }, |dense, part| {
            for y in part.min.y..part.max.y + 1 {
                let greatest = &mut layers[(y - min.y) as usize];
                let mut most = *greatest;
                for z in part.min.z..part.max.z + 1 {
                    let row = &dense.samples()[row_of(IVec3::new(0, y, z))];
                    for x in part.min.x..part.max.x + 1 {
                        most = most.max(row[(x & 31) as usize]);
                    }
                }
                *greatest = most;
            }
            true
        });
        Self { lowest: min.y, layers }
    }

    /// Whether all of the box is sure to be air at a height, in voxels.
    #[inline]
    pub fn is_air_at(&self, height: f32) -> bool {
        let (cell, within) = split(Vec3::X * height);
        let layer = |y: i32| self.layers.get((y - self.lowest) as usize).map_or(255.0, |&it| f32::from(it));
        // Half a step is spared, for rounding.
        f32::lerp(layer(cell.x), layer(cell.x + 1), within.x) <= f32::from(SOLID - 1)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use caves_seed::Seed;

    use super::*;
    use crate::{
        field::{Field, Stroke},
        space::{Grid, Shape},
    };

    /// Overlapping balls of air, in a cube of 64 voxels.
    pub fn caverns() -> Field {
        let mut field = Field::solid(Grid { voxel_size: 1.0, sector_chunks: IVec3::splat(2) });
        let mut rng = Seed(8).rng();
        for _ in 0..30 {
            let center = Vec3::new(rng.unit(), -rng.unit(), rng.unit()) * 64.0;
            field.sculpt_shape(Stroke::CARVE, &Shape::Sphere { center, radius: 13.0 });
        }
        field
    }

    #[test]
    fn what_it_takes_for_air_is_air() {
        let (field, mut rng) = (caverns(), Seed(9).rng());
        let mut unit = || Vec3::new(rng.unit(), rng.unit(), rng.unit());
        let mut spared = 0;
        for _ in 0..5000 {
            let (min, size) = ((unit() - Vec3::Y) * 64.0, unit() * Vec3::new(4.0, 24.0, 4.0));
            let rockiest = Rockiest::new(&field, min, min + size);
            for point in (0..20).map(|_| min + size * unit()).filter(|point| rockiest.is_air_at(point.y)) {
                assert!(field.depth(point) < 0.0, "{point}");
                spared += 1;
            }
        }
        assert!(spared > 20_000, "{spared}");
    }
}
