//! Where to stand for a far view.

use bevy::prelude::*;
use bevy_caves::{Brush, LoadedCave, Seed, caves_core::CaveWorld};

use super::scenes::{Scene, best};

pub fn over_ground(cave: &LoadedCave, place: Vec2, lift: f32) -> Vec3 {
    Vec3::new(place.x, cave.generator().ground_height(place).unwrap_or_default() + lift, place.y)
}

/// From the highest hill near the entrance, across the lowest ground.
pub fn from_a_summit(cave: &LoadedCave, seed: Seed) -> Scene {
    let mut rng = seed.rng();
    let views = (0..2000).map(|_| {
        let place = Vec2::new(rng.between(-400.0, 400.0), rng.between(-400.0, 400.0));
        let (eye, way) = (over_ground(cave, place, 6.0), Vec2::from_angle(rng.between(0.0, 6.3)));
        let below: f32 =
            (1..8).map(|n| eye.y - over_ground(cave, place + way * 60.0 * n as f32, 0.0).y).sum();
        (below, Transform::from_translation(eye).looking_to(Vec3::new(way.x, -0.16, way.y), Vec3::Y).into())
    });
    best(views)
}

/// The same, with a pit where each of some lines of sight meets the ground.
pub fn over_pits(cave: &LoadedCave, seed: Seed) -> Scene {
    let view = from_a_summit(cave, seed).view;
    let pits = [(-0.6, -0.02), (-0.3, 0.07), (-0.1, -0.08), (0.1, 0.09), (0.3, 0.03), (0.55, 0.07)].map(
        |(right, up)| {
            let along = (30..900).map(|metres| view * (Vec3::new(right, up, -1.0) * metres as f32));
            along.map(|at| (at, over_ground(cave, at.xz(), 0.0))).find(|(at, ground)| at.y < ground.y)
        },
    );
    Scene { view, digs: pits.into_iter().flatten().map(|(_, ground)| Brush::sphere(ground, 7.0)).collect() }
}

/// Along a chasm, from near one end.
pub fn in_a_chasm(cave: &LoadedCave, _: Seed) -> Scene {
    let Some(chasm) = cave.generator().nearest_landmark_named(Vec3::ZERO, "chasm") else { return default() };
    let mut whole = CaveWorld::clone(cave);
    whole.load_within(
        whole.grid().sectors_over(whole.grid().samples_around(chasm.position - 64.0, chasm.position + 64.0)),
    );
    let side = chasm.heading.cross(Vec3::Y);
    let places = (-6..=6).map(|n| chasm.position - chasm.heading * 55.0 + side * 3.0 * n as f32);
    best(places.filter(|&place| !whole.is_solid(place)).map(|place| {
        let view =
            Transform::from_translation(place).looking_at(chasm.position + chasm.heading * 60.0, Vec3::Y);
        (whole.distance_to_wall(place, 12.0), view.into())
    }))
}
