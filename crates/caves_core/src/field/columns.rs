//! Sculpts many small solids at once, each of which is described a column at a time.
//!
//! A thin slice of a tunnel fills few lanes of a vector. So the columns of all the slices are packed side by
//! side, and what does not change with height is measured once.

use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::{IVec2, IVec3, Vec2};
use rustc_hash::FxHashMap;

use super::{Field, Stroke, encode_row, row_bits, row_of, sculpt::lanes};
use crate::{
    simd,
    space::{ChunkCoord, GridBox},
};

/// A distance at which a stroke changes nothing, in metres.
const FAR: f32 = 1e6;

/// Columns of samples, with `N` measures of the solid in each.
pub(crate) struct Columns<const N: usize> {
    voxel_size: f32,
    batches: Vec<Batch<N>>,
    /// The newest batch that starts at each x and z.
    newest: FxHashMap<IVec2, usize>,
}

/// Half a chunk's row of columns.
struct Batch<const N: usize> {
    /// Round them all.
    samples: GridBox,
    /// A bit for each column that is in use.
    used: u32,
    lowest: [i32; 16],
    highest: [i32; 16],
    measures: [[f32; 16]; N],
}

impl<const N: usize> Columns<N> {
    pub fn new(field: &Field) -> Self {
        Self { voxel_size: field.grid.voxel_size, batches: Vec::new(), newest: FxHashMap::default() }
    }

    /// Adds those columns of `samples`, which lie in the field, that a solid `owns`. Both functions are given
    /// x and z in metres.
    pub fn add(&mut self, samples: GridBox, owns: impl Fn(Vec2) -> bool, measure: impl Fn(Vec2) -> [f32; N]) {
        if samples.count() == 0 {
            return;
        }
        let (GridBox { min, max }, voxel) = (samples, self.voxel_size);
        dispatch!(simd::level(), _ => {
            for first in (min.x >> 4..(max.x >> 4) + 1).map(|half| half << 4) {
                for z in min.z..max.z + 1 {
                    let mut is_owned = [false; 32];
                    for (x, is_owned) in (first..).zip(&mut is_owned[..16]) {
                        *is_owned = (min.x <= x) & (x <= max.x) & owns(IVec2::new(x, z).as_vec2() * voxel);
                    }
                    if is_owned == [false; 32] {
                        continue;
                    }
                    let own =
                        GridBox::sized(IVec3::new(first, min.y, z), IVec3::new(16, max.y - min.y + 1, 1));
                    let batch = self.batch_with_room(own, row_bits(|x| is_owned[x]));
                    let mut measures = [[0.0; 16]; N];
                    for x in 0..16 {
                        let found = measure(IVec2::new(first + x as i32, z).as_vec2() * voxel);
                        for (measures, found) in measures.iter_mut().zip(found) {
                            measures[x] = found;
                        }
                    }
                    merge(&mut batch.lowest, &[min.y; 16], &is_owned);
                    merge(&mut batch.highest, &[max.y; 16], &is_owned);
                    for (old, new) in batch.measures.iter_mut().zip(&measures) {
                        merge(old, new, &is_owned);
                    }
                }
            }
        });
    }

    /// Takes the columns of `samples` whose bits are `wanted`, in a batch that has them free.
    #[inline(always)]
    fn batch_with_room(&mut self, samples: GridBox, wanted: u32) -> &mut Batch<N> {
        let number = self.newest.entry(IVec2::new(samples.min.x, samples.min.z)).or_insert(usize::MAX);
        if self.batches.get(*number).is_none_or(|batch| batch.used & wanted != 0) {
            *number = self.batches.len();
            let (lowest, highest) = ([i32::MAX; 16], [i32::MIN; 16]);
            self.batches.push(Batch { samples, used: 0, lowest, highest, measures: [[0.0; 16]; N] });
        }
        let batch = &mut self.batches[*number];
        (batch.samples, batch.used) = (batch.samples.union(samples), batch.used | wanted);
        batch
    }

    /// As [`Field::sculpt`] for each solid. `distance` is given a column's measures and a height in metres.
    pub fn sculpt(&self, field: &mut Field, stroke: Stroke, distance: impl Fn([f32; N], f32) -> f32) {
        let (voxel, scale) = (self.voxel_size, stroke.scale(self.voxel_size));
        dispatch!(simd::level(), simd => {
            for batch in &self.batches {
                let GridBox { min, max } = batch.samples;
                let inside = lanes(simd, batch.used << (min.x & 16));
                for layer in min.y >> 5..(max.y >> 5) + 1 {
                    let coord = ChunkCoord::of(min.with_y(layer << 5));
                    let index = field.chunk_box().index(coord.0).expect("the columns lie in the field");
                    let Some(dense) = field.chunks[index].unless_settled(stroke) else { continue };
                    for y in min.y.max(layer << 5)..max.y.min(layer << 5 | 31) + 1 {
                        let row = row_of(min.with_y(y));
                        let old = dense.row(simd, row);
                        if stroke.has_settled(old, inside) {
                            continue;
                        }
                        let mut distances = [0.0; 16];
                        for (x, out) in distances.iter_mut().enumerate() {
                            let mut measures = [0.0; N];
                            for (one, all) in measures.iter_mut().zip(&batch.measures) {
                                *one = all[x];
                            }
                            let found = distance(measures, y as f32 * voxel);
                            *out = if (batch.lowest[x] <= y) & (y <= batch.highest[x]) { found } else { FAR };
                        }
                        let steps = f32x16::from_slice(simd, &distances) * scale;
                        dense.set_row(row, inside.select(stroke.apply(old, encode_row(steps, steps)), old));
                    }
                }
            }
        });
    }
}

#[inline(always)]
fn merge<T: Copy>(old: &mut [T; 16], new: &[T; 16], is_new: &[bool; 32]) {
    let mut merged = *old;
    for (x, merged) in merged.iter_mut().enumerate() {
        *merged = std::hint::select_unpredictable(is_new[x], new[x], *merged);
    }
    *old = merged;
}

#[cfg(test)]
mod tests {
    use caves_seed::Seed;
    use glam::{Vec3, Vec3Swizzles};

    use super::*;
    use crate::{field::Voxels, space::Grid};

    #[test]
    fn agrees_with_sculpting_each_solid_alone() {
        let mut fast = Field::solid(Grid { voxel_size: 0.5, sector_chunks: IVec3::splat(2) });
        let (mut plain, mut rng) = (fast.clone(), Seed(4).rng());
        for stroke in [Stroke::CARVE, Stroke::FILL, Stroke::CARVE] {
            let mut columns = Columns::new(&fast);
            for _ in 0..40 {
                // Half a ball, in a box that cuts it short.
                let center = Vec3::new(rng.unit(), -rng.unit(), rng.unit()) * 34.0 - 1.0;
                let (radius, side) = (rng.between(1.0, 6.0), Vec2::new(rng.unit(), rng.unit()) - 0.5);
                let samples = fast.reach((center - 0.6 * radius, center + 0.6 * radius));
                let owns = |column: Vec2| (column - center.xz()).dot(side) > 0.0;
                columns.add(samples, owns, |column| [column.distance(center.xz()), center.y, radius]);
                plain.sculpt(stroke, samples, |point| match owns(point.xz()) {
                    true => Vec2::new(point.xz().distance(center.xz()), point.y - center.y).length() - radius,
                    false => FAR,
                });
            }
            columns.sculpt(&mut fast, stroke, |[aside, level, radius], y| {
                Vec2::new(aside, y - level).length() - radius
            });
            assert!(fast.sample_box().iter().all(|sample| fast.value(sample) == plain.value(sample)));
        }
    }
}
