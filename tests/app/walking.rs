//! Rapier's own character controller judges whether a walkable cave is.

use bevy::prelude::*;
use bevy_caves::*;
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
                Walker { way, fall: 0.0, frames_on_point: 0 },
                Collider::capsule_y(player.height / 2.0 - player.radius, player.radius),
                KinematicCharacterController {
                    max_slope_climb_angle: slope,
                    min_slope_slide_angle: slope,
                    ..default()
                },
            ));
        }
        while game.world_mut().query::<&Walker>().iter(game.world()).any(|walker| !walker.way.is_empty()) {
            game.update();
        }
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
