//! A moving thing, whichever engine it is in. Positions are in world space.

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    prelude::*,
};

use super::{packing::Ball, solid::Solid, tiles::Reach};
use crate::entities::{Debris, KeepDebris};

/// Room for whatever a body does in a step that its present speed does not foretell, in metres.
pub(super) const MARGIN: f32 = 1.0;
/// How many steps' travel ahead of a dynamic body there are colliders.
pub(super) const STEPS_AHEAD: f32 = 1.5;

/// A rigid body that is not fixed, or a character, with all its colliders.
pub(super) struct Body {
    /// The entity whose transform moves it.
    pub entity: Entity,
    pub pose: Isometry3d,
    /// Its physics world, in an engine that has several.
    pub context: Option<Entity>,
    pub is_dynamic: bool,
    pub role: Role,
    /// The entity that has its character controller, and where that is from the body.
    pub controller: Option<(Entity, Isometry3d)>,
    /// The direction against its gravity, of any length.
    pub up: Vec3,
    /// How far it sets out to move in the next step.
    pub travel: Vec3,
    pub parts: Vec<Part>,
    /// Whether it moves in this schedule. Any other needs colliders, and is otherwise left alone.
    pub moves_now: bool,
    /// Whether the cave has changed its `Transform`.
    pub was_moved: bool,
    /// The unit normal of each wall that has just stopped it.
    pub walls: Vec<Vec3>,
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

/// Rapier's collision groups, or Avian's layers.
#[derive(Clone, Copy)]
pub(super) struct Groups {
    pub memberships: u32,
    pub filters: u32,
}

/// One shape of a body.
pub(super) struct Part {
    pub solid: Solid,
    /// From the body.
    pub offset: Isometry3d,
    /// `None` if no rock can stop it.
    pub groups: Option<Groups>,
}

impl Body {
    /// What needs colliders round it.
    pub fn reaches(&self) -> impl Iterator<Item = Reach> {
        let balls = self.parts.iter().flat_map(|part| part.cover(self.pose));
        balls.map(|ball| Reach { center: ball.center, radius: ball.radius + MARGIN, travel: self.travel })
    }

    /// The parts that rock of these groups stops.
    pub fn parts_stopped_by(&self, rock: Groups) -> impl Iterator<Item = &Part> {
        let meets =
            move |own: Groups| own.memberships & rock.filters != 0 && rock.memberships & own.filters != 0;
        self.parts.iter().filter(move |part| part.groups.is_some_and(meets))
    }

    /// A ball round those parts, if it has any.
    pub fn bounds(&self, rock: Groups) -> Option<Ball> {
        self.parts_stopped_by(rock)
            .map(|part| part.solid.bounds(self.pose * part.offset))
            .reduce(Ball::merged)
    }

    /// What its walls leave of `velocity`.
    pub fn stopped(&self, velocity: Vec3) -> Vec3 {
        self.walls.iter().fold(velocity, |left, &wall| left - wall * left.dot(wall).min(0.0))
    }
}

impl Part {
    /// Balls that hold it: one, or one for each shape of a compound if those take less room.
    fn cover(&self, body: Isometry3d) -> impl Iterator<Item = Ball> + use<> {
        let pose = body * self.offset;
        let (whole, each) = (self.solid.bounds(pose), self.solid.bounds_of_members(pose));
        let room = |ball: &Ball| (ball.radius + MARGIN).powi(3);
        let is_sparse = !each.is_empty() && each.iter().map(room).sum::<f32>() < room(&whole);
        each.into_iter().filter(move |_| is_sparse).chain((!is_sparse).then_some(whole))
    }
}

/// What can be known of bodies with no engine.
#[derive(SystemParam)]
pub(super) struct Places<'w, 's> {
    debris: Query<'w, 's, Has<KeepDebris>, With<Debris>>,
    parents: Query<'w, 's, &'static ChildOf>,
    transforms: TransformHelper<'w, 's>,
}

impl Places<'_, '_> {
    /// An entity, and then its ancestors.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::once(entity).chain(self.parents.iter_ancestors(entity))
    }

    /// Gathers `shapes` into bodies. Each comes with its own entity and its body's. `describe` fills in a new
    /// body, and `add` gives it a shape, which is at this offset from it and has this scale.
    pub fn gather<S>(
        &self,
        shapes: impl Iterator<Item = (S, Entity, Entity)>,
        describe: impl Fn(&mut Body),
        add: impl Fn(&mut Body, S, Isometry3d, Vec3),
    ) -> Vec<Body> {
        let (mut bodies, mut indices) = (Vec::new(), EntityHashMap::default());
        for (shape, entity, root) in shapes {
            let Ok(global) = self.transforms.compute_global_transform(entity) else { continue };
            let index = *indices.entry(root).or_insert_with(|| {
                describe(bodies.push_mut(self.bare_body(root)));
                bodies.len() - 1
            });
            let offset = bodies[index].pose.inverse_mul(global.to_isometry());
            add(&mut bodies[index], shape, offset, global.scale());
        }
        bodies.retain(|body| body.pose.translation.is_finite() && body.pose.rotation.is_finite());
        bodies
    }

    fn bare_body(&self, entity: Entity) -> Body {
        Body {
            entity,
            pose: self.transforms.compute_global_transform(entity).unwrap_or_default().to_isometry(),
            context: None,
            is_dynamic: false,
            role: match self.debris.get(entity) {
                Ok(true) => Role::KeptDebris,
                Ok(false) => Role::PassingDebris,
                Err(_) => Role::Visitor,
            },
            controller: None,
            up: Vec3::Y,
            travel: Vec3::ZERO,
            parts: Vec::new(),
            moves_now: true,
            was_moved: false,
            walls: Vec::new(),
        }
    }
}
