//! Putting a new cave in the place of the old, and taking a cave away.

use bevy::prelude::*;

use super::{FirstView, Generation, job::Built};
use crate::cave::{Cave, CaveError, CaveFailed, CavePart, CaveProgress, Frame, LoadedCave, Viewers};

pub(super) fn install(commands: &mut Commands, entity: Entity, built: Built, frame: Frame) {
    commands.entity(entity).queue_silenced(move |mut cave: EntityWorldMut| {
        despawn_parts(&mut cave);
        // Observers of the parts may have despawned it.
        if cave.is_spawned() {
            cave.insert((LoadedCave::new(built.world, frame), built.first_view));
        }
    });
}

fn despawn_parts(cave: &mut EntityWorldMut) {
    let children = cave.get::<Children>().map_or_else(Vec::new, |children| children.to_vec());
    cave.world_scope(|world| {
        // From the back, where a parent finds its child at once.
        for child in children.into_iter().rev() {
            if world.get::<CavePart>(child).is_some() {
                world.despawn(child);
            }
        }
    });
}

/// An entity that stops being a cave keeps nothing of it, and owes no answer.
pub(super) fn clear(removed: On<Remove, Cave>, mut commands: Commands, generations: Query<&Generation>) {
    for _ in 0..generations.get(removed.entity).map_or(0, Generation::answers_owed) {
        commands.trigger(CaveFailed { entity: removed.entity, error: CaveError::NoCave });
    }
    commands.entity(removed.entity).queue_silenced(|mut cave: EntityWorldMut| {
        cave.remove::<(LoadedCave, FirstView, Generation, CaveProgress, Viewers)>();
        despawn_parts(&mut cave);
    });
}
