//! Buoyancy, as a change to rapier's velocities.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::colliders::buoyancy::{Buoyant, Waters};

pub(super) fn buoy(
    mut bodies: Query<(Entity, &Buoyant, &RigidBody, &RapierContextEntityLink, &mut Velocity)>,
    contexts: Query<&RapierConfiguration>,
    waters: Waters,
    mode: Res<TimestepMode>,
    time: Res<Time>,
) {
    let seconds = match *mode {
        TimestepMode::Fixed { dt, .. } => dt,
        TimestepMode::Variable { max_dt, time_scale, .. } => (time.delta_secs() * time_scale).min(max_dt),
        TimestepMode::Interpolated { time_scale, .. } => time.delta_secs() * time_scale,
    };
    for (entity, buoyant, kind, link, mut velocity) in &mut bodies {
        if let Ok(config) = contexts.get(link.0)
            && config.physics_pipeline_active
            && *kind == RigidBody::Dynamic
            && let Some([linear, angular]) =
                waters.carry(entity, buoyant, [velocity.linear, velocity.angular], config.gravity, seconds)
        {
            *velocity = Velocity { linear, angular };
        }
    }
}
