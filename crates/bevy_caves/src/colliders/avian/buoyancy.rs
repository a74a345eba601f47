//! Buoyancy, as a change to Avian's velocities.

use avian3d::prelude::*;
use bevy::prelude::*;

use crate::colliders::buoyancy::{Buoyant, Waters};

pub(super) fn buoy(
    mut bodies: Query<
        (Entity, &Buoyant, &RigidBody, &mut LinearVelocity, &mut AngularVelocity),
        Without<RigidBodyDisabled>,
    >,
    waters: Waters,
    gravity: Res<Gravity>,
    time: Res<Time>,
    physics_time: Res<Time<Physics>>,
) {
    let seconds = time.delta_secs() * physics_time.relative_speed();
    for (entity, buoyant, kind, mut linear, mut angular) in &mut bodies {
        if kind.is_dynamic()
            && !physics_time.is_paused()
            && let Some(velocities) = waters.carry(entity, buoyant, [linear.0, angular.0], gravity.0, seconds)
        {
            [linear.0, angular.0] = velocities;
        }
    }
}
