//! A rapier collider for each tile.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::{
    CavePhysics,
    bodies::Body,
    scene::Scene,
    stand_ins::{Contexts, Simulated, StandIn},
};
use crate::{
    cave::{CavePart, LoadedCave},
    colliders::{
        CaveCollider, TilePlace,
        tiles::{Needs, Tiles},
    },
    streaming::HeldSectors,
};

pub(super) fn update(
    In(scene): In<Scene>,
    mut commands: Commands,
    mut caves: Query<(&mut LoadedCave, &mut Tiles, &mut Simulated, &mut HeldSectors, Ref<CavePhysics>)>,
    mut contexts: Contexts,
) -> Scene {
    for placed in &scene.caves {
        let Ok((mut cave, mut tiles, mut simulated, held, physics)) = caves.get_mut(placed.entity) else {
            continue;
        };
        if simulated.context.replace(placed.context) != Some(placed.context) {
            tiles.clear(&mut commands);
            simulated.to_world = placed.frame.to_world;
        }
        let surface = (physics.groups, physics.friction, physics.restitution, ContactSkin(physics.skin));
        if physics.is_changed() {
            tiles.colliders().for_each(|collider| _ = commands.entity(collider).try_insert(surface));
        }

        let bodies = scene.bodies.iter().filter(|body| placed.can_meet(body)).flat_map(Body::reaches);
        let reaches = bodies.chain(scene.watchers.iter().copied());
        let reaches = reaches.map(|reach| placed.local_reach(reach)).chain(tiles.round_entrance(&cave));
        let mut needs = Needs::of(&cave, reaches);
        let sectors = std::mem::take(&mut needs.sectors);
        held.map_unchanged(|held| &mut held.near_bodies).set_if_neq(sectors);

        tiles.update(&mut commands, &mut cave, &needs, |commands, mesh, origin| {
            let mut collider = trimesh(mesh)?;
            let transform = Transform::from_translation(origin);
            let global = GlobalTransform::from(simulated.to_world) * transform;
            collider.set_scale(global.scale(), 0);
            let mut tile = commands.spawn_empty();
            // The stand-in goes on first, so that it is taken out of rapier however soon the tile goes.
            if let Some(stand_in) =
                StandIn::new(&mut contexts, placed.context, tile.id(), &collider, global, physics.groups)
            {
                tile.insert(stand_in);
            }
            tile.insert((
                CaveCollider { cave: placed.entity },
                TilePlace { cave: placed.entity, origin },
                RapierContextEntityLink(placed.context),
                // Tiles come and go, and must not change the mass of a body that the cave is mounted on.
                ColliderMassProperties::Density(0.0),
                surface,
                placed.frame.child(placed.entity, transform),
                collider,
            ));
            tile.queue_silenced(CavePart::despawn_without(placed.entity));
            Some(tile.id())
        });
    }
    scene
}

fn trimesh(mesh: &caves_core::Mesh) -> Option<Collider> {
    let vertices = mesh.positions.iter().map(|&position| position.into()).collect();
    let triangles = mesh.indices.as_chunks().0.to_vec();
    Collider::trimesh_with_flags(vertices, triangles, TriMeshFlags::FIX_INTERNAL_EDGES).ok()
}
