//! A physics engine judges walkways, paths and rays.

use bevy::prelude::*;
use bevy_caves::caves_core::{
    CaveWorld, Placement,
    navigate::{Agent, Budget, Path},
};

use super::{bodies::started, *};

/// What is left of a way. The next point is last.
#[derive(Component)]
pub struct Way {
    points: Vec<Vec3>,
    frames_on_point: u32,
}

impl Way {
    fn starting(points: Vec<Vec3>) -> impl Bundle {
        (Transform::from_translation(points[points.len() - 1]), Self { points, frames_on_point: 0 })
    }

    /// The level move towards the next point in one frame, at 4 m/s.
    pub fn next_move(&mut self, at: Vec3) -> Vec3 {
        while self
            .points
            .pop_if(|next| next.xz().distance(at.xz()) < 0.2 && (next.y - at.y).abs() < 0.6)
            .is_some()
        {
            self.frames_on_point = 0;
        }
        let Some(&next) = self.points.last() else { return Vec3::ZERO };
        self.frames_on_point += 1;
        assert!(self.frames_on_point < 600, "stuck at {at}, on the way to {next}");
        (next - at).with_y(0.0).clamp_length_max(4.0 * STEP)
    }
}

/// They never jump.
fn steer(mut walkers: Query<(&mut Way, &Transform, &mut CaveWalker)>) {
    for (mut way, place, mut walker) in &mut walkers {
        walker.heading = way.next_move(place.translation) / STEP / walker.speed;
    }
}

fn walk_to_the_end(game: &mut Game) {
    while game.world_mut().query::<&Way>().iter(game.world()).any(|way| !way.points.is_empty()) {
        game.update();
    }
}

/// From the entrance to the exit and back, in ten caves at a time.
pub fn walk<B: Bundle>(recipe: &Recipe, seeds: u64, new_game: fn() -> Game, walker: impl Fn() -> B) {
    for batch in (0..seeds).collect::<Vec<_>>().chunks(10) {
        let mut game = new_game();
        let caves: Vec<_> = batch
            .iter()
            .map(|&seed| {
                game.spawn((
                    Cave::new(seed).with_recipe(recipe.clone()),
                    Transform::from_xyz((seed % 10) as f32 * 80.0, 0.0, 0.0),
                ))
            })
            .collect();
        for &cave in &caves {
            game.settle(cave);
            let loaded = game.get::<LoadedCave>(cave);
            let routes = &loaded.sectors().next().unwrap().survey().routes;
            let (mut way, mut reached) = (Vec::new(), "entrance");
            while reached != "exit" {
                let route = routes.iter().find(|route| route.from == reached).unwrap();
                way.extend(route.points.iter().map(|&point| loaded.to_world(point)));
                reached = &route.to;
            }
            way.extend(way.clone().into_iter().rev());
            game.spawn((Way::starting(way), walker()));
        }
        walk_to_the_end(&mut game);
    }
}

fn steered_game() -> Game {
    let mut game = new_game();
    game.add_systems(Update, steer);
    game
}

#[test]
fn a_walker_follows_the_routes() {
    walk(&preset("walk"), run_length(1, 100), steered_game, CaveWalker::default);
    walk(&Recipe::default(), run_length(0, 10), steered_game, CaveWalker::default);
}

/// A cave whose rock is the same in every release, with `edits` balls and boxes dug and built on its floors.
fn worked_cave(recipe: &str, seed: u64, edits: usize) -> CaveWorld {
    let text =
        std::fs::read(format!("crates/caves_core/tests/fixtures/release_0_1/{recipe}.cave.ron")).unwrap();
    let (mut cave, mut rng) =
        (CaveWorld::generate(&Recipe::from_ron(text).unwrap(), seed).unwrap(), Seed(seed).rng());
    let mut draw = move || Vec3::new(rng.unit(), rng.unit(), rng.unit());
    for (n, spot) in cave.find_spots(&Placement::default(), edits, 1).unwrap().into_iter().enumerate() {
        let (center, half_size) = (spot.position + (draw() - 0.4) * 2.0, 0.3 + 1.2 * draw());
        let shape = match n % 3 {
            0 => Shape::Sphere { center, radius: half_size.x },
            1 => Shape::Box { center, half_size, rotation: Vec3::ZERO },
            _ => Shape::Box { center, half_size, rotation: 2.0 * draw() },
        };
        if n % 5 < 3 { cave.dig(shape) } else { cave.fill(shape) }.unwrap();
    }
    cave
}

fn game_with(world: &CaveWorld) -> Game {
    let (mut game, cave) = started(quarry());
    let world = world.clone();
    game.caves(move |caves| caves.replace(cave, world.clone()));
    game.await_event::<CaveReady>();
    game
}

/// The paths between pairs of places on the floor, where there is one.
fn paths_across(cave: &CaveWorld, agent: Agent, pairs: usize) -> Vec<Path> {
    let spots = cave.find_spots(&Placement { clearance: 1.0, ..default() }, 2 * pairs, 2).unwrap();
    let ends = spots.as_chunks::<2>().0.iter().map(|pair| pair.map(|spot| spot.position + Vec3::Y * 0.5));
    ends.filter_map(|[from, to]| cave.find_path(from, to, &agent, Budget::default()).ok()).collect()
}

#[test]
fn a_walker_follows_paths_both_ways_on_natural_dug_and_built_rock() {
    let mut metres = 0.0;
    for cave in [worked_cave("default", 0, 0), worked_cave("grotto", 1, 0), worked_cave("default", 3, 120)] {
        let mut game = game_with(&cave);
        game.add_systems(Update, steer);
        for path in paths_across(&cave, Agent::default(), run_length(6, 20)) {
            metres += 2.0 * path.length();
            for way in [path.points.iter().rev().copied().collect(), path.points] {
                game.spawn((Way::starting(way), CaveWalker::default(), groups(2, 1)));
            }
        }
        walk_to_the_end(&mut game);
    }
    assert!(metres > run_length(100.0, 1000.0), "{metres}");
}

#[test]
fn the_engines_casts_agree_with_our_rays_and_flights() {
    let cave = worked_cave("default", 3, 120);
    let (mut game, mut rng) = (game_with(&cave), Seed(0).rng());
    let flights = paths_across(&cave, Agent::Flyer { radius: 0.3 }, 8);
    let corners: Vec<Vec3> = flights.iter().flat_map(|flight| flight.points.clone()).collect();
    for (x, z) in [(16.0, 16.0), (48.0, 16.0), (16.0, 48.0), (48.0, 48.0)] {
        game.spawn((NeedsColliders { radius: 32.0 }, Transform::from_xyz(x, -16.0, z)));
    }
    game.update();
    assert!(corners.len() > 30);
    for &origin in corners.iter().cycle().take(run_length(200, 2000)) {
        let direction = (Vec3::new(rng.unit(), rng.unit(), rng.unit()) - 0.5).normalize();
        let ours = cave.raycast(origin, direction, 100.0).unwrap().distance;
        let theirs = cast_ray(&mut game, origin, direction, 100.0).unwrap().1;
        assert!((ours - theirs).abs() < 2e-3, "from {origin} along {direction}: {ours} against {theirs}");
    }
    // A flyer may graze the rock by a tenth of a voxel.
    for leg in flights.iter().flat_map(|flight| flight.points.windows(2)) {
        assert!(!does_ball_hit(&mut game, 0.25, leg[0], leg[1]), "{leg:?}");
    }
}
