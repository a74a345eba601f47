//! What a game's director asks: where to put things near a player, and what can be heard.

use caves_seed::Seed;
use glam::Vec3;

use super::CaveWorld;
use crate::{
    navigate::Spot,
    query::{self, Sound, Vicinity},
    recipe::Placement,
    setting::RecipeError,
};

impl CaveWorld {
    /// As [`find_spots`](Self::find_spots), in a [`Vicinity`]. Its time depends on the vicinity's distances,
    /// and not on the size of the cave. Where over 200,000 samples of wall are in range, not all are tried.
    ///
    /// There are none if an agent must travel, and has no room or footing at the centre. A placement with
    /// `reachable_by` is refused, since that searches the whole cave.
    pub fn find_spots_near(
        &self,
        vicinity: &Vicinity,
        place: &Placement,
        count: usize,
        seed: impl Into<Seed>,
    ) -> Result<Vec<Spot>, RecipeError> {
        query::spots_near(&self.store, vicinity, place, count, seed.into())
    }

    /// The metres of rock on the straight line between two points. What is not loaded is rock. The air of a
    /// sealed cave is not, nor is space outside the cave.
    ///
    /// A line that runs through more than 8,192 voxels of the cave is refused.
    pub fn rock_between(&self, from: Vec3, to: Vec3) -> Result<f32, RecipeError> {
        query::rock_between(&self.store, from, to)
    }

    /// How a sound gets from `source` to `listener` through the air, and through any liquid. `None` if no way
    /// is within `max_distance` metres, which may be up to 512 voxels, or if an end is over a voxel deep in rock.
    pub fn sound_path(
        &self,
        source: Vec3,
        listener: Vec3,
        max_distance: f32,
    ) -> Result<Option<Sound>, RecipeError> {
        query::sound_path(&self.store, source, listener, max_distance)
    }
}
