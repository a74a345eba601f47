//! Rapier's moving things, read from their components, since it may not have taken them in yet.

use bevy::{
    ecs::{entity::EntityHashMap, query::QueryData, system::SystemParam},
    prelude::*,
};
use bevy_rapier3d::{
    parry::{
        bounding_volume::{BoundingSphere, BoundingVolume},
        query,
        shape::{SharedShape, Triangle},
    },
    prelude::*,
    rapier::{geometry::InteractionGroups, math::Pose},
};

use crate::{
    colliders::{CaveCollider, tiles::Reach},
    entities::{Debris, KeepDebris},
};

/// Room for whatever a body does in a step that its present speed does not foretell, in metres.
pub(super) const MARGIN: f32 = 1.0;
/// How finely a round shape is faceted when it is scaled unevenly.
const SUBDIVISIONS: u32 = 10;

/// A rigid body that is not fixed, or a character controller, with all its colliders. In world space.
pub(super) struct Body {
    /// The entity whose transform moves it.
    pub entity: Entity,
    pub pose: Isometry3d,
    pub context: Option<Entity>,
    pub is_dynamic: bool,
    pub role: Role,
    pub controller: Option<Controller>,
    /// How far it sets out to move in the next step.
    pub travel: Vec3,
    pub parts: Vec<Part>,
}

/// What a body is to a cave, which decides what becomes of it in rock.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It is lifted clear of any overlap.
    Visitor,
    /// It starts in a hole of its own shape, so only burial moves it.
    KeptDebris,
    /// It crumbles when it is buried.
    PassingDebris,
}

#[derive(Clone, Copy)]
pub(super) struct Controller {
    pub entity: Entity,
    pub up: Vec3,
    /// Where that entity is, from the body.
    pub offset: Isometry3d,
}

/// One shape of a body.
pub(super) struct Part {
    shape: SharedShape,
    /// From the body.
    offset: Isometry3d,
    /// Its groups, or `None` if no rock can stop it.
    groups: Option<CollisionGroups>,
}

pub(super) fn rapier_pose(isometry: Isometry3d) -> Pose {
    Pose::from_parts(isometry.translation.into(), isometry.rotation)
}

impl Body {
    /// What needs colliders round it.
    pub fn reaches(&self) -> impl Iterator<Item = Reach> {
        let balls = self.parts.iter().flat_map(|part| part.cover(self.pose));
        balls.map(|ball| Reach { center: ball.center, radius: ball.radius + MARGIN, travel: self.travel })
    }

    /// The parts that rock of these groups stops.
    pub fn parts_stopped_by(&self, rock: CollisionGroups) -> impl Iterator<Item = &Part> {
        let meets = move |own: CollisionGroups| InteractionGroups::from(own).test(rock.into());
        self.parts.iter().filter(move |part| part.groups.is_some_and(meets))
    }

    /// A ball round those parts, if it has any.
    pub fn bounds(&self, rock: CollisionGroups) -> Option<BoundingSphere> {
        self.parts_stopped_by(rock).map(|part| part.bounds(self.pose)).reduce(|a, b| a.merged(&b))
    }
}

impl Part {
    fn bounds(&self, body: Isometry3d) -> BoundingSphere {
        self.shape.compute_bounding_sphere(&rapier_pose(body * self.offset))
    }

    /// Balls that hold it: one, or one for each shape of a compound if those take less room.
    fn cover(&self, body: Isometry3d) -> impl Iterator<Item = BoundingSphere> {
        let (whole, pose) = (self.bounds(body), rapier_pose(body * self.offset));
        let shapes = self.shape.as_compound().map_or(&[][..], |compound| compound.shapes());
        let each = shapes.iter().map(move |(offset, shape)| shape.compute_bounding_sphere(&(pose * *offset)));
        let room = |ball: BoundingSphere| (ball.radius + MARGIN).powi(3);
        let is_sparse = !shapes.is_empty() && each.clone().map(room).sum::<f32>() < room(whole);
        each.take(if is_sparse { shapes.len() } else { 0 }).chain((!is_sparse).then_some(whole))
    }

    /// A point of it, as near its middle as its shape allows.
    pub fn core(&self, body: Isometry3d) -> Vec3 {
        let middle = self.shape.compute_local_bounding_sphere().center;
        let core =
            if self.shape.is_convex() { middle } else { self.shape.project_local_point(middle, true).point };
        (body * self.offset).transform_point(core).into()
    }

    /// A test of whether a triangle is nearer to it than `gap`, which is negative for an overlap.
    pub fn nearness(&self, body: Isometry3d, gap: f32) -> impl Fn([Vec3; 3]) -> bool {
        let pose = rapier_pose(body * self.offset);
        let bounds = self.shape.compute_aabb(&pose).loosened(gap.max(0.0));
        move |[a, b, c]| {
            let triangle = Triangle::new(a, b, c);
            triangle.local_aabb().intersects(&bounds)
                && query::contact(&pose, &*self.shape.0, &Pose::IDENTITY, &triangle, gap.max(0.0))
                    .is_ok_and(|contact| contact.is_some_and(|contact| contact.dist < gap))
        }
    }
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
    debris: Query<'w, 's, Has<KeepDebris>, With<Debris>>,
    parents: Query<'w, 's, &'static ChildOf>,
    links: Query<'w, 's, &'static RapierContextEntityLink>,
    default_context: Query<'w, 's, Entity, With<DefaultRapierContext>>,
    simulations: Query<'w, 's, &'static RapierRigidBodySet>,
    timestep: Res<'w, TimestepMode>,
    time: Res<'w, Time>,
    transforms: TransformHelper<'w, 's>,
}

impl Bodies<'_, '_> {
    fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::once(entity).chain(self.parents.iter_ancestors(entity))
    }

    /// The physics context that rapier puts an entity, or its children, in.
    pub fn context_of(&self, entity: Entity) -> Option<Entity> {
        let link = self.lineage(entity).find_map(|entity| self.links.get(entity).ok());
        link.map(|link| link.0).or_else(|| self.default_context.single().ok())
    }

    /// The rigid body that an entity's colliders belong to, unless it is a fixed one.
    pub fn mover_of(&self, entity: Entity) -> Option<Entity> {
        let rigid = self.lineage(entity).find_map(|entity| self.rigid.get(entity).ok())?;
        (*rigid.kind != RigidBody::Fixed).then_some(rigid.entity)
    }

    /// How fast the body that an entity is mounted on moves at a point of the world.
    pub fn velocity_of_mount(&self, entity: Entity, point: Vec3) -> Option<Vec3> {
        let handle = self.rigid.get(self.mover_of(entity)?).ok()?.handle?;
        let simulation = self.simulations.get(self.context_of(entity)?).ok()?;
        Some(simulation.bodies.get(handle.0)?.velocity_at_point(point))
    }

    pub fn all(&self) -> Vec<Body> {
        let (mut bodies, mut indices) = (Vec::new(), EntityHashMap::default());
        for shaped in &self.shaped {
            let Some(root) = self.mover_of(shaped.entity).or(shaped.controller.map(|_| shaped.entity)) else {
                continue;
            };
            let Ok(global) = self.transforms.compute_global_transform(shaped.entity) else { continue };
            let index = *indices.entry(root).or_insert_with(|| {
                bodies.push(self.bare_body(root));
                bodies.len() - 1
            });
            add_parts(&mut bodies[index], &shaped, global);
        }
        bodies.retain(|body| body.pose.translation.is_finite() && body.pose.rotation.is_finite());
        bodies
    }

    fn bare_body(&self, entity: Entity) -> Body {
        let pose = self.transforms.compute_global_transform(entity).unwrap_or_default().to_isometry();
        let context = self.context_of(entity);
        // Rock does not stop a kinematic body, so its speed is of no account. After a teleport it is huge.
        let dynamic = self
            .rigid
            .get(entity)
            .ok()
            .filter(|rigid| *rigid.kind == RigidBody::Dynamic && !rigid.is_disabled);
        let travel = dynamic.as_ref().map_or(Vec3::ZERO, |rigid| self.travel(rigid, context));
        Body {
            entity,
            pose,
            context,
            is_dynamic: dynamic.is_some(),
            role: match self.debris.get(entity) {
                Ok(true) => Role::KeptDebris,
                Ok(false) => Role::PassingDebris,
                Err(_) => Role::Visitor,
            },
            controller: None,
            travel,
            parts: Vec::new(),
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
        heading * 1.5 * seconds * speed.max(velocity.unwrap_or_default().length())
    }
}

fn add_parts(body: &mut Body, shaped: &ShapedItem, global: GlobalTransform) {
    let offset = body.pose.inverse_mul(global.to_isometry());
    let mut groups = shaped.groups.copied().unwrap_or_default();
    let is_solved =
        shaped.solver_groups.is_none_or(|own| !own.filters.is_empty() && !own.memberships.is_empty());
    let mut is_stopped = body.is_dynamic && is_solved && !shaped.is_sensor && !shaped.is_disabled;
    if let Some(controller) = shaped.controller {
        body.controller = Some(Controller { entity: shaped.entity, up: controller.up, offset });
        let stride = controller.translation.filter(|stride| stride.is_finite()).unwrap_or_default();
        body.travel = if stride.length() > body.travel.length() { stride } else { body.travel };
        // A controller goes by its own filter, and by its custom shape if it has one.
        let filter = controller.filter_groups.unwrap_or_default();
        let meets_rock = !controller
            .filter_flags
            .intersects(QueryFilterFlags::EXCLUDE_FIXED | QueryFilterFlags::EXCLUDE_SOLIDS);
        if let Some((custom, translation, rotation)) = &controller.custom_shape {
            let offset = offset * Isometry3d::new(*translation, *rotation);
            body.parts.push(Part { shape: custom.raw.clone(), offset, groups: meets_rock.then_some(filter) });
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
                Some(ColliderScale::Relative(scale)) => *scale * global.scale(),
                None => global.scale(),
            };
            collider.set_scale(scale, SUBDIVISIONS);
        }
        body.parts.push(Part { shape: collider.raw, offset, groups: is_stopped.then_some(groups) });
    }
}
