//! The volume of rock that the triangles enclose, by the divergence theorem.
//!
//! Sums are in whole numbers, so they are the same on every machine, wherever the chunks divide them.

use fearless_simd::dispatch;
use glam::{I64Vec3, IVec3};

use super::{
    Neighborhood, SCRATCH,
    block::{Y_STEP, Z_STEP},
    march::Crossing,
    vertices::wall_share,
};
use crate::{
    field::{Chunk, Voxels},
    regions::OpenAir,
    simd,
    space::{ChunkCoord, GridBox},
};

/// Vertices are rounded to this many steps a voxel.
const STEPS: i32 = 1024;

/// How much less rock `after` has than `before`, in cubic voxels. They may differ only within `cells`,
/// and not on its lowest face.
pub(crate) fn rock_lost(before: &impl Voxels, after: &impl Voxels, cells: GridBox) -> f64 {
    let lost: i64 = cells.chunks().map(|chunk| flux(before, chunk, cells) - flux(after, chunk, cells)).sum();
    lost as f64 / (6.0 * f64::from(STEPS).powi(3))
}

/// Six times the volume that the triangles of one chunk add, in cubic steps. Heights count from the top
/// of `cells`, so that rock cut off by that face adds nothing.
fn flux(voxels: &impl Voxels, chunk: ChunkCoord, cells: GridBox) -> i64 {
    let corner = chunk.samples().min;
    let (top, cells) = (cells.max.y + 1 - corner.y, cells.overlap(chunk.samples()).moved(-corner));
    let around = Neighborhood::new(voxels, chunk, cells, |chunk| {
        OpenAir::all(voxels.chunk(chunk).unwrap_or(&Chunk::Rock))
    });
    SCRATCH.with_borrow_mut(|(block, marcher)| {
        dispatch!(simd::level(), simd => {
            if !block.read(simd, &around, cells) {
                return 0;
            }
            let ((crossings, triangles), mut indices) = (marcher.march(simd, block, cells), Vec::new());
            triangles.widen(&mut indices);
            let value = |point: usize| i32::from(block.values[point + Z_STEP + Y_STEP + 1]);
            let vertex = |edge: Crossing| {
                let start = IVec3::from([0, 1, 2].map(|axis| edge.start_along(axis))) - IVec3::Y * top;
                let along = (wall_share(value(edge.point()), value(edge.end())) * STEPS as f32) as i32;
                (start * STEPS + IVec3::AXES[edge.axis() as usize % 3] * along).as_i64vec3()
            };
            let vertices: Vec<I64Vec3> = crossings.iter().map(|&edge| vertex(Crossing(edge))).collect();
            let prisms = indices.as_chunks::<3>().0.iter().map(|&[a, b, c]| {
                let (a, b, c) = (vertices[a as usize], vertices[b as usize], vertices[c as usize]);
                (a.y + b.y + c.y) * (b - a).cross(c - a).y
            });
            prisms.sum()
        })
    })
}
