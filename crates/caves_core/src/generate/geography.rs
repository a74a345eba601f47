//! Questions about biomes and landmarks, which need no sector to be made.

use glam::Vec3;

use super::Generator;
use crate::{
    geography::{BiomeMap, Landmark, Plots},
    recipe::BiomeRecipe,
};

impl Generator {
    /// The biome that `position` is in. `None` outside the cave, and at a depth where no biome is found.
    pub fn biome_at(&self, position: Vec3) -> Option<&BiomeRecipe> {
        let (map, position) = self.biome_map(position)?;
        self.recipe.biomes().get(map.prevailing(position))
    }

    /// The biomes that mingle at `position`, each with its share from 0 to 1, in the recipe's order. The
    /// shares change smoothly across a border, so fog and music can be faded by them.
    pub fn biome_shares(&self, position: Vec3) -> Vec<(&BiomeRecipe, f32)> {
        let shares = self.biome_map(position).into_iter().flat_map(|(map, position)| map.shares_at(position));
        shares.filter_map(|(biome, share)| Some((self.recipe.biomes().get(biome)?, share))).collect()
    }

    /// The landmark whose middle is nearest to `position`.
    pub fn nearest_landmark(&self, position: Vec3) -> Option<Landmark> {
        self.plots(position)?.nearest(position, |_| true)
    }

    /// As [`nearest_landmark`](Self::nearest_landmark), of those called `name`. It looks as far as 64 times
    /// the [`landmark_spacing`](crate::Geography::landmark_spacing).
    pub fn nearest_landmark_named(&self, position: Vec3, name: &str) -> Option<Landmark> {
        self.plots(position)?.nearest(position, |own| own == name)
    }

    /// The landmarks whose middles are within `radius` metres, nearest first. It looks as far as
    /// [`nearest_landmark_named`](Self::nearest_landmark_named) does.
    pub fn landmarks_within(&self, position: Vec3, radius: f32) -> Vec<Landmark> {
        self.plots(position).map_or_else(Vec::new, |plots| plots.within(position, radius))
    }

    /// The map round `position`, and where that is in its frame.
    fn biome_map(&self, position: Vec3) -> Option<(BiomeMap, Vec3)> {
        let sector = self.grid().sector_at(position);
        self.check_sector(sector).ok()?;
        Some((BiomeMap::new(&self.recipe, self.seed, sector)?, position - self.grid().level_origin(sector)))
    }

    fn plots(&self, position: Vec3) -> Option<Plots<'_>> {
        Plots::new(&self.recipe, self.seed).filter(|_| position.is_finite())
    }
}
