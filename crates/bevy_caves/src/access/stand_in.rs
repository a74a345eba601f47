//! Finishing a save whose cave was still on its way when it was despawned, or when the app ended.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard},
};

use bevy::prelude::*;
use caves_core::{Author, CaveWorld, Edit, EditError, Pipeline};

use super::{
    requests::Save,
    writer::{Contents, Writer},
};
use crate::{
    cave::{CaveError, LoadedCave},
    lifecycle::{Blueprint, Generation, Replacement, load_first_sector},
};

/// A copy of a cave that needs no entity. It goes through the requests that came before a save, on the
/// thread that writes it. Clones are the same copy.
#[derive(Clone, Default)]
pub(super) struct StandIn(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    world: Option<CaveWorld>,
    blueprint: Option<Blueprint>,
    pipeline: Option<Arc<Pipeline>>,
    /// The files that have failed to load since the cave was last replaced.
    unread: Vec<PathBuf>,
}

impl State {
    fn generate(&self) -> Result<CaveWorld, CaveError> {
        let mut world = CaveWorld::new(self.blueprint.as_ref().ok_or(CaveError::NotReady)?.generator(None)?);
        load_first_sector(&mut world);
        Ok(world)
    }

    fn world(&mut self) -> Result<&mut CaveWorld, CaveError> {
        let world = self.world.take().map_or_else(|| self.generate(), Ok)?;
        Ok(self.world.insert(world))
    }
}

impl StandIn {
    pub fn new(generation: &Generation, loaded: Option<&LoadedCave>) -> Self {
        Self(Arc::new(Mutex::new(State {
            world: loaded.map(|loaded| loaded.world.clone()),
            blueprint: generation.blueprint().cloned(),
            pipeline: generation.pipeline.clone(),
            unread: Vec::new(),
        })))
    }

    fn lock(&self) -> Result<MutexGuard<'_, State>, CaveError> {
        self.0.lock().map_err(|_| CaveError::Panicked)
    }

    pub fn replace(&self, replacement: &Replacement) {
        let Ok(mut state) = self.lock() else { return };
        let result = match replacement {
            Replacement::Load(source) => source.open(state.pipeline.as_deref()),
            Replacement::Reset => state.generate(),
        };
        match result {
            Ok(world) => {
                state.blueprint = Some(Blueprint::of_world(&world, state.pipeline.clone()));
                state.world = Some(world);
                state.unread.clear();
            }
            Err(error) => state.unread.extend(replacement.unread_file(&error)),
        }
    }

    pub fn edit(&self, author: Author, edit: impl FnOnce(&CaveWorld) -> Result<Edit, EditError>) {
        // An edit that is refused leaves the cave as it was, and the game has been told that it is gone.
        _ = self.lock().and_then(|mut state| {
            let world = state.world()?;
            Ok(world.publish_as(author, &edit(world)?)?)
        });
    }

    pub fn save(self, writer: &mut Writer, cave: Entity, Save { path, mut unread, .. }: Save) {
        writer.save(cave, path, move || {
            let mut state = self.lock()?;
            unread.extend_from_slice(&state.unread);
            Ok(Contents { world: state.world()?.clone(), unread })
        });
    }
}
