//! Keeps a body's `Transform`, which caves read and move, in step with the `Position` that Avian goes by.

use avian3d::{prelude::*, schedule::LastPhysicsTick};
use bevy::{ecs::system::SystemChangeTick, prelude::*};

use super::CaveCharacter;
use crate::{
    cave::Frame,
    colliders::{CaveCollider, CaveWalker, scene::Scene},
};

/// Where the game has set a body's `Position` or `Rotation`, that wins over its transform, as it will in the step.
pub(super) fn adopt_positions(
    bodies: Query<
        (Entity, Ref<Position>, Ref<Rotation>, Option<&ChildOf>),
        (
            With<RigidBody>,
            Without<CaveCollider>,
            Without<CaveWalker>,
            Or<(Changed<Position>, Changed<Rotation>)>,
        ),
    >,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    last_step: Res<LastPhysicsTick>,
    ticks: SystemChangeTick,
) {
    let is_set = |pose: &dyn DetectChanges| {
        !pose.is_added() && pose.last_changed().is_newer_than(last_step.0, ticks.this_run())
    };
    for (entity, position, rotation, child_of) in bodies.iter().filter(|it| is_set(&it.1) || is_set(&it.2)) {
        let parent = Frame::of_parent(child_of, &transforms.p0());
        if let Ok(mut transform) = transforms.p1().get_mut(entity) {
            if is_set(&position) {
                transform.translation = parent.local(position.0);
            }
            if is_set(&rotation) {
                transform.rotation = parent.rotation.inverse() * rotation.0;
            }
        }
    }
}

pub(super) fn stop_at_walls(In(scene): In<Scene>, mut velocities: Query<&mut LinearVelocity>) -> Scene {
    for body in scene.bodies.iter().filter(|body| body.is_dynamic && !body.walls.is_empty()) {
        if let Ok(mut velocity) = velocities.get_mut(body.entity) {
            velocity.0 = body.stopped(velocity.0);
        }
    }
    scene
}

/// Tells Avian where the cave has put its dynamic bodies.
pub(super) fn hand_over(In(scene): In<Scene>, mut poses: Query<(&mut Position, &mut Rotation)>) -> Scene {
    for body in scene.bodies.iter().filter(|body| body.was_moved && body.controller.is_none()) {
        if let Ok((mut position, mut rotation)) = poses.get_mut(body.entity) {
            (position.0, rotation.0) = (body.pose.translation.into(), body.pose.rotation);
        }
    }
    scene
}

/// The same for characters, once they have moved. Avian would undo any turn of under 0.1°, as from a slow mouse.
pub(super) fn hand_over_characters(
    mut characters: Query<(Entity, &mut Position, &mut Rotation), With<CaveCharacter>>,
    transforms: TransformHelper,
) {
    for (entity, mut position, mut rotation) in &mut characters {
        if let Ok(global) = transforms.compute_global_transform(entity) {
            position.set_if_neq(Position(global.translation()));
            rotation.set_if_neq(Rotation(global.rotation()));
        }
    }
}

pub(in crate::colliders) fn halt(
    In(entity): In<Entity>,
    mut bodies: Query<(&RigidBody, &mut LinearVelocity, &mut AngularVelocity)>,
) {
    if let Ok((RigidBody::Dynamic, mut linear, mut angular)) = bodies.get_mut(entity) {
        (linear.0, angular.0) = (Vec3::ZERO, Vec3::ZERO);
    }
}
