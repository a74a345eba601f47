//! Questions about biomes and landmarks, in world space. None needs a sector to be loaded.

use bevy::prelude::*;
use caves_core::{BiomeRecipe, Generator, Landmark};

use super::Caves;

/// Where a landmark is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CaveLandmark {
    /// The cave.
    pub cave: Entity,
    /// Its middle, a little above its floor, in world space.
    pub position: Vec3,
    /// From where the search began, in metres.
    pub distance: f32,
    /// Its name, shape and water, in the cave's own frame.
    pub landmark: Landmark,
}

impl Caves<'_, '_> {
    /// The biome that `position` is in. `None` outside every cave, and where its cave has no biome.
    pub fn biome_at(&self, position: Vec3) -> Option<&BiomeRecipe> {
        let (_, cave) = self.at(position)?;
        cave.biome_at(cave.to_cave(position))
    }

    /// The biomes that mingle at `position`, each with its share from 0 to 1. The shares change smoothly
    /// across a border, so fog and music can be faded by them.
    pub fn biome_shares(&self, position: Vec3) -> Vec<(&BiomeRecipe, f32)> {
        self.at(position)
            .map_or_else(Vec::new, |(_, cave)| cave.generator().biome_shares(cave.to_cave(position)))
    }

    /// The landmark whose middle is nearest to `position`, in any cave. Nothing is generated to find it.
    pub fn nearest_landmark(&self, position: Vec3) -> Option<CaveLandmark> {
        self.nearest_found(position, Generator::nearest_landmark)
    }

    /// As [`nearest_landmark`](Self::nearest_landmark), of those called `name`.
    pub fn nearest_landmark_named(&self, position: Vec3, name: &str) -> Option<CaveLandmark> {
        self.nearest_found(position, |generator, position| generator.nearest_landmark_named(position, name))
    }

    /// `search` works in each cave's own frame.
    fn nearest_found(
        &self,
        from: Vec3,
        search: impl Fn(&Generator, Vec3) -> Option<Landmark>,
    ) -> Option<CaveLandmark> {
        let found = self.placed().filter_map(|(entity, cave)| {
            let landmark = search(cave.generator(), cave.to_cave(from))?;
            let position = cave.to_world(landmark.position);
            Some(CaveLandmark { cave: entity, position, distance: position.distance(from), landmark })
        });
        found.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}
