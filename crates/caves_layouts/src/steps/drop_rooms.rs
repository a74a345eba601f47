use caves_seed::Rng;
use serde::{Deserialize, Serialize};

use crate::{Canvas, Cell, Step, regions::Regions};

/// Fills in small caves. Floor that touches only at a corner is not joined.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DropRooms {
    /// Caves of fewer cells than this go.
    pub min_cells: u32,
}

impl Default for DropRooms {
    fn default() -> Self {
        Self { min_cells: 20 }
    }
}

impl Step for DropRooms {
    fn apply(&self, canvas: &mut Canvas, _: &mut Rng) {
        let caves = Regions::find(&canvas.grid, Cell::Floor);
        caves.fill(&mut canvas.grid, Cell::Wall, |cave| caves.cells[cave] < self.min_cells);
    }
}
