//! Writes the sky, and the cover beneath it, a row at a time.

use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::IVec3;
use rayon::prelude::*;

use crate::{
    field::{BAND, Chunk, Field, STEPS_PER_VOXEL, encode_row, row_of},
    noise::vectors,
    simd,
    space::{ChunkCoord, Ground},
};

/// Everything above the ground becomes air, and the `cover` metres below it rock.
pub(super) fn cut(field: &mut Field, ground: &Ground, cover: f32) {
    let (chunks, voxel) = (field.chunk_box(), field.grid.voxel_size);
    field.chunks.par_iter_mut().enumerate().for_each(|(index, chunk)| {
        let coord = ChunkCoord(chunks.at(index));
        dispatch!(simd::level(), simd => cut_chunk(simd, chunk, coord, ground, cover, voxel));
    });
}

#[inline(always)]
fn cut_chunk<S: Simd>(
    simd: S,
    chunk: &mut Chunk,
    coord: ChunkCoord,
    ground: &Ground,
    cover: f32,
    voxel: f32,
) {
    let (corner, scale) = (coord.samples().min, STEPS_PER_VOXEL / voxel);
    for z in corner.z..corner.z + 32 {
        let (heights, levels) = ground.row(corner.with_z(z));
        let (heights, levels) = (vectors(heights, 2), vectors(levels, 2));
        for y in (corner.y..corner.y + 32).rev() {
            let depth = |half: usize| {
                (f32x16::load_array_ref(simd, &heights[half]) - y as f32 * voxel)
                    * f32x16::load_array_ref(simd, &levels[half])
                    * scale
            };
            let (low, high) = (depth(0), depth(1));
            if low.min(high).simd_gt(cover * scale + BAND * STEPS_PER_VOXEL).all_true() {
                break;
            }
            let (dense, row) = (chunk.dense_mut(), row_of(IVec3::new(0, y, z)));
            let covered = encode_row(-low + cover * scale, -high + cover * scale);
            let new = dense.row(simd, row).max(covered).min(encode_row(low, high));
            dense.set_row(row, new);
        }
    }
    chunk.shrink();
}
