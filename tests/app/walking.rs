//! Rapier judges walkways, paths and rays.

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_caves::{
    caves_core::{
        CaveWorld, Placement,
        navigate::{Agent, Budget, Path},
    },
    *,
};
use bevy_rapier3d::prelude::*;

use crate::harness::*;

const STEP: f32 = 1.0 / 60.0;

#[derive(Component)]
struct Walker {
    /// The next point is last.
    way: Vec<Vec3>,
    fall: f32,
    frames_on_point: u32,
}

impl Walker {
    fn new(way: Vec<Vec3>) -> Self {
        Self { way, fall: 0.0, frames_on_point: 0 }
    }
}

/// Heads for the next point at 4 m/s, under gravity, and never jumps.
fn steer(
    mut walkers: Query<(
        &mut Walker,
        &Transform,
        &mut KinematicCharacterController,
        Option<&KinematicCharacterControllerOutput>,
    )>,
) {
    for (mut walker, transform, mut controller, output) in &mut walkers {
        let at = transform.translation;
        while walker
            .way
            .pop_if(|next| next.xz().distance(at.xz()) < 0.2 && (next.y - at.y).abs() < 0.6)
            .is_some()
        {
            walker.frames_on_point = 0;
        }
        let Some(&next) = walker.way.last() else { continue };
        walker.frames_on_point += 1;
        assert!(walker.frames_on_point < 600, "stuck at {at}, on the way to {next}");
        walker.fall =
            9.81 * STEP + if output.is_some_and(|output| output.grounded) { 0.0 } else { walker.fall };
        controller.translation =
            Some((next - at).with_y(0.0).clamp_length_max(4.0 * STEP) - Vec3::Y * walker.fall * STEP);
    }
}

fn walk_to_the_end(game: &mut Game) {
    while game.world_mut().query::<&Walker>().iter(game.world()).any(|walker| !walker.way.is_empty()) {
        game.update();
    }
}

/// From the entrance to the exit and back, in ten caves at a time.
fn walk(recipe: &Recipe, seeds: std::ops::Range<u64>) {
    for batch in seeds.collect::<Vec<_>>().chunks(10) {
        let mut game = Game::new();
        game.add_systems(Update, steer);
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
            let (loaded, player) = (game.get::<LoadedCave>(cave), recipe.player);
            let routes = &loaded.sectors().next().unwrap().survey().routes;
            let (mut way, mut reached) = (Vec::new(), "entrance");
            while reached != "exit" {
                let route = routes.iter().find(|route| route.from == reached).unwrap();
                way.extend(route.points.iter().map(|&point| loaded.to_world(point)));
                reached = &route.to;
            }
            way.extend(way.clone().into_iter().rev());
            let slope = player.max_slope.to_radians();
            game.spawn((
                Transform::from_translation(way[0]),
                Walker::new(way),
                Collider::capsule_y(player.height / 2.0 - player.radius, player.radius),
                KinematicCharacterController {
                    max_slope_climb_angle: slope,
                    min_slope_slide_angle: slope,
                    ..default()
                },
            ));
        }
        walk_to_the_end(&mut game);
    }
}

#[test]
fn the_walk_recipe_is_walked_on_a_hundred_seeds() {
    walk(&preset("walk"), 0..100);
}

#[test]
fn the_default_cave_is_walked() {
    walk(&Recipe::default(), 0..10);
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
    let (mut game, cave) = Game::started(quarry());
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
fn the_demos_controller_follows_paths_both_ways_on_natural_dug_and_built_rock() {
    let mut metres = 0.0;
    for cave in [worked_cave("default", 0, 0), worked_cave("grotto", 1, 0), worked_cave("default", 3, 120)] {
        let mut game = game_with(&cave);
        game.add_systems(Update, steer);
        for path in paths_across(&cave, Agent::default(), 20) {
            metres += 2.0 * path.length();
            for way in [path.points.iter().rev().copied().collect(), path.points] {
                let apart = CollisionGroups::new(Group::GROUP_2, Group::GROUP_1);
                game.spawn((
                    Transform::from_translation(way[way.len() - 1]),
                    Walker::new(way),
                    (Collider::capsule_y(0.5, 0.4), apart),
                    KinematicCharacterController {
                        offset: CharacterLength::Absolute(0.02),
                        autostep: Some(CharacterAutostep {
                            max_height: CharacterLength::Absolute(0.35),
                            min_width: CharacterLength::Absolute(0.1),
                            include_dynamic_bodies: false,
                        }),
                        snap_to_ground: Some(CharacterLength::Absolute(0.3)),
                        filter_groups: Some(apart),
                        ..default()
                    },
                ));
            }
        }
        walk_to_the_end(&mut game);
    }
    assert!(metres > 1000.0, "{metres}");
}

#[test]
fn rapiers_casts_agree_with_our_rays_and_flights() {
    let cave = worked_cave("default", 3, 120);
    let (mut game, mut rng) = (game_with(&cave), Seed(0).rng());
    let flights = paths_across(&cave, Agent::Flyer { radius: 0.3 }, 8);
    let corners: Vec<Vec3> = flights.iter().flat_map(|flight| flight.points.clone()).collect();
    for (x, z) in [(16.0, 16.0), (48.0, 16.0), (16.0, 48.0), (48.0, 48.0)] {
        game.spawn((NeedsColliders { radius: 32.0 }, Transform::from_xyz(x, -16.0, z)));
    }
    game.update();
    let mut state = SystemState::<ReadRapierContext>::new(game.world_mut());
    let contexts = state.get(game.world()).unwrap();
    let rapier = contexts.single().unwrap();
    assert!(corners.len() > 30);
    for &origin in corners.iter().cycle().take(2000) {
        let direction = (Vec3::new(rng.unit(), rng.unit(), rng.unit()) - 0.5).normalize();
        let ours = cave.raycast(origin, direction, 100.0).unwrap().distance;
        let theirs = rapier.cast_ray(origin, direction, 100.0, true, default()).unwrap().1;
        assert!((ours - theirs).abs() < 2e-3, "from {origin} along {direction}: {ours} against {theirs}");
    }
    // A flyer may graze the rock by a tenth of a voxel.
    let ball = Collider::ball(0.25);
    for leg in flights.iter().flat_map(|flight| flight.points.windows(2)) {
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let hit = rapier.cast_shape(leg[0], Quat::IDENTITY, leg[1] - leg[0], &*ball.raw, options, default());
        assert!(hit.is_none(), "{leg:?}: {hit:?}");
    }
}
