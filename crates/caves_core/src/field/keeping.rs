//! Parts of a field that are put back as they were, whatever is drawn over them.

use fearless_simd::{dispatch, prelude::*, u8x32};
use glam::IVec3;

use super::{
    Chunk, Dense, Field, Stroke, encode_row, row_of,
    sculpt::{half_row, half_row_xs, lanes_of},
};
use crate::{
    simd,
    space::{GridBox, RoundedBox},
};

/// For each chunk of a field, the kept solids that reach it, with the samples that they reach.
#[derive(Clone)]
pub(crate) struct Kept(Vec<Vec<(RoundedBox, GridBox)>>);

/// The chunks of a field that have something kept in them, each with its index.
pub(crate) struct KeptChunks(Vec<(usize, Chunk)>);

impl Kept {
    pub fn nothing(field: &Field) -> Self {
        Self(vec![Vec::new(); field.chunks.len()])
    }

    pub fn add(&mut self, field: &Field, solid: RoundedBox) {
        let reach = field.reach(solid.bounds());
        for coord in reach.chunks() {
            let index = field.chunk_box().index(coord.0).expect("its reach lies in the field");
            self.0[index].push((solid, reach.overlap(coord.samples())));
        }
    }

    /// What [`put_back`](Self::put_back) needs of `field` as it is now.
    pub fn note(&self, field: &Field) -> KeptChunks {
        let indices = (0..field.chunks.len()).filter(|&index| !self.0[index].is_empty());
        KeptChunks(indices.map(|index| (index, field.chunks[index].clone())).collect())
    }

    pub fn put_back(&self, field: &mut Field, before: KeptChunks) {
        for (index, before) in before.0 {
            let (chunk, voxel_size) = (&mut field.chunks[index], field.grid.voxel_size);
            if *chunk != before {
                for &(solid, part) in &self.0[index] {
                    let (now, before) = (chunk.dense_mut(), before.dense());
                    dispatch!(simd::level(), simd => put_back(simd, now, before, solid, part, voxel_size));
                }
                chunk.shrink();
            }
        }
    }
}

/// A sample may move only as far as its distance from `solid` allows, so what is put back has a smooth edge.
/// Stages seldom touch what is kept, so that distance is found only in the rows that have changed.
#[inline(always)]
fn put_back<S: Simd>(simd: S, now: &mut Dense, before: &Dense, solid: RoundedBox, part: GridBox, voxel: f32) {
    let (inside, xs) = (lanes_of(simd, part), half_row_xs(part.min.x & !31, voxel));
    let (distance, scale) = (solid.distances(), Stroke::CARVE.scale(voxel));
    for z in part.min.z..part.max.z + 1 {
        for y in part.min.y..part.max.y + 1 {
            let row = row_of(IVec3::new(0, y, z));
            let (new, old) = (now.row(simd, row), before.row(simd, row));
            if (new.simd_ne(old) & inside).all_false() {
                continue;
            }
            let (y, z) = (y as f32 * voxel, z as f32 * voxel);
            let outside = encode_row(
                half_row(simd, &xs[0], y, z, &distance) * scale,
                half_row(simd, &xs[1], y, z, &distance) * scale,
            );
            let least = old.min(u8x32::splat(simd, u8::MAX).saturating_sub(outside));
            now.set_row(row, inside.select(new.max(least).min(old.max(outside)), new));
        }
    }
}

#[cfg(test)]
mod tests {
    use caves_seed::Seed;
    use glam::Vec3;

    use super::*;
    use crate::{
        field::Voxels,
        space::{Grid, Shape},
    };

    #[test]
    fn agrees_with_limits_that_are_drawn_in_a_field_of_their_own() {
        let mut field = Field::solid(Grid { voxel_size: 0.5, sector_chunks: IVec3::new(2, 1, 2) });
        let (mut kept, mut limits, mut rng) = (Kept::nothing(&field), field.clone(), Seed(6).rng());
        let mut ball = || Shape::Sphere {
            center: Vec3::new(rng.between(0.0, 32.0), rng.between(-16.0, 0.0), rng.between(0.0, 32.0)),
            radius: rng.between(1.0, 7.0),
        };
        for stroke in [Stroke::CARVE, Stroke::CARVE, Stroke::FILL] {
            for shape in [(); 4].map(|()| ball()) {
                kept.add(&field, shape.rounded_box());
                limits.sculpt_shape(Stroke::CARVE, &shape);
            }
            let (before, noted) = (field.clone(), kept.note(&field));
            (0..20).for_each(|_| field.sculpt_shape(stroke, &ball()));
            let drawn = field.clone();
            kept.put_back(&mut field, noted);
            assert!(field != drawn);
            for sample in field.sample_box().iter() {
                let [old, new, outside] = [&before, &drawn, &limits].map(|field| field.value(sample));
                assert_eq!(field.value(sample), new.clamp(old.min(u8::MAX - outside), old.max(outside)));
            }
        }
    }
}
