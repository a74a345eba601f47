//! Which edges the wall crosses, and the triangles between them. Shifts and ANDs on the air bits find
//! the surface cells; the rest are never visited.

use std::sync::LazyLock;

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
/// Four slots for each point of two slices: the triangles of one slice need no more.
const SLOTS: usize = 2 * Z_STEP * 4;

/// For each case, the slot of each index's edge relative to the cell's own; then how many there are.
static CASES: LazyLock<[[u16; 16]; 256]> = LazyLock::new(|| {
    std::array::from_fn(|case| {
        let mut entry = [0; 16];
        let edges = cases::triangles(case as u8).into_flattened();
        for (slot, &(low, high)) in entry.iter_mut().zip(&edges) {
            let corner = usize::from(low);
            let point = (corner & 1) + (corner >> 1 & 1) * Y_STEP + (corner >> 2) * Z_STEP;
            *slot = (point * 4) as u16 + (low ^ high).ilog2() as u16;
        }
        entry[15] = edges.len() as u16;
        entry
    })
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

/// Working memory. Lists are written whether or not an item is wanted and then advanced by a count,
/// because a branch per item would be mispredicted half the time.
pub(super) struct Marcher {
    crossings: Box<[u32; MAX_EDGES]>,
    indices: Box<[u32; MAX_INDICES + 16]>,
    vertex_of_slot: Box<[u32; SLOTS + 4]>,
    /// The surface cells of even and odd slices, as `point << 8 | case`.
    cells: [[u32; MAX_CELLS]; 2],
}

impl Marcher {
    pub fn new() -> Self {
        Self { crossings: zeroed(), indices: zeroed(), vertex_of_slot: zeroed(), cells: [[0; MAX_CELLS]; 2] }
    }

    /// A [`Crossing`] for each vertex of `cells`, and three indices for each triangle.
    #[inline(always)]
    pub fn march(&mut self, block: &Block, cells: GridBox) -> (&[u32], &[u32]) {
        let cases = &*CASES;
        let (min, last) = (cells.min.as_usizevec3(), (cells.max + 1).as_usizevec3());
        let cells_x = (1u64 << last.x) - 1;
        let (mut vertices, mut indices, mut cells_before) = (0, 0, 0);
        for z in min.z..last.z + 1 {
            let (near, far) = (&block.air[z], &block.air[z + 1]);
            let (mut active, mut active_rows) = ([0; 33], 0u64);
            for (y, row) in (min.y..).zip(&mut active[min.y..=last.y]) {
                *row = block.surface_cells(y, z, cells);
                active_rows |= u64::from(*row != 0) << y;
            }

            let mut cell_count = 0;
            while active_rows != 0 {
                let y = active_rows.trailing_zeros() as usize;
                active_rows &= active_rows - 1;
                // The last points own edges, but are the corner of no cell.
                let whole = if y == last.y { 0 } else { cells_x };
                let rows = [near[y], near[y + 1], far[y], far[y + 1]];
                let mut left = active[y];
                while left != 0 {
                    let x = left.trailing_zeros();
                    left &= left - 1;
                    let case = (rows[0] >> x & 3
                        | (rows[1] >> x & 3) << 2
                        | (rows[2] >> x & 3) << 4
                        | (rows[3] >> x & 3) << 6) as u32;
                    let point = z * Z_STEP + y * Y_STEP + x as usize;
                    let crossed = case ^ (case & 1).wrapping_neg();
                    let crossing = point as u32 | (case & 1) << 20;
                    for axis in 0..3 {
                        self.vertex_of_slot[point * 4 % SLOTS + axis] = vertices as u32;
                        self.crossings[vertices % MAX_EDGES] = crossing | (axis as u32) << 18;
                        vertices += (crossed >> (1 << axis) & 1) as usize;
                    }
                    self.cells[z % 2][cell_count % MAX_CELLS] = (point as u32) << 8 | case;
                    cell_count += (whole >> x & 1) as usize;
                }
            }

            // The slice before now has all its vertices.
            for &cell in &self.cells[(z + 1) % 2][..cells_before] {
                let (case, slot) = (&cases[cell as usize % 256], (cell >> 8) as usize * 4);
                let out = &mut self.indices[indices % MAX_INDICES..][..15];
                let vertex = |n: usize| self.vertex_of_slot[(slot + usize::from(case[n])) % SLOTS];
                (0..9).for_each(|n| out[n] = vertex(n));
                if case[15] > 9 {
                    (9..15).for_each(|n| out[n] = vertex(n));
                }
                indices += usize::from(case[15]);
            }
            cells_before = cell_count;
        }
        (&self.crossings[..vertices], &self.indices[..indices])
    }
}
