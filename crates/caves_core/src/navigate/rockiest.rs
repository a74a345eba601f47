//! Bounds on the rock in a box, which spare a body in open air from being probed point by point.

use fearless_simd::{f32x8, prelude::*};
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

/// Whether all between two corners, in voxels, is sure to be air. A box over seven voxels wide never is.
///
/// A blend is greatest at a sample or on a side of the box, so only those are looked at.
#[inline(always)]
pub(super) fn is_all_air<S: Simd>(simd: S, voxels: &impl Voxels, min: Vec3, max: Vec3) -> bool {
    const WIDTH: usize = 8;
    let ((low, from), (high, to)) = (split(min), split(max));
    let samples = GridBox { min: low, max: high + 1 };
    let size = samples.size().as_usizevec3();
    if size.x.max(size.z) > WIDTH || size.y > LAYERS {
        return false;
    }
    // A byte for each sample along x.
    let mut rows = [[0u64; WIDTH]; LAYERS];
    voxels.all_parts(
        samples,
        #[inline(always)]
        |dense, part| {
            let (x, first) = ((part.min.x & 31) as usize, (part.min - low).as_usizevec3());
            let start = x.min(32 - WIDTH);
            for (layer, y) in rows[first.y..].iter_mut().zip(part.min.y..part.max.y + 1) {
                for (row, z) in layer[first.z..].iter_mut().zip(part.min.z..part.max.z + 1) {
                    let word = u64::from_le_bytes(
                        dense.samples()[row_of(IVec3::new(0, y, z))][start..].as_chunks().0[0],
                    );
                    *row |= word >> (8 * (x - start)) << (8 * first.x);
                }
            }
            true
        },
    );
    let zero = f32x8::splat(simd, 0.0);
    let mut lines = [zero; LAYERS];
    for (line, rows) in lines.iter_mut().zip(&rows).take(size.y) {
        *line = greatest(
            size.z,
            from.z,
            to.z,
            #[inline(always)]
            |z| {
                let mut row = [0.0; WIDTH];
                row.iter_mut().zip(rows[z].to_le_bytes()).for_each(|(out, sample)| *out = sample.into());
                f32x8::load_array_ref(simd, &row)
            },
        );
    }
    let line = greatest(
        size.y,
        from.y,
        to.y,
        #[inline(always)]
        |y| lines[y],
    );
    // Half a step is spared, for rounding.
    greatest(
        size.x,
        from.x,
        to.x,
        #[inline(always)]
        |x| f32x8::splat(simd, line[x]),
    )[0] <= f32::from(SOLID - 1)
}

/// The most of each of eight lines through `count` values, between a share `from` of the first gap and `to` of the last.
#[inline(always)]
fn greatest<S: Simd>(count: usize, from: f32, to: f32, values: impl Fn(usize) -> f32x8<S>) -> f32x8<S> {
    let (mut before, mut value) = (values(0), values(1));
    let mut found = before + (value - before) * from;
    for next in 2..count {
        (found, before, value) = (found.max(value), value, values(next));
    }
    found.max(before + (value - before) * to)
}

#[cfg(test)]
pub(super) mod tests {
    use caves_seed::Seed;
    use fearless_simd::dispatch;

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

    #[test]
    fn a_box_that_is_all_air_has_no_rock_even_at_its_corners() {
        let (field, mut rng) = (caverns(), Seed(9).rng());
        let mut unit = || Vec3::new(rng.unit(), rng.unit(), rng.unit());
        let (mut spared, mut missed) = (0, 0);
        for _ in 0..20_000 {
            let (min, size) = ((unit() - Vec3::Y) * 64.0, unit() * Vec3::new(6.0, 12.0, 6.0));
            let mut points = GridBox::sized(IVec3::ZERO, IVec3::splat(5)).iter();
            let seems_clear = points.all(|at| field.depth(min + size * at.as_vec3() / 4.0) < 0.0);
            let is_clear = dispatch!(crate::simd::level(), simd => is_all_air(simd, &field, min, min + size));
            assert!(seems_clear || !is_clear, "{min} {size}");
            (spared, missed) =
                (spared + usize::from(is_clear), missed + usize::from(seems_clear && !is_clear));
        }
        assert!(spared > 1000 && spared > 5 * missed, "{spared} {missed}");
    }
}
