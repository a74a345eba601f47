//! What a cave is generated from.

use std::sync::Arc;

use bevy::prelude::*;
use caves_core::{CaveWorld, Generator, Pipeline, Recipe, RecipeError};

use super::revision::Revised;
use crate::cave::{Cave, RecipeAsset};

/// A [`Cave`] as it stood at one moment, with its recipe's file read.
#[derive(Clone)]
pub(crate) struct Blueprint {
    pub seed: u64,
    pub recipe: Recipe,
    pub pipeline: Option<Arc<Pipeline>>,
}

impl Blueprint {
    pub fn new(cave: &Cave, recipe: &Recipe) -> Self {
        Self { seed: cave.seed, recipe: recipe.clone(), pipeline: cave.pipeline.clone() }
    }

    pub fn of_world(world: &CaveWorld, pipeline: Option<Arc<Pipeline>>) -> Self {
        Self { seed: world.generator().seed().0, recipe: world.generator().recipe().clone(), pipeline }
    }

    /// Whether `cave` differs from it in nothing but its recipe, if in that.
    pub fn shares_seed_and_stages(&self, cave: &Cave) -> bool {
        let address = |pipeline: &Option<Arc<Pipeline>>| pipeline.as_ref().map(Arc::as_ptr);
        self.seed == cave.seed && address(&self.pipeline) == address(&cave.pipeline)
    }

    pub fn describes(&self, cave: &Cave, recipe: &Recipe) -> bool {
        self.shares_seed_and_stages(cave) && self.recipe == *recipe
    }

    /// If only the recipe has changed since `previous`, the generator reuses what work it can.
    pub fn generator(&self, previous: Option<&Generator>) -> Result<Generator, RecipeError> {
        let generator = Generator::new(&self.recipe, self.seed)?;
        let tuned =
            previous.filter(|old| old.seed() == generator.seed() && old.recipe() != generator.recipe());
        Ok(match (self.pipeline.as_deref(), tuned) {
            (Some(pipeline), _) => generator.with_pipeline(pipeline.clone()),
            (None, Some(tuned)) => generator.remembering(tuned),
            (None, None) => generator,
        })
    }

    /// Makes `cave` describe a world that was loaded, so that it is not generated over. What the game has
    /// `revised` since it asked for the load is kept: it is the later wish.
    pub(super) fn adopt(
        world: &CaveWorld,
        cave: &mut Cave,
        pipeline: Option<Arc<Pipeline>>,
        revised: Revised,
        assets: Option<&Assets<RecipeAsset>>,
    ) -> Self {
        let mut adopted = Self::of_world(world, pipeline);
        let own = cave.recipe.get(assets);
        let is_valid = own.is_none_or(|own| own.validate().is_ok());
        match own.filter(|own| is_valid && (*own).clone().resolved() == adopted.recipe) {
            // Its own is kept if it says the same, so that a file stays watched.
            Some(own) => adopted.recipe = own.clone(),
            None if is_valid && revised.recipe => {}
            None => cave.recipe = adopted.recipe.clone().into(),
        }
        if !revised.seed {
            cave.seed = adopted.seed;
        }
        adopted
    }
}
