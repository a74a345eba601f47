//! The light of one chunk.

use std::{iter::empty, ops::Index};

use glam::IVec3;

use super::{
    PackedLight,
    cell::{Cell, SIDE, cells_of},
    cube, daylight, shining,
    sparse::Sparse,
    survey::Survey,
    window::Window,
};
use crate::space::{ChunkCoord, picked};

/// How many cells of its neighbours a tile repeats on each side, so that it can be read alone.
pub(super) const MARGIN: i32 = 1;
const WIDTH: i32 = SIDE + 2 * MARGIN;
/// From the index of a cell to that of the next along each axis.
pub(super) const STRIDES: [i32; 3] = [1, WIDTH, WIDTH * WIDTH];
/// From the index of a cell to those of the 2³ that start at it.
const CORNERS: [usize; 8] = {
    let (y, z) = (STRIDES[1] as usize, STRIDES[2] as usize);
    [0, 1, y, y + 1, z, z + 1, z + y, z + y + 1]
};

/// Its cells and samples are counted from the corner of its chunk.
#[derive(PartialEq)]
pub(super) struct Tile<Cells = Sparse<Cell>, Lights = Sparse<PackedLight>, Bodies = Sparse<u8>> {
    /// As they were when it was flooded.
    pub cells: Cells,
    lights: Lights,
    /// For the 2³ cells from each, their [`first_body`] if any is lit. That is nearly always the only one, which saves
    /// a frame the search.
    bodies: Bodies,
}

/// An array of a tile, as it is kept or [spread out](Tile::spread).
pub(super) trait Array<T>: Index<usize, Output = T> {}
impl<T, A: Index<usize, Output = T>> Array<T> for A {}

#[inline(always)]
fn index(cell: IVec3) -> usize {
    (cell + MARGIN).dot(STRIDES.into()) as usize
}

impl Tile {
    /// `None` if it would be all rock.
    pub fn flood(survey: &Survey, chunk: ChunkCoord) -> Option<Self> {
        let area = cells_of(chunk).grown(MARGIN);
        let cells = Window::new(survey, area).cells;
        let count = cells.len();
        let with_air = picked(count, |n| cells[n].air != 0);
        if with_air.is_empty() {
            return None;
        }
        let with_air = with_air.iter().map(|&n| n as usize);
        let kept = Sparse::new(count, with_air.clone().map(|n| (n, cells[n])));
        if cells.iter().all(|cell| cell.clear == 0) {
            return Some(Self {
                cells: kept,
                lights: Sparse::new(count, empty()),
                bodies: Sparse::new(count, empty()),
            });
        }
        let (glow, daylight) = (shining::glow(survey, area), daylight::daylight(survey, area));
        let reached = with_air.filter(|&n| glow[n].color.max_element() > 0.0 || daylight[n] > 0.0);
        let packed = |n: usize| (n, PackedLight::new(glow[n].color, daylight[n], glow[n].toward()));
        let lights = Sparse::new(count, reached.map(packed));
        // In the dark it makes no difference which are joined.
        let mut is_lit = vec![false; count];
        lights.iter().for_each(|(n, _)| is_lit[n] = true);
        let has_light = |start: usize| CORNERS.iter().fold(false, |any, step| any | is_lit[start + step]);
        let starts = picked(count - CORNERS[7], has_light).into_iter().map(|start| start as usize);
        let bodies = Sparse::new(count, starts.map(|start| (start, first_body(block(&cells, start)))));
        Some(Self { cells: kept, lights, bodies })
    }

    /// The light of a cell, unless it is all rock.
    pub fn in_cell(&self, cell: IVec3) -> Option<PackedLight> {
        (self.cells[index(cell)].air != 0).then(|| self.lights[index(cell)])
    }

    /// A copy that is quicker to read at many points.
    pub fn spread(&self) -> Tile<Vec<Cell>, Vec<PackedLight>, Vec<u8>> {
        Tile { cells: self.cells.spread(), lights: self.lights.spread(), bodies: self.bodies.spread() }
    }
}

impl<Cells: Array<Cell>, Lights: Array<PackedLight>, Bodies: Array<u8>> Tile<Cells, Lights, Bodies> {
    /// Those of the 2³ cells from `start` that air joins to the one whose bit is `home`. None if they are all dark.
    #[inline(always)]
    pub fn joined(&self, start: usize, home: u8) -> u8 {
        match self.bodies[start] {
            usual if usual == 0 || usual & home != 0 => usual,
            _ => cube::joined(home, block(&self.cells, start)),
        }
    }

    /// The mean light of those cells. Their `shares` add up to 256.
    #[inline(always)]
    pub fn blend(&self, start: usize, shares: impl Fn(usize) -> u32) -> PackedLight {
        PackedLight::blend(
            shares,
            #[inline(always)]
            |number| self.lights[start + CORNERS[number]],
        )
    }
}

/// The clear air of the 2³ cells from `start`.
fn block(cells: &impl Array<Cell>, start: usize) -> [u8; 8] {
    CORNERS.map(|step| cells[start + step].clear)
}

/// Those of 2³ cells that air joins to the first that has any, given the clear air of each.
fn first_body(block: [u8; 8]) -> u8 {
    if block == [u8::MAX; 8] {
        return u8::MAX;
    }
    block.iter().position(|&clear| clear != 0).map_or(0, |number| cube::joined(1 << number, block))
}
