//! Keeps what rapier's queries see up to date between its steps.
//!
//! Rapier moves character controllers before it takes in new colliders, drops old ones or reads any
//! transform, and its casts find only what the last step saw. So a new tile has a stand-in, put straight
//! into the simulation, until rapier has made the real one; and an old tile is taken out at once.

use bevy::prelude::*;
use bevy_rapier3d::{
    prelude::*,
    rapier::geometry::{ColliderBuilder, ColliderHandle},
};

use super::bodies::rapier_pose;
use crate::colliders::{CaveCollider, TilePlace, building::Simulated, residents::Sightings, scene::Scene};

pub(super) type Contexts<'w, 's> = Query<
    'w,
    's,
    (
        &'static mut RapierContextSimulation,
        &'static mut RapierContextColliders,
        &'static mut RapierRigidBodySet,
    ),
>;

/// On a tile that rapier has not taken in yet.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub(super) struct StandIn {
    context: Entity,
    handle: ColliderHandle,
}

impl StandIn {
    pub fn new(
        contexts: &mut Contexts,
        context: Entity,
        tile: Entity,
        collider: &Collider,
        global: GlobalTransform,
        groups: CollisionGroups,
    ) -> Option<Self> {
        let builder = ColliderBuilder::new(collider.raw.clone())
            .position(rapier_pose(global.to_isometry()))
            .collision_groups(groups.into())
            .density(0.0)
            // This is how rapier names the entity that a cast hits.
            .user_data(tile.to_bits().into());
        let handle = contexts.get_mut(context).ok()?.1.colliders.insert(builder);
        show_to_queries(contexts, context, handle);
        Some(Self { context, handle })
    }
}

fn show_to_queries(contexts: &mut Contexts, context: Entity, handle: ColliderHandle) {
    if let Ok((simulation, colliders, _)) = contexts.get_mut(context)
        && let Some(collider) = colliders.colliders.get(handle)
    {
        let RapierContextSimulation { broad_phase, integration_parameters, .. } = simulation.into_inner();
        broad_phase.set_aabb(integration_parameters, handle, collider.compute_aabb());
    }
}

/// Rapier wakes whatever touched it.
fn take_out(contexts: &mut Contexts, context: Entity, handle: ColliderHandle) {
    if let Ok((mut simulation, mut colliders, mut bodies)) = contexts.get_mut(context) {
        colliders.colliders.remove(handle, &mut simulation.islands, &mut bodies.bodies, true);
    }
}

pub(super) fn withdraw(
    removed: On<Remove, TilePlace>,
    real: Query<(&RapierContextEntityLink, &RapierColliderHandle)>,
    stand_ins: Query<&StandIn>,
    mut contexts: Contexts,
) {
    if let Ok((link, handle)) = real.get(removed.entity) {
        take_out(&mut contexts, link.0, handle.0);
    }
    if let Ok(stand_in) = stand_ins.get(removed.entity) {
        take_out(&mut contexts, stand_in.context, stand_in.handle);
    }
}

/// Swaps each stand-in for the real collider. No step need follow, so queries are told of it here, and
/// of each tile that has moved.
pub(super) fn hand_over(
    mut commands: Commands,
    stand_ins: Query<(Entity, &StandIn)>,
    placed: Query<
        (&RapierContextEntityLink, &RapierColliderHandle),
        (With<CaveCollider>, Or<(Added<RapierColliderHandle>, Changed<GlobalTransform>)>),
    >,
    mut contexts: Contexts,
) {
    for (tile, stand_in) in &stand_ins {
        take_out(&mut contexts, stand_in.context, stand_in.handle);
        commands.entity(tile).try_remove::<StandIn>();
    }
    for (link, handle) in &placed {
        show_to_queries(&mut contexts, link.0, handle.0);
    }
}

/// Notes where the step left each cave.
pub(super) fn note_places(In(scene): In<Scene>, mut caves: Query<&mut Simulated>) -> Scene {
    for placed in &scene.caves {
        if let Ok(mut simulated) = caves.get_mut(placed.entity) {
            simulated.to_world = placed.frame.to_world;
        }
    }
    scene
}

/// Starts each controller's move from where it now is in its cave. Rapier would start it from where the
/// last step left it, which after a teleport or a lift is among other rock.
pub(super) fn aim_controllers(
    In(scene): In<Scene>,
    sightings: Res<Sightings>,
    caves: Query<&Simulated>,
    mut controllers: Query<(
        &KinematicCharacterController,
        &mut GlobalTransform,
        Option<&RapierColliderHandle>,
        Option<&RapierRigidBodyHandle>,
    )>,
    mut contexts: Contexts,
) {
    for body in &scene.bodies {
        if let Some((controller, offset)) = body.controller
            && let Some(home) = sightings.get(&body.entity).and_then(|sighting| sighting.home)
            && let Ok(simulated) = caves.get(home.cave)
            && let Ok((settings, mut global, collider, rigid)) = controllers.get_mut(controller)
            && let Some((_, mut colliders, mut bodies)) =
                body.context.and_then(|context| contexts.get_mut(context).ok())
        {
            // If the cave has moved, so may the game's own colliders have. All are still where they were.
            let mut start = body.pose * offset;
            let is_mounted = scene.caves.iter().any(|cave| cave.entity == home.cave && cave.mount.is_some());
            if simulated.to_world != home.to_world && !is_mounted {
                start.translation =
                    (simulated.to_world * home.to_world.inverse()).transform_point3a(start.translation);
            }
            let is_elsewhere = |position: Vec3| position.distance(start.translation.into()) > 1e-3;
            if let Some(handle) = rigid
                && bodies.bodies.get(handle.0).is_some_and(|raw| is_elsewhere(raw.translation()))
            {
                bodies.bodies[handle.0].set_position(rapier_pose(start), true);
            }
            if let Some(handle) = collider
                && colliders.colliders.get(handle.0).is_some_and(|raw| is_elsewhere(raw.translation()))
            {
                colliders.colliders[handle.0].set_position(rapier_pose(start));
            }
            // A custom shape with no body starts from this, which is worked out afresh after the move.
            let moves_custom_shape = settings.custom_shape.is_some() && settings.translation.is_some();
            if moves_custom_shape && rigid.is_none() && is_elsewhere(global.translation()) {
                *global = Transform::from_isometry(start).with_scale(global.scale()).into();
            }
        }
    }
}
