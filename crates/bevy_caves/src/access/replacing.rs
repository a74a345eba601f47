//! Asking for another cave, or for more of this one.

use std::sync::Arc;

use bevy::prelude::*;
use caves_core::CaveWorld;

use super::{Caves, requests::Action};
use crate::{
    cave::{CaveError, CaveFailed},
    lifecycle::{Replacement, Source},
};

impl Caves<'_, '_> {
    /// Replaces a cave with the one in `bytes`, and its [`Cave`](crate::Cave) takes that seed and recipe.
    /// [`CaveReady`](crate::CaveReady) or [`CaveFailed`] follows.
    pub fn load_bytes(&mut self, cave: Entity, bytes: Vec<u8>) {
        self.ask_for(cave, Replacement::Load(Source::Bytes(Arc::new(bytes))));
    }

    /// As [`load_bytes`](Self::load_bytes), from a file, once the saves already asked for are written.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn load(&mut self, cave: Entity, path: impl Into<std::path::PathBuf>) {
        self.ask_for(cave, Replacement::Load(Source::File(path.into().into())));
    }

    /// Swaps in a world made elsewhere, as [`load_bytes`](Self::load_bytes) does with a save.
    pub fn replace(&mut self, cave: Entity, world: CaveWorld) {
        self.ask_for(cave, Replacement::Load(Source::World(Arc::new(world))));
    }

    /// Generates a cave again, dropping every edit. [`CaveReady`](crate::CaveReady) or [`CaveFailed`] follows.
    pub fn reset(&mut self, cave: Entity) {
        self.ask_for(cave, Replacement::Reset);
    }

    pub(super) fn ask_for(&mut self, cave: Entity, replacement: Replacement) {
        if self.requests.make_room(cave) {
            self.commands.trigger(CaveFailed { entity: cave, error: CaveError::Superseded });
        }
        self.requests.push(cave, Action::Replace { replacement, has_begun: false });
    }

    /// Loads a level before any viewer comes near it, counting from 0 at the top, and keeps it loaded.
    /// [`CaveProgress`](crate::CaveProgress) follows it from the next frame. If the cave has no such
    /// level, [`CaveFailed`] says so.
    pub fn load_level(&mut self, cave: Entity, level: u8) {
        self.requests.push(cave, Action::LoadLevel(level));
    }

    /// Whether a new cave is on its way for this entity.
    pub fn is_generating(&self, cave: Entity) -> bool {
        self.work.get(cave).is_ok_and(|(generation, _)| generation.is_busy())
            || self.requests.will_replace(cave)
    }

    /// For tools: draws the sectors that `preview` has loaded in place of the cave's own, until it is
    /// `None` again or the cave is replaced. Saves, edits, queries and colliders keep to the real cave.
    ///
    /// Gives false, and does nothing, if the cave is not ready or has another scale than the preview.
    pub fn preview(&mut self, cave: Entity, preview: Option<CaveWorld>) -> bool {
        let Ok((_, mut loaded)) = self.loaded.get_mut(cave) else { return false };
        let fits = preview.as_ref().is_none_or(|preview| preview.grid() == loaded.grid());
        if fits && (preview.is_some() || loaded.has_preview()) {
            (loaded.preview, loaded.has_new_preview) = (preview, true);
        }
        fits
    }
}
