use caves_seed::Rng;
use serde::{Deserialize, Serialize};

use crate::{Canvas, Cell, Step, regions::Regions};

/// Clears small pillars: rock that reaches the edge of the map by neither sides nor corners.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DropPillars {
    /// Pillars of fewer cells than this go.
    pub min_cells: u32,
}

impl Default for DropPillars {
    fn default() -> Self {
        Self { min_cells: 8 }
    }
}

impl Step for DropPillars {
    fn apply(&self, canvas: &mut Canvas, _: &mut Rng) {
        let rocks = Regions::find(&canvas.grid, Cell::Wall);
        let inland = canvas.grid.rect().grown(-1);
        let mut doomed: Vec<_> = rocks.cells.iter().map(|&cells| cells < self.min_cells).collect();
        for run in &rocks.runs {
            doomed[run.region] &= inland.contains(run.rect().min) && run.end <= inland.max.x;
        }
        rocks.fill(&mut canvas.grid, Cell::Floor, |rock| doomed[rock]);
    }
}
