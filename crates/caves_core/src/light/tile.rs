//! The light of one chunk.

use glam::IVec3;

use super::{
    PackedLight,
    cell::{Cell, SIDE, cells_of},
    cube, daylight, shining,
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
pub(super) struct Tile {
    /// As they were when it was flooded.
    pub cells: Vec<Cell>,
    /// Darkness, and then the light of each cell that has any. Most are rock, or dark.
    lights: Vec<PackedLight>,
    /// For each cell, its place among those. Empty if they are all dark.
    places: Vec<u16>,
    /// For each of those, its [`first_body`]. That is nearly always the only one, which saves a frame the search.
    bodies: Vec<u8>,
}

#[inline(always)]
fn index(cell: IVec3) -> usize {
    (cell + MARGIN).dot(STRIDES.into()) as usize
}

impl Tile {
    /// `None` if it would be all rock.
    pub fn flood(survey: &Survey, chunk: ChunkCoord) -> Option<Self> {
        let area = cells_of(chunk).grown(MARGIN);
        let cells = Window::new(survey, area).cells;
        cells.iter().find(|cell| cell.air != 0)?;
        let mut tile =
            Self { cells, lights: vec![PackedLight::default()], places: Vec::new(), bodies: Vec::new() };
        if tile.cells.iter().all(|cell| cell.clear == 0) {
            return Some(tile);
        }
        let (glow, daylight) = (shining::glow(survey, area), daylight::daylight(survey, area));
        let mut places = vec![0; tile.cells.len()];
        let is_reached =
            |n: usize| (tile.cells[n].air != 0) & ((glow[n].color.max_element() > 0.0) | (daylight[n] > 0.0));
        for n in picked(places.len(), is_reached).into_iter().map(|n| n as usize) {
            let light = PackedLight::new(glow[n].color, daylight[n], glow[n].toward());
            if light != PackedLight::default() {
                places[n] = tile.lights.len() as u16;
                tile.lights.push(light);
            }
        }
        if tile.lights.len() > 1 {
            // In the dark it makes no difference which are joined.
            tile.bodies = vec![u8::MAX; places.len() - CORNERS[7]];
            let is_lit = |start: usize| CORNERS.iter().fold(0, |any, step| any | places[start + step]) != 0;
            for start in picked(tile.bodies.len(), is_lit) {
                tile.bodies[start as usize] = first_body(&tile.cells, start as usize);
            }
            tile.places = places;
        }
        tile.lights.shrink_to_fit();
        Some(tile)
    }

    /// The light of a cell, unless it is all rock.
    pub fn in_cell(&self, cell: IVec3) -> Option<PackedLight> {
        let place = self.places.get(index(cell)).copied().unwrap_or(0);
        (self.cells[index(cell)].air != 0).then(|| self.lights[usize::from(place)])
    }

    /// Those of the 2³ cells from `start` that air joins to the one whose bit is `home`. None if they are all dark.
    #[inline(always)]
    pub fn joined(&self, start: usize, home: u8) -> u8 {
        match self.bodies.get(start) {
            Some(&usual) if usual & home != 0 => usual,
            Some(_) => cube::joined(home, block(&self.cells, start)),
            None => 0,
        }
    }

    /// The mean light of those cells, which must be in a tile that has some. Their `shares` add up to 256.
    #[inline(always)]
    pub fn blend(&self, start: usize, shares: impl Fn(usize) -> u32) -> PackedLight {
        let places = &self.places[start..][..CORNERS[7] + 1];
        PackedLight::blend(
            shares,
            #[inline(always)]
            |number| self.lights[usize::from(places[CORNERS[number]])],
        )
    }
}

/// The clear air of the 2³ cells from `start`.
fn block(cells: &[Cell], start: usize) -> [u8; 8] {
    CORNERS.map(|step| cells[start + step].clear)
}

/// Those of the 2³ cells from `start` that air joins to the first that has any.
fn first_body(cells: &[Cell], start: usize) -> u8 {
    let block = block(cells, start);
    if block == [u8::MAX; 8] {
        return u8::MAX;
    }
    block.iter().position(|&clear| clear != 0).map_or(0, |number| cube::joined(1 << number, block))
}
