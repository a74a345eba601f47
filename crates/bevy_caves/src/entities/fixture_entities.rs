//! Spawning and despawning veins and props, and leaving alone those that a game has carried off.

use bevy::{platform::collections::HashMap, prelude::*};
use caves_core::ChunkCoord;

use super::fixtures::{Fixture, FixtureId};
use crate::{
    cave::{CavePart, CaveView, LoadedCave},
    changes::{CaveChanged, Change},
};

/// How far an entity may move and still go with its chunk, in the cave's metres. It leaves room to animate one.
const CARRIED_DISTANCE: f32 = 2.0;

struct Spawned {
    entity: Entity,
    /// Where it was spawned, in the cave's frame.
    home: Vec3,
    /// What its component shows.
    integrity: f32,
    /// Whether an event has given it to the game, to drop or despawn.
    is_handed_out: bool,
}

impl Spawned {
    /// How far it is from home in the cave's metres, unless it is gone. With another parent it is infinitely far.
    fn straying(&self, parent: Entity, places: &Places) -> Option<f32> {
        let (child_of, transform) = places.get(self.entity).ok()?;
        Some(match child_of {
            Some(child_of) if child_of.parent() == parent => {
                transform.map_or(0.0, |now| now.translation.distance(self.home))
            }
            _ => f32::INFINITY,
        })
    }
}

/// The veins and props of a cave that have an entity.
#[derive(Component, Default)]
pub(crate) struct FixtureEntities {
    spawned: HashMap<FixtureId, Spawned>,
    by_chunk: HashMap<ChunkCoord, Vec<FixtureId>>,
    /// Those that outlived their chunk. They are remembered so that its return does not spawn a twin.
    carried: HashMap<FixtureId, Spawned>,
}

type Places<'w, 's> = Query<'w, 's, (Option<&'static ChildOf>, Option<&'static Transform>)>;

impl FixtureEntities {
    /// The game may have despawned it.
    #[cfg(feature = "render")]
    pub fn get(&self, id: FixtureId) -> Option<Entity> {
        self.spawned.get(&id).or_else(|| self.carried.get(&id)).map(|spawned| spawned.entity)
    }

    /// The entity of a fixture that has left its place, for an event. The game may have despawned it.
    pub fn hand_out(&mut self, id: FixtureId) -> Option<Entity> {
        let spawned = self.spawned.get_mut(&id).or_else(|| self.carried.get_mut(&id))?;
        spawned.is_handed_out = true;
        Some(spawned.entity)
    }

    #[cfg(feature = "render")]
    pub fn in_chunk(&self, chunk: ChunkCoord) -> impl Iterator<Item = Entity> {
        self.by_chunk.get(&chunk).into_iter().flatten().filter_map(|&id| self.get(id))
    }

    #[cfg(feature = "render")]
    pub fn iter(&self) -> impl Iterator<Item = Entity> {
        self.spawned.values().map(|spawned| spawned.entity)
    }

    /// Gives `fixture` an entity that shows its present state.
    fn show(
        &mut self,
        commands: &mut Commands,
        parent: Entity,
        cave: &LoadedCave,
        fixture: &Fixture,
        places: &Places,
    ) {
        if let Some(carried) = self.carried.remove(&fixture.id).filter(|it| places.contains(it.entity)) {
            self.spawned.insert(fixture.id, carried);
        }
        // An undo has brought it back. Unless the game has it elsewhere, it must stand where it stood.
        if let Some(spawned) = self.spawned.get_mut(&fixture.id)
            && std::mem::take(&mut spawned.is_handed_out)
            && spawned.straying(parent, places).is_none_or(|far| far > 0.0 && far <= CARRIED_DISTANCE)
        {
            self.release(commands, parent, fixture.id, places);
        }
        let spawned = self.spawned.entry(fixture.id).or_insert_with(|| {
            let mut entity = CavePart::reserve(commands, parent);
            fixture.insert(&mut entity, cave, cave.frame.child(parent, fixture.transform));
            Spawned {
                entity: entity.id(),
                home: fixture.transform.translation,
                integrity: fixture.integrity,
                is_handed_out: false,
            }
        });
        if std::mem::replace(&mut spawned.integrity, fixture.integrity) != fixture.integrity {
            fixture.insert(&mut commands.entity(spawned.entity), cave, ());
        }
    }

    /// Despawns a fixture's entity, unless the game has given it another parent or moved it away.
    fn release(&mut self, commands: &mut Commands, parent: Entity, id: FixtureId, places: &Places) {
        let Some(spawned) = self.spawned.remove(&id) else { return };
        if spawned.straying(parent, places).is_some_and(|far| far > CARRIED_DISTANCE) {
            // Only when the map would have to grow, so that the sweeps cost no more than the inserts.
            if self.carried.len() == self.carried.capacity() {
                self.carried.retain(|_, carried| places.contains(carried.entity));
            }
            self.carried.insert(id, spawned);
        } else {
            commands.entity(spawned.entity).try_despawn();
        }
    }
}

pub(crate) fn spawn_fixtures(
    mut commands: Commands,
    mut changes: MessageReader<CaveChanged>,
    mut caves: Query<(&LoadedCave, &mut FixtureEntities, &CaveView)>,
    places: Places,
) {
    for &CaveChanged { cave: parent, change } in changes.read() {
        let Ok((cave, mut entities, &view)) = caves.get_mut(parent) else { continue };
        let (chunk, is_shown) = match change {
            Change::ChunkShown { chunk } => (chunk, true),
            Change::FixturesChanged { chunk } if entities.by_chunk.contains_key(&chunk) => (chunk, true),
            Change::ChunkHidden { chunk } => (chunk, false),
            _ => continue,
        };
        let mut gone = entities.by_chunk.remove(&chunk).unwrap_or_default();
        if is_shown {
            let mut kept = Vec::new();
            for fixture in Fixture::visible(cave, chunk, view) {
                entities.show(&mut commands, parent, cave, &fixture, &places);
                kept.push(fixture.id);
            }
            gone.retain(|id| !kept.contains(id));
            kept.extend(gone.extract_if(.., |id| id.is_loose(cave)));
            entities.by_chunk.insert(chunk, kept);
        }
        gone.into_iter().for_each(|id| entities.release(&mut commands, parent, id, &places));
    }
}
