//! Where to stand for a picture of a lake, and how to breach one.

use bevy::prelude::*;
use bevy_caves::{
    Brush, LoadedCave, Seed,
    caves_core::{CaveWorld, Pool},
};

use super::scenes::{Scene, best, has_room, interest, places};

/// From the player's middle up to their eyes, in metres.
const EYES: Vec3 = Vec3::new(0.0, 0.6, 0.0);

/// So that a flood takes few frames.
pub const FLOW_SPEED: f32 = 15.0;

/// Random places round the pools that are in the open, each with its pool.
fn near_pools(cave: &LoadedCave, seed: Seed) -> impl Iterator<Item = (Pool, Transform)> {
    let pools = cave
        .pools()
        .filter(|pool| pool.volume_m3 > 60.0 && cave.region_at(pool.point).is_some_and(|it| it.open));
    pools.flat_map(move |pool| {
        let (grid, samples) = (cave.grid(), pool.samples.grown(14));
        let size = grid.position(samples.size()) / grid.sector_size();
        let corner = grid.position(samples.min.with_y(samples.max.y));
        places(cave, seed)
            .take(6000)
            .map(move |place| (pool, place.with_translation(corner + place.translation * size)))
    })
}

/// How many of some rays into the lower half of the view end under liquid.
fn wet_rays(cave: &CaveWorld, eye: Transform) -> f32 {
    let headings =
        (0..27).map(|n| eye.rotation * Vec3::new((n % 9 - 4) as f32 * 0.2, (n / 9) as f32 * -0.17, -1.0));
    let hits = headings.filter_map(|heading| cave.raycast(eye.translation, heading, 30.0));
    hits.filter(|hit| cave.liquid_at(hit.position + hit.normal * 0.05).is_some()).count() as f32
}

fn seen_by(eye: Transform) -> Scene {
    eye.with_translation(eye.translation - EYES).into()
}

pub fn from_the_shore(cave: &LoadedCave, seed: Seed) -> Scene {
    let eyes =
        near_pools(cave, seed).filter(|(pool, eye)| (1.4..2.6).contains(&(eye.translation.y - pool.level)));
    let eyes = eyes.map(|(_, eye)| eye * Transform::from_rotation(Quat::from_rotation_x(-0.17)));
    let eyes = eyes.filter(|eye| has_room(cave, eye.translation, 1.0));
    best(eyes.map(|eye| (3.0 * wet_rays(cave, eye).min(19.0) + interest(cave, eye), seen_by(eye))))
}

pub fn from_beneath(cave: &LoadedCave, seed: Seed) -> Scene {
    let eyes = near_pools(cave, seed).map(|(_, eye)| eye).filter(|eye| has_room(cave, eye.translation, 0.7));
    let eyes = eyes.filter(|eye| cave.liquid_at(eye.translation).is_some_and(|water| water.depth > 0.9));
    best(eyes.map(|eye| (interest(cave, eye), seen_by(eye))))
}

/// A dry cavern beneath a lake, and a hole from the one to the other.
pub fn breach(cave: &LoadedCave, seed: Seed) -> Scene {
    let holes = near_pools(cave, seed).filter_map(|(pool, place)| {
        let (bottom, outlet) = (pool.point + Vec3::Y * 0.3, place.translation - Vec3::Y * 5.0);
        let is_dry = |at: Vec3| cave.liquid_at(at).is_none();
        if outlet.y > bottom.y - 2.0 || cave.is_solid(outlet) {
            return None;
        }
        let hole = cave.raycast(outlet, bottom - outlet, 2.0)?.position;
        let floor = cave.raycast(outlet, Vec3::NEG_Y, 9.0).filter(|hit| hit.distance > 2.5)?.position;
        let (middle, height) = (hole.midpoint(floor), hole.distance(floor));
        let eye = middle + place.back() * (height + 2.5) + Vec3::Y;
        let is_seen = |at: Vec3| cave.raycast(eye, at - eye, eye.distance(at) - 0.8).is_none();
        let view = Transform::from_translation(eye).looking_at(middle, Vec3::Y);
        let low = floor + Vec3::Y * 0.3;
        (has_room(cave, eye, 1.0) && is_dry(low) && [hole, middle, low].into_iter().all(is_seen))
            .then(|| (height, view, Brush::capsule(bottom, outlet, 0.7)))
    });
    // The only way to know whether the flood will stay in sight is to let it run.
    best(holes.take(400).filter_map(|(height, view, hole)| {
        let mut flooded = CaveWorld::clone(cave);
        flooded.dig(hole).ok()?;
        flooded.flow(40);
        let rate = flooded.streams().map(|stream| stream.m3_per_second).fold(0.0, f32::max);
        flooded.flow(1500);
        let flood = wet_rays(&flooded, view) - 2.0 * wet_rays(cave, view);
        let is_seen = flooded.liquid_at(view.translation).is_none();
        is_seen
            .then(|| (flood + rate.min(8.0) + height.min(6.0), Scene { digs: vec![hole], ..seen_by(view) }))
    }))
}
