//! The centrelines of a cave's passages, for a game to read.

use super::Generator;
use crate::{network::Network, space::SectorCoord, stages};

impl Generator {
    /// The centreline of the [karst](crate::Karst) and the [passages](crate::Passages) in `sector`, in the
    /// cave's frame. `None` if it has neither, or is outside the cave.
    ///
    /// It follows from the seed and the recipe, so the sector need not be loaded and edits do not change
    /// it. Each call works it out again.
    pub fn network(&self, sector: SectorCoord) -> Option<Network> {
        self.check_sector(sector).ok()?;
        let mut network = stages::network_of(&self.placed.recipe, self.seed, sector)?;
        let origin = self.grid().level_origin(sector);
        network.points.iter_mut().for_each(|point| *point += origin);
        Some(network)
    }
}
