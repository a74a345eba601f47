use caves_seed::Rng;

use crate::{Canvas, Cell, Step, regions::Regions};

/// Fills in every cave but the largest. Of equals, the first in reading order stays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KeepLargest;

impl Step for KeepLargest {
    fn apply(&self, canvas: &mut Canvas, _: &mut Rng) {
        let caves = Regions::find(&canvas.grid, Cell::Floor);
        let largest = caves.largest();
        caves.fill(&mut canvas.grid, Cell::Wall, |cave| Some(cave) != largest);
    }
}
