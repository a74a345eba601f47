use caves_seed::Rng;
use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::{BadSetting, Bounds, Canvas, Cell, Grid, Step, grid::SIDES};

/// A random walk from the middle of the map, which carves one connected cave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Walk {
    /// How much of the map, border included, it carves: above 0 and below 100, and no more than
    /// the border leaves.
    pub floor_percent: f32,
    /// 4 to walk along rows and columns, or 8 to walk diagonally too. A diagonal move also carves
    /// a cell beside it, so that the floor is joined side to side.
    pub directions: u8,
}

impl Default for Walk {
    fn default() -> Self {
        Self { floor_percent: 40.0, directions: 4 }
    }
}

/// After this many moves over its own trail the walker goes back to the rock it last passed.
/// Left alone it would take ever longer, for each cell, as the map grows.
const PATIENCE: u32 = 64;

impl Walk {
    fn target(&self, bounds: Bounds) -> usize {
        (f64::from(bounds.size().element_product()) * f64::from(self.floor_percent) / 100.0).ceil() as usize
    }
}

impl Step for Walk {
    fn validate(&self, bounds: Bounds) -> Result<(), BadSetting> {
        let refuse = |expected| Err(BadSetting::new("floor_percent", self.floor_percent, expected));
        if !(self.floor_percent > 0.0 && self.floor_percent < 100.0) {
            return refuse("above 0 and below 100".to_owned());
        }
        let room = bounds.interior().size().element_product() as u64;
        if self.target(bounds) as u64 > room {
            let tenths = room * 1000 / u64::from(bounds.size().element_product());
            return refuse(format!("at most {}.{} to fit inside the map's border", tenths / 10, tenths % 10));
        }
        match self.directions {
            4 | 8 => Ok(()),
            other => Err(BadSetting::new("directions", other, "4 or 8")),
        }
    }

    fn apply(&self, canvas: &mut Canvas, rng: &mut Rng) {
        let bounds = canvas.bounds();
        let (trodden, left) = (Grid::solid(bounds.size()), self.target(bounds));
        let mut walker = Walker { canvas, trodden, trail: Vec::new(), at: IVec2::ZERO, idle: 0, left };
        walker.enter(bounds.interior().center());
        while walker.left > 0 {
            if walker.idle >= PATIENCE {
                walker.return_to_rock(rng);
            } else {
                let direction = rng.below(self.directions.into());
                walker.enter(walker.at + SIDES[direction % 4]);
                if direction >= 4 {
                    walker.enter(walker.at + SIDES[direction % 4].perp());
                }
            }
            walker.canvas.progress(left - walker.left, left);
        }
    }
}

struct Walker<'a> {
    canvas: &'a mut Canvas,
    trodden: Grid,
    /// Oldest first. It holds every trodden cell that has an untrodden one beside it.
    trail: Vec<IVec2>,
    at: IVec2,
    /// Moves since it last carved.
    idle: u32,
    /// Cells still to carve.
    left: usize,
}

impl Walker<'_> {
    fn enter(&mut self, cell: IVec2) {
        self.idle += 1;
        if self.left == 0 || !self.canvas.bounds().interior().contains(cell) {
            return;
        }
        self.at = cell;
        if !self.trodden.is_floor(cell) {
            self.trodden.set(cell, Cell::Floor);
            self.canvas.set(cell, Cell::Floor);
            self.trail.push(cell);
            (self.idle, self.left) = (0, self.left - 1);
        }
    }

    fn return_to_rock(&mut self, rng: &mut Rng) {
        let (interior, turn) = (self.canvas.bounds().interior(), rng.below(4));
        loop {
            let last = *self.trail.last().expect("validation leaves rock for the whole walk");
            let mut beside = (0..4).map(|side| last + SIDES[(side + turn) % 4]);
            if let Some(rock) = beside.find(|&cell| interior.contains(cell) && !self.trodden.is_floor(cell)) {
                return self.enter(rock);
            }
            self.trail.pop();
        }
    }
}
