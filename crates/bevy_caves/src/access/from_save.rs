//! Spawning a cave from a save.

use std::sync::Arc;

use bevy::prelude::*;

use super::{Caves, requests::Action};
use crate::{
    cave::Cave,
    lifecycle::{Replacement, Source},
};

/// Spawns a cave from a save, with no other generated first, and then removes itself.
///
/// [`CaveReady`](crate::CaveReady) follows, and the entity's [`Cave`] takes the saved seed and recipe. After
/// a [`CaveFailed`](crate::CaveFailed) the entity stays empty until you load, reset or change its `Cave`.
/// If the save was made with stages of your own, spawn it beside a `Cave` that has them.
#[derive(Component, Clone, Reflect)]
#[reflect(Component, opaque)]
#[require(Cave)]
pub struct FromSave(Source);

impl FromSave {
    /// From a file, once the saves already asked for are written.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn file(path: impl Into<std::path::PathBuf>) -> Self {
        Self(Source::File(path.into().into()))
    }

    /// From what [`Caves::to_bytes`] gave.
    pub fn bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self(Source::Bytes(Arc::new(bytes.into())))
    }
}

pub(super) fn request_load(inserted: On<Insert, FromSave>, saves: Query<&FromSave>, mut caves: Caves) {
    let cave = inserted.entity;
    let Ok(FromSave(source)) = saves.get(cave) else { return };
    let replacement = Replacement::Load(source.clone());
    if caves.work.get_mut(cave).is_ok_and(|(mut generation, _)| generation.skip_first()) {
        // Requests made since `Commands::spawn` reached the queue before this one.
        caves.requests.push_first(cave, Action::Replace { replacement, has_begun: false });
    } else {
        caves.ask_for(cave, replacement);
    }
    caves.commands.entity(cave).try_remove::<FromSave>();
}
