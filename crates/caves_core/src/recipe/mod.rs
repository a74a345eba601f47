//! What a designer writes. A recipe is plain data; [`Recipe::validate`] says whether it can work.

mod bounds;
mod caverns;
mod features;
mod floor_plan;
mod gauge;
mod level;
mod looks;
mod ore;
mod palette;
mod places;
mod props;
mod terrain;
mod validate;

pub(crate) use bounds::{Bounds, THINNEST_WALL, has_anchors, has_sector};
pub use caverns::{Caverns, Threshold};
/// The 2D layouts that a [`FloorPlan`] holds.
pub use caves_layouts as layouts;
pub use features::{Automaton, Dripstone, FlatFloors, SideTunnels};
pub use floor_plan::FloorPlan;
pub(crate) use gauge::{Gauge, tunnel_radii};
use glam::UVec3;
pub use level::{Level, Worms};
pub use ore::{Mineral, Veins};
pub use palette::{Palette, RockColors};
pub use places::{Anchor, Protected};
pub(crate) use places::{ENTRANCE, EXIT, GATE, MOUTH};
pub use props::*;
use serde::{Deserialize, Serialize};
pub use terrain::Terrain;

use crate::{
    navigate::Player,
    setting::RecipeError,
    space::{Grid, SectorCoord},
};

/// Everything about a cave but its seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    /// Whether the cave ends.
    pub extent: Extent,
    /// Metres between samples, from 0.1 to 4.
    pub voxel_size: f32,
    /// The size of a level in chunks of 32 samples: 1 to 32 each way, and 4,096 in all.
    pub sector_chunks: UVec3,
    /// The body that every link is proved for.
    pub player: Player,
    /// Subseeds to try before the best is kept, from 1 to 32.
    pub attempts: u32,
    /// From the top down: 1 to 64 of them. Left out, they are one [`Level::showcase`].
    pub levels: Vec<Level>,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            extent: Extent::Bounded,
            voxel_size: 0.5,
            sector_chunks: UVec3::new(4, 2, 4),
            player: Player::default(),
            attempts: 5,
            levels: vec![Level::showcase()],
        }
    }
}

/// Whether a cave ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Extent {
    /// One sector for each level.
    #[default]
    Bounded,
    /// Sectors tile in x and z, and the last level repeats downwards. Portals join them all.
    Endless,
}

impl Recipe {
    /// Reads and validates the bytes of a `.cave.ron` file.
    pub fn from_ron(bytes: impl AsRef<[u8]>) -> Result<Self, RecipeError> {
        let recipe: Self = caves_seed::from_ron(bytes.as_ref())?;
        recipe.validate()?;
        Ok(recipe)
    }

    /// The text of a `.cave.ron` file that gives this same cave.
    pub fn to_ron(&self) -> String {
        caves_seed::to_ron(self).expect("a recipe is plain data, which RON can always write")
    }

    /// The cave's scale.
    pub fn grid(&self) -> Grid {
        Grid { voxel_size: self.voxel_size, sector_chunks: self.sector_chunks.as_ivec3() }
    }

    /// The same recipe, with the anchors, links and protection that were left out written in.
    #[must_use]
    pub fn resolved(mut self) -> Self {
        let (size, extent) = (self.grid().sector_size(), self.extent);
        for (number, level) in self.levels.iter_mut().enumerate() {
            level.resolve(size, extent, number);
        }
        self
    }

    /// The level that `sector` is made from. A sector above or below the cave gets the nearest.
    pub fn level_of(&self, sector: SectorCoord) -> &Level {
        &self.levels[(sector.0.y.min(0).unsigned_abs() as usize).min(self.levels.len() - 1)]
    }
}
