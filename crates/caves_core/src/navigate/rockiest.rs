//! A bound on the rock round an upright line, which spares a body in open air from being probed point by point.

use glam::{FloatExt, IVec3, Vec3};

use crate::{
    field::{Chunk, SOLID, Voxels, row_of},
    space::{ChunkCoord, split},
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
        let count = ((max.y - min.y + 1) as usize).min(LAYERS);
        let mut layers = [u8::MAX; LAYERS];
        layers[..count].fill(0);
        let (lower, upper) = layers[..count].split_at_mut(count.min(32 - (min.y & 31) as usize));
        for (y, layers) in [(min.y + lower.len() as i32, upper), (min.y, lower)] {
            if layers.is_empty() {
                continue;
            }
            for z in min.z..max.z + 1 {
                for word in min.x >> 5..(max.x >> 5) + 1 {
                    let first = IVec3::new(min.x.max(word << 5), y, z);
                    let dense = voxels.chunk(ChunkCoord::of(first)).unwrap_or(&Chunk::Rock).dense();
                    let rows = &dense.samples()[row_of(first)..];
                    for x in first.x..max.x.min(word << 5 | 31) + 1 {
                        for (greatest, row) in layers.iter_mut().zip(rows) {
                            *greatest = row[(x & 31) as usize].max(*greatest);
                        }
                    }
                }
            }
        }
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
mod tests {
    use caves_seed::Seed;

    use super::*;
    use crate::{
        field::{Field, Stroke},
        space::{Grid, Shape},
    };

    #[test]
    fn what_it_takes_for_air_is_air() {
        let mut field = Field::solid(Grid { voxel_size: 1.0, sector_chunks: IVec3::splat(2) });
        let mut rng = Seed(8).rng();
        let mut unit = || Vec3::new(rng.unit(), rng.unit(), rng.unit());
        let place = |unit: Vec3| (unit - Vec3::Y) * 64.0;
        for _ in 0..30 {
            field.sculpt_shape(Stroke::CARVE, &Shape::Sphere { center: place(unit()), radius: 13.0 });
        }
        let mut spared = 0;
        for _ in 0..5000 {
            let (min, size) = (place(unit()), unit() * Vec3::new(4.0, 24.0, 4.0));
            let rockiest = Rockiest::new(&field, min, min + size);
            for point in (0..20).map(|_| min + size * unit()).filter(|point| rockiest.is_air_at(point.y)) {
                assert!(field.depth(point) < 0.0, "{point}");
                spared += 1;
            }
        }
        assert!(spared > 20_000, "{spared}");
    }
}
