//! Bodies stay in the cave.

use bevy::prelude::*;
use bevy_caves::{caves_core::Rng, *};
use bevy_rapier3d::prelude::*;

use crate::harness::*;

pub fn ball(at: Vec3, velocity: Vec3) -> impl Bundle {
    (
        Transform::from_translation(at),
        RigidBody::Dynamic,
        Collider::ball(0.25),
        Velocity::linear(velocity),
        Sleeping::default(),
    )
}

fn heading(rng: &mut Rng) -> Vec3 {
    (Vec3::new(rng.unit(), rng.unit(), rng.unit()) - 0.5).normalize()
}

#[test]
fn a_body_spawned_when_the_cave_is_ready_lands_on_rock_with_the_caves_own_settings() {
    let mut game = Game::new();
    game.add_observer(
        |_: On<CaveReady>,
         mut commands: Commands,
         colliders: Query<&CaveCollider, With<RapierColliderHandle>>| {
            assert!(!colliders.is_empty());
            commands.spawn(ball(Vec3::new(5.0, FLOOR + 0.26, 27.0), Vec3::NEG_Y * 20.0));
        },
    );
    let groups = CollisionGroups::new(Group::GROUP_3, Group::ALL);
    let cave = game.spawn((quarry(), CavePhysics { groups, ..default() }));
    game.await_event::<CaveReady>();
    game.step(120);
    let height = game
        .world_mut()
        .query_filtered::<&Transform, With<RigidBody>>()
        .single(game.world())
        .unwrap()
        .translation
        .y;
    assert!((height - FLOOR - 0.27).abs() < 0.03, "{height}");
    assert!(
        game.world_mut().query::<(&CaveCollider, &CollisionGroups)>().iter(game.world()).all(|tile| tile
            .0
            .cave
            == cave
            && *tile.1 == groups)
    );
}

#[test]
fn a_ball_rolls_over_triangle_and_tile_edges_with_no_bump() {
    let (mut game, _) = Game::started(quarry());
    // A ball on one flat slab shows how much of a wobble is the solver's own.
    game.spawn((
        Collider::cuboid(50.0, 1.0, 50.0),
        CavePhysics::default().friction,
        Transform::from_xyz(0.0, 99.0, 0.0),
    ));
    let balls = [FLOOR, 100.0].map(|floor| game.spawn(ball(Vec3::new(5.0, floor + 0.25, 5.0), Vec3::ZERO)));
    game.step(30);
    for ball in balls {
        *game.get_mut(ball) =
            Velocity { linear: Vec3::new(6.0, 0.0, 4.0), angular: Vec3::new(16.0, 0.0, -24.0) };
    }
    // For each ball: its lowest and highest point, and its fastest rise.
    let mut seen = [(f32::MAX, f32::MIN, 0f32); 2];
    for _ in 0..200 {
        game.update();
        for (seen, ball) in seen.iter_mut().zip(balls) {
            let (height, rise) = (game.position(ball).y, game.get::<Velocity>(ball).linear.y);
            *seen = (seen.0.min(height), seen.1.max(height), seen.2.max(rise));
        }
    }
    let [rock, slab] = seen;
    assert!(rock.1 - rock.0 < slab.1 - slab.0 + 0.005 && rock.2 < slab.2 + 0.05, "{seen:?}");
    let ends = balls.map(|ball| game.position(ball).xz());
    // Rapier adds the skin to whichever collider of a pair comes first. If that is the ball, it rolls as
    // one 2 cm larger, and so 2 % further.
    let slabs_way = ends[1] - 5.0;
    let is_level = |share: f32| (ends[0] - 5.0).distance(slabs_way * share) < 0.1;
    assert!((is_level(1.0) || is_level(1.02)) && ends[0].x > 22.0, "{ends:?}");
}

#[test]
fn a_sleeping_body_falls_when_its_floor_is_dug() {
    let (mut game, _) = Game::started(quarry());
    let at = ROOM.with_y(FLOOR + 0.25) + Vec3::X * 1.3;
    let ball = game.spawn(ball(at, Vec3::ZERO));
    game.until(|game| game.get::<Sleeping>(ball).sleeping);
    game.caves(move |caves| caves.dig(Brush::sphere(at, 2.0)).unwrap());
    game.step(90);
    assert!((game.position(ball).y - (at.y - 1.75)).abs() < 0.15, "{}", game.position(ball));
}

#[test]
fn fast_bodies_stay_inside() {
    let (mut game, _) = Game::started(Cave::new(1));
    let (start, mut rng) = (game.caves(|caves| caves.anchor("hall").unwrap()), Seed(2).rng());
    let alone = CollisionGroups::new(Group::GROUP_2, Group::GROUP_1);
    let balls: Vec<_> = (0..40)
        .map(|n| {
            game.spawn((
                ball(start, heading(&mut rng) * (30.0 + 4.0 * n as f32)),
                alone,
                Restitution::coefficient(1.0),
            ))
        })
        .collect();
    game.step(240);
    for at in balls.into_iter().map(|ball| game.position(ball)).collect::<Vec<_>>() {
        assert!(game.caves(move |caves| caves.region_at(at).is_some_and(|region| region.open)), "{at}");
    }
}

#[test]
fn no_body_falls_through_a_chunk_that_waits_to_be_drawn() {
    let (mut game, cave) = Game::started(quarry());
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
fn two_hundred_balls_stay_in_the_cave_for_thirty_seconds_while_their_floor_is_dug() {
    let (mut game, cave) = Game::started(Cave::new(3));
    let spots = game.caves(move |caves| {
        caves
            .find_spots(cave, &caves_core::Placement { clearance: 0.5, spacing: 0.8, ..default() }, 200, 0)
            .unwrap()
    });
    assert_eq!(spots.len(), 200);
    let balls: Vec<_> =
        spots.iter().map(|spot| game.spawn(ball(spot.position + spot.normal * 0.5, Vec3::ZERO))).collect();
    let mut rng = Seed(4).rng();
    for _ in 0..30 * 60 / 3 {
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
