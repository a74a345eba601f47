//! A game's own things on the rock, and noticing when that rock goes.

use std::cell::LazyCell;

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    platform::collections::HashMap,
    prelude::*,
};
use caves_core::{CaveWorld, ChunkCoord, GridBox};

use crate::{
    cave::{Cave, Frame, LoadedCave},
    changes::{CaveChanged, Change},
    lifecycle::Generation,
};

/// How far from a thing the rock that holds it may be, in voxels.
const ROOT_REACH: i32 = 2;

/// Fixes one of your own entities, such as a lamp, to a cave's rock. When that rock is dug away, is not
/// there in a cave that replaces this one, or is despawned, the component is removed and [`Uprooted`] fires.
/// A dig that is only predicted leaves it alone.
///
/// Make one from a [`CaveHit`](crate::CaveHit) with `into()`. The place moves with the cave from then on.
/// The entity itself is never moved, despawned or saved.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[component(immutable)]
#[reflect(Component)]
pub struct Rooted {
    /// The cave. It need not be ready yet.
    pub cave: Entity,
    /// On the rock, in world space at the moment when this is inserted.
    pub position: Vec3,
    /// The direction of the air, likewise.
    pub normal: Vec3,
}

/// No rock holds a [`Rooted`] entity any longer. It targets that entity, and not the cave.
#[derive(EntityEvent, Clone, Debug)]
pub struct Uprooted {
    /// The entity that was rooted.
    pub entity: Entity,
    /// The cave that it was rooted in.
    pub cave: Entity,
}

/// A [`Rooted`] in the cave's frame.
struct Root {
    position: Vec3,
    normal: Vec3,
    /// Where it is filed, once the cave's scale is known.
    chunk: Option<ChunkCoord>,
}

/// What is rooted in a cave, filed by chunk so that a dig looks only at what is near it.
#[derive(Component, Default)]
pub(super) struct Roots {
    roots: EntityHashMap<Root>,
    by_chunk: HashMap<ChunkCoord, EntityHashSet>,
    unchecked: EntityHashSet,
    /// Those whose rock only a prediction has taken. They are checked again after the next edit.
    awaiting_server: EntityHashSet,
    /// The cave's, at the last check.
    edit_count: u64,
}

impl Roots {
    fn unfile(&mut self, entity: Entity) {
        if let Some(chunk) = self.roots.get_mut(&entity).and_then(|root| root.chunk.take())
            && let Some(filed) = self.by_chunk.get_mut(&chunk)
            && filed.remove(&entity)
            && filed.is_empty()
        {
            self.by_chunk.remove(&chunk);
        }
    }

    fn doubt(&mut self, samples: GridBox) {
        let near = samples.grown(ROOT_REACH).chunks().filter_map(|chunk| self.by_chunk.get(&chunk));
        self.unchecked.extend(near.flatten());
    }
}

pub(super) fn plant(
    inserted: On<Insert, Rooted>,
    mut commands: Commands,
    rooted: Query<&Rooted>,
    mut caves: Query<(&mut Roots, Option<&LoadedCave>)>,
    transforms: TransformHelper,
) {
    let Ok(&Rooted { cave, position, normal }) = rooted.get(inserted.entity) else { return };
    let Ok((mut roots, loaded)) = caves.get_mut(cave) else {
        return uproot(&mut commands, inserted.entity, cave);
    };
    // The frame that `Caves` gave the place in, even if the cave has just been moved.
    let frame = loaded.map_or_else(|| Frame::of(cave, &transforms), |loaded| loaded.frame);
    let root =
        Root { position: frame.local(position), normal: frame.rotation.inverse() * normal, chunk: None };
    roots.roots.insert(inserted.entity, root);
    roots.unchecked.insert(inserted.entity);
}

pub(super) fn forget(discarded: On<Discard, Rooted>, rooted: Query<&Rooted>, mut caves: Query<&mut Roots>) {
    let entity = discarded.entity;
    if let Ok(mut roots) = rooted.get(entity).and_then(|rooted| caves.get_mut(rooted.cave)) {
        roots.unfile(entity);
        roots.roots.remove(&entity);
        roots.unchecked.remove(&entity);
    }
}

pub(super) fn uproot_all(removed: On<Remove, Cave>, mut commands: Commands, caves: Query<&Roots>) {
    for &entity in caves.get(removed.entity).into_iter().flat_map(|roots| roots.roots.keys()) {
        uproot(&mut commands, entity, removed.entity);
    }
}

pub(super) fn check(
    mut commands: Commands,
    mut changes: MessageReader<CaveChanged>,
    mut caves: Query<(Entity, &LoadedCave, &mut Roots, &Generation)>,
) {
    for changed in changes.read() {
        let Ok((_, cave, mut roots, _)) = caves.get_mut(changed.cave) else { continue };
        let roots = &mut *roots;
        match changed.change {
            _ if roots.roots.is_empty() => {}
            Change::Replaced => roots.unchecked.extend(roots.roots.keys()),
            Change::SectorLoaded { sector } => roots.doubt(cave.grid().samples_of(sector)),
            Change::Reshaped { cells } => roots.doubt(cells),
            _ => {}
        }
    }
    for (cave_entity, cave, mut roots, generation) in &mut caves {
        // What a game spawns along with a load stands on the rock that is coming.
        if generation.is_making_progress() {
            continue;
        }
        let roots = &mut *roots;
        if std::mem::replace(&mut roots.edit_count, cave.edit_count()) != cave.edit_count() {
            roots.unchecked.extend(roots.awaiting_server.drain());
        }
        let confirmed = LazyCell::new(|| cave.confirmed());
        for entity in std::mem::take(&mut roots.unchecked) {
            roots.unfile(entity);
            let Some(root) = roots.roots.get_mut(&entity) else { continue };
            let chunk = *root.chunk.insert(ChunkCoord::of(cave.grid().cell(root.position)));
            roots.by_chunk.entry(chunk).or_default().insert(entity);
            // A sector that is not loaded counts as rock until it comes. Outside the cave there is none.
            let is_inside = cave.generator().sectors().contains(cave.grid().sector_of(chunk).0);
            let is_held_by = |world: &CaveWorld| is_inside && world.is_rooted(root.position, root.normal);
            if is_held_by(cave) {
                continue;
            }
            if cave.predictions().next().is_some() && is_held_by(&confirmed) {
                roots.awaiting_server.insert(entity);
            } else {
                uproot(&mut commands, entity, cave_entity);
            }
        }
    }
}

fn uproot(commands: &mut Commands, entity: Entity, cave: Entity) {
    // An observer of another's fall may have despawned this one by then.
    commands.entity(entity).queue_silenced(move |mut rooted: EntityWorldMut| {
        if rooted.take::<Rooted>().is_some() {
            rooted.into_world_mut().trigger(Uprooted { entity, cave });
        }
    });
}
