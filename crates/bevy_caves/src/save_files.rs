//! Save files. They are written in the order asked, on threads of their own, so that neither a
//! despawn nor the end of the app cuts one short.

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use bevy::prelude::*;
use caves_core::{CaveWorld, save::Form};

use crate::{CaveSaveFailed, CaveSaved, Caves};

type Verdict = Arc<OnceLock<Result<(), String>>>;

/// The saves that have not been announced, oldest first.
#[derive(Resource, Default)]
pub(crate) struct Writing(Vec<(Entity, PathBuf, Verdict)>);

impl Writing {
    /// Blocks, when it is called, until every save asked for so far is done.
    fn waiter(&self) -> impl FnOnce() + use<> {
        let last = self.0.last().map(|save| save.2.clone());
        move || _ = last.as_deref().map(OnceLock::wait)
    }
}

impl Drop for Writing {
    fn drop(&mut self) {
        self.waiter()();
    }
}

impl Caves<'_, '_> {
    /// Writes a durable save of the cave as it is now, whole or not at all, making its folder if need
    /// be. [`CaveSaved`] or [`CaveSaveFailed`] follows.
    pub fn save(&mut self, cave: Entity, path: impl Into<PathBuf>) {
        let (path, snapshot) = (path.into(), self.get(cave).map(|cave| cave.world.clone()));
        let (verdict, wait) = (Verdict::default(), self.writing.waiter());
        self.writing.0.push((cave, path.clone(), verdict.clone()));
        std::thread::spawn(move || {
            wait();
            verdict.get_or_init(|| {
                let snapshot = snapshot.ok_or("the cave is not ready")?;
                let folder = path.parent().unwrap_or(&path);
                std::fs::create_dir_all(folder)
                    .map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
                snapshot.to_file(&path, Form::Durable).map_err(|error| error.to_string())
            });
        });
    }

    /// As [`load_bytes`](Self::load_bytes), from a file, once the saves already asked for are written.
    pub fn load(&mut self, cave: Entity, path: impl Into<PathBuf>) {
        let (path, wait) = (path.into(), self.writing.waiter());
        self.replace_from(
            cave,
            Box::new(move |pipeline| {
                wait();
                CaveWorld::from_file(path, pipeline).map_err(|error| error.to_string())
            }),
        );
    }
}

pub(crate) fn announce(mut commands: Commands, mut writing: ResMut<Writing>) {
    for (entity, path, verdict) in writing.0.extract_if(.., |save| save.2.get().is_some()) {
        match verdict.wait().clone() {
            Ok(()) => commands.trigger(CaveSaved { entity, path }),
            Err(error) => {
                error!("cave {entity}: {error}");
                commands.trigger(CaveSaveFailed { entity, path, error });
            }
        }
    }
}
