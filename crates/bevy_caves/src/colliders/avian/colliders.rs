//! An Avian collider for each tile.

use avian3d::prelude::*;
use bevy::prelude::*;

use super::CavePhysics;
use crate::colliders::{
    CaveCollider, TilePlace,
    building::{Builder, NewTile},
    scene::Scene,
};

/// Whether tiles have moved since Avian's queries were last told of it.
#[derive(Resource, Default)]
pub(super) struct HaveMoved(bool);

pub(super) fn have_moved(have_moved: Res<HaveMoved>) -> bool {
    have_moved.0
}

pub(super) fn update(
    In(scene): In<Scene>,
    mut builder: Builder,
    settings: Query<Ref<CavePhysics>>,
    mut poses: Query<(&TilePlace, &mut Position, &mut Rotation), With<RigidBody>>,
    mut have_moved: ResMut<HaveMoved>,
) {
    have_moved.0 = false;
    for placed in &scene.caves {
        let Ok(physics) = settings.get(placed.entity) else { continue };
        let surface = (physics.layers, physics.friction, physics.restitution, CollisionMargin(physics.skin));
        if physics.is_changed() {
            builder.resurface(placed.entity, surface);
        }
        // Avian would follow a moved cave only in its next step, and never a turn of under 0.1° a step.
        if let Ok((_, tiles, mut simulated, _)) = builder.caves.get_mut(placed.entity)
            && simulated.to_world != placed.frame.to_world
        {
            (simulated.to_world, have_moved.0) = (placed.frame.to_world, true);
            let mut poses = poses.iter_many_mut(tiles.colliders());
            while let Some((tile, mut position, mut rotation)) = poses.fetch_next() {
                (position.0, rotation.0) =
                    (placed.frame.place(tile.origin).translation, placed.frame.rotation);
            }
        }
        builder.update(&scene, placed, |tile, NewTile { vertices, triangles, global }| {
            let mut collider =
                Collider::try_trimesh_with_config(vertices, triangles, TrimeshFlags::FIX_INTERNAL_EDGES)
                    .ok()?;
            collider.set_scale(global.scale(), 0);
            // A collider stops nothing unless it belongs to a body: the cave's mount, or else one of its own.
            if placed.mount.is_none() {
                // It has no parent yet, and Avian takes its position from this transform.
                tile.insert((Transform::from_isometry(global.to_isometry()), RigidBody::Static));
            }
            // Tiles come and go, and must not change the mass of a mount.
            Some((collider, surface, ColliderDensity(0.0)))
        });
    }
}

/// Avian writes a body's pose back to its transform, and the rounding of that would add up in a moving cave.
pub(super) fn undo_rounding(mut tiles: Query<(&TilePlace, &mut Transform), Changed<Transform>>) {
    for (tile, mut transform) in &mut tiles {
        transform.set_if_neq(Transform::from_translation(tile.origin));
    }
}

/// Avian leaves a body asleep when its floor is taken away.
pub(super) fn wake_those_touching(
    gone: On<Despawn, CaveCollider>,
    mut commands: Commands,
    contacts: Option<Res<ContactGraph>>,
) {
    let edges = contacts.iter().flat_map(|contacts| contacts.contact_edges_with(gone.entity));
    for body in edges.flat_map(|edge| [edge.body1, edge.body2]).flatten().filter(|&body| body != gone.entity)
    {
        commands.queue_silenced(WakeBody(body));
    }
}
