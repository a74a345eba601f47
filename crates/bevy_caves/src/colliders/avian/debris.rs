//! Debris as Avian bodies.

use avian3d::{parry::mass_properties::MassProperties, prelude::*};
use bevy::prelude::*;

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
        let physics = settings.get(loose.cave).ok()?;
        let linear = bodies.velocity_of_mount(loose.cave, loose.center).unwrap_or_default();
        // Avian scales a collider by its transform, but not a mass that is given.
        let balls =
            loose.balls.iter().map(|ball| (ball.center, Quat::IDENTITY, Collider::sphere(ball.radius)));
        let mass = loose.mass(physics.debris_density, MassProperties::from_trimesh);
        let inertia = AngularInertia {
            principal: mass.principal_inertia(),
            local_frame: mass.principal_inertia_local_frame,
        };
        Some((
            (RigidBody::Dynamic, LinearVelocity(linear), AngularVelocity(loose.spin())),
            Collider::compound(balls.collect()),
            (Mass(mass.mass()), inertia, CenterOfMass(mass.local_com)),
            (physics.debris_layers, physics.friction, physics.restitution),
            AngularDamping(ANGULAR_DAMPING),
        ))
    });
}

/// A piece that shrinks would only be in the way.
pub(super) fn take_body_away(added: On<Add, Crumbling>, mut commands: Commands) {
    commands.entity(added.entity).try_remove::<(Packing, RigidBody, Collider)>();
}
