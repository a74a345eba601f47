//! Where to stand for a picture, and what to dig for it.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_caves::{Brush, LoadedCave, Seed, Shape};

#[derive(Default)]
pub struct Scene {
    /// Of the player, whose eyes are a little higher.
    pub view: Transform,
    pub digs: Vec<Brush>,
}

impl From<Transform> for Scene {
    fn from(view: Transform) -> Self {
        Self { view, digs: Vec::new() }
    }
}

/// Random places in the first sector, with level headings.
pub fn places(cave: &LoadedCave, seed: Seed) -> impl Iterator<Item = Transform> {
    let (mut rng, size) = (seed.rng(), cave.grid().sector_size());
    (0..400_000).map(move |_| {
        let position = Vec3::new(rng.unit(), -rng.unit(), rng.unit()) * size;
        Transform::from_translation(position).with_rotation(Quat::from_rotation_y(rng.between(0.0, TAU)))
    })
}

/// Whether `position` is in open air, at least `room` metres from any wall.
pub fn has_room(cave: &LoadedCave, position: Vec3, room: f32) -> bool {
    cave.region_at(position).is_some_and(|region| region.open) && cave.distance_to_wall(position, 3.0) > room
}

pub fn best(scenes: impl Iterator<Item = (f32, Scene)>) -> Scene {
    scenes.max_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, scene)| scene).unwrap_or_else(|| {
        error!("this cave has no place for the picture: try another seed");
        default()
    })
}

fn is_ore(cave: &LoadedCave, position: Vec3) -> bool {
    cave.material_at(position).is_some_and(|material| cave.materials()[material].ore)
}

pub fn any_view(cave: &LoadedCave, seed: Seed) -> Scene {
    places(cave, seed).find(|place| has_room(cave, place.translation, 1.0)).unwrap_or_default().into()
}

/// Views from an arm's length off a wall.
fn at_walls(cave: &LoadedCave, seed: Seed) -> impl Iterator<Item = Transform> {
    let roomy = places(cave, seed).filter(|place| has_room(cave, place.translation, 0.9));
    roomy.filter(|place| cave.raycast(place.translation, *place.forward(), 1.5).is_some())
}

pub fn any_wall(cave: &LoadedCave, seed: Seed) -> Scene {
    at_walls(cave, seed).next().unwrap_or_default().into()
}

/// Inside a tunnel that has just been dug into a wall.
pub fn any_dig(cave: &LoadedCave, seed: Seed) -> Scene {
    let gives_way = |view: &Transform| {
        let behind = cave.material_at(view.translation + view.forward() * 3.0);
        behind.is_some_and(|material| cave.materials()[material].hardness.is_some())
    };
    let mut view = at_walls(cave, seed).find(gives_way).unwrap_or_default();
    let along = |step: u8| view.translation + view.forward() * 1.2 * f32::from(step) + Vec3::Y * 0.6;
    let digs = (1..7).map(|step| Brush::sphere(along(step), 1.6)).collect();
    view.translation += view.forward() * 1.2;
    Scene { view, digs }
}

/// The place in open air, and the heading, with the most depth, variety and ore in view.
pub fn finest_view(cave: &LoadedCave, seed: Seed) -> Scene {
    let anchor = |name| cave.anchors().find(|anchor| anchor.name == name).map(|anchor| anchor.position);
    if let Some((entrance, mouth)) = anchor("entrance").zip(anchor("mouth")) {
        // Under terrain, the way in is the picture.
        let back = (entrance - mouth).with_y(0.0).normalize_or_zero();
        return Transform::from_translation(entrance + back * 7.0 + Vec3::Y * 3.0)
            .looking_at(entrance.lerp(mouth, 0.5) + Vec3::Y * 2.0, Vec3::Y)
            .into();
    }
    let roomy = places(cave, seed).filter(|place| has_room(cave, place.translation, 2.0));
    best(roomy.take(400).map(|place| (interest(cave, place), place.into())))
}

pub fn interest(cave: &LoadedCave, place: Transform) -> f32 {
    let headings = (0..45)
        .map(|n| place.rotation * Vec3::new((n % 9 - 4) as f32 * 0.22, (n / 9 - 2) as f32 * 0.2, -1.0));
    let hits: Vec<_> = headings.map(|heading| cave.raycast(place.translation, heading, 45.0)).collect();
    let depths: Vec<f32> = hits.iter().map(|hit| hit.map_or(12.0, |hit| hit.distance).ln()).collect();
    let within =
        |metres| hits.iter().flatten().filter(move |hit| hit.distance < metres).map(|hit| hit.position);
    let crystals = within(9.0).filter(|&wall| cave.nearest_vein(wall, 1.2).is_some()).count();
    let ore = within(12.0).filter(|&wall| is_ore(cave, wall)).count();
    let bedrock =
        within(45.0).filter(|&wall| cave.material_at(wall) == Some(cave.materials().bedrock())).count();
    let edges: f32 = depths.windows(2).map(|pair| (pair[0] - pair[1]).abs().min(0.7)).sum();
    depths.iter().sum::<f32>() + edges + 2.0 * (crystals.min(5) + ore.min(6)) as f32 - bedrock as f32
}

/// A wall that a seam of copper crosses, and a tunnel that follows the seam into it.
pub fn seam(cave: &LoadedCave, seed: Seed) -> Scene {
    const LENGTH: usize = 7;
    const RADIUS: f32 = 1.8;
    let copper = cave.material_id("copper").ok();
    let is_copper = |position: Vec3| cave.material_at(position) == copper;
    let in_air = places(cave, seed).filter(|place| !cave.is_solid(place.translation));
    let walls = in_air.filter_map(|place| cave.raycast(place.translation, *place.forward(), 4.0));
    let outcrops = walls.filter(|wall| is_copper(wall.position)).take(300);
    let headings =
        outcrops.flat_map(|wall| (0..90).map(move |n| (wall, Quat::from_rotation_y(n as f32 * TAU / 90.0))));
    let scenes = headings.filter_map(|(wall, heading)| {
        let ahead = heading * Dir3::NEG_Z;
        let along = |metres: usize| wall.position + ahead * metres as f32;
        let eye = wall.position - ahead * 4.5 + heading * Vec3::X * 0.7;
        let is_followed =
            wall.normal.dot(*ahead) < -0.6 && (1..LENGTH + 2).all(|metres| is_copper(along(metres)));
        if !is_followed || !has_room(cave, eye, 1.2) {
            return None;
        }
        // Rock all round the tunnel, and the seam in much of it.
        let round =
            (0..16).map(|n| Quat::from_axis_angle(*ahead, n as f32 * TAU / 16.0) * Vec3::Y * (RADIUS + 0.3));
        let lining = round.flat_map(|offset| (1..LENGTH).map(move |metres| along(metres) + offset));
        let score: i32 = lining.map(|at| i32::from(cave.is_solid(at)) + i32::from(is_copper(at))).sum();
        let digs = (0..LENGTH).map(|metres| Brush::sphere(along(metres), RADIUS)).collect();
        let view = Transform::from_translation(eye - Vec3::Y * 0.3);
        Some((score as f32, Scene { view: view.looking_at(along(1) - Vec3::Y * 0.6, Vec3::Y), digs }))
    });
    best(scenes)
}

/// A long stalactite with room to fall, and a cut through its root.
pub fn stalactite(cave: &LoadedCave, seed: Seed) -> Scene {
    const CUT_RADIUS: f32 = 1.4;
    let scenes = places(cave, seed).filter(|place| cave.is_solid(place.translation)).filter_map(|place| {
        let root = place.translation;
        let mut ring =
            (0..12).map(|n| root + Quat::from_rotation_y(n as f32 * TAU / 12.0) * Vec3::X * CUT_RADIUS);
        if ring.any(|at| cave.is_solid(at)) {
            return None;
        }
        let length = (0..16).map(|n| n as f32 * 0.5).find(|&down| !cave.is_solid(root - Vec3::Y * down))?;
        let drop = cave
            .raycast(root - Vec3::Y * (length + 0.5), Vec3::NEG_Y, 6.0)
            .filter(|hit| hit.distance > 2.0)?;
        let (middle, height) = (root.midpoint(drop.position), root.distance(drop.position));
        let eye = middle + place.back() * (height + 1.0);
        let is_seen = |at: Vec3| cave.raycast(eye, at - eye, eye.distance(at) - 1.5).is_none();
        let cut = Shape::Box {
            center: root,
            half_size: Vec3::new(CUT_RADIUS, 0.3, CUT_RADIUS),
            rotation: Vec3::ZERO,
        };
        let view = Transform::from_translation(eye - Vec3::Y * 0.6).with_rotation(place.rotation);
        (has_room(cave, eye, 1.0) && [root, middle, drop.position + Vec3::Y * 0.3].into_iter().all(is_seen))
            .then(|| (length + drop.normal.y, Scene { view, digs: vec![cut.into()] }))
    });
    best(scenes)
}

/// A mission's first gate, and a dig round it that lays bare the shell.
pub fn gate(cave: &LoadedCave, _: Seed) -> Scene {
    let Some((plan, lock)) = cave.mission().and_then(|plan| Some((plan, plan.locks.first()?))) else {
        return Scene::default();
    };
    let eyes = plan.ways[lock.way].floor.iter().map(|&floor| floor + Vec3::Y * 1.6);
    best(eyes.filter(|&eye| (eye - lock.position).dot(lock.behind - lock.position) < 0.0).map(|eye| {
        let view = Transform::from_translation(eye).looking_at(lock.position, Vec3::Y);
        let beside = |at: Vec3| at + view.right() * 1.8 + Vec3::Y * 0.8;
        let digs = vec![Brush::capsule(beside(eye), beside(lock.position), 2.2)];
        let view = view.with_translation(eye - Vec3::Y * 0.6 + view.right() * 0.8);
        (-(eye.distance(lock.position) - 6.5).abs(), Scene { view, digs })
    }))
}
