//! The cells that a mission's rooms stand in, one to a cell. Ways run only between neighbours, so none crosses
//! another, and any two cells can be walled apart.

use std::f32::consts::PI;

use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};

use super::Mission;
use crate::{
    recipe::{Bounds, Footprint, Gauge, Recipe},
    space::{Grid, GridBox, Pose, SectorCoord},
};

/// A column along x, a level as its sector's y, and a row along z.
pub(crate) type Cell = IVec3;

/// The steps to the cells beside one, each a quarter turn on from x towards z.
pub(crate) const SIDES: [Cell; 4] = [IVec3::X, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Z];

/// In metres, in the cave's frame.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lattice {
    pub cells: GridBox,
    pub size: Vec2,
    pub scale: Scale,
    pub grid: Grid,
    corner: Vec2,
    /// The lowest and highest air of each level.
    heights: Vec<(f32, f32)>,
}

/// What follows from the player and the rooms, whatever the size of the cave. In metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale {
    /// The measures of the roomiest walkways of any level.
    pub gauge: Gauge,
    /// How far from the middle of a chamber its ways run level, so that none cuts into another's floor.
    pub level_run: f32,
    /// Half the thickness of a wall between two cells.
    pub half_wall: f32,
    /// The radius of the stairs between levels.
    pub stair_radius: f32,
    pub least_side: f32,
}

impl Scale {
    pub fn new(recipe: &Recipe, mission: &Mission) -> Self {
        let (voxel, gauges) = (recipe.voxel_size, recipe.homes().map(|home| recipe.gauge(home)));
        let gauge = gauges.max_by(|a, b| a.wide.total_cmp(&b.wide)).expect("a cave has a level");
        // Three samples, so that no two on either side of it touch, even at a corner.
        let (half_wall, level_run) = ((1.5 * voxel).max(0.75), 1.3 * gauge.apart);
        // Half a turn of the stairs must pass well under the tunnel that leads to them.
        let stair_radius = (2.4 * gauge.apart).max((1.35 * gauge.storey / gauge.grade + level_run) / PI);
        let rooms = mission.pool.iter().filter_map(|(name, _)| recipe.room(name)).map(|room| {
            let (min, max) = Footprint::new(room, &gauge, voxel).posed_bounds(Pose::default());
            (max - min).xz().max_element()
        });
        let widest = rooms.fold(2.0 * (stair_radius + gauge.wide), f32::max);
        let least_side = (widest + 2.0 * (half_wall + voxel)).max(mission.spacing);
        Self { gauge, level_run, half_wall, stair_radius, least_side }
    }
}

impl Lattice {
    /// The recipe's protected rock must be resolved, and within its limits.
    pub fn new(recipe: &Recipe, mission: &Mission) -> Self {
        let (grid, size) = (recipe.grid(), recipe.grid().sector_size().xz());
        let scale = Scale::new(recipe, mission);
        let margin = scale.half_wall + grid.voxel_size;
        let (mut low, mut high, mut heights) = (Vec2::ZERO, size, Vec::new());
        for home in recipe.homes() {
            let ((min, max), origin) = (Bounds::new(recipe, home).hollow(), grid.level_origin(home).y);
            (low, high) = (low.max(min.xz()), high.min(max.xz()));
            heights.push((origin + min.y + margin, origin + max.y - margin));
        }
        let count = ((high - low) / scale.least_side).as_ivec2().max(IVec2::ZERO);
        let cells = GridBox {
            min: IVec3::Y * (1 - heights.len() as i32),
            max: IVec3::new(count.x - 1, 0, count.y - 1),
        };
        let size = (high - low) / count.max(IVec2::ONE).as_vec2();
        Self { cells, size, scale, grid, corner: low, heights }
    }

    /// The lowest and highest corners of a cell. The cells fill the whole cave.
    pub fn whole(&self, cell: Cell) -> (Vec3, Vec3) {
        let (origin, size) = (self.grid.level_origin(SectorCoord(cell * IVec3::Y)), self.grid.sector_size());
        let (min, max) = (
            self.corner + cell.xz().as_vec2() * self.size,
            self.corner + (cell.xz() + 1).as_vec2() * self.size,
        );
        let min = Vec2::select(cell.xz().cmpeq(self.cells.min.xz()), Vec2::ZERO, min);
        let max = Vec2::select(cell.xz().cmpeq(self.cells.max.xz()), size.xz(), max);
        (Vec3::new(min.x, origin.y - size.y, min.y), Vec3::new(max.x, origin.y, max.y))
    }

    /// The corners of the part of a cell that may be air, which is clear of any wall round it.
    pub fn hollow(&self, cell: Cell) -> (Vec3, Vec3) {
        let (low, high) = self.heights[cell.y.unsigned_abs() as usize];
        let (middle, half) =
            (self.middle(cell), self.size / 2.0 - self.scale.half_wall - self.grid.voxel_size);
        (
            Vec3::new(middle.x - half.x, low, middle.y - half.y),
            Vec3::new(middle.x + half.x, high, middle.y + half.y),
        )
    }

    /// Its x and z.
    pub fn middle(&self, cell: Cell) -> Vec2 {
        self.corner + (cell.xz().as_vec2() + 0.5) * self.size
    }

    /// The lowest and highest that a room's floor may be in a cell. They cross if the level is too low.
    pub fn floors(&self, cell: Cell) -> (f32, f32) {
        let (min, max) = self.hollow(cell);
        (min.y + 2.0 * self.grid.voxel_size, max.y - 1.15 * self.scale.gauge.storey)
    }

    /// The cell that holds `position`, or the nearest.
    pub fn cell_at(&self, position: Vec3) -> Cell {
        let at = ((position.xz() - self.corner) / self.size).as_ivec2();
        IVec3::new(at.x, self.grid.sector_at(position).0.y, at.y).max(self.cells.min).min(self.cells.max)
    }

    /// The cells that no protected shape comes into.
    pub fn free_cells(&self, recipe: &Recipe) -> Vec<Cell> {
        let levels: Vec<Bounds> = recipe.homes().map(|home| Bounds::new(recipe, home)).collect();
        let is_free = |&cell: &Cell| {
            let ((min, max), origin) =
                (self.whole(cell), self.grid.level_origin(SectorCoord(cell * IVec3::Y)));
            let mut shapes =
                levels[cell.y.unsigned_abs() as usize].shapes.iter().map(|it| it.moved(origin).bounds());
            shapes.all(|(low, high)| low.cmpge(max).any() || high.cmple(min).any())
        };
        self.cells.iter().filter(is_free).collect()
    }
}
