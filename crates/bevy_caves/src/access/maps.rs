//! The map of what has been seen, in world space.

use bevy::prelude::*;

use super::Caves;

impl Caves<'_, '_> {
    /// Adds to the map, at once, all that `eye` has a line of sight to within `radius` metres, as a flare or a
    /// probe would. For a player, a [`CaveExplorer`](crate::CaveExplorer) spreads the work over frames.
    pub fn explore(&mut self, eye: Vec3, radius: f32) {
        for (_, mut cave) in &mut self.loaded {
            let cave = cave.bypass_change_detection();
            cave.world.explore(cave.frame.local(eye), radius / cave.frame.scale);
        }
    }

    /// Whether `position`, in the air or on a wall, is on the map of a cave.
    pub fn has_seen(&self, position: Vec3) -> bool {
        self.placed().any(|(_, cave)| cave.has_seen(cave.to_cave(position)))
    }

    /// Empties a cave's map. A player who joins from another's save calls it on
    /// [`CaveReady`](crate::CaveReady). It gives false, and does nothing, if the cave is not ready.
    pub fn forget_map(&mut self, cave: Entity) -> bool {
        self.loaded.get_mut(cave).map(|(_, mut loaded)| loaded.world.forget_map()).is_ok()
    }
}
