//! The rock and the deposits that biomes add to a level's.

use super::{layers::Layers, reading::named};
use crate::{
    geography::BiomeMap,
    recipe::BiomeRecipe,
    space::{Points, SectorCoord},
    store::Store,
};

/// The biomes that change what some points are made of.
#[derive(Default)]
pub(super) struct BiomeRocks<'a> {
    /// Each with how far every point is from it: in metres, and negative inside.
    pub found: Vec<(&'a BiomeRecipe, Vec<f32>)>,
}

/// The names of the materials that any biome has.
pub(super) fn materials(store: &Store) -> impl Iterator<Item = &str> {
    store.generator.recipe().biomes().iter().flat_map(BiomeRecipe::materials)
}

impl<'a> BiomeRocks<'a> {
    /// `points` are in samples, in the frame of the level of `sector`.
    pub fn at(store: &'a Store, sector: SectorCoord, points: &Points) -> Self {
        let recipe = store.generator.recipe();
        let map = materials(store).next().and_then(|_| BiomeMap::new(recipe, store.generator.seed(), sector));
        let Some(patches) = map.map(|map| map.patches(points)) else { return Self::default() };
        let found = recipe.biomes().iter().enumerate().filter(|(number, _)| patches.biomes.contains(number));
        Self { found: found.map(|(number, biome)| (biome, patches.distances(number))).collect() }
    }

    pub fn overlay_rock(&self, store: &Store, layers: &mut Layers) {
        for (biome, distances) in &self.found {
            biome.rock.iter().for_each(|rock| layers.overlay(named(store, rock), distances));
        }
    }
}
