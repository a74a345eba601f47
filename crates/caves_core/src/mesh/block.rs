//! The samples that a box of cells needs, copied out of their chunks into one array.
//!
//! A point of the block is named by `z << 12 | y << 6 | x`, counted from the corner of the chunk.

use fearless_simd::{prelude::*, u64x8};
use glam::IVec3;

use crate::{
    field::{Chunk, Dense, Voxels, bit_span, set_bits},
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

/// The 33 rows of points in a slice, rounded up to whole vectors.
const ROWS: usize = 40;

pub(super) struct Block {
    /// Each sample lies one step along every axis past its point, so that neighbours are at positive offsets.
    pub values: Box<[u8; POINTS + 3 * Z_STEP]>,
    /// By z, then y. The points after the last cell's repeat, so no edge is crossed beyond it.
    pub air: [[u64; ROWS + 1]; 34],
    pub surface: [Surface; 33],
}

/// The points of a slice, within the cells or just past them, whose cell has both air and rock.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    /// A bit for each, by y.
    pub points: [u64; ROWS],
    /// A bit for each row that has any.
    pub rows: u64,
    /// And for each that has any near enough to an end to need the next chunk.
    rows_at_ends: u64,
}

impl Block {
    pub fn new() -> Self {
        let surface = [Surface { points: [0; _], rows: 0, rows_at_ends: 0 }; _];
        Self { values: super::zeroed(), air: [[0; _]; _], surface }
    }

    /// Reads what it takes to mesh `cells`, and says whether any wall passes through them.
    #[inline(always)]
    pub fn read<S: Simd>(&mut self, simd: S, around: &Neighborhood, cells: GridBox) -> bool {
        self.read_air(around, cells);
        let has_wall = self.find_surface(simd, cells);
        if has_wall {
            self.read_values(around, cells);
        }
        has_wall
    }

    #[inline(always)]
    fn read_air(&mut self, around: &Neighborhood, cells: GridBox) {
        let (min, last) = (cells.min.as_usizevec3(), (cells.max + 1).as_usizevec3());
        let wanted = bit_span(min.x as u32, last.x.min(31) as u32);
        let wanted_beyond = u32::from(last.x == 32);
        for z in min.z..last.z + 1 {
            let slice = &mut self.air[z];
            for rows in [min.y..(last.y + 1).min(32), 32..(last.y + 1).max(32)] {
                let (chunk, first) = (z / 32 * 4 + rows.start / 32 * 2, z % 32 * 32 + rows.start % 32);
                around.air[chunk]
                    .rows(first, wanted, &mut slice[rows.clone()], |row, bits| *row = bits.into());
                around.air[chunk + 1].rows(first, wanted_beyond, &mut slice[rows], |row, bits| {
                    *row |= u64::from(bits) << 32;
                    *row |= *row >> last.x << (last.x + 1);
                });
            }
            slice[last.y + 1] = slice[last.y];
        }
        self.air[last.z + 1] = self.air[last.z];
    }

    #[inline(always)]
    fn find_surface<S: Simd>(&mut self, simd: S, cells: GridBox) -> bool {
        let span = |axis: usize| (4u64 << cells.max[axis]) - (1 << cells.min[axis]);
        let mut any_rows = 0;
        for z in cells.min.z as usize..cells.max.z as usize + 2 {
            let (near, far, surface) = (&self.air[z], &self.air[z + 1], &mut self.surface[z]);
            let (mut rows, mut at_ends) = (0, 0);
            for y in (0..ROWS).step_by(8) {
                let a = u64x8::from_slice(simd, &near[y..y + 8]);
                let b = u64x8::from_slice(simd, &near[y + 1..y + 9]);
                let c = u64x8::from_slice(simd, &far[y..y + 8]);
                let d = u64x8::from_slice(simd, &far[y + 1..y + 9]);
                let (any, all) = (a | b | c | d, a & b & c & d);
                let points = (any | any >> 1) & !(all & all >> 1) & span(0);
                points.store_slice(&mut surface.points[y..y + 8]);
                rows |= points.simd_ne(0).to_bitmask() << y;
                at_ends |= (points & 0xc000_0001).simd_ne(0).to_bitmask() << y;
            }
            (surface.rows, surface.rows_at_ends) = (rows & span(1), at_ends & span(1));
            any_rows |= surface.rows;
        }
        any_rows != 0
    }

    /// Reads the samples at the corners of the surface cells and one further, for gradients. Most rows are far
    /// from any wall, and fetching them from memory is the slow part.
    #[inline(always)]
    fn read_values(&mut self, around: &Neighborhood, cells: GridBox) {
        let mut near = [[0u64; 2]; 38];
        for z in cells.min.z as usize..cells.max.z as usize + 1 {
            // A cell reads from one sample before it to two after.
            let spread = |rows: u64| {
                let rows = rows & ((2 << cells.max.y) - 1);
                rows | rows << 1 | rows << 2 | rows << 3
            };
            let Surface { rows, rows_at_ends, .. } = &self.surface[z];
            for slice in &mut near[z..z + 4] {
                *slice = [slice[0] | spread(*rows), slice[1] | spread(*rows_at_ends)];
            }
        }
        for z in cells.min.z - 1..cells.max.z + 3 {
            let [rows, at_ends] = near[(z + 1) as usize];
            let slice = self.values[(z + 1) as usize * Z_STEP..][..Z_STEP].as_chunks_mut::<Y_STEP>().0;
            if let Some(line) = Line::at(around, 0, z) {
                for y in set_bits((rows >> 1) as u32) {
                    line.copy_middle(y as usize, &mut slice[y as usize + 1]);
                }
                for y in set_bits((at_ends >> 1) as u32) {
                    line.copy_ends(y as usize, &mut slice[y as usize + 1]);
                }
            }
            for y in [-1, 32, 33] {
                if rows >> (y + 1) & 1 == 1
                    && let Some(line) = Line::at(around, y, z)
                {
                    line.copy_middle(0, &mut slice[(y + 1) as usize]);
                    if at_ends >> (y + 1) & 1 == 1 {
                        line.copy_ends(0, &mut slice[(y + 1) as usize]);
                    }
                }
            }
        }
    }
}

/// Rows of three chunks side by side along x.
struct Line<'a> {
    before: Option<&'a [[u8; 32]]>,
    own: &'a [[u8; 32]],
    after: Option<&'a [[u8; 32]]>,
}

impl<'a> Line<'a> {
    /// From the row at `y` and `z` on. Where the cave ends, its last samples repeat.
    #[inline(always)]
    fn at(around: &Neighborhood<'a>, y: i32, z: i32) -> Option<Self> {
        let (own_y, own_z) = (y.clamp(0, 31), z.clamp(0, 31));
        for (y, z) in [(y, z), (own_y, z), (y, own_z), (own_y, own_z)] {
            let (middle, row) =
                ((13 + (z >> 5) * 9 + (y >> 5) * 3) as usize, ((z & 31) * 32 + (y & 31)) as usize);
            let rows = |chunk: usize| around.samples[chunk].map(|dense| &dense.samples()[row..]);
            if let Some(own) = rows(middle) {
                return Some(Self { before: rows(middle - 1), own, after: rows(middle + 1) });
            }
        }
        None
    }

    #[inline(always)]
    fn copy_middle(&self, row: usize, out: &mut [u8; Y_STEP]) {
        out[1..33].copy_from_slice(&self.own[row]);
    }

    #[inline(always)]
    fn copy_ends(&self, row: usize, out: &mut [u8; Y_STEP]) {
        let own = &self.own[row];
        out[0] = self.before.map_or(own[0], |rows| rows[row][31]);
        out[33..35].copy_from_slice(&self.after.map_or([own[31]; 2], |rows| [rows[row][0], rows[row][1]]));
    }
}
