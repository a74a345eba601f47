//! An entity for each tile that a scene calls for. The engine gives it a collider.

use bevy::{ecs::system::SystemParam, math::Affine3A, prelude::*};

use super::{
    CaveCollider, TilePlace,
    body::Body,
    scene::{PlacedCave, Scene},
    tiles::{Needs, Tiles},
};
use crate::{
    cave::{CavePart, LoadedCave},
    streaming::HeldSectors,
};

/// A cave as its engine last took it in.
#[derive(Component, Default)]
pub(super) struct Simulated {
    /// The context and the mount that its tiles were made for.
    holders: Option<[Option<Entity>; 2]>,
    pub to_world: Affine3A,
}

/// A tile that needs a collider.
pub(super) struct NewTile {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// Where the engine takes it to be.
    pub global: GlobalTransform,
}

#[derive(SystemParam)]
pub(super) struct Builder<'w, 's> {
    pub commands: Commands<'w, 's>,
    pub caves: Query<
        'w,
        's,
        (&'static mut LoadedCave, &'static mut Tiles, &'static mut Simulated, &'static mut HeldSectors),
    >,
}

impl Builder<'_, '_> {
    /// Gives `surface` to the tiles that a cave already has.
    pub fn resurface(&mut self, cave: Entity, surface: impl Bundle + Copy) {
        let tiles = self.caves.get(cave).into_iter().flat_map(|(_, tiles, ..)| tiles.colliders());
        tiles.for_each(|tile| _ = self.commands.entity(tile).try_insert(surface));
    }

    /// Spawns and despawns a cave's tiles. `collider` gives the engine's components for a new one.
    pub fn update<B: Bundle>(
        &mut self,
        scene: &Scene,
        placed: &PlacedCave,
        mut collider: impl FnMut(&mut EntityCommands, NewTile) -> Option<B>,
    ) {
        let Ok((mut cave, mut tiles, mut simulated, held)) = self.caves.get_mut(placed.entity) else {
            return;
        };
        let holders = [placed.context, placed.mount];
        if simulated.holders.replace(holders) != Some(holders) {
            tiles.clear(&mut self.commands);
            simulated.to_world = placed.frame.to_world;
        }

        let bodies = scene.bodies.iter().filter(|body| placed.can_meet(body)).flat_map(Body::reaches);
        let reaches = bodies.chain(scene.watchers.iter().copied());
        let reaches = reaches.map(|reach| placed.local_reach(reach)).chain(tiles.round_entrance(&cave));
        let mut needs = Needs::of(&cave, reaches);
        let sectors = std::mem::take(&mut needs.sectors);
        held.map_unchanged(|held| &mut held.near_bodies).set_if_neq(sectors);

        tiles.update(&mut self.commands, &mut cave, &needs, |commands, mesh, origin| {
            let transform = Transform::from_translation(origin);
            let new = NewTile {
                vertices: mesh.positions.iter().map(|&position| position.into()).collect(),
                triangles: mesh.indices.as_chunks().0.to_vec(),
                global: GlobalTransform::from(simulated.to_world) * transform,
            };
            let mut tile = commands.spawn_empty();
            let Some(collider) = collider(&mut tile, new) else {
                tile.despawn();
                return None;
            };
            // A game's observer of `CaveCollider` may despawn the cave, and Avian's own commands would panic at
            // that. So it goes on last, and the rest only if the cave is still there.
            tile.insert(TilePlace { cave: placed.entity, origin })
                .queue(CavePart::despawn_without(placed.entity))
                .try_insert((placed.frame.child(placed.entity, transform), collider))
                .try_insert(CaveCollider { cave: placed.entity });
            Some(tile.id())
        });
    }
}
