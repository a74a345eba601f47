//! A `CaveWalker` on Avian's `MoveAndSlide`, which knows nothing of floors, slopes or steps.

use std::time::Duration;

use avian3d::{character_controller::move_and_slide::MoveHitData, prelude::*};
use bevy::prelude::*;

use super::CaveCharacter;
use crate::{
    cave::Frame,
    colliders::walker::{CaveWalker, GAP, MOST_STEP, SNAP, Surroundings, steepest_floor},
};

/// How far a walker tries to go in this frame, in metres.
#[derive(Component, Default)]
pub(super) struct Motion(Vec3);

pub(super) fn drive(
    mut commands: Commands,
    mut walkers: Query<(Entity, &mut CaveWalker, Option<(&mut Motion, &mut LinearVelocity)>)>,
    surroundings: Surroundings,
    time: Res<Time>,
) {
    for (entity, mut walker, body) in &mut walkers {
        let stride = surroundings.next_stride(entity, &mut walker);
        if let Some((mut motion, mut velocity)) = body {
            motion.0 = stride.as_ref().map_or(Vec3::ZERO, |stride| stride.motion);
            // By this it has colliders ahead of it, and pushes dynamic bodies.
            velocity.0 = motion.0 / time.delta_secs().max(f32::EPSILON);
        }
        if let Some(size) = stride.and_then(|stride| stride.new_size) {
            let capsule = Collider::capsule(size.radius, size.height - 2.0 * size.radius);
            commands.entity(entity).try_insert((CaveCharacter, capsule, Motion::default()));
        }
    }
}

pub(super) fn walk(
    mut walkers: Query<(Entity, &mut CaveWalker, &Motion, &Collider, &CollisionLayers, Option<&ChildOf>)>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    mover: MoveAndSlide,
) {
    for (entity, mut walker, &Motion(motion), collider, layers, child_of) in &mut walkers {
        let (Some(size), Ok(global)) = (walker.size(), transforms.p0().compute_global_transform(entity))
        else {
            continue;
        };
        if motion == Vec3::ZERO || !global.translation().is_finite() {
            continue;
        }
        let legs = Legs {
            mover: &mover,
            capsule: collider,
            radius: size.radius,
            filter: SpatialQueryFilter::from_mask(layers.filters).with_excluded_entities([entity]),
            least_floor_y: steepest_floor(size).cos(),
        };
        let from = global.translation();
        let (to, is_grounded) = legs.stride(from, motion, walker.is_grounded() && !walker.is_swimming());
        walker.note_move(is_grounded, to - from);
        let parent = Frame::of_parent(child_of, &transforms.p0());
        if let Ok(mut transform) = transforms.p1().get_mut(entity) {
            transform.translation = parent.local(to);
        }
    }
}

pub(super) fn take_body_away(
    removed: On<Remove, CaveWalker>,
    mut commands: Commands,
    bodies: Query<(), With<Motion>>,
) {
    if bodies.contains(removed.entity) {
        commands.entity(removed.entity).try_remove::<(
            CaveCharacter,
            RigidBody,
            Collider,
            CustomPositionIntegration,
            Motion,
        )>();
    }
}

struct Legs<'a> {
    mover: &'a MoveAndSlide<'a, 'a>,
    capsule: &'a Collider,
    radius: f32,
    filter: SpatialQueryFilter,
    /// The y of the steepest floor's normal.
    least_floor_y: f32,
}

impl Legs<'_> {
    /// Where `motion` ends, and whether that is on the ground.
    fn stride(&self, from: Vec3, motion: Vec3, was_grounded: bool) -> (Vec3, bool) {
        let level = motion.with_y(0.0);
        let across = if level == Vec3::ZERO { from } else { self.slide(from, level) };
        if motion.y > 0.0 {
            return (self.slide(across, Vec3::Y * motion.y), false);
        }
        let is_blocked = (across - from).dot(level) < 0.4 * level.length_squared();
        if was_grounded
            && is_blocked
            && let Some(on_the_step) = self.step_up(from, level)
        {
            return (on_the_step, true);
        }
        let reach = if was_grounded { SNAP } else { 0.0 } - motion.y;
        if let Some(floor) = self.cast(across, Vec3::NEG_Y * reach).filter(|hit| self.is_floor(hit.normal1)) {
            return (across - Vec3::Y * floor.distance, true);
        }
        let fallen = self.slide(across, Vec3::Y * motion.y);
        // It can stand in a cleft between two steep faces.
        (fallen, across.y - fallen.y < -0.1 * motion.y)
    }

    /// Over what is in the way, if there is a floor just beyond it that is no more than a step up.
    fn step_up(&self, from: Vec3, level: Vec3) -> Option<Vec3> {
        let lifted = self.until_stopped(from, Vec3::Y * MOST_STEP);
        let beyond = self.until_stopped(lifted, level.normalize() * self.radius);
        let floor = self.cast(beyond, Vec3::NEG_Y * (MOST_STEP + SNAP))?;
        let is_a_step = self.is_floor(floor.normal1) && beyond.distance(lifted) > self.radius / 2.0;
        is_a_step
            .then(|| self.until_stopped(self.until_stopped(lifted, level), Vec3::Y * (from.y - lifted.y)))
    }

    fn is_floor(&self, normal: Vec3) -> bool {
        normal.y >= self.least_floor_y
    }

    fn cast(&self, from: Vec3, motion: Vec3) -> Option<MoveHitData> {
        self.mover.cast_move(self.capsule, from, Quat::IDENTITY, motion, GAP, &self.filter)
    }

    fn until_stopped(&self, from: Vec3, motion: Vec3) -> Vec3 {
        from + self.cast(from, motion).map_or(motion, |hit| motion.clamp_length_max(hit.distance))
    }

    /// A level move takes a steep slope for an upright wall, and so never climbs it.
    fn slide(&self, from: Vec3, motion: Vec3) -> Vec3 {
        let (config, second) = (MoveAndSlideConfig { skin_width: GAP, ..default() }, Duration::from_secs(1));
        let on_hit = |hit: MoveAndSlideHitData| {
            if motion.y == 0.0 && hit.normal.y > 0.0 && !self.is_floor(**hit.normal) {
                *hit.normal = Dir3::new(hit.normal.with_y(0.0)).unwrap_or(*hit.normal);
            }
            MoveAndSlideHitResponse::Accept
        };
        self.mover
            .move_and_slide(self.capsule, from, Quat::IDENTITY, motion, second, &config, &self.filter, on_hit)
            .position
    }
}
