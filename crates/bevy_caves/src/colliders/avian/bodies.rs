//! Avian's moving things, read from their components.

use avian3d::prelude::*;
use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};

use super::{CaveCharacter, CavePhysics};
use crate::{
    cave::LoadedCave,
    colliders::{
        CaveCollider, CaveWalker,
        body::{Body, Groups, Part, Places, STEPS_AHEAD},
        scene::{Rock, Scene, Surveyor},
        solid::Solid,
    },
};

impl From<CollisionLayers> for Groups {
    fn from(layers: CollisionLayers) -> Self {
        Self { memberships: layers.memberships.0, filters: layers.filters.0 }
    }
}

/// The flags say what moves now: all `BODIES` but walkers, and `WALKERS`.
pub(super) fn survey<const BODIES: bool, const WALKERS: bool>(
    bodies: Bodies,
    caves: Query<(Entity, &CavePhysics), With<LoadedCave>>,
    surveyor: Surveyor,
) -> Scene {
    let caves = caves.iter().filter_map(|(entity, physics)| {
        // Avian foresees contacts by the speed that a body had in the last step, so a kick or a bounce can beat it.
        let rock =
            Rock { groups: physics.layers.into(), skin: physics.skin, has_fence: physics.fence, leaks: true };
        surveyor.place(entity, rock, None, bodies.mover_of(entity).map(|rigid| rigid.entity))
    });
    surveyor.scene(caves, bodies.all(|rigid| if rigid.is_walker { WALKERS } else { BODIES }))
}

#[derive(QueryData)]
struct Shaped {
    entity: Entity,
    collider: &'static Collider,
    layers: &'static CollisionLayers,
    is_sensor: Has<Sensor>,
    is_disabled: Has<ColliderDisabled>,
}

#[derive(QueryData)]
struct Rigid {
    entity: Entity,
    kind: &'static RigidBody,
    linear: &'static LinearVelocity,
    angular: &'static AngularVelocity,
    position: &'static Position,
    rotation: &'static Rotation,
    center_of_mass: &'static ComputedCenterOfMass,
    is_disabled: Has<RigidBodyDisabled>,
    is_character: Has<CaveCharacter>,
    is_walker: Has<CaveWalker>,
}

#[derive(SystemParam)]
pub(super) struct Bodies<'w, 's> {
    shaped: Query<'w, 's, Shaped, Without<CaveCollider>>,
    rigid: Query<'w, 's, Rigid>,
    gravity: Res<'w, Gravity>,
    time: Res<'w, Time>,
    physics_time: Res<'w, Time<Physics>>,
    places: Places<'w, 's>,
}

impl Bodies<'_, '_> {
    /// The rigid body that an entity's colliders belong to, unless it is a static one.
    fn mover_of(&self, entity: Entity) -> Option<RigidItem<'_, '_>> {
        let rigid = self.places.lineage(entity).find_map(|entity| self.rigid.get(entity).ok());
        rigid.filter(|rigid| !rigid.kind.is_static())
    }

    /// How fast the body that an entity is mounted on moves at a point of the world.
    pub fn velocity_of_mount(&self, entity: Entity, point: Vec3) -> Option<Vec3> {
        let mount = self.mover_of(entity)?;
        let arm = point - mount.position.0 - mount.rotation * mount.center_of_mass.0;
        Some(mount.linear.0 + mount.angular.cross(arm))
    }

    fn all(&self, moves_now: impl Fn(&RigidItem) -> bool) -> Vec<Body> {
        let shapes = self.shaped.iter().filter_map(|shaped| {
            let entity = shaped.entity;
            Some((shaped, entity, self.mover_of(entity)?.entity))
        });
        let seconds = STEPS_AHEAD * self.time.delta_secs() * self.physics_time.relative_speed().max(1.0);
        let describe = |body: &mut Body| {
            let Ok(rigid) = self.rigid.get(body.entity) else { return };
            (body.moves_now, body.is_dynamic) =
                (moves_now(&rigid), rigid.kind.is_dynamic() && !rigid.is_disabled);
            body.controller =
                (rigid.is_character && !rigid.is_disabled).then_some((body.entity, Isometry3d::IDENTITY));
            body.up = if rigid.is_walker { Vec3::Y } else { -self.gravity.0 };
            // Rock does not stop any other kinematic body, so its speed is of no account.
            if body.moves_now && (body.is_dynamic || body.controller.is_some()) && rigid.linear.is_finite() {
                body.travel = rigid.linear.0 * seconds;
            }
        };
        self.places.gather(shapes, describe, |body, shaped, offset, _| {
            let is_stopped =
                (body.is_dynamic || body.controller.is_some()) && !shaped.is_sensor && !shaped.is_disabled;
            let solid = Solid::Avian(shaped.collider.shape_scaled().clone());
            body.parts.push(Part { solid, offset, groups: is_stopped.then_some((*shaped.layers).into()) });
        })
    }
}
