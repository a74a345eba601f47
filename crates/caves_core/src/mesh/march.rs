//! Which edges the wall crosses, and the triangles between them. Shifts and ANDs on the air bits find
//! the surface cells; the rest are never visited.

use std::sync::LazyLock;

use fearless_simd::{mask16x16, prelude::*, u8x32, u16x8, u16x16, u32x4};

use super::{
    block::{Block, POINTS, Y_STEP, Z_STEP},
    cases, zeroed,
};
use crate::space::GridBox;

/// Above the 3 × 33³ edges of a chunk.
const MAX_EDGES: usize = 1 << 17;
/// Above the 15 × 32³ indices of a chunk.
const MAX_INDICES: usize = 1 << 19;
/// Above the 33² points of a slice.
const MAX_CELLS: usize = 1 << 11;
/// Four slots for each point of two slices: the triangles of one slice need no more. A slot holds the number of
/// the vertex on one of its point's edges.
const SLOTS: usize = 2 * Z_STEP * 4;
/// Spare slots at each end, so that whole vectors can be read.
const MARGIN: usize = 8;
/// Which slot of a point each axis has.
const SLOT_OF_AXIS: [usize; 3] = [1, 2, 0];
/// A cell's edges start in four rows of points, y fastest. Their slots fit in one vector of 16 with no clash, if
/// each row's are put so far along it.
const FIRST_LANE: [usize; 4] = [0, 8, 9, 2];
/// The lanes that come from the two rows further along z.
const FAR_LANES: u64 = 1 << 3 | 1 << 10 | 1 << 11 | 1 << 15;

/// What to do for each pattern of air at a cell's corners.
struct Cases {
    /// Turns the vector of a cell's slots into its indices.
    shuffles: [[u8; 32]; 256],
    index_counts: [u8; 256],
    /// For the edges that start at the cell's own point, which only its first five corners decide: each one
    /// that is crossed, less the point.
    crossings: [[u32; 4]; 32],
    /// For each slot, how many of those come before its own.
    ranks: [[u16; 8]; 32],
    crossing_counts: [u8; 32],
}

static CASES: LazyLock<Cases> = LazyLock::new(|| {
    let mut cases = Cases {
        shuffles: [[0; _]; _],
        index_counts: [0; _],
        crossings: [[0; _]; _],
        ranks: [[0; _]; _],
        crossing_counts: [0; _],
    };
    for case in 0..256 {
        let edges = cases::triangles(case as u8).into_flattened();
        for (bytes, &(low, high)) in cases.shuffles[case].as_chunks_mut().0.iter_mut().zip(&edges) {
            let (corner, axis) = (usize::from(low), (low ^ high).ilog2() as usize);
            let lane = (FIRST_LANE[corner >> 1] + (corner & 1) * 4 + SLOT_OF_AXIS[axis]) as u8;
            *bytes = [2 * lane, 2 * lane + 1];
        }
        cases.index_counts[case] = edges.len() as u8;
    }
    for case in 0..32 {
        let crossed = (0..3).filter(|axis| (case >> (1 << axis) ^ case) & 1 == 1);
        for (rank, axis) in crossed.enumerate() {
            cases.crossings[case][rank] = (axis << 18 | (case & 1) << 20) as u32;
            cases.ranks[case][SLOT_OF_AXIS[axis]] = rank as u16;
            cases.crossing_counts[case] += 1;
        }
    }
    cases
});

/// A crossed edge: the block point it starts at, its axis, and whether the air is at its start.
#[derive(Clone, Copy)]
pub(super) struct Crossing(pub u32);

impl Crossing {
    #[inline(always)]
    pub fn point(self) -> usize {
        self.0 as usize % POINTS
    }

    #[inline(always)]
    pub fn axis(self) -> u32 {
        self.0 >> 18 & 3
    }

    /// The block point it ends at.
    #[inline(always)]
    pub fn end(self) -> usize {
        (self.point() + (1 << (6 * self.axis()))) % POINTS
    }

    /// Where it starts along `axis`, in samples from the corner of the chunk.
    #[inline(always)]
    pub fn start_along(self, axis: usize) -> i32 {
        (self.0 >> (6 * axis) & 63) as i32
    }

    #[inline(always)]
    pub fn starts_in_air(self) -> bool {
        self.0 >> 20 != 0
    }
}

/// The triangles that were last marched.
#[derive(Clone, Copy)]
pub(crate) struct Triangles<'a> {
    /// The low 16 bits of each index, which are all of it in any but the most riddled rock.
    pub short: &'a [u16],
    slices: &'a [Slice],
}

/// The triangles of one slice of cells. They use far fewer than 2¹⁶ vertices, which follow one another.
#[derive(Clone, Copy)]
struct Slice {
    first_vertex: u32,
    index_count: usize,
}

impl Triangles<'_> {
    /// Adds the indices to `out`, in full.
    #[inline(always)]
    pub fn widen(self, out: &mut Vec<u32>) {
        out.reserve_exact(self.short.len());
        let mut left = self.short;
        for &Slice { first_vertex: first, index_count } in self.slices {
            let own;
            (own, left) = left.split_at(index_count);
            out.extend(own.iter().map(|index| first + u32::from(index.wrapping_sub(first as u16))));
        }
    }
}

/// Working memory. Lists are written a vector at a time and then advanced by a count, because a branch
/// per item would be mispredicted half the time.
pub(super) struct Marcher {
    crossings: Box<[u32; MAX_EDGES + 4]>,
    indices: Box<[u16; MAX_INDICES + 16]>,
    slices: Vec<Slice>,
    vertex_of_slot: Box<[u16; SLOTS + 4 * Y_STEP + 2 * MARGIN]>,
    /// The surface cells of even and odd slices, as `point << 8 | case`.
    cells: [[u32; MAX_CELLS]; 2],
}

impl Marcher {
    pub fn new() -> Self {
        let (crossings, indices, vertex_of_slot) = (zeroed(), zeroed(), zeroed());
        Self { crossings, indices, slices: Vec::new(), vertex_of_slot, cells: [[0; MAX_CELLS]; 2] }
    }

    /// A [`Crossing`] for each vertex of `cells`, and the triangles between them.
    #[inline(always)]
    pub fn march<S: Simd>(&mut self, simd: S, block: &Block, cells: GridBox) -> (&[u32], Triangles<'_>) {
        let (cases, last) = (&*CASES, (cells.max + 1).as_usizevec3());
        let (crossings, slots) = (&mut *self.crossings, &mut *self.vertex_of_slot);
        let cells_x = (1u64 << last.x) - 1;
        let (mut vertices, mut indices, mut cells_before, mut first_before) = (0, 0, 0, 0);
        self.slices.clear();
        for z in cells.min.z as usize..last.z + 1 {
            let (near, far, surface) = (&block.air[z], &block.air[z + 1], &block.surface[z]);
            let (mut active_rows, mut cell_count, first_vertex) = (surface.rows, 0, vertices as u32);
            let found = &mut self.cells[z % 2];
            while active_rows != 0 {
                let y = active_rows.trailing_zeros() as usize;
                active_rows &= active_rows - 1;
                let rows = [near[y], near[y + 1], far[y], far[y + 1]];
                let (mut left, cells_before_row) = (surface.points[y], cell_count);
                while left != 0 {
                    let x = left.trailing_zeros();
                    left &= left - 1;
                    let case = (rows[0] >> x & 3)
                        + (rows[1] >> x & 3) * 4
                        + ((rows[2] >> x & 3) + (rows[3] >> x & 3) * 4) * 16;
                    let (point, own) = (z * Z_STEP + y * Y_STEP + x as usize, case as usize % 32);
                    // This runs over the next point's slots, which are written later if they matter.
                    (u16x8::load_array_ref(simd, &cases.ranks[own]) + vertices as u16)
                        .store_slice(&mut slots[MARGIN + point * 4 % SLOTS..][..8]);
                    (u32x4::load_array_ref(simd, &cases.crossings[own]) | point as u32)
                        .store_slice(&mut crossings[vertices % MAX_EDGES..][..4]);
                    vertices += usize::from(cases.crossing_counts[own]);
                    found[cell_count % MAX_CELLS] = (point as u32) << 8 | case as u32;
                    cell_count += 1;
                }
                // The last points own edges, but are the corner of no cell.
                let whole = if y == last.y { 0 } else { surface.points[y] & cells_x };
                cell_count = cells_before_row + whole.count_ones() as usize;
            }

            // The slice before now has all its vertices.
            let (first_index, out) = (indices, &mut *self.indices);
            for &cell in &self.cells[(z + 1) % 2][..cells_before] {
                let (case, near) = (cell as usize % 256, (cell >> 8) as usize * 4 % SLOTS);
                let edges = edges_of(simd, slots, near);
                (edges.swizzle_dyn(u8x32::load_array_ref(simd, &cases.shuffles[case])))
                    .store_slice(&mut out[indices % MAX_INDICES..][..16]);
                indices += usize::from(cases.index_counts[case]);
            }
            self.slices.push(Slice { first_vertex: first_before, index_count: indices - first_index });
            (cells_before, first_before) = (cell_count, first_vertex);
        }
        (&self.crossings[..vertices], Triangles { short: &self.indices[..indices], slices: &self.slices })
    }
}

/// The vertices on the twelve edges of the cell whose first slot is `near`, as [`FIRST_LANE`] lays them out.
#[inline(always)]
fn edges_of<S: Simd>(simd: S, slots: &[u16], near: usize) -> u16x16<S> {
    let start = |row: usize| {
        let slice = if row < 2 { near } else { near ^ (4 * Z_STEP) };
        MARGIN + slice + row % 2 * 4 * Y_STEP - FIRST_LANE[row] % 8
    };
    let near = u16x8::from_slice(simd, &slots[start(0)..][..8])
        .combine(u16x8::from_slice(simd, &slots[start(1)..][..8]));
    let far = u16x8::from_slice(simd, &slots[start(3)..][..8])
        .combine(u16x8::from_slice(simd, &slots[start(2)..][..8]));
    mask16x16::from_bitmask(simd, FAR_LANES).select(far, near)
}
