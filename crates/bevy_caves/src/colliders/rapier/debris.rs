//! Debris as rapier bodies.

use bevy::prelude::*;
use bevy_rapier3d::{parry, prelude::*};

use super::{CavePhysics, bodies::Bodies};
use crate::{
    colliders::{
        debris::{ANGULAR_DAMPING, Loosening},
        packing::Packing,
    },
    entities::Crumbling,
};

pub(super) fn make_bodies(mut loosening: Loosening, settings: Query<&CavePhysics>, bodies: Bodies) {
    loosening.advance(|loose| {
        let (physics, context) = (settings.get(loose.cave).ok()?, bodies.context_of(loose.cave)?);
        let linear = bodies.velocity_of_mount(loose.cave, loose.center).unwrap_or_default();
        let balls = loose.balls.iter();
        let balls = balls.map(|ball| {
            (ball.center * loose.scale, Quat::IDENTITY, Collider::ball(ball.radius * loose.scale))
        });
        let mass = loose.mass(physics.debris_density, parry::mass_properties::MassProperties::from_trimesh);
        Some((
            (
                RigidBody::Dynamic,
                RapierContextEntityLink(context),
                Velocity { linear, angular: loose.spin() },
            ),
            // Rapier would take its scale from its global transform, which is never quite even.
            (Collider::compound(balls.collect()), ColliderScale::Absolute(Vec3::ONE)),
            ColliderMassProperties::MassProperties(MassProperties::from_rapier(mass)),
            (physics.debris_groups, physics.friction, physics.restitution),
            Damping { linear_damping: 0.0, angular_damping: ANGULAR_DAMPING },
        ))
    });
}

/// A piece that shrinks would only be in the way.
pub(super) fn take_body_away(added: On<Add, Crumbling>, mut commands: Commands) {
    commands.entity(added.entity).try_remove::<(Packing, RigidBody, Collider)>();
}
