//! Biomes and landmarks. The [`Generator`](crate::Generator) answers these and more, loaded or not.

use glam::Vec3;

use super::CaveWorld;
use crate::{geography::Landmark, recipe::BiomeRecipe};

impl CaveWorld {
    /// The biome that `position` is in, whether or not its sector is loaded. `None` outside the cave, and at
    /// a depth where no biome is found.
    pub fn biome_at(&self, position: Vec3) -> Option<&BiomeRecipe> {
        self.generator().biome_at(position)
    }

    /// The landmark whose middle is nearest to `position`. Nothing is generated to find it.
    pub fn nearest_landmark(&self, position: Vec3) -> Option<Landmark> {
        self.generator().nearest_landmark(position)
    }
}
