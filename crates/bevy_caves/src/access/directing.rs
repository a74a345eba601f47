//! What a game's director asks, in world space.

use bevy::prelude::*;
use caves_core::{Placement, RecipeError, Seed, Sound, Vicinity, navigate::Spot};

use super::Caves;

impl Caves<'_, '_> {
    /// As [`find_spots`](Self::find_spots), in a [`Vicinity`], in a time that does not depend on the size of
    /// the cave. The vicinity's points and lengths are in world space. The sizes of its agent, and those in
    /// `place`, are in the cave's own frame, and so are the values in an error.
    pub fn find_spots_near(
        &self,
        cave: Entity,
        vicinity: &Vicinity,
        place: &Placement,
        count: usize,
        seed: impl Into<Seed>,
    ) -> Result<Vec<Spot>, RecipeError> {
        let Some(cave) = self.get(cave).filter(|cave| cave.frame.has_size()) else { return Ok(Vec::new()) };
        let (mut local, scale) = (vicinity.clone(), cave.frame.scale);
        let scaled = |(least, most): (f32, f32)| (least / scale, most / scale);
        local.eyes.iter_mut().chain([&mut local.center]).for_each(|point| *point = cave.to_cave(*point));
        (local.distance, local.height) = (scaled(local.distance), local.height / scale);
        local.travel.iter_mut().for_each(|travel| travel.distance = scaled(travel.distance));
        let spots = cave.find_spots_near(&local, place, count, seed)?;
        Ok(spots.into_iter().map(|spot| cave.spot_to_world(spot)).collect())
    }

    /// The metres of rock on the straight line between two points, summed over every cave. What is not loaded
    /// is rock. A line through more than 8,192 voxels of one cave is refused.
    pub fn rock_between(&self, from: Vec3, to: Vec3) -> Result<f32, RecipeError> {
        self.placed().try_fold(0.0, |metres, (_, cave)| {
            Ok(metres + cave.rock_between(cave.to_cave(from), cave.to_cave(to))? * cave.frame.scale)
        })
    }

    /// How a sound gets from `source` to `listener` through the air of the listener's cave, or else the
    /// source's. `None` if no way is within `max_distance` metres, which may be up to 512 voxels, or if
    /// neither is in a cave.
    pub fn sound_path(
        &self,
        source: Vec3,
        listener: Vec3,
        max_distance: f32,
    ) -> Result<Option<Sound>, RecipeError> {
        let Some((_, cave)) = self.at(listener).or_else(|| self.at(source)) else { return Ok(None) };
        let (turn, scale) = (cave.frame.rotation, cave.frame.scale);
        let mut sound =
            cave.sound_path(cave.to_cave(source), cave.to_cave(listener), max_distance / scale)?;
        if let Some(sound) = &mut sound {
            (sound.distance, sound.direction) = (sound.distance * scale, turn * sound.direction);
        }
        Ok(sound)
    }
}
