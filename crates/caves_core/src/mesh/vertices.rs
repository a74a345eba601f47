//! The position and normal of the vertex on each crossed edge.

use super::{
    Target,
    block::{Block, Y_STEP, Z_STEP},
    march::Crossing,
};

/// Vertices at a time. Their samples are gathered one by one, and the arithmetic is then vectorised.
pub(super) const BATCH: usize = 64;

/// A vector for each vertex of a batch, as an array for each axis.
pub(super) type Vectors = [[f32; BATCH]; 3];

/// The samples round each end of each edge in a batch.
struct Ends {
    /// Before, at and after the end along x, a byte each.
    along_x: [[u32; BATCH]; 2],
    rise_y: [[i32; BATCH]; 2],
    rise_z: [[i32; BATCH]; 2],
}

#[inline(always)]
pub(super) fn place(block: &Block, crossings: &[u32], voxel_size: f32, mesh: &mut impl Target) {
    let mut ends = Ends { along_x: [[0; BATCH]; 2], rise_y: [[0; BATCH]; 2], rise_z: [[0; BATCH]; 2] };
    let mut edges = [0; BATCH];
    let (mut positions, mut normals) = ([[0.0; BATCH]; 3], [[0.0; BATCH]; 3]);
    for batch in crossings.chunks(BATCH) {
        edges[..batch.len()].copy_from_slice(batch);
        for (n, &edge) in edges[..batch.len()].iter().enumerate() {
            let edge = Crossing(edge);
            for (end, point) in [edge.point(), edge.end()].into_iter().enumerate() {
                let near = &block.values[point..][..2 * Z_STEP + 2 * Y_STEP];
                let at = |offset: usize| i32::from(near[offset + 1]);
                ends.along_x[end][n] = u32::from_le_bytes(near[Z_STEP + Y_STEP..].as_chunks().0[0]);
                ends.rise_y[end][n] = at(Z_STEP + 2 * Y_STEP) - at(Z_STEP);
                ends.rise_z[end][n] = at(2 * Z_STEP + Y_STEP) - at(Y_STEP);
            }
        }
        for n in 0..BATCH {
            let (position, normal) = vertex(Crossing(edges[n]), &ends, n);
            for axis in 0..3 {
                (positions[axis][n], normals[axis][n]) = (position[axis] * voxel_size, normal[axis]);
            }
        }
        mesh.add_vertices(&positions, &normals, batch.len().min(BATCH));
    }
}

/// Adds the first `count` of a batch to `out`.
#[inline(always)]
pub(super) fn interleave([x, y, z]: &Vectors, count: usize, out: &mut Vec<[f32; 3]>) {
    let mut all = [[0.0; 3]; BATCH];
    for n in 0..BATCH {
        all[n] = [x[n], y[n], z[n]];
    }
    out.extend_from_slice(&all[..count]);
}

/// How far along an edge the wall lies, from 0 to 1, given the samples at its ends.
#[inline(always)]
pub(crate) fn wall_share(start: i32, stop: i32) -> f32 {
    (127.5 - start as f32) / (stop - start) as f32
}

#[inline(always)]
fn vertex(edge: Crossing, ends: &Ends, n: usize) -> ([f32; 3], [f32; 3]) {
    let byte = |end: usize, place: u32| (ends.along_x[end][n] >> (8 * place) & 255) as i32;
    let (start, stop) = (byte(0, 1), byte(1, 1));
    // Both ends are air where hidden air stands in for rock. That cap is flat, and halfway.
    let is_wall = (start ^ stop) & 128 != 0;
    let share = if is_wall { wall_share(start, stop) } else { 0.5 };
    let weight = if is_wall { -1.0 } else { 0.0 };
    let fall = |a: i32, b: i32| (a as f32 + (b - a) as f32 * share) * weight;
    let mut normal = [
        fall(byte(0, 2) - byte(0, 0), byte(1, 2) - byte(1, 0)),
        fall(ends.rise_y[0][n], ends.rise_y[1][n]),
        fall(ends.rise_z[0][n], ends.rise_z[1][n]),
    ];
    let mut position = [0.0; 3];
    let to_air = if edge.starts_in_air() { -1.0 } else { 1.0 };
    for axis in 0..3 {
        let along = edge.axis() == axis as u32;
        position[axis] = edge.start_along(axis) as f32 + if along { share } else { 0.0 };
        // Across a sliver the smoothed gradient can vanish or flip. The edge itself never does.
        let flipped = along & (normal[axis] * to_air < 0.5);
        normal[axis] = if flipped { to_air * 0.5 } else { normal[axis] };
    }
    let scale = 1.0 / (normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]).sqrt();
    (position, [normal[0] * scale, normal[1] * scale, normal[2] * scale])
}
