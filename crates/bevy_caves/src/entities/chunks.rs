//! The entities of the chunks that are shown.

use bevy::{platform::collections::HashMap, prelude::*};
use caves_core::ChunkCoord;

use crate::{
    cave::{CavePart, LoadedCave},
    changes::{CaveChanged, Change},
};

/// A chunk that is shown: a child of its cave. With `render` it has a `Mesh3d` whenever it has a wall.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, opaque)]
#[cfg_attr(feature = "render", require(Visibility))]
pub struct CaveChunk {
    /// Which chunk it is.
    pub coord: ChunkCoord,
}

#[derive(Component, Default)]
pub(crate) struct ChunkEntities(HashMap<ChunkCoord, Entity>);

#[cfg(feature = "render")]
impl ChunkEntities {
    pub fn get(&self, chunk: ChunkCoord) -> Option<Entity> {
        self.0.get(&chunk).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (ChunkCoord, Entity)> {
        self.0.iter().map(|(&chunk, &entity)| (chunk, entity))
    }
}

pub(crate) fn spawn_chunks(
    mut commands: Commands,
    mut changes: MessageReader<CaveChanged>,
    mut caves: Query<(&LoadedCave, &mut ChunkEntities)>,
) {
    for changed in changes.read() {
        let Ok((cave, mut entities)) = caves.get_mut(changed.cave) else { continue };
        match changed.change {
            Change::ChunkShown { chunk } => {
                let corner = Transform::from_translation(cave.grid().position(chunk.samples().min));
                let parts = (CaveChunk { coord: chunk }, cave.frame.child(changed.cave, corner));
                entities
                    .0
                    .insert(chunk, CavePart::reserve(&mut commands, changed.cave).try_insert(parts).id());
            }
            Change::ChunkHidden { chunk } => {
                if let Some(entity) = entities.0.remove(&chunk) {
                    commands.entity(entity).try_despawn();
                }
            }
            _ => {}
        }
    }
}
