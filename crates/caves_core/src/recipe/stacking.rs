//! Which sectors a cave has, and which level each is made from.
//!
//! Only this file knows that level `n` is the layer of sectors at `y = -n`. Everything else asks for a
//! sector's [`Biome`](super::Biome) or [`SectorLayout`](super::SectorLayout).

use glam::IVec3;

use super::{Extent, Level, Recipe};
use crate::space::{CHUNK_SIZE, GridBox, MAX_REACH, SectorCoord};

impl Recipe {
    /// The level that `sector` is made from. A sector above or below the cave gets the nearest.
    pub fn level_of(&self, sector: SectorCoord) -> &Level {
        &self.levels[self.level_number(sector)]
    }

    /// The place of [`level_of`](Self::level_of) in [`levels`](Self::levels).
    pub fn level_number(&self, sector: SectorCoord) -> usize {
        (sector.0.y.min(0).unsigned_abs() as usize).min(self.levels.len() - 1)
    }

    /// The home of the level with this place in [`levels`](Self::levels): the one sector that holds its
    /// anchors. `None` if there is no such level.
    pub fn home_of(&self, level: usize) -> Option<SectorCoord> {
        (level < self.levels.len()).then(|| SectorCoord::new(0, -(level as i32), 0))
    }

    /// The [home](Self::home_of) of each level, in order.
    pub fn homes(&self) -> impl Iterator<Item = SectorCoord> {
        (0..).map_while(|level| self.home_of(level))
    }

    pub(crate) fn is_home(&self, sector: SectorCoord) -> bool {
        self.home_box().contains(sector.0)
    }

    /// The box of sectors that is just the homes.
    pub(crate) fn home_box(&self) -> GridBox {
        GridBox { min: IVec3::Y * (1 - self.levels.len() as i32), max: IVec3::ZERO }
    }

    /// Every sector that can be asked for. An endless cave stops at [`MAX_REACH`].
    pub(crate) fn sectors(&self) -> GridBox {
        match self.extent {
            Extent::Bounded => self.home_box(),
            Extent::Endless => {
                let count = MAX_REACH / (self.grid().sector_chunks * CHUNK_SIZE);
                GridBox { min: -count + IVec3::Y, max: (count - 1).with_y(0) }
            }
        }
    }

    /// Whether the cave carries on into `sector`, even if that is too far out to be asked for.
    pub(crate) fn has_sector(&self, sector: SectorCoord) -> bool {
        match self.extent {
            Extent::Bounded => self.is_home(sector),
            Extent::Endless => sector.0.y <= 0,
        }
    }

    /// Whether `sector` is in the cave's top layer.
    pub(crate) fn is_uppermost(&self, sector: SectorCoord) -> bool {
        sector.0.y >= 0
    }
}
