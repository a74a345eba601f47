//! What stages know of biomes and landmarks.

use glam::Vec3;

use super::{Draft, reading::Setting};
use crate::{
    geography::{BiomeMap, Landmark},
    recipe::{Biome, BiomeRecipe},
    space::{GridBox, Points},
};

/// The samples between the points at which a sector is searched for biomes.
const SEARCH_STRIDE: i32 = 16;

/// A setting that each biome has its own of. With no biomes there is just the level's.
pub(crate) struct ByBiome<T> {
    map: Option<BiomeMap>,
    /// In the order of the recipe's biomes, and then for where there is none.
    values: Vec<T>,
    samples: GridBox,
    voxel_size: f32,
}

impl<T> ByBiome<T> {
    /// The settings of the biomes that the sector has more than a sliver of, each with its number.
    pub fn present(&self) -> Vec<(usize, &T)> {
        let Some(map) = &self.map else { return vec![(0, &self.values[0])] };
        let area =
            GridBox { min: self.samples.min / SEARCH_STRIDE, max: (self.samples.max + 1) / SEARCH_STRIDE };
        let points: Vec<Vec3> = area.iter().map(|point| (point * SEARCH_STRIDE).as_vec3()).collect();
        map.shares(&Points::of(&points))
            .iter()
            .map(|share| (share.biome, &self.values[share.biome]))
            .collect()
    }

    /// The number of the biome whose rock is at each of `positions`, which are in the level's frame.
    pub fn numbers_at(&self, positions: impl ExactSizeIterator<Item = Vec3>) -> Vec<usize> {
        let Some(map) = self.map.as_ref().filter(|_| positions.len() > 0) else {
            return vec![0; positions.len()];
        };
        let samples: Vec<Vec3> = positions.map(|position| position / self.voxel_size).collect();
        map.patches(&Points::of(&samples)).biomes
    }

    /// The setting at each of `positions`.
    pub fn at(&self, positions: impl ExactSizeIterator<Item = Vec3>) -> Vec<&T> {
        self.numbers_at(positions).into_iter().map(|number| &self.values[number]).collect()
    }
}

impl<'a> Draft<'a> {
    /// The biome that `position` is in, if any.
    pub fn biome_at(&self, position: Vec3) -> Option<&'a BiomeRecipe> {
        let number = self.biome_map().filter(|_| self.is_near(position))?.prevailing(position);
        self.recipe().biomes().get(number)
    }

    /// The landmarks that shape some of this sector, in its level's frame.
    pub fn landmarks(&self) -> &[Landmark] {
        &self.landmarks
    }

    /// Whether `position` is in this sector or one next to it.
    fn is_near(&self, position: Vec3) -> bool {
        let (min, max) = self.bounds();
        position.cmpge(2.0 * min - max).all() && position.cmple(2.0 * max - min).all()
    }

    pub(crate) fn biome_map(&self) -> Option<BiomeMap> {
        let seed = self.world_seed;
        self.read(move |recipe, coord| BiomeMap::new(recipe, seed, coord))
    }

    /// What `get` makes of each biome and this sector's level, as in `own.dripstone.or(level.dripstone)`.
    pub(crate) fn by_biome<T: Setting>(&self, get: fn(&BiomeRecipe, Biome) -> T) -> ByBiome<T> {
        ByBiome {
            map: self.biome_map(),
            values: self.read(move |recipe, coord| recipe.by_biome(coord, get)),
            samples: self.field.sample_box(),
            voxel_size: self.voxel_size,
        }
    }
}
