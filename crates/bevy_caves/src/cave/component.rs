//! What to generate, and how far that has got.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use caves_core::{Pipeline, Recipe, Seed};

use super::{CaveView, RecipeAsset, Viewers};

/// A cave. It hangs below its `Transform`, which may move, turn and scale it evenly. Its chunks, veins,
/// props and colliders are its children.
///
/// Changing the seed, the recipe or the recipe's file makes a new cave. The old one stays until that
/// is ready, or for good if the new recipe is refused. A change of palettes or colours alone keeps the cave,
/// with every edit.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform, CaveProgress, CaveView, Viewers)]
#[cfg_attr(feature = "render", require(Visibility))]
pub struct Cave {
    /// The world seed.
    pub seed: u64,
    /// Everything else about it.
    #[reflect(ignore, clone)]
    pub recipe: CaveRecipe,
    /// Its stages, if they are not the built-in ones.
    #[reflect(ignore, clone)]
    pub pipeline: Option<Arc<Pipeline>>,
}

impl Cave {
    /// The default cave for a number, or for any text.
    pub fn new(seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into().0, ..default() }
    }

    /// The same seed with a [`Recipe`], or a handle to a `.cave.ron` file.
    #[must_use]
    pub fn with_recipe(self, recipe: impl Into<CaveRecipe>) -> Self {
        Self { recipe: recipe.into(), ..self }
    }

    /// The same cave with your own stages.
    #[must_use]
    pub fn with_pipeline(self, pipeline: Pipeline) -> Self {
        Self { pipeline: Some(Arc::new(pipeline)), ..self }
    }
}

/// Where a cave's recipe comes from.
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "a cave has one, and games match on it")]
pub enum CaveRecipe {
    /// From code.
    Value(Recipe),
    /// From a file, which is watched if Bevy's `file_watcher` feature is on.
    Asset(Handle<RecipeAsset>),
}

impl CaveRecipe {
    /// The recipe itself, unless its file is not loaded.
    pub fn get<'a>(&'a self, assets: Option<&'a Assets<RecipeAsset>>) -> Option<&'a Recipe> {
        match self {
            Self::Value(recipe) => Some(recipe),
            Self::Asset(handle) => assets?.get(handle).map(|asset| &asset.0),
        }
    }
}

impl Default for CaveRecipe {
    fn default() -> Self {
        Recipe::default().into()
    }
}

impl From<Recipe> for CaveRecipe {
    fn from(recipe: Recipe) -> Self {
        Self::Value(recipe)
    }
}

impl From<Handle<RecipeAsset>> for CaveRecipe {
    fn from(handle: Handle<RecipeAsset>) -> Self {
        Self::Asset(handle)
    }
}

/// How far a cave has got, for a loading screen.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct CaveProgress {
    /// From 0 to 1. It falls again while a new cave, a level or a viewer's surroundings are loading.
    pub fraction: f32,
    /// Why the present recipe, or the save that the cave was spawned from, is refused, if it is.
    pub error: Option<String>,
    /// How long the last cave took, from seed to meshes.
    pub generation_time: Duration,
}

impl CaveProgress {
    /// Whether everything that is wanted is there.
    pub fn is_done(&self) -> bool {
        self.fraction >= 1.0
    }
}
