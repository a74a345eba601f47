//! Keeps bodies in their caves: carries them when the cave moves, lifts them out of rock, and stops them
//! at the fence. It moves their transforms, and notes in each `Body` what its engine must be told.

use bevy::{ecs::system::SystemParam, prelude::*};
use caves_core::CaveWorld;

use super::{
    body::{Body, Role},
    lift::{Stuck, is_buried},
    residents::{CaveBox, Home, Sighting, Sightings},
    scene::{PlacedCave, Scene},
    surface::any_triangle,
    tiles::{Reach, Tiles, load_round},
};
use crate::{
    cave::{Frame, LoadedCave},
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
        if !body.moves_now {
            sightings
                .extend(seen.map(|&seen| (body.entity, awaiting_its_turn(seen, body, &scene.caves, &caves))));
            continue;
        }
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

/// Notes any change to the rock round a body that moves in another schedule, as the tiles will forget it by then.
fn awaiting_its_turn(
    mut seen: Sighting,
    body: &Body,
    placed: &[PlacedCave],
    caves: &Query<(&mut LoadedCave, &Tiles)>,
) -> Sighting {
    if let Some(home) = &mut seen.home
        && let Some(placed) = cave_of(home, placed)
        && let (Some(ball), Ok((cave, tiles))) = (local_bounds(placed, body), caves.get(home.cave))
    {
        home.is_unchecked |= tiles.is_reshaped(Reach::still(home.center, ball.radius).cells(cave));
    }
    seen
}

pub(super) fn after_step(
    In(mut scene): In<Scene>,
    mut sightings: ResMut<Sightings>,
    caves: Query<&LoadedCave>,
    mut mover: Mover,
) -> Scene {
    for body in scene.bodies.iter_mut().filter(|body| body.moves_now) {
        let Some(seen) = sightings.get_mut(&body.entity) else { continue };
        seen.home = seen.home.and_then(|old| {
            let placed = cave_of(&old, &scene.caves)?;
            let cave = caves.get(old.cave).ok()?;
            if placed.rock.leaks && body.is_dynamic {
                put_back_before_wall(&mut mover, placed, cave, body, old.center);
            }
            let (bounds, mut home) = (CaveBox::of(cave), home_in(placed, body)?);
            let held = bounds.fenced(home.center);
            if placed.rock.has_fence && held != home.center {
                mover.push(body, placed.frame.to_world.transform_vector3(held - home.center));
                home.center = held;
            }
            home.is_unchecked = body.was_moved;
            bounds.is_in_or_over(home.center).then_some(home)
        });
        seen.pose = body.pose;
    }
    scene
}

/// Stops a body whose middle has gone into rock, or right through it, since it was at `from` in the cave's frame.
fn put_back_before_wall(
    mover: &mut Mover,
    placed: &PlacedCave,
    world: &CaveWorld,
    body: &mut Body,
    from: Vec3,
) {
    let Some(ball) = local_bounds(placed, body) else { return };
    let (heading, length) = (ball.center - from).normalize_and_length();
    // A slower one is held by its contacts, and the middle of a hollow one may well be in rock.
    if length > ball.radius
        && !world.is_solid(from)
        && let Some(hit) = world.raycast(from, heading, length)
    {
        let back = heading * ((hit.distance - ball.radius).max(0.0) - length);
        mover.put(
            body,
            Isometry3d::from_translation(placed.frame.to_world.transform_vector3(back)) * body.pose,
        );
        body.walls.push(placed.frame.rotation * hit.normal);
    }
}

/// A ball round what a cave's rock stops of a body, in the cave's frame.
fn local_bounds(placed: &PlacedCave, body: &Body) -> Option<Reach> {
    let ball = body.bounds(placed.rock.groups)?;
    Some(placed.local_reach(Reach::still(ball.center, ball.radius)))
}

fn cave_of<'a>(home: &Home, caves: &'a [PlacedCave]) -> Option<&'a PlacedCave> {
    caves.iter().find(|placed| placed.entity == home.cave)
}

fn home_in(placed: &PlacedCave, body: &Body) -> Option<Home> {
    let center = local_bounds(placed, body)?.center;
    Some(Home { cave: placed.entity, to_world: placed.frame.to_world, center, is_unchecked: false })
}

/// Where a body goes if its cave has moved and the game has left it behind. A cave on a moving rigid
/// body has a velocity, so the engine's own contacts carry what is in it.
fn carried(caves: &[PlacedCave], body: &Body, seen: &Sighting) -> Option<Isometry3d> {
    let home = seen.home?;
    let placed = cave_of(&home, caves).filter(|placed| placed.mount.is_none())?;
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
    let (frame, parts) = (placed.frame, || body.parts_stopped_by(placed.rock.groups));
    let offset_to = |center: Vec3| frame.to_world.transform_vector3(center - ball.center);
    let fits = |center: Vec3, gap: f32| {
        let pose = Isometry3d::from_translation(offset_to(center)) * body.pose;
        let cells = Reach::still(center, ball.radius + gap.max(0.0) / frame.scale).cells(world);
        parts().all(|part| !world.is_solid(frame.local(part.solid.core(pose * part.offset))))
            && parts().all(|part| {
                let is_near = part.solid.nearness(pose * part.offset, gap);
                !any_triangle(world, cells, |corners| {
                    is_near(corners.map(|at| frame.to_world.transform_point3(at)))
                })
            })
    };
    let is_buried =
        parts().any(|part| is_buried(world, frame.local(part.solid.core(body.pose * part.offset))));
    if !is_buried && (!is_disturbed || body.role != Role::Visitor || fits(ball.center, -OVERLAP)) {
        return;
    }
    if body.role == Role::PassingDebris {
        return Crumbling::begin(&mut mover.commands, body.entity);
    }
    let up = frame.rotation.inverse() * body.up.normalize_or(Vec3::Y);
    let stuck = Stuck { center: ball.center, radius: ball.radius, up, is_buried, is_from_outside };
    if let Some(center) = stuck.way_out(world, |center| fits(center, CLEARANCE.max(placed.rock.skin))) {
        let offset = offset_to(center);
        mover.push(body, offset);
    }
}

#[derive(SystemParam)]
pub(super) struct Mover<'w, 's> {
    commands: Commands<'w, 's>,
    transforms: ParamSet<'w, 's, (TransformHelper<'w, 's>, Query<'w, 's, &'static mut Transform>)>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Mover<'_, '_> {
    fn put(&mut self, body: &mut Body, pose: Isometry3d) {
        let parent = Frame::of_parent(self.parents.get(body.entity).ok(), &self.transforms.p0());
        if let Ok(mut transform) = self.transforms.p1().get_mut(body.entity) {
            transform.translation = parent.local(pose.translation.into());
            if pose.rotation != body.pose.rotation {
                transform.rotation = parent.rotation.inverse() * pose.rotation;
            }
        }
        body.was_moved = true;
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
        body.walls.push(offset.normalize_or_zero());
    }
}
