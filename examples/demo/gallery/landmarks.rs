//! Where to stand for a picture of a landmark, or of a karst passage. Each is known before its rock is made.

use bevy::prelude::*;
use bevy_caves::{LoadedCave, Seed};

use super::scenes::{Scene, best, has_room, interest};

pub fn river(cave: &LoadedCave, _: Seed) -> Scene {
    let Some(river) = cave.generator().nearest_landmark_named(Vec3::ZERO, "river") else { return default() };
    let bed = river.river_bed();
    let over = |place: usize| bed[bed.len() / 3 + place] + Vec3::Y * 4.0;
    Transform::from_translation(over(0)).looking_at(over(2) - Vec3::Y, Vec3::Y).into()
}

pub fn hall(cave: &LoadedCave, _: Seed) -> Scene {
    let Some(hall) = cave.generator().nearest_landmark_named(Vec3::ZERO, "great hall") else {
        return default();
    };
    Transform::from_translation(hall.position).looking_to(hall.heading + Vec3::Y * 0.1, Vec3::Y).into()
}

/// Along the passage that has most to see, and no room for a hall.
pub fn passage(cave: &LoadedCave, _: Seed) -> Scene {
    let Some(network) = cave.generator().network(default()) else { return default() };
    let edges = network.edges.iter().map(|edge| edge.map(|point| network.points[point as usize]));
    let level = edges.filter(|&[from, to]| (to - from).normalize().y.abs() < 0.3);
    let eyes = level.map(|[from, to]| Transform::from_translation(from).looking_at(to, Vec3::Y));
    let narrow =
        eyes.filter(|eye| has_room(cave, eye.translation, 0.9) && !has_room(cave, eye.translation, 2.0));
    let depth =
        |eye: Transform| cave.raycast(eye.translation, *eye.forward(), 25.0).map_or(25.0, |hit| hit.distance);
    let is_tight = |eye: &Transform| {
        [eye.left(), eye.right(), eye.up()]
            .iter()
            .all(|&way| cave.raycast(eye.translation, *way, 5.0).is_some())
    };
    best(narrow.filter(is_tight).map(|eye| (interest(cave, eye) + 2.0 * depth(eye), eye.into())))
}
