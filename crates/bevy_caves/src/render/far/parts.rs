//! The entities of a far view.

use bevy::{camera::visibility::NoAutoAabb, platform::collections::HashMap, prelude::*};
use caves_core::{ChunkCoord, FarTile, Lids, SectorCoord};

use super::meshes::Prepared;
use crate::cave::{CavePart, LoadedCave, ShownChunks};

/// Meshes that are handed to the renderer in a frame. They stay hidden until all of their update has been.
const SPAWNED_PER_FRAME: usize = 32;

/// A mesh of rock beyond the real chunks: a child of its cave, with the attributes of a
/// [`CaveChunk`](crate::CaveChunk)'s. It has no colliders, veins or props, and the plugin sets its `Visibility`.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, opaque)]
#[require(Visibility)]
pub struct FarRock {
    /// Its cave.
    pub cave: Entity,
    /// A sector of the level that it lies in.
    pub sector: SectorCoord,
}

/// An update on its way to the screen.
pub(super) struct Arrival {
    pub removed: Vec<FarTile>,
    pub added: Vec<(FarTile, Prepared)>,
    pub lids: Option<Lids>,
}

struct Part {
    entity: Entity,
    /// The chunk that hides it by being shown.
    stands_in_for: Option<ChunkCoord>,
}

#[derive(Default)]
pub(super) struct Parts {
    tiles: HashMap<FarTile, Part>,
    stand_ins: HashMap<ChunkCoord, Entity>,
    /// Spawned, and hidden until the rest of their update is.
    waiting: Vec<(FarTile, Part)>,
    lids: Option<Lids>,
    lid_entity: Option<Entity>,
}

/// What it takes to spawn and show the parts of one cave.
pub(super) struct Stage<'a, 'w, 's> {
    pub commands: &'a mut Commands<'w, 's>,
    pub meshes: &'a mut Assets<Mesh>,
    pub entity: Entity,
    pub cave: &'a LoadedCave,
    pub shown: &'a ShownChunks,
}

impl Stage<'_, '_, '_> {
    fn spawn(&mut self, far: Prepared, visibility: Visibility) -> Entity {
        let corner = Transform::from_translation(self.cave.grid().position(far.origin.samples().min));
        let drawing = (Mesh3d(self.meshes.add(far.mesh)), far.bounds, NoAutoAabb, visibility);
        let place =
            (FarRock { cave: self.entity, sector: far.sector }, self.cave.frame.child(self.entity, corner));
        CavePart::reserve(self.commands, self.entity).try_insert((drawing, place)).id()
    }

    fn show(&mut self, part: Entity, stands_in_for: Option<ChunkCoord>) {
        let is_needed = stands_in_for.is_none_or(|chunk| !self.shown.contains(chunk));
        self.commands.entity(part).try_insert(if is_needed {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
    }
}

impl Parts {
    /// Spawns some of `arrival`. After the last, it swaps them all in and says so.
    pub fn receive(&mut self, stage: &mut Stage, arrival: &mut Arrival) -> bool {
        for (tile, far) in arrival.added.drain(arrival.added.len().saturating_sub(SPAWNED_PER_FRAME)..) {
            let stands_in_for = far.is_stand_in.then_some(far.origin);
            self.waiting.push((tile, Part { entity: stage.spawn(far, Visibility::Hidden), stands_in_for }));
        }
        if !arrival.added.is_empty() {
            return false;
        }
        for old in arrival.removed.iter().filter_map(|tile| self.tiles.remove(tile)) {
            stage.commands.entity(old.entity).try_despawn();
            old.stands_in_for.and_then(|chunk| self.stand_ins.remove(&chunk));
        }
        for (tile, part) in self.waiting.drain(..) {
            stage.show(part.entity, part.stands_in_for);
            self.stand_ins.extend(part.stands_in_for.map(|chunk| (chunk, part.entity)));
            self.tiles.insert(tile, part);
        }
        self.lids = arrival.lids.take();
        true
    }

    /// Follows a real chunk that came or went.
    pub fn make_way(&self, stage: &mut Stage, chunk: ChunkCoord) {
        self.stand_ins.get(&chunk).into_iter().for_each(|&part| stage.show(part, Some(chunk)));
    }

    /// Closes the passages that lead out of what is drawn now.
    pub fn fit_lids(&mut self, stage: &mut Stage, is_lit: bool) {
        let mesh =
            self.lids.as_ref().map(|lids| lids.mesh(stage.shown.iter(), |it| stage.shown.contains(it)));
        let new = mesh.and_then(|mesh| Prepared::new(mesh, stage.cave.grid(), is_lit));
        let new = new.map(|far| stage.spawn(far, Visibility::Inherited));
        if let Some(old) = std::mem::replace(&mut self.lid_entity, new) {
            stage.commands.entity(old).try_despawn();
        }
    }

    pub fn despawn(self, commands: &mut Commands) {
        let parts = self.tiles.into_iter().chain(self.waiting).map(|(_, part)| part.entity);
        parts.chain(self.lid_entity).for_each(|part| commands.entity(part).try_despawn());
    }
}
