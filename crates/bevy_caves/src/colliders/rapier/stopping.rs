//! Takes speed from rapier's bodies when a cave has moved them.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::bodies::rapier_pose;
use crate::colliders::scene::Scene;

pub(super) fn stop_at_walls(
    In(scene): In<Scene>,
    mut rigid: Query<(Option<&mut Velocity>, Option<&RapierRigidBodyHandle>)>,
    mut contexts: Query<&mut RapierRigidBodySet>,
) -> Scene {
    for body in scene.bodies.iter().filter(|body| body.is_dynamic && !body.walls.is_empty()) {
        match rigid.get_mut(body.entity) {
            Ok((Some(mut velocity), _)) => velocity.linear = body.stopped(velocity.linear),
            Ok((None, Some(handle))) => {
                if let Some(mut set) = body.context.and_then(|context| contexts.get_mut(context).ok())
                    && let Some(raw) = set.bodies.get_mut(handle.0)
                {
                    raw.set_linvel(body.stopped(raw.linvel()), true);
                }
            }
            _ => {}
        }
    }
    scene
}

/// Rapier would take a kinematic body's jump for great speed.
pub(in crate::colliders) fn halt(
    In(entity): In<Entity>,
    mut commands: Commands,
    bodies: Query<(&RigidBody, Option<(&RapierRigidBodyHandle, &RapierContextEntityLink)>)>,
    mut contexts: Query<&mut RapierRigidBodySet>,
    transforms: TransformHelper,
) {
    let Ok((kind, simulated)) = bodies.get(entity) else { return };
    if *kind == RigidBody::Dynamic {
        commands.entity(entity).try_insert(Velocity::zero());
    } else if let Some((handle, link)) = simulated
        && let Ok(mut set) = contexts.get_mut(link.0)
        && let Some(raw) = set.bodies.get_mut(handle.0)
        && let Ok(global) = transforms.compute_global_transform(entity)
    {
        raw.set_position(rapier_pose(global.to_isometry()), true);
    }
}
