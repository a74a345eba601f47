//! Saving and loading, off the frame.

use bevy::prelude::*;
use caves_core::{CaveWorld, save::Form};

use crate::Caves;

impl Caves<'_, '_> {
    /// A cave as bytes, for a game's own save file or for a player who joins. `None` until it is ready.
    /// To keep the work off the frame, clone the [`CaveWorld`], which is cheap, and call
    /// [`to_bytes`](CaveWorld::to_bytes) in a task.
    pub fn to_bytes(&self, cave: Entity, form: Form) -> Option<Vec<u8>> {
        Some(self.get(cave)?.to_bytes(form))
    }

    /// Replaces a cave with the one in `bytes`, and its [`Cave`](crate::Cave) takes that seed and recipe.
    /// [`CaveReady`](crate::CaveReady) or [`CaveFailed`](crate::CaveFailed) follows.
    pub fn load_bytes(&mut self, cave: Entity, bytes: Vec<u8>) {
        self.replace_from(
            cave,
            Box::new(move |pipeline| {
                CaveWorld::from_bytes(&bytes, pipeline).map_err(|error| error.to_string())
            }),
        );
    }
}
