//! The distance to the nearest wall, beyond the two voxels that a sample knows of.

use glam::Vec3;

use super::{BAND, Chunk, SOLID, Voxels, bit_span, decode, row_of, set_bits};
use crate::space::Grid;

/// The furthest that the search looks, in voxels.
const MAX_WALL_SEARCH: f32 = 128.0;

/// As [`distance_to_wall`], but also right in a cell that the wall crosses steeply, where that is up to a voxel out.
pub(crate) fn fine_distance_to_wall(voxels: &impl Voxels, grid: Grid, position: Vec3, limit: f32) -> f32 {
    let distance = distance_to_wall(voxels, grid, position, limit);
    let is_rock = voxels.corners(grid.cell(position)).map(|value| value >= SOLID);
    let is_crossed = is_rock.contains(&true) && is_rock.contains(&false);
    if is_crossed { distance.abs().min(voxels.depth(position).abs()).copysign(distance) } else { distance }
}

/// In metres, negative in rock, and no more than `limit` either way. Generation reads it, so it may not change.
pub(crate) fn distance_to_wall(voxels: &impl Voxels, grid: Grid, position: Vec3, limit: f32) -> f32 {
    let voxel = grid.voxel_size;
    let limit = limit.max(0.0).min(MAX_WALL_SEARCH * voxel);
    let depth = voxels.depth(position);
    // Even near a wall the sample cannot be trusted: it may remember one that has been dug through.
    let (mut reach, mut distance) = (voxel, f32::MAX);
    while distance > reach && reach < limit.max(BAND * voxel) {
        reach *= 2.0;
        distance = nearest_other_side(voxels, grid, position, reach.min(limit) + voxel, depth < 0.0);
    }
    if depth.abs() < voxel && distance - depth.abs() < 0.5 * voxel {
        distance = depth.abs();
    }
    distance.max(0.0).min(limit).copysign(-depth)
}

fn nearest_other_side(voxels: &impl Voxels, grid: Grid, position: Vec3, reach: f32, from_air: bool) -> f32 {
    let samples = grid.samples_around(position - reach, position + reach);
    let (mut nearest, mut best) = (f32::MAX, f32::MAX);
    for coord in samples.chunks() {
        let dense = voxels.chunk(coord).unwrap_or(&Chunk::Rock).dense();
        let part = samples.overlap(coord.samples());
        let span = bit_span((part.min.x & 31) as u32, (part.max.x & 31) as u32);
        for start in part.rows() {
            let row = row_of(start);
            let other_side = (if from_air { !dense.air()[row] } else { dense.air()[row] }) & span;
            if other_side == 0
                || grid.position(start).with_x(position.x).distance(position) > nearest + grid.voxel_size
            {
                continue;
            }
            for x in set_bits(other_side) {
                let gap = grid.position(start.with_x((start.x & !31) + x as i32)).distance(position);
                let beyond_wall = decode(dense.samples()[row][x as usize].into()).abs();
                nearest = nearest.min(gap);
                // A sample's own depth says how far short of it the wall lies, if it is next to the wall.
                best = best.min(gap - if beyond_wall <= 1.0 { beyond_wall * grid.voxel_size } else { 0.0 });
            }
        }
    }
    best
}
