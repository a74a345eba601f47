//! Debris as rapier bodies.

use bevy::prelude::*;
use bevy_rapier3d::{parry, prelude::*};
use caves_core::Piece;

use super::{CavePhysics, bodies::Bodies};
use crate::{
    cave::LoadedCave,
    colliders::packing::{Ball, Packing},
    entities::{AwaitsBody, Crumbling, Debris, Guided},
};

/// Stands in for the roughness that balls lack, so that a round stone comes to rest.
const ANGULAR_DAMPING: f32 = 0.8;
/// How fast a new piece turns, in radians a second. With no turn, a stalactite lands on its tip and stands.
const SPIN: f32 = 0.7;
/// The fastest that this moves any part of it, in metres a second.
const RIM_SPEED: f32 = 1.0;

pub(super) fn make_bodies(
    mut commands: Commands,
    mut pieces: Query<(Entity, &Debris, &Transform, Option<&mut Packing>), With<AwaitsBody>>,
    caves: Query<(&LoadedCave, &CavePhysics)>,
    bodies: Bodies,
) {
    for (entity, debris, place, mut under_way) in &mut pieces {
        let (Ok((cave, physics)), Some(context)) = (caves.get(debris.cave), bodies.context_of(debris.cave))
        else {
            continue;
        };
        let (mesh, mut fresh) = (&debris.piece.mesh, None);
        let packing = match under_way.as_deref_mut() {
            Some(packing) => packing,
            None => fresh.insert(Packing::new(mesh, cave.grid().voxel_size)),
        };
        let mut entity = commands.entity(entity);
        if packing.advance(mesh) {
            let scale = place.scale.x;
            let linear = bodies.velocity_of_mount(debris.cave, place.translation).unwrap_or_default();
            let velocity = Velocity { linear, angular: spin(&debris.piece, packing.balls(), scale) };
            // What the game gave it when it was spawned is kept.
            entity.try_remove::<(AwaitsBody, Guided, Packing)>().try_insert_if_new((
                (RigidBody::Dynamic, RapierContextEntityLink(context), velocity),
                // Rapier would turn balls into hulls if rounding left their scale a little uneven.
                (compound(packing.balls(), scale), ColliderScale::Absolute(Vec3::ONE)),
                mass_of(&debris.piece, scale, physics.debris_density),
                (physics.debris_groups, physics.friction, physics.restitution),
                Damping { linear_damping: 0.0, angular_damping: ANGULAR_DAMPING },
            ));
        } else if let Some(packing) = fresh {
            entity.try_insert(packing);
        }
    }
}

fn spin(piece: &Piece, balls: &[Ball], scale: f32) -> Vec3 {
    let reach = balls.iter().map(|ball| ball.center.length() + ball.radius).fold(0.0, f32::max) * scale;
    // Any level axis will do, if neighbours differ.
    let axis = Quat::from_rotation_y(7.0 * piece.center.element_sum()) * Vec3::X;
    axis * SPIN.min(RIM_SPEED / reach)
}

fn compound(balls: &[Ball], scale: f32) -> Collider {
    let shapes =
        balls.iter().map(|ball| (ball.center * scale, Quat::IDENTITY, Collider::ball(ball.radius * scale)));
    Collider::compound(shapes.collect())
}

/// That of the whole piece, which its balls do not fill.
fn mass_of(piece: &Piece, scale: f32, density: f32) -> ColliderMassProperties {
    let vertices: Vec<Vec3> = piece.mesh.positions.iter().map(|&at| Vec3::from(at) * scale).collect();
    let triangles = piece.mesh.indices.as_chunks().0;
    // Rapier takes a body with no mass for one that cannot be moved. This catches NaN too.
    let density = density.max(f32::EPSILON);
    let mass = parry::mass_properties::MassProperties::from_trimesh(density, &vertices, triangles);
    ColliderMassProperties::MassProperties(MassProperties::from_rapier(mass))
}

/// A piece that shrinks would only be in the way.
pub(super) fn take_body_away(added: On<Add, Crumbling>, mut commands: Commands) {
    commands.entity(added.entity).try_remove::<(Packing, RigidBody, Collider)>();
}
