//! The system parameter through which a game edits and queries its caves.

use bevy::{ecs::system::SystemParam, prelude::*};
use caves_core::Author;

use super::{edit_events::EditEvents, requests::Requests};
use crate::{
    cave::LoadedCave,
    entities::FixtureEntities,
    lifecycle::Generation,
    light::FloodedLight,
    streaming::{HeldSectors, Streaming},
};

/// Edits and queries for every cave that is ready, in world space.
///
/// An edit changes the cave at once, so later queries see it. Meshes and colliders follow later in
/// the same frame. It conflicts with no query of a game's own.
///
/// World space is as it was in the last `PostUpdate`: a cave that has been moved since is still where it was.
///
/// A method that names a cave may be called at any time, even on an entity that `Commands` has not spawned
/// yet. Such requests are carried out in order, and an event reports any that fails.
#[derive(SystemParam)]
pub struct Caves<'w, 's> {
    pub(super) commands: Commands<'w, 's>,
    pub(super) loaded: Query<'w, 's, (Entity, &'static mut LoadedCave)>,
    pub(super) fixtures: Query<'w, 's, &'static mut FixtureEntities>,
    pub(super) streaming: Query<'w, 's, &'static mut Streaming>,
    pub(super) work: Query<'w, 's, (&'static mut Generation, &'static mut HeldSectors)>,
    pub(super) lights: Query<'w, 's, &'static FloodedLight>,
    pub(super) requests: ResMut<'w, Requests>,
    pub(super) edit_events: ResMut<'w, EditEvents>,
    #[cfg(any(feature = "rapier", feature = "avian"))]
    pub(super) tiles: Query<'w, 's, &'static crate::colliders::TilePlace>,
    /// Who the next edit is made by.
    pub(super) author: Local<'s, Author>,
}

impl Caves<'_, '_> {
    /// A cave's data, once it is ready.
    pub fn get(&self, cave: Entity) -> Option<&LoadedCave> {
        self.loaded.get(cave).ok().map(|(_, loaded)| loaded)
    }

    /// Every cave that is ready.
    pub fn iter(&self) -> impl Iterator<Item = (Entity, &LoadedCave)> {
        self.loaded.iter()
    }

    /// Those that take up room in the world.
    pub(super) fn placed(&self) -> impl Iterator<Item = (Entity, &LoadedCave)> {
        self.iter().filter(|(_, cave)| cave.frame.has_size())
    }

    /// The cave whose bounds hold `position`. Of several, one that has air there.
    pub fn at(&self, position: Vec3) -> Option<(Entity, &LoadedCave)> {
        LoadedCave::holding(self.iter(), position)
    }
}
