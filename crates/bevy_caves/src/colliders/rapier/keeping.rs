//! Keeps bodies in their caves: carries them when the cave moves, lifts them out of rock, and stops them
//! at the fence.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rapier3d::prelude::*;
use caves_core::CaveWorld;

use super::{
    bodies::{Body, Role, rapier_pose},
    scene::{PlacedCave, Scene},
};
use crate::{
    cave::{Frame, LoadedCave},
    colliders::{
        lift::{Stuck, is_buried},
        residents::{CaveBox, Home, Sighting, Sightings},
        surface::any_triangle,
        tiles::{Reach, Tiles, load_round},
    },
    entities::Crumbling,
};

/// How deep a body may press into a wall before it is lifted, in metres.
const OVERLAP: f32 = 0.005;
/// How far from the rock it is put, in metres, unless the cave's skin is thicker.
const CLEARANCE: f32 = 0.02;

/// A cave that a body may be in.
struct Candidate<'a> {
    placed: &'a PlacedCave,
    /// Whether it has rock at the body's centre.
    is_solid: bool,
    /// Whether the body was not left there by the last step.
    is_new: bool,
    /// Whether the body or the rock round it has been moved, other than by physics.
    is_disturbed: bool,
}

pub(super) fn before_step(
    In(mut scene): In<Scene>,
    mut sightings: ResMut<Sightings>,
    mut caves: Query<(&mut LoadedCave, &Tiles)>,
    mut mover: Mover,
) -> Scene {
    let last = std::mem::take(&mut *sightings);
    for body in &mut scene.bodies {
        let seen = last.get(&body.entity);
        if let Some(pose) = seen.and_then(|seen| carried(&scene.caves, body, seen)) {
            mover.put(body, pose);
        }
        let old_home = seen.and_then(|seen| seen.home);
        let mut homes = Vec::new();
        for placed in scene.caves.iter().filter(|placed| placed.can_meet(body)) {
            let (Ok((mut cave, tiles)), Some(ball)) =
                (caves.get_mut(placed.entity), local_bounds(placed, body))
            else {
                continue;
            };
            let bounds = CaveBox::of(&cave);
            let stayed = old_home
                .filter(|home| home.cave == placed.entity && bounds.is_same_place(home.center, ball.center));
            if bounds.contains(ball.center) || stayed.is_some() {
                let center = Reach::still(ball.center, 0.0).cells(&cave);
                load_round(&mut cave, center);
                let is_disturbed =
                    stayed.is_none_or(|home| home.is_unchecked) || tiles.is_reshaped(ball.cells(&cave));
                homes.push(Candidate {
                    placed,
                    is_solid: cave.is_solid(ball.center),
                    is_new: stayed.is_none(),
                    is_disturbed,
                });
            }
        }
        // Where caves overlap, a body lives in one that has air for it.
        let found = homes.into_iter().min_by_key(|home| (home.is_solid, home.is_new));
        let home = found.and_then(|Candidate { placed, is_disturbed, .. }| {
            let (cave, _) = caves.get(placed.entity).ok()?;
            let is_from_outside = seen
                .is_some_and(|seen| seen.home.is_none() && seen.pose.translation == body.pose.translation);
            lift(&mut mover, placed, cave, body, is_disturbed, is_from_outside);
            let home = home_in(placed, body)?;
            (!is_from_outside || CaveBox::of(cave).contains(home.center)).then_some(home)
        });
        sightings.insert(body.entity, Sighting { pose: body.pose, home });
    }
    scene
}

pub(super) fn after_step(
    In(mut scene): In<Scene>,
    mut sightings: ResMut<Sightings>,
    caves: Query<&LoadedCave>,
    mut mover: Mover,
) {
    for body in &mut scene.bodies {
        let Some(seen) = sightings.get_mut(&body.entity) else { continue };
        seen.home = seen.home.and_then(|old| {
            let placed = scene.caves.iter().find(|placed| placed.entity == old.cave)?;
            let (bounds, mut home) = (CaveBox::of(caves.get(old.cave).ok()?), home_in(placed, body)?);
            let held = bounds.fenced(home.center);
            if placed.physics.fence && held != home.center {
                mover.push(body, placed.frame.to_world.transform_vector3(held - home.center));
                (home.center, home.is_unchecked) = (held, true);
            }
            bounds.is_in_or_over(home.center).then_some(home)
        });
        seen.pose = body.pose;
    }
}

/// A ball round what a cave's rock stops of a body, in the cave's frame.
fn local_bounds(placed: &PlacedCave, body: &Body) -> Option<Reach> {
    let ball = body.bounds(placed.physics.groups)?;
    Some(placed.local_reach(Reach::still(ball.center, ball.radius)))
}

fn home_in(placed: &PlacedCave, body: &Body) -> Option<Home> {
    let center = local_bounds(placed, body)?.center;
    Some(Home { cave: placed.entity, to_world: placed.frame.to_world, center, is_unchecked: false })
}

/// Where a body goes if its cave has moved and the game has left it behind. A cave on a moving rigid
/// body has a velocity, so rapier's own contacts carry what is in it.
fn carried(caves: &[PlacedCave], body: &Body, seen: &Sighting) -> Option<Isometry3d> {
    let home = seen.home?;
    let placed = caves.iter().find(|placed| placed.entity == home.cave && placed.mount.is_none())?;
    // A game turns its characters itself, and they stay upright.
    let is_turned = body.controller.is_none() && body.pose.rotation != seen.pose.rotation;
    if placed.frame.to_world == home.to_world || body.pose.translation != seen.pose.translation || is_turned {
        return None;
    }
    let motion = placed.frame.to_world * home.to_world.inverse();
    let turn =
        if body.controller.is_some() { Quat::IDENTITY } else { motion.to_scale_rotation_translation().1 };
    Some(Isometry3d::new(
        motion.transform_point3a(body.pose.translation),
        (turn * body.pose.rotation).normalize(),
    ))
}

/// Moves a body out of rock. Only one that `is_disturbed` is compared with the triangles: any other can
/// have got into rock only by passing right through them.
fn lift(
    mover: &mut Mover,
    placed: &PlacedCave,
    world: &CaveWorld,
    body: &mut Body,
    is_disturbed: bool,
    is_from_outside: bool,
) {
    let Some(ball) = local_bounds(placed, body) else { return };
    let (frame, parts) = (placed.frame, || body.parts_stopped_by(placed.physics.groups));
    let offset_to = |center: Vec3| frame.to_world.transform_vector3(center - ball.center);
    let fits = |center: Vec3, gap: f32| {
        let pose = Isometry3d::from_translation(offset_to(center)) * body.pose;
        let cells = Reach::still(center, ball.radius + gap.max(0.0) / frame.scale).cells(world);
        parts().all(|part| !world.is_solid(frame.local(part.core(pose))))
            && parts().all(|part| {
                let is_near = part.nearness(pose, gap);
                !any_triangle(world, cells, |corners| {
                    is_near(corners.map(|at| frame.to_world.transform_point3(at)))
                })
            })
    };
    let is_buried = parts().any(|part| is_buried(world, frame.local(part.core(body.pose))));
    if !is_buried && (!is_disturbed || body.role != Role::Visitor || fits(ball.center, -OVERLAP)) {
        return;
    }
    if body.role == Role::PassingDebris {
        return Crumbling::begin(&mut mover.commands, body.entity);
    }
    let up = frame.rotation.inverse() * mover.up(body);
    let stuck = Stuck { center: ball.center, radius: ball.radius, up, is_buried, is_from_outside };
    if let Some(center) = stuck.way_out(world, |center| fits(center, CLEARANCE.max(placed.physics.skin))) {
        let offset = offset_to(center);
        mover.push(body, offset);
    }
}

#[derive(SystemParam)]
pub(super) struct Mover<'w, 's> {
    commands: Commands<'w, 's>,
    transforms: ParamSet<'w, 's, (TransformHelper<'w, 's>, Query<'w, 's, &'static mut Transform>)>,
    parents: Query<'w, 's, &'static ChildOf>,
    rigid: Query<'w, 's, (Option<&'static mut Velocity>, Option<&'static RapierRigidBodyHandle>)>,
    contexts: Query<'w, 's, (&'static mut RapierRigidBodySet, &'static RapierConfiguration)>,
}

impl Mover<'_, '_> {
    fn up(&self, body: &Body) -> Vec3 {
        let gravity = body.context.and_then(|context| Some(self.contexts.get(context).ok()?.1.gravity));
        let up = body.controller.map(|controller| controller.up).or(gravity.map(|gravity| -gravity));
        up.unwrap_or_default().normalize_or(Vec3::Y)
    }

    fn put(&mut self, body: &mut Body, pose: Isometry3d) {
        let parent = Frame::of_parent(self.parents.get(body.entity).ok(), &self.transforms.p0());
        if let Ok(mut transform) = self.transforms.p1().get_mut(body.entity) {
            transform.translation = parent.local(pose.translation.into());
            if pose.rotation != body.pose.rotation {
                transform.rotation = parent.rotation.inverse() * pose.rotation;
            }
        }
        // Read back, so that it compares equal with the next look if nothing moves it meanwhile.
        body.pose = self
            .transforms
            .p0()
            .compute_global_transform(body.entity)
            .map_or(pose, |global| global.to_isometry());
    }

    /// Moves a body as a wall would, taking away its speed against the push.
    fn push(&mut self, body: &mut Body, offset: Vec3) {
        self.put(body, Isometry3d::from_translation(offset) * body.pose);
        let heading = offset.normalize_or_zero();
        let stopped = |velocity: Vec3| velocity - heading * velocity.dot(heading).min(0.0);
        match self.rigid.get_mut(body.entity).ok().filter(|_| body.is_dynamic) {
            Some((Some(mut velocity), _)) => velocity.linear = stopped(velocity.linear),
            Some((None, Some(handle))) => {
                if let Some((mut set, _)) =
                    body.context.and_then(|context| self.contexts.get_mut(context).ok())
                    && let Some(raw) = set.bodies.get_mut(handle.0)
                {
                    raw.set_linvel(stopped(raw.linvel()), true);
                }
            }
            _ => {}
        }
    }
}

/// Settles a body that has just been teleported. A dynamic one loses the speed that it gathered while it
/// waited with no cave under it. Rapier would take a kinematic one's jump for great speed.
pub(crate) fn halt(commands: &mut Commands, entity: Entity) {
    commands.run_system_cached_with(
        |In(entity): In<Entity>,
         mut commands: Commands,
         bodies: Query<(&RigidBody, Option<(&RapierRigidBodyHandle, &RapierContextEntityLink)>)>,
         mut contexts: Query<&mut RapierRigidBodySet>,
         transforms: TransformHelper| {
            let Ok((kind, simulated)) = bodies.get(entity) else { return };
            if *kind == RigidBody::Dynamic {
                commands.entity(entity).try_insert(Velocity::zero());
            } else if let Some((handle, link)) = simulated
                && let Ok(mut set) = contexts.get_mut(link.0)
                && let Some(raw) = set.bodies.get_mut(handle.0)
                && let Ok(global) = transforms.compute_global_transform(entity)
            {
                raw.set_position(rapier_pose(global.to_isometry()), true);
            }
        },
        entity,
    );
}
