//! A rapier collider for each tile.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::{
    CavePhysics,
    stand_ins::{Contexts, StandIn},
};
use crate::colliders::{
    building::{Builder, NewTile},
    scene::Scene,
};

pub(super) fn update(
    In(scene): In<Scene>,
    mut builder: Builder,
    settings: Query<Ref<CavePhysics>>,
    mut contexts: Contexts,
) -> Scene {
    for placed in &scene.caves {
        let (Ok(physics), Some(context)) = (settings.get(placed.entity), placed.context) else { continue };
        let surface = (physics.groups, physics.friction, physics.restitution, ContactSkin(physics.skin));
        if physics.is_changed() {
            builder.resurface(placed.entity, surface);
        }
        builder.update(&scene, placed, |tile, NewTile { vertices, triangles, global }| {
            let mut collider =
                Collider::trimesh_with_flags(vertices, triangles, TriMeshFlags::FIX_INTERNAL_EDGES).ok()?;
            collider.set_scale(global.scale(), 0);
            // The stand-in goes on first, so that it is taken out of rapier however soon the tile goes.
            if let Some(stand_in) =
                StandIn::new(&mut contexts, context, tile.id(), &collider, global, physics.groups)
            {
                tile.insert(stand_in);
            }
            // Tiles come and go, and must not change the mass of a body that the cave is mounted on.
            Some((collider, surface, RapierContextEntityLink(context), ColliderMassProperties::Density(0.0)))
        });
    }
    scene
}
