//! The samples that a box of cells needs, copied out of their chunks into one array.
//!
//! A point of the block is named by `z << 12 | y << 6 | x`, counted from the corner of the chunk.

use glam::IVec3;

use crate::{
    field::{Chunk, Dense, Voxels, bit_span},
    regions::OpenAir,
    space::{ChunkCoord, GridBox},
};

pub(super) const Y_STEP: usize = 1 << 6;
pub(super) const Z_STEP: usize = 1 << 12;
pub(super) const POINTS: usize = 1 << 18;

/// A chunk and those around it.
pub(crate) struct Neighborhood<'a> {
    /// From (-1, -1, -1) to (1, 1, 1), x fastest. The middle one must be there.
    pub samples: [Option<&'a Dense>; 27],
    /// The air to draw, from (0, 0, 0) to (1, 1, 1), x fastest.
    pub air: [OpenAir<'a>; 8],
}

impl<'a> Neighborhood<'a> {
    /// As much of it as `cells` need, which are counted from the corner of `chunk`. `air_of` picks the
    /// air of a chunk that the wall goes round.
    pub fn new(
        voxels: &'a impl Voxels,
        chunk: ChunkCoord,
        cells: GridBox,
        air_of: impl Fn(ChunkCoord) -> OpenAir<'a>,
    ) -> Self {
        let mut around = Self { samples: [None; 27], air: [OpenAir::all(&Chunk::Rock); 8] };
        // A cell reads from one sample before it to two after.
        for ChunkCoord(step) in (GridBox { min: cells.min - 1, max: cells.max + 2 }).chunks() {
            around.samples[(step + 1).dot(IVec3::new(1, 3, 9)) as usize] =
                voxels.chunk(chunk + step).map(Chunk::dense);
            if step.min_element() >= 0 {
                around.air[step.dot(IVec3::new(1, 2, 4)) as usize] = air_of(chunk + step);
            }
        }
        around
    }
}

pub(super) struct Block {
    /// Each sample lies one step along every axis past its point, so that neighbours are at positive offsets.
    pub values: Box<[u8; POINTS + 3 * Z_STEP]>,
    /// By z, then y. The points after the last cell's repeat, so no edge is crossed beyond it.
    pub air: [[u64; 34]; 34],
}

impl Block {
    pub fn new() -> Self {
        Self { values: super::zeroed(), air: [[0; 34]; 34] }
    }

    /// Reads the air at the corners of `cells`, and says whether any wall passes through them.
    #[inline(always)]
    pub fn read_air(&mut self, around: &Neighborhood, cells: GridBox) -> bool {
        let (min, last) = (cells.min.as_usizevec3(), (cells.max + 1).as_usizevec3());
        let wanted = bit_span(min.x as u32, last.x.min(31) as u32);
        let wanted_beyond = u32::from(last.x == 32);
        let (mut any, mut all) = (0, u64::MAX);
        for z in min.z..last.z + 1 {
            for y in min.y..last.y + 1 {
                let (chunk, row) = (z / 32 * 4 + y / 32 * 2, z % 32 * 32 + y % 32);
                let bits = u64::from(around.air[chunk].row(row, wanted))
                    | u64::from(around.air[chunk + 1].row(row, wanted_beyond)) << 32;
                (any, all) = (any | bits, all & bits);
                self.air[z][y] = bits | (bits >> last.x) << (last.x + 1);
            }
            self.air[z][last.y + 1] = self.air[z][last.y];
        }
        self.air[last.z + 1] = self.air[last.z];
        any != 0 && all != u64::from(wanted) | u64::from(wanted_beyond) << 32
    }

    /// A bit for each point of a row, within `cells` or just past them, whose cell has both air and rock.
    #[inline(always)]
    pub fn surface_cells(&self, y: usize, z: usize, cells: GridBox) -> u64 {
        let (near, far) = (&self.air[z], &self.air[z + 1]);
        let any = near[y] | near[y + 1] | far[y] | far[y + 1];
        let all = near[y] & near[y + 1] & far[y] & far[y + 1];
        (any | any >> 1) & !(all & all >> 1) & ((4 << cells.max.x) - (1 << cells.min.x))
    }

    /// Reads the samples at the corners of the surface cells and one further, for gradients.
    #[inline(always)]
    pub fn read_values(&mut self, around: &Neighborhood, cells: GridBox) {
        // Most rows are far from any wall, and fetching them from memory is the slow part.
        let mut near = [[0u64; 2]; 38];
        for z in cells.min.z as usize..cells.max.z as usize + 1 {
            let (mut walls, mut at_ends) = (0, 0);
            for y in cells.min.y as usize..cells.max.y as usize + 1 {
                let surface = self.surface_cells(y, z, cells);
                walls |= u64::from(surface != 0) << y;
                at_ends |= u64::from(surface & 0xc000_0001 != 0) << y;
            }
            // A cell reads from one sample before it to two after.
            let spread = |rows: u64| rows | rows << 1 | rows << 2 | rows << 3;
            for slice in &mut near[z..z + 4] {
                *slice = [slice[0] | spread(walls), slice[1] | spread(at_ends)];
            }
        }
        for z in cells.min.z - 1..cells.max.z + 3 {
            let [mut rows, at_ends] = near[(z + 1) as usize];
            while rows != 0 {
                let y = rows.trailing_zeros() as i32 - 1;
                rows &= rows - 1;
                let find = |y: i32, z: i32| {
                    let (middle, row) =
                        ((13 + (z >> 5) * 9 + (y >> 5) * 3) as usize, ((z & 31) * 32 + (y & 31)) as usize);
                    Some((middle, row, &around.samples[middle]?.samples()[row]))
                };
                // Where the cave ends, its last samples repeat.
                let nearest = || {
                    let (own_y, own_z) = (y.clamp(0, 31), z.clamp(0, 31));
                    find(own_y, z).or(find(y, own_z)).or(find(own_y, own_z))
                };
                let Some((middle, row, own)) = find(y, z).or_else(nearest) else { continue };
                let out = &mut self.values[(z + 1) as usize * Z_STEP + (y + 1) as usize * Y_STEP..][..35];
                out[1..33].copy_from_slice(own);
                if at_ends >> (y + 1) & 1 == 0 {
                    continue;
                }
                out[0] = around.samples[middle - 1].map_or(own[0], |dense| dense.samples()[row][31]);
                let next = around.samples[middle + 1].map(|dense| &dense.samples()[row]);
                out[33..].copy_from_slice(&next.map_or([own[31]; 2], |next| [next[0], next[1]]));
            }
        }
    }
}
