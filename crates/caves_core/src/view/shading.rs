//! Ambient occlusion, from how much air lies in front of each vertex.

use fearless_simd::dispatch;
use glam::{FloatExt, IVec3, Vec3};

use crate::{
    field::{Chunk, Voxels, row_of},
    mesh::Mesh,
    simd,
    space::{ChunkCoord, GridBox},
};

/// Air is counted in blocks of 4³ samples, from one before a chunk to two after it. Blocks are aligned
/// to the cave, so neighbouring chunks shade a shared vertex alike.
const BLOCKS: usize = 11;
/// How far in front of a vertex the air is judged, in voxels.
const LOOK_AHEAD: f32 = 2.0;
/// The share of air there before a flat wall, which is fully lit.
const OPEN_SHARE: f32 = 0.85;

type Counts = [[[u8; 16]; BLOCKS]; BLOCKS];

/// How much ambient light reaches each vertex of a chunk's `mesh`: 1 on open rock, and towards 0
/// in cracks and corners.
pub(crate) fn ambient_light(voxels: &impl Voxels, chunk: ChunkCoord, mesh: &Mesh) -> Vec<f32> {
    if mesh.is_empty() {
        return Vec::new();
    }
    dispatch!(simd::level(), _ => {
        let counts = count_air(voxels, chunk);
        let vertices = mesh.positions.iter().zip(&mesh.normals);
        let mut light = Vec::with_capacity(mesh.positions.len());
        for (&position, &normal) in vertices {
            let sample = Vec3::from(position) / voxels.voxel_size() + Vec3::from(normal) * LOOK_AHEAD;
            // The first block's middle is at sample -2.5.
            light.push((air_share(&counts, (sample + 2.5) / 4.0) / OPEN_SHARE).min(1.0));
        }
        light
    })
}

#[inline(always)]
fn count_air(voxels: &impl Voxels, chunk: ChunkCoord) -> Counts {
    let around = GridBox::sized(IVec3::NEG_ONE, IVec3::splat(3));
    let masks: [_; 27] =
        std::array::from_fn(|n| voxels.chunk(chunk + around.at(n)).unwrap_or(&Chunk::Rock).dense().air());
    let mut counts = [[[0; 16]; BLOCKS]; BLOCKS];
    for (block_z, slab) in counts.iter_mut().enumerate() {
        for (block_y, line) in slab.iter_mut().enumerate() {
            let corner = IVec3::new(0, block_y as i32 * 4 - 4, block_z as i32 * 4 - 4);
            let middle = (13 + (corner.z >> 5) * 9 + (corner.y >> 5) * 3) as usize;
            // The bits of each block are summed side by side in one word: a byte each for the even
            // blocks, and for the odd.
            let (mut even, mut odd) = (0u64, 0u64);
            for row in (0..16).map(|n| row_of(corner) + n / 4 * 32 + n % 4) {
                let [before, own, after] = [middle - 1, middle, middle + 1].map(|n| u64::from(masks[n][row]));
                let bits = before >> 28 | own << 4 | after << 36;
                let pairs = bits - (bits >> 1 & 0x5555_5555_5555_5555);
                let fours = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
                even += fours & 0x0f0f_0f0f_0f0f_0f0f;
                odd += fours >> 4 & 0x0f0f_0f0f_0f0f_0f0f;
            }
            *line = std::array::from_fn(|x| [even, odd][x % 2].to_le_bytes()[x / 2]);
        }
    }
    counts
}

#[inline(always)]
fn air_share(counts: &Counts, block: Vec3) -> f32 {
    let whole = block.as_uvec3().min(glam::UVec3::splat(BLOCKS as u32 - 2));
    let (at, [x, y, z]) = (block - whole.as_vec3(), whole.as_usizevec3().to_array());
    let line = |y: usize, z: usize| f32::lerp(counts[z][y][x].into(), counts[z][y][x + 1].into(), at.x);
    f32::lerp(
        f32::lerp(line(y, z), line(y + 1, z), at.y),
        f32::lerp(line(y, z + 1), line(y + 1, z + 1), at.y),
        at.z,
    ) / 64.0
}
