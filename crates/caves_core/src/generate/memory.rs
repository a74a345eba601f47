//! Drafts kept from the last generation, so that a slider reruns only the stages that it affects.
//!
//! A draft notes what its stages read from the recipe. If a new recipe gives the same for all of that,
//! the same stages would make the same draft, so generation can carry on from it.

use std::{collections::BTreeMap, fmt, sync::Mutex};

use rustc_hash::FxHashMap;

use crate::{draft::Draft, recipe::Recipe, space::SectorCoord};
use caves_seed::Seed;

/// Larger caves are not remembered: each checkpoint can cost as much memory as the cave.
const MOST_CHUNKS: usize = 512;

/// For each sector, its first attempt as it stood before some of its stages, by their place in the pipeline.
#[derive(Default)]
pub(super) struct Memory(Mutex<FxHashMap<SectorCoord, BTreeMap<usize, Draft<'static>>>>);

/// A draft part of the way through the pipeline.
pub(super) struct Progress<'a> {
    pub draft: Draft<'a>,
    pub stages_done: usize,
}

impl Memory {
    /// Whether this sector is worth remembering, and small enough.
    pub fn has_room_for(recipe: &Recipe, coord: SectorCoord) -> bool {
        recipe.is_home(coord)
            && recipe.sector_chunks.element_product() as usize * recipe.levels.len() <= MOST_CHUNKS
    }

    pub fn keep(&self, draft: &Draft, stages_done: usize) {
        if let Ok(mut kept) = self.0.lock() {
            kept.entry(draft.coord).or_default().insert(stages_done, draft.suspended());
        }
    }

    /// The furthest that a first attempt at this sector need not be run again.
    pub fn recall<'a>(&self, recipe: &'a Recipe, seed: Seed, coord: SectorCoord) -> Option<Progress<'a>> {
        let kept = self.0.lock().ok()?;
        let mut drafts = kept.get(&coord)?.iter().rev().filter(|(_, draft)| draft.world_seed == seed);
        drafts.find_map(|(&stages_done, draft)| Some(Progress { draft: draft.resumed(recipe)?, stages_done }))
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Memory")
    }
}
