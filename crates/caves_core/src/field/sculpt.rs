//! Writing distance functions into a field.

use fearless_simd::{dispatch, f32x16, prelude::*, u8x32};
use glam::{IVec3, Vec3};
use rayon::prelude::*;

use super::{BAND, Chunk, Dense, Field, ROWS, STEPS_PER_VOXEL, bit_span, encode_row, row_of};
use crate::{
    simd,
    space::{ChunkCoord, GridBox, Shape},
};

/// Below this many samples, handing chunks to other threads costs more than it saves.
pub(crate) const PARALLEL_SAMPLES: usize = 1 << 16;

/// Rows whose distances are found together.
const BATCH: usize = 16;

/// What to do inside a shape.
#[derive(Clone, Copy)]
pub(crate) struct Stroke {
    /// Add rock, or else remove it.
    pub fill: bool,
    /// The furthest any sample may move, in steps.
    pub limit: u8,
}

impl Stroke {
    pub const CARVE: Self = Self { fill: false, limit: u8::MAX };
    pub const FILL: Self = Self { fill: true, limit: u8::MAX };

    /// Steps of depth in rock for each metre outside the shape.
    #[inline(always)]
    pub(super) fn scale(self, voxel_size: f32) -> f32 {
        (if self.fill { -STEPS_PER_VOXEL } else { STEPS_PER_VOXEL }) / voxel_size
    }

    /// Whether the samples of `row` that are `inside` are as far as it can take them.
    #[inline(always)]
    pub(super) fn has_settled<S: Simd>(self, row: u8x32<S>, inside: Lanes<S>) -> bool {
        (row.simd_ne(if self.fill { u8::MAX } else { 0 }) & inside).all_false()
    }

    /// What it makes of an `old` row, given the samples of the `shape` alone.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(self, old: u8x32<S>, shape: u8x32<S>) -> u8x32<S> {
        if self.fill {
            old.max(shape.min(old.saturating_add(self.limit)))
        } else {
            old.min(shape.max(old.saturating_sub(self.limit)))
        }
    }
}

/// Some of the samples of a row.
type Lanes<S> = <u8x32<S> as SimdBase<S>>::Mask;

#[inline(always)]
pub(super) fn lanes<S: Simd>(simd: S, bits: u32) -> Lanes<S> {
    Lanes::<S>::from_bitmask(simd, bits.into())
}

/// Those of `part`, which lies in one chunk.
#[inline(always)]
pub(crate) fn lanes_of<S: Simd>(simd: S, part: GridBox) -> Lanes<S> {
    lanes(simd, bit_span((part.min.x & 31) as u32, (part.max.x & 31) as u32))
}

impl Field {
    /// The samples that a solid within `bounds` can change.
    pub fn reach(&self, (min, max): (Vec3, Vec3)) -> GridBox {
        let band = BAND * self.grid.voxel_size;
        GridBox { min: self.grid.cell(min - band) + 1, max: self.grid.cell(max + band) }
            .overlap(self.sample_box())
    }

    pub fn sculpt_shape(&mut self, stroke: Stroke, shape: &Shape) {
        self.sculpt(stroke, self.reach(shape.bounds()), shape.rounded_box().distances());
    }

    /// Applies `stroke` to `samples`, where `distance` is in metres and negative inside the shape.
    pub fn sculpt(&mut self, stroke: Stroke, samples: GridBox, distance: impl Fn(Vec3) -> f32 + Sync) {
        let (voxel_size, chunk_box) = (self.grid.voxel_size, self.chunk_box());
        let samples = samples.overlap(self.sample_box());
        let sculpt = |coord: ChunkCoord, chunk: &mut Chunk| {
            chunk.sculpt(stroke, samples.overlap(coord.samples()), voxel_size, &distance);
        };
        if samples.count() < PARALLEL_SAMPLES {
            for coord in samples.chunks() {
                let index = chunk_box.index(coord.0).expect("the samples lie in the field");
                sculpt(coord, &mut self.chunks[index]);
            }
        } else {
            let chunks = self.chunks.par_iter_mut().enumerate();
            chunks.for_each(|(index, chunk)| sculpt(ChunkCoord(chunk_box.at(index)), chunk));
        }
    }
}

impl Chunk {
    /// As [`Field::sculpt`], for `samples` that all lie in this chunk.
    pub fn sculpt(
        &mut self,
        stroke: Stroke,
        samples: GridBox,
        voxel_size: f32,
        distance: &impl Fn(Vec3) -> f32,
    ) {
        if samples.count() > 0
            && let Some(dense) = self.unless_settled(stroke)
        {
            dispatch!(simd::level(), simd => {
                sculpt_chunk(simd, dense, stroke, samples, voxel_size, distance);
            });
        }
    }

    /// Its samples, unless `stroke` can change none of them.
    pub(super) fn unless_settled(&mut self, stroke: Stroke) -> Option<&mut Dense> {
        let settled = if stroke.fill { Self::Rock } else { Self::Air };
        (*self != settled).then(|| self.dense_mut())
    }
}

#[inline(always)]
fn sculpt_chunk<S: Simd>(
    simd: S,
    dense: &mut Dense,
    stroke: Stroke,
    part: GridBox,
    voxel_size: f32,
    distance: &impl Fn(Vec3) -> f32,
) {
    // A narrow shape needs half a row. Its window is slid to wherever the shape is.
    let narrow = part.size().x <= 16;
    let start = if narrow { (part.min.x & 31).min(16) } else { 0 };
    let (xs, inside) = (half_row_xs((part.min.x & !31) + start, voxel_size), lanes_of(simd, part));
    let slide = u8x32::from_fn(simd, |n| (n as u8).wrapping_sub(start as u8) & 15);
    let scale = stroke.scale(voxel_size);
    let (mut rows, mut count) = ([0u16; ROWS], 0);
    for z in part.min.z..part.max.z + 1 {
        for y in part.min.y..part.max.y + 1 {
            let row = row_of(IVec3::new(0, y, z));
            rows[count % ROWS] = row as u16;
            count += usize::from(!stroke.has_settled(dense.row(simd, row), inside));
        }
    }
    let [ys, zs] = [part.min.y, part.min.z].map(|at| half_row_xs(at & !31, voxel_size));
    let (ys, zs) = (ys.as_flattened(), zs.as_flattened());
    // From a place to its sample is too long a chain of steps for rows to overlap, so it is cut in two.
    let mut depths = [[f32x16::splat(simd, 0.0); BATCH]; 2];
    for rows in rows[..count].chunks(BATCH) {
        for (depths, xs) in depths.iter_mut().zip(&xs).take(if narrow { 1 } else { 2 }) {
            for (depth, &row) in depths.iter_mut().zip(rows) {
                let row = usize::from(row) % ROWS;
                *depth = half_row(simd, xs, ys[row % 32], zs[row / 32], distance);
            }
        }
        for ((&row, &low), &high) in rows.iter().zip(&depths[0]).zip(&depths[1]) {
            let (row, low) = (usize::from(row) % ROWS, low * scale);
            let shape = match narrow {
                true => encode_row(low, low).swizzle_dyn_within_blocks(slide),
                false => encode_row(low, high * scale),
            };
            let old = dense.row(simd, row);
            dense.set_row(row, inside.select(stroke.apply(old, shape), old));
        }
    }
}

/// The x of 32 samples from `first` on, in metres.
#[inline(always)]
pub(super) fn half_row_xs(first: i32, voxel_size: f32) -> [[f32; 16]; 2] {
    std::array::from_fn(|half| std::array::from_fn(|n| (first + (half * 16 + n) as i32) as f32 * voxel_size))
}

#[inline(always)]
pub(super) fn half_row<S: Simd>(
    simd: S,
    xs: &[f32; 16],
    y: f32,
    z: f32,
    distance: &impl Fn(Vec3) -> f32,
) -> f32x16<S> {
    let mut distances = [0.0; 16];
    for (out, &x) in distances.iter_mut().zip(xs) {
        *out = distance(Vec3::new(x, y, z));
    }
    f32x16::from_slice(simd, &distances)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{field::Voxels, space::Grid};
    use caves_seed::Seed;

    #[test]
    fn agrees_with_a_sample_by_sample_reference() {
        let mut field = Field::solid(Grid { voxel_size: 0.5, sector_chunks: IVec3::new(2, 1, 1) });
        let all = field.sample_box();
        let mut plain = vec![u8::MAX; all.count()];
        let mut rng = Seed(3).rng();
        for _ in 0..60 {
            let center = Vec3::new(rng.between(0.0, 32.0), rng.between(-16.0, 0.0), rng.between(0.0, 16.0));
            let shape = Shape::Sphere { center, radius: rng.between(0.2, 7.0) };
            let stroke = Stroke { fill: rng.chance(0.4), limit: [255, 9][rng.below(2)] };
            field.sculpt_shape(stroke, &shape);
            for (sample, old) in all.iter().zip(&mut plain) {
                let steps = shape.distance(field.grid.position(sample)) * 128.0;
                *old = match stroke.fill {
                    true => (*old).max(((128.0 - steps) as u8).min(old.saturating_add(stroke.limit))),
                    false => (*old).min(((128.0 + steps) as u8).max(old.saturating_sub(stroke.limit))),
                };
            }
        }
        assert!(all.iter().map(|sample| field.value(sample)).eq(plain));
    }
}
