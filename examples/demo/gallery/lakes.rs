//! Where to stand for a picture of a lake, and how to breach one.

use bevy::prelude::*;
use bevy_caves::{
    Brush, LoadedCave, Seed,
    caves_core::{CaveWorld, Pool, navigate::Path},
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

/// A shaft from the bottom of a lake, and a place beneath from which the fall and the flood are both seen.
pub fn breach(cave: &LoadedCave, seed: Seed) -> Scene {
    let shafts = cave.pools().filter(|pool| pool.volume_m3 > 250.0).flat_map(|pool| {
        let feet =
            (0..9).map(move |n| pool.point + Vec3::new((n % 3 - 1) as f32, -3.0, (n / 3 - 1) as f32) * 3.0);
        feet.map(move |foot| Brush::capsule(pool.point + Vec3::Y, foot, 0.7))
    });
    let scenes = shafts.filter_map(|shaft| {
        let mut flooded = CaveWorld::clone(cave);
        flooded.dig(shaft).ok()?;
        flooded.flow(40);
        let course = flooded.streams().max_by(|a, b| a.m3_per_second.total_cmp(&b.m3_per_second))?.course;
        flooded.flow(1500);
        let (foot, fall) = (*course.last()?, Path { points: course });
        let eyes = places(cave, seed).take(400).filter_map(|place| {
            let at = foot
                + place.back() * (7.0 + place.translation.x / 10.0)
                + Vec3::Y * (2.0 - place.translation.y / 8.0);
            let is_free =
                flooded.distance_to_wall(at, 1.0) > 0.9 && flooded.liquid_at(at - Vec3::Y).is_none();
            is_free.then(|| Transform::from_translation(at).looking_at(foot + Vec3::Y * 3.0, Vec3::Y))
        });
        let views = eyes.map(|eye| {
            let is_seen = |at: &Vec3| {
                let way = at - eye.translation;
                way.normalize().dot(*eye.forward()) > 0.88
                    && flooded.raycast(eye.translation, way, way.length() - 0.5).is_none()
            };
            let heights =
                (0..60).filter_map(|step| fall.point_at(step as f32)).filter(is_seen).map(|at| at.y - foot.y);
            let flood = wet_rays(&flooded, eye) - 2.0 * wet_rays(cave, eye);
            (flood.min(14.0) + 2.0 * heights.fold(0.0, f32::max), Scene { digs: vec![shaft], ..seen_by(eye) })
        });
        views.max_by(|a, b| a.0.total_cmp(&b.0))
    });
    best(scenes)
}
