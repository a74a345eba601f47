//! Props in play.

use super::CaveWorld;
use crate::{ChunkCoord, GridBox, Prop, PropId, SectorCoord};

impl CaveWorld {
    /// A prop, if its sector is loaded.
    pub fn prop(&self, id: PropId) -> Option<&Prop> {
        self.sector(id.sector)?.props.get(id.index as usize)
    }

    /// What the recipe calls a prop, if its sector is loaded.
    pub fn prop_name(&self, id: PropId) -> Option<&str> {
        Some(&self.generator.recipe().level_of(id.sector).props.get(usize::from(self.prop(id)?.kind))?.name)
    }

    /// The props of `chunk` that a player can see: in drawn air, and still supported.
    pub fn visible_props(&self, chunk: ChunkCoord) -> impl Iterator<Item = (PropId, &Prop)> {
        let (sector, props) = (self.grid.sector_of(chunk), self.in_drawn_air::<Prop>(chunk));
        props.filter(|(_, prop)| prop.supported).map(move |(index, prop)| (PropId { sector, index }, prop))
    }

    /// Marks each prop of a sector, near `samples`, whose rock has just been dug away.
    pub(super) fn unsupport_props(&mut self, sector: SectorCoord, samples: GridBox) -> Vec<PropId> {
        let mut loose = self.uprooted::<Prop>(sector, samples);
        loose.retain(|&index| std::mem::take(&mut self.sector_mut(sector).props[index as usize].supported));
        loose.into_iter().map(|index| PropId { sector, index }).collect()
    }
}
