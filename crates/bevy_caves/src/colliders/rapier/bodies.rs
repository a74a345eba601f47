//! Rapier's moving things, read from their components, since it may not have taken them in yet.

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};
use bevy_rapier3d::{prelude::*, rapier::math::Pose};

use super::CavePhysics;
use crate::{
    cave::LoadedCave,
    colliders::{
        CaveCollider,
        body::{Body, Groups, Part, Places, STEPS_AHEAD},
        scene::{Rock, Scene, Surveyor},
        solid::Solid,
    },
};

/// How finely a round shape is faceted when it is scaled unevenly.
const SUBDIVISIONS: u32 = 10;

pub(super) fn rapier_pose(isometry: Isometry3d) -> Pose {
    Pose::from_parts(isometry.translation.into(), isometry.rotation)
}

impl From<CollisionGroups> for Groups {
    fn from(groups: CollisionGroups) -> Self {
        Self { memberships: groups.memberships.bits(), filters: groups.filters.bits() }
    }
}

pub(super) fn survey(
    bodies: Bodies,
    caves: Query<(Entity, &CavePhysics), With<LoadedCave>>,
    surveyor: Surveyor,
) -> Scene {
    let caves = caves.iter().filter_map(|(entity, physics)| {
        let rock = Rock {
            groups: physics.groups.into(),
            skin: physics.skin,
            has_fence: physics.fence,
            leaks: false,
        };
        surveyor.place(entity, rock, Some(bodies.context_of(entity)?), bodies.mover_of(entity))
    });
    surveyor.scene(caves, bodies.all())
}

#[derive(QueryData)]
struct Shaped {
    entity: Entity,
    collider: Option<&'static Collider>,
    controller: Option<&'static KinematicCharacterController>,
    scale: Option<&'static ColliderScale>,
    groups: Option<&'static CollisionGroups>,
    solver_groups: Option<&'static SolverGroups>,
    is_sensor: Has<Sensor>,
    is_disabled: Has<ColliderDisabled>,
    is_simulated: Has<RapierColliderHandle>,
}

#[derive(QueryData)]
struct Rigid {
    entity: Entity,
    kind: &'static RigidBody,
    velocity: Option<&'static Velocity>,
    impulse: Option<&'static ExternalImpulse>,
    handle: Option<&'static RapierRigidBodyHandle>,
    is_disabled: Has<RigidBodyDisabled>,
}

#[derive(SystemParam)]
pub(super) struct Bodies<'w, 's> {
    shaped: Query<
        'w,
        's,
        Shaped,
        (Or<(With<Collider>, With<KinematicCharacterController>)>, Without<CaveCollider>),
    >,
    rigid: Query<'w, 's, Rigid>,
    links: Query<'w, 's, &'static RapierContextEntityLink>,
    default_context: Query<'w, 's, Entity, With<DefaultRapierContext>>,
    simulations: Query<'w, 's, &'static RapierRigidBodySet>,
    timestep: Res<'w, TimestepMode>,
    time: Res<'w, Time>,
    configurations: Query<'w, 's, &'static RapierConfiguration>,
    places: Places<'w, 's>,
}

impl Bodies<'_, '_> {
    /// The physics context that rapier puts an entity, or its children, in.
    pub fn context_of(&self, entity: Entity) -> Option<Entity> {
        let link = self.places.lineage(entity).find_map(|entity| self.links.get(entity).ok());
        link.map(|link| link.0).or_else(|| self.default_context.single().ok())
    }

    /// The rigid body that an entity's colliders belong to, unless it is a fixed one.
    pub fn mover_of(&self, entity: Entity) -> Option<Entity> {
        let rigid = self.places.lineage(entity).find_map(|entity| self.rigid.get(entity).ok())?;
        (*rigid.kind != RigidBody::Fixed).then_some(rigid.entity)
    }

    /// How fast the body that an entity is mounted on moves at a point of the world.
    pub fn velocity_of_mount(&self, entity: Entity, point: Vec3) -> Option<Vec3> {
        let handle = self.rigid.get(self.mover_of(entity)?).ok()?.handle?;
        let simulation = self.simulations.get(self.context_of(entity)?).ok()?;
        Some(simulation.bodies.get(handle.0)?.velocity_at_point(point))
    }

    fn all(&self) -> Vec<Body> {
        let shapes = self.shaped.iter().filter_map(|shaped| {
            let entity = shaped.entity;
            let root = self.mover_of(entity).or(shaped.controller.map(|_| entity))?;
            Some((shaped, entity, root))
        });
        self.places.gather(shapes, |body| self.describe(body), add_parts)
    }

    fn describe(&self, body: &mut Body) {
        body.context = self.context_of(body.entity);
        if let Some(configuration) = body.context.and_then(|context| self.configurations.get(context).ok()) {
            body.up = -configuration.gravity;
        }
        // Rock does not stop a kinematic body, so its speed is of no account. After a teleport it is huge.
        let rigid = self.rigid.get(body.entity).ok();
        if let Some(rigid) = rigid.filter(|rigid| *rigid.kind == RigidBody::Dynamic && !rigid.is_disabled) {
            (body.is_dynamic, body.travel) = (true, self.travel(&rigid, body.context));
        }
    }

    fn travel(&self, rigid: &RigidItem, context: Option<Entity>) -> Vec3 {
        let seconds = match *self.timestep {
            TimestepMode::Fixed { dt, .. } => dt,
            TimestepMode::Variable { max_dt, time_scale, .. } => max_dt * time_scale.max(1.0),
            TimestepMode::Interpolated { dt, time_scale, .. } => (dt + self.time.delta_secs()) * time_scale,
        };
        let simulated = (rigid.handle.zip(context))
            .and_then(|(handle, context)| self.simulations.get(context).ok()?.bodies.get(handle.0));
        let velocities = [simulated.map(|body| body.linvel()), rigid.velocity.map(|set| set.linear)];
        let velocity = velocities.into_iter().flatten().max_by(|a, b| a.length().total_cmp(&b.length()));
        // A new body's mass is not known yet, so any kick may be a hard one.
        let mass = simulated.map_or(0.1, |body| body.mass().max(1e-3));
        let kick = rigid.impulse.map_or(Vec3::ZERO, |kick| kick.impulse / mass);
        let (heading, speed) = (velocity.unwrap_or_default() + kick).normalize_and_length();
        heading * STEPS_AHEAD * seconds * speed.max(velocity.unwrap_or_default().length())
    }
}

fn add_parts(body: &mut Body, shaped: ShapedItem, offset: Isometry3d, scale: Vec3) {
    let mut groups = shaped.groups.copied().unwrap_or_default();
    let is_solved =
        shaped.solver_groups.is_none_or(|own| !own.filters.is_empty() && !own.memberships.is_empty());
    let mut is_stopped = body.is_dynamic && is_solved && !shaped.is_sensor && !shaped.is_disabled;
    if let Some(controller) = shaped.controller {
        (body.controller, body.up) = (Some((shaped.entity, offset)), controller.up);
        let stride = controller.translation.filter(|stride| stride.is_finite()).unwrap_or_default();
        body.travel = if stride.length() > body.travel.length() { stride } else { body.travel };
        // A controller goes by its own filter, and by its custom shape if it has one.
        let filter = controller.filter_groups.unwrap_or_default();
        let meets_rock = !controller
            .filter_flags
            .intersects(QueryFilterFlags::EXCLUDE_FIXED | QueryFilterFlags::EXCLUDE_SOLIDS);
        if let Some((custom, translation, rotation)) = &controller.custom_shape {
            let offset = offset * Isometry3d::new(*translation, *rotation);
            body.parts.push(Part {
                solid: Solid::Rapier(custom.raw.clone()),
                offset,
                groups: meets_rock.then_some(filter.into()),
            });
        } else if !is_stopped {
            (is_stopped, groups) = (meets_rock, filter);
        }
    }
    if let Some(collider) = shaped.collider {
        let mut collider = collider.clone();
        // Rapier has not scaled a new collider yet.
        if !shaped.is_simulated {
            let scale = match shaped.scale {
                Some(ColliderScale::Absolute(scale)) => *scale,
                Some(ColliderScale::Relative(relative)) => *relative * scale,
                None => scale,
            };
            collider.set_scale(scale, SUBDIVISIONS);
        }
        body.parts.push(Part {
            solid: Solid::Rapier(collider.raw),
            offset,
            groups: is_stopped.then_some(groups.into()),
        });
    }
}
