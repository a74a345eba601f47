//! The light of one chunk, and reading it between cells.

use glam::{IVec3, Vec3};

use super::{
    PackedLight,
    cell::{CELL_SIZE, Cell, SIDE, cell_of, cells_of},
    cube, daylight, shining,
    survey::Survey,
    window::Window,
};
use crate::space::ChunkCoord;

/// How many cells of its neighbours a tile repeats on each side, so that it can be read alone.
pub(super) const MARGIN: i32 = 1;
const WIDTH: i32 = SIDE + 2 * MARGIN;
/// From the index of a cell to those of the 2³ that start at it.
const CORNERS: [usize; 8] = {
    let (y, z) = (WIDTH as usize, (WIDTH * WIDTH) as usize);
    [0, 1, y, y + 1, z, z + 1, z + y, z + y + 1]
};
/// How finely a place between two cells is told.
const STEPS: u32 = 32;

/// Its cells and samples are counted from the corner of its chunk.
#[derive(PartialEq)]
pub(super) struct Tile {
    /// As they were when it was flooded.
    cells: Vec<Cell>,
    /// Darkness, and then the light of each cell that has any. Most are rock, or dark.
    lights: Vec<PackedLight>,
    /// For each cell, its place among those. Empty if they are all dark.
    places: Vec<u16>,
    /// For each of those, its [`first_body`]. That is nearly always the only one, which saves a frame the search.
    bodies: Vec<u8>,
}

#[inline(always)]
fn index(cell: IVec3) -> usize {
    (cell + MARGIN).dot(IVec3::new(1, WIDTH, WIDTH * WIDTH)) as usize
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
        let both = shining::glow(survey, area).into_iter().zip(daylight::daylight(survey, area));
        let light: Vec<_> =
            both.map(|(glow, day)| PackedLight::new(glow.color, day, glow.toward())).collect();
        if light.iter().any(|light| light.color != [0; 4]) {
            tile.bodies = (0..light.len()).map(|start| first_body(&tile.cells, start)).collect();
            tile.places = vec![0; light.len()];
            for ((place, cell), light) in tile.places.iter_mut().zip(&tile.cells).zip(light) {
                if cell.air != 0 && light != PackedLight::default() {
                    *place = tile.lights.len() as u16;
                    tile.lights.push(light);
                }
            }
            tile.lights.shrink_to_fit();
        }
        Some(tile)
    }

    #[inline(always)]
    pub fn is_air(&self, sample: IVec3) -> bool {
        self.cells[index(cell_of(sample))].air & cube::bit_of(sample) != 0
    }

    /// The light of a cell, unless it is all rock.
    pub fn in_cell(&self, cell: IVec3) -> Option<PackedLight> {
        let place = self.places.get(index(cell)).copied().unwrap_or(0);
        (self.cells[index(cell)].air != 0).then(|| self.lights[usize::from(place)])
    }

    /// The light at `point`, in voxels, which is less than one from the sample `air` along each axis. Of the
    /// eight cells round it, only those that air joins to that sample count.
    #[inline(always)]
    pub fn between_cells(&self, point: Vec3, air: IVec3) -> PackedLight {
        if self.places.is_empty() || self.cells[index(cell_of(air))].clear & cube::bit_of(air) == 0 {
            return PackedLight::default();
        }
        // A cell's middle is half a voxel past its first sample. The margin makes this positive.
        let place = (((point - 0.5) / CELL_SIZE as f32 + MARGIN as f32) * STEPS as f32).as_uvec3();
        let (first, along) = ((place / STEPS).as_ivec3() - MARGIN, place % STEPS);
        let (start, home) = (index(first), cube::bit_of(cell_of(air) - first));
        let usual = self.bodies[start];
        let joined = if usual & home != 0 { usual } else { cube::joined(home, block(&self.cells, start)) };
        let mut weights = [0; 8];
        for (number, weight) in weights.iter_mut().enumerate() {
            let side = |axis: usize, along: u32| if number >> axis & 1 == 1 { along } else { STEPS - along };
            *weight =
                side(0, along.x) * side(1, along.y) * side(2, along.z) * u32::from(joined >> number & 1);
        }
        PackedLight::blend(&weights, |number| self.lights[usize::from(self.places[start + CORNERS[number]])])
    }
}

/// The clear air of the 2³ cells from `start`.
fn block(cells: &[Cell], start: usize) -> [u8; 8] {
    CORNERS.map(|step| cells.get(start + step).map_or(0, |cell| cell.clear))
}

/// Those of the 2³ cells from `start` that air joins to the first that has any.
fn first_body(cells: &[Cell], start: usize) -> u8 {
    let block = block(cells, start);
    block.iter().position(|&clear| clear != 0).map_or(0, |number| cube::joined(1 << number, block))
}
