//! The map as a surface. Its points are written as the samples of a smaller chunk, and meshed as rock is.

use glam::{IVec3, Vec3};

use super::{
    SeenMap,
    tile::{SIDE, SPACING},
};
use crate::{
    field::Chunk,
    mesh::{Mesh, Neighborhood, mesh_cells},
    regions::OpenAir,
    space::{ChunkCoord, GridBox},
};

/// The sample of a block in which nothing has been seen.
const UNSEEN: u8 = 191;

/// How fine the mesh of a map is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapDetail {
    /// Cells of four voxels. Two seen places with under 8 voxels of rock between them may run together.
    #[default]
    Coarse,
    /// Cells of two voxels, with some four times the triangles. Walls of 2 voxels are kept.
    Fine,
}

/// The surface round the seen points, in the cells of `chunk`. It reads the map alone, and never the rock.
pub(crate) fn map_mesh(map: &SeenMap, chunk: ChunkCoord, detail: MapDetail, voxel_size: f32) -> Mesh {
    // A block is this many points wide.
    let width = match detail {
        MapDetail::Coarse => 2,
        MapDetail::Fine => 1,
    };
    let mut mesh = Mesh::default();
    let Some(blocks) = blocks_round(map, chunk, width) else { return mesh };
    let mut around = Neighborhood { samples: [None; 27], air: [OpenAir::all(&Chunk::Rock); 8] };
    (around.samples[13], around.air[0]) = (Some(blocks.dense()), OpenAir::all(&blocks));
    let gap = SPACING as f32 * voxel_size;
    let cells = GridBox::sized(IVec3::ONE, IVec3::splat(SIDE / width));
    mesh_cells(&around, cells, gap * width as f32, &mut mesh);
    // Block 1 is the chunk's first, and stands for the middle of its points.
    let shift = gap * ((width - 1) as f32 / 2.0 - width as f32);
    mesh.positions.iter_mut().for_each(|position| *position = (Vec3::from(*position) + shift).to_array());
    mesh
}

/// A sample for each block from one before `chunk` to two after it. `None` if none that its cells touch is seen.
fn blocks_round(map: &SeenMap, chunk: ChunkCoord, width: i32) -> Option<Chunk> {
    let tiles_from = |first: i32| GridBox { min: IVec3::splat(first), max: IVec3::ONE }.iter();
    // No map reaches so far, and the steps to its neighbours could overflow.
    let is_absurd = chunk.0.min_element() == i32::MIN || chunk.0.max_element() == i32::MAX;
    if is_absurd || tiles_from(0).all(|step| map.tile(chunk + step).is_none()) {
        return None;
    }
    let (per_tile, block) = (SIDE / width, GridBox::sized(IVec3::ZERO, IVec3::splat(width)));
    let (mut blocks, all) = (Chunk::Rock, GridBox::sized(IVec3::ZERO, IVec3::splat(per_tile + 3)));
    blocks.update(all, |_, _| UNSEEN);
    for (step, tile) in tiles_from(-1).filter_map(|step| Some((step, map.tile(chunk + step)?))) {
        let own = GridBox::sized(step * per_tile + 1, IVec3::splat(per_tile)).overlap(all);
        blocks.update(own, |at, _| {
            let seen = block.iter().filter(|&offset| tile.has((at - 1) * width + offset)).count();
            sample(seen * 8 / block.count())
        });
    }
    Some(blocks)
}

/// The wall lies halfway to the next block if this one is all seen, and draws in as fewer of its eighths are.
/// A single one still counts, so that no passage is lost.
fn sample(eighths: usize) -> u8 {
    if eighths == 0 { UNSEEN } else { 116 - (52 * eighths * eighths / 64) as u8 }
}
