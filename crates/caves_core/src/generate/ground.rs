//! The terrain over a sector, with none of its caves.

use std::sync::Arc;

use super::Generator;
use crate::{
    draft::Draft,
    space::{Ground, SectorCoord},
};

impl Generator {
    /// `None` if the sector has no terrain.
    pub(crate) fn ground_of(&self, sector: SectorCoord) -> Option<Arc<Ground>> {
        self.recipe.layout_of(sector).terrain?;
        let mut draft = Draft::new(&self.placed.recipe, self.seed, sector, false);
        self.pipeline.ground_stage().run(&mut draft);
        draft.bounds.sky?.ground
    }
}
