//! Drafts kept from the last generation, so that a slider reruns only the stages that it affects.

use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;

use crate::{
    draft::Draft,
    recipe::{Dripstone, Level, Recipe, Worms, has_anchors},
    space::SectorCoord,
};

/// Larger caves are not remembered: each checkpoint can cost as much memory as the cave.
const MOST_CHUNKS: usize = 512;

/// Stages that can be resumed at, last first. Each resets the settings that nothing before it reads.
const CHECKPOINTS: [(&str, fn(&mut Level)); 3] = [
    ("veins", |level| (level.veins, level.props, level.palette) = Default::default()),
    ("dripstone", |level| level.dripstone = level.dripstone.map(|_| Dripstone::default())),
    ("side tunnels", |level| {
        level.worms = Worms { radius: level.worms.radius, ..Worms::default() };
        level
            .side_tunnels
            .iter_mut()
            .for_each(|tunnels| (tunnels.join_percent, tunnels.length) = Default::default());
    }),
];

/// Stands in for the recipe of a draft that outlives it.
static NO_RECIPE: LazyLock<Recipe> = LazyLock::new(Recipe::default);

/// For a sector and a checkpoint: what the first attempt had read by then, and what it had made.
#[derive(Default)]
pub(super) struct Memory(Mutex<FxHashMap<(SectorCoord, usize), (Recipe, Draft<'static>)>>);

fn read_before(checkpoint: usize, recipe: &Recipe) -> Recipe {
    let mut recipe = recipe.clone();
    for (_, forget) in &CHECKPOINTS[..=checkpoint] {
        recipe.levels.iter_mut().for_each(forget);
    }
    recipe
}

impl Memory {
    /// Notes `draft`, if `stage`, which is about to run, is a checkpoint.
    pub fn keep(&self, stage: &str, draft: &Draft) {
        let is_wanted = draft.attempt == 0
            && has_anchors(draft.recipe, draft.coord)
            && draft.field.chunks.len() * draft.recipe.levels.len() <= MOST_CHUNKS;
        if let Some(checkpoint) = CHECKPOINTS.iter().position(|known| known.0 == stage && is_wanted)
            && let Ok(mut kept) = self.0.lock()
        {
            kept.insert(
                (draft.coord, checkpoint),
                (read_before(checkpoint, draft.recipe), Draft { recipe: &NO_RECIPE, ..draft.clone() }),
            );
        }
    }

    /// The latest stage from which `blank` can carry on, with the draft to carry on from.
    pub fn recall<'a>(&self, blank: &Draft<'a>) -> Option<(&'static str, Draft<'a>)> {
        let kept = self.0.lock().ok().filter(|_| blank.attempt == 0)?;
        (0..CHECKPOINTS.len()).find_map(|checkpoint| {
            let (read, draft) = kept.get(&(blank.coord, checkpoint))?;
            let is_same =
                draft.world_seed == blank.world_seed && *read == read_before(checkpoint, blank.recipe);
            is_same.then(|| (CHECKPOINTS[checkpoint].0, Draft { recipe: blank.recipe, ..draft.clone() }))
        })
    }
}

impl std::fmt::Debug for Memory {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Memory")
    }
}
