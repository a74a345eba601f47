//! Balls roll, bounce, sleep and float.

use bevy::prelude::*;
use bevy_caves::caves_core::{Rng, SectorCoord};

use super::{bodies::started, *};
use crate::liquids::flooded_quarry;

fn heading(rng: &mut Rng) -> Vec3 {
    (Vec3::new(rng.unit(), rng.unit(), rng.unit()) - 0.5).normalize()
}

#[test]
fn a_body_spawned_when_the_cave_is_ready_lands_on_rock_with_the_caves_own_settings() {
    let mut game = new_game();
    game.add_observer(
        |_: On<CaveReady>, mut commands: Commands, colliders: Query<&CaveCollider, With<Simulated>>| {
            assert!(!colliders.is_empty());
            commands.spawn(ball(Vec3::new(5.0, FLOOR + 0.26, 27.0), Vec3::NEG_Y * 20.0));
        },
    );
    let groups = groups(4, u32::MAX);
    let cave = game.spawn((quarry(), settings_with(groups)));
    game.await_event::<CaveReady>();
    game.step(120);
    let height = game
        .world_mut()
        .query_filtered::<&Transform, (With<RigidBody>, Without<CaveCollider>)>()
        .single(game.world())
        .unwrap()
        .translation
        .y;
    assert!((height - FLOOR - 0.27).abs() < 0.03, "{height}");
    assert!(
        game.world_mut()
            .query::<(&CaveCollider, &Groups)>()
            .iter(game.world())
            .all(|tile| tile.0.cave == cave && *tile.1 == groups)
    );
}

#[test]
fn a_ball_rolls_over_triangle_and_tile_edges_with_no_bump() {
    let (mut game, _) = started(quarry());
    // A ball on one flat slab shows how much of a wobble is the solver's own.
    game.spawn((
        FIXED,
        cuboid(Vec3::new(50.0, 1.0, 50.0)),
        CavePhysics::default().friction,
        Transform::from_xyz(0.0, 99.0, 0.0),
    ));
    let balls = [FLOOR, 100.0].map(|floor| game.spawn(ball(Vec3::new(5.0, floor + 0.25, 5.0), Vec3::ZERO)));
    game.step(30);
    for ball in balls {
        kick(&mut game, ball, Vec3::new(6.0, 0.0, 4.0), Vec3::new(16.0, 0.0, -24.0));
    }
    // For each ball: its lowest and highest point, and its fastest rise.
    let mut seen = [(f32::MAX, f32::MIN, 0f32); 2];
    for _ in 0..200 {
        game.update();
        for (seen, ball) in seen.iter_mut().zip(balls) {
            let (height, rise) = (game.position(ball).y, velocity(&game, ball).y);
            *seen = (seen.0.min(height), seen.1.max(height), seen.2.max(rise));
        }
    }
    let [rock, slab] = seen;
    assert!(rock.1 - rock.0 < slab.1 - slab.0 + 0.005 && rock.2 < slab.2 + 0.05, "{seen:?}");
    let ends = balls.map(|ball| game.position(ball).xz());
    // Rapier adds the skin to whichever collider of a pair comes first. If that is the ball, it rolls as
    // one 2 cm larger, and so 2 % further. Avian puts the contact in the middle of the skin, for 1 %.
    let slabs_way = ends[1] - 5.0;
    let is_level = |share: f32| (ends[0] - 5.0).distance(slabs_way * share) < 0.1;
    assert!([1.0, 1.01, 1.02].into_iter().any(is_level) && ends[0].x > 22.0, "{ends:?}");
}

#[test]
fn a_sleeping_body_falls_when_its_floor_is_dug() {
    let (mut game, _) = started(quarry());
    let at = ROOM.with_y(FLOOR + 0.25) + Vec3::X * 1.3;
    let ball = game.spawn(ball(at, Vec3::ZERO));
    game.until(|game| is_asleep(game, ball));
    game.caves(move |caves| caves.dig(Brush::sphere(at, 2.0)).unwrap());
    game.step(90);
    assert!((game.position(ball).y - (at.y - 1.75)).abs() < 0.15, "{}", game.position(ball));
}

#[test]
fn fast_bodies_stay_inside() {
    let (mut game, _) = started(Cave::new(1));
    let (start, mut rng) = (game.caves(|caves| caves.anchor("hall").unwrap()), Seed(2).rng());
    let alone = groups(2, 1);
    let balls: Vec<_> = (0..40)
        .map(|n| game.spawn((ball(start, heading(&mut rng) * (30.0 + 4.0 * n as f32)), alone, bouncy())))
        .collect();
    game.step(240);
    for at in balls.into_iter().map(|ball| game.position(ball)).collect::<Vec<_>>() {
        assert!(game.caves(move |caves| caves.region_at(at).is_some_and(|region| region.open)), "{at}");
    }
}

#[test]
fn no_body_falls_through_a_chunk_that_waits_to_be_drawn() {
    let (mut game, cave) = started(quarry());
    game.world_mut().resource_mut::<CaveSettings>().revealed_per_frame = 0;
    game.caves(|caves| caves.dig(Brush::sphere(SEALED - Vec3::X * 21.0, 1.5)).unwrap());
    let ball = game.spawn(ball(SEALED + Vec3::X * 14.0, Vec3::ZERO));
    game.step(120);
    assert!(
        !game.get::<LoadedCave>(cave).waiting_chunks().is_empty()
            && (game.position(ball).y - SEALED.y + 3.75).abs() < 0.1
    );
}

#[test]
fn two_hundred_balls_stay_in_the_cave_while_their_floor_is_dug() {
    let (mut game, cave) = started(Cave::new(3));
    let spots = game.caves(move |caves| {
        caves
            .find_spots(cave, &caves_core::Placement { clearance: 0.5, spacing: 0.8, ..default() }, 200, 0)
            .unwrap()
    });
    assert_eq!(spots.len(), 200);
    let balls: Vec<_> =
        spots.iter().map(|spot| game.spawn(ball(spot.position + spot.normal * 0.5, Vec3::ZERO))).collect();
    let mut rng = Seed(4).rng();
    for _ in 0..run_length(2, 30) * 60 / 3 {
        let under = game.position(balls[rng.below(balls.len())]) - Vec3::Y * 0.7 + heading(&mut rng) * 0.5;
        game.caves(move |caves| caves.dig(Brush::sphere(under, 1.2)).unwrap());
        game.step(3);
    }
    let lost: Vec<_> = balls
        .iter()
        .map(|&ball| game.position(ball))
        .filter(|&at| game.get::<LoadedCave>(cave).region_at(at).is_none())
        .collect();
    assert_eq!(lost, []);
}

#[test]
fn a_light_body_floats_half_under_and_a_heavy_one_sinks() {
    let mut game = new_game();
    let cave = flooded_quarry(&mut game, default());
    let [cork, stone] = [(500.0, 12.0), (2600.0, 20.0)].map(|(density, x)| {
        let buoyant = Buoyant { radius: 0.4, density, ..default() };
        game.spawn((RigidBody::Dynamic, sphere(0.4), buoyant, Transform::from_translation(ROOM.with_x(x))))
    });
    game.step(600);
    let level = game.get::<LoadedCave>(cave).pools().next().unwrap().level;
    assert!((game.position(cork).y - level).abs() < 0.05, "{} and {level}", game.position(cork));
    assert!((game.position(stone).y - FLOOR - 0.4).abs() < 0.1);
}

#[test]
fn a_body_far_from_every_viewer_still_has_rock_under_it() {
    let (mut game, cave) = started(Cave::default().with_recipe(preset("endless")));
    let far = game.get::<LoadedCave>(cave).generator().sector(SectorCoord::new(40, -9, -40)).unwrap();
    let balls: Vec<_> = far
        .survey()
        .portals
        .iter()
        .map(|portal| game.spawn(ball(portal.path[0], (portal.path[1] - portal.path[0]) * 8.0)))
        .collect();
    game.step(300);
    assert!(balls.iter().all(|&ball| game.get::<LoadedCave>(cave).region_at(game.position(ball)).is_some()));
}

#[test]
fn a_contact_knows_its_material() {
    let (level, pit) = (askew().with_rotation(Quat::from_rotation_y(1.1)), Vec3::new(22.13, FLOOR, 22.07));
    let (mut game, _) = started((rich_quarry(), level));
    game.caves(move |caves| caves.paint(Brush::sphere(level * pit, 3.0), "gold").unwrap());
    for (aside, name) in [(0.3, "gold"), (4.0, "limestone")] {
        let body = game.spawn(ball(level * (pit + Vec3::new(aside, 0.5, 0.0)), Vec3::ZERO));
        game.step(40);
        let felt = materials_touched(&mut game, body);
        assert!(!felt.is_empty() && felt.iter().all(|it| it == name), "{felt:?}");
    }
}
