//! A `CaveWalker` stands, jumps, climbs, swims and waits.

use bevy::prelude::*;

use super::{
    bodies::{in_each_mode, started},
    *,
};
use crate::liquids::flooded_quarry;

fn walker_at(game: &mut Game, soles: Vec3) -> Entity {
    let walker = game.spawn((CaveWalker::default(), Transform::from_translation(soles + Vec3::Y)));
    game.step(20);
    walker
}

fn soles(game: &Game, walker: Entity) -> Vec3 {
    game.position(walker) - Vec3::Y * HALF_HEIGHT
}

#[test]
fn it_walks_at_its_speed_wherever_it_looks_and_jumps_as_high_as_its_settings_say() {
    in_each_mode(quarry, |game, _| {
        let walker = walker_at(game, Vec3::new(6.0, FLOOR, 16.0));
        assert!(game.get::<CaveWalker>(walker).is_grounded() && (soles(game, walker).y - FLOOR).abs() < 0.06);
        game.get_mut::<CaveWalker>(walker).heading = Vec3::new(0.6, -0.8, 0.0);
        for _ in 0..60 {
            game.get_mut::<Transform>(walker).rotate_y(0.001);
            game.update();
        }
        let turn = game.get::<Transform>(walker).rotation.to_scaled_axis().y;
        assert!(
            (soles(game, walker).x - 10.0).abs() < 0.15 && (turn - 0.06).abs() < 0.002,
            "{}, {turn}",
            soles(game, walker)
        );

        game.get_mut::<CaveWalker>(walker).jumps = true;
        let heights = (0..40).map(|_| (game.update(), soles(game, walker).y - FLOOR).1);
        let highest = heights.fold(0.0, f32::max);
        assert!((highest - 6.5 * 6.5 / 2.0 / 18.0).abs() < 0.12, "{highest}");
    });
}

#[test]
fn it_climbs_a_step_and_a_gentle_slope_and_neither_a_ledge_nor_a_steep_one() {
    let ramp = |degrees: f32| {
        let turn = Quat::from_rotation_z(degrees.to_radians());
        let center = Vec3::new(14.0, FLOOR, 16.0) + turn * Vec3::new(5.0, -3.0, 0.0);
        Shape::Box { center, half_size: Vec3::new(8.0, 3.0, 9.0), rotation: turn.to_scaled_axis() }
    };
    let ledge = |height: f32| {
        Brush::cuboid(Vec3::new(22.0, FLOOR + height - 2.0, 16.0), Vec3::new(8.0, 2.0, 9.0)).shape
    };
    for (rock, is_climbed) in
        [(ledge(0.3), true), (ledge(0.8), false), (ramp(35.0), true), (ramp(45.5), true), (ramp(60.0), false)]
    {
        let (mut game, _) = started(quarry());
        game.caves(move |caves| caves.fill(rock).unwrap());
        let walker = walker_at(&mut game, Vec3::new(11.0, FLOOR, 16.2));
        game.get_mut::<CaveWalker>(walker).heading = Vec3::X;
        game.step(120);
        assert_eq!(soles(&game, walker).x > 15.5, is_climbed, "{rock:?}: {}", soles(&game, walker));
    }
}

#[test]
fn it_floats_with_its_eyes_clear_and_dives_when_it_is_told_to() {
    let mut game = new_game();
    let cave = flooded_quarry(&mut game, default());
    let walker = walker_at(&mut game, ROOM);
    game.step(240);
    let level = game.get::<LoadedCave>(cave).pools().next().unwrap().level;
    assert!(
        game.get::<CaveWalker>(walker).is_swimming() && (level - game.position(walker).y - 0.3).abs() < 0.1
    );
    game.get_mut::<CaveWalker>(walker).heading = Vec3::NEG_Y;
    game.step(90);
    assert!((soles(&game, walker).y - FLOOR).abs() < 0.1, "{}", soles(&game, walker));
}

#[test]
fn it_waits_for_its_start_takes_the_size_of_its_cave_and_gives_its_body_up() {
    let mut game = new_game();
    let walker = game.spawn((CaveWalker::default(), StartAt::entrance()));
    game.step(10);
    assert_eq!(game.position(walker), Vec3::ZERO);
    let doubled = Transform::from_scale(Vec3::splat(2.0));
    let (mut game, _) = game.with_cave((quarry(), doubled));
    game.step(70);
    let size = game.get::<CaveWalker>(walker).size().unwrap();
    assert!(
        size.height == 3.6 && (game.position(walker).y - 2.0 * FLOOR - 1.8).abs() < 0.06,
        "{}",
        game.position(walker)
    );

    game.get_mut::<CaveWalker>(walker).heading = Vec3::NAN;
    game.step(2);
    game.world_mut().entity_mut(walker).remove::<CaveWalker>();
    game.step(2);
    assert!(game.position(walker).is_finite() && game.world().get::<Collider>(walker).is_none());
}

#[test]
fn it_is_lifted_by_a_fill_carried_by_its_cave_and_stopped_by_the_fence() {
    in_each_mode(quarry, |game, cave| {
        let walker = walker_at(game, ROOM.with_y(FLOOR));
        game.caves(|caves| caves.fill(Brush::cuboid(ROOM.with_y(FLOOR), Vec3::splat(1.5))).unwrap());
        for _ in 0..20 {
            game.update();
            game.get_mut::<Transform>(cave).translation += Vec3::new(3.0, 1.0, 0.0);
        }
        game.step(5);
        let off = soles(game, walker) - game.position(cave) - ROOM.with_y(FLOOR + 1.5);
        assert!(off.length() < 0.15, "{off}");
    });
    let (mut game, _) = started(Cave::new(1).with_recipe(preset("hillside")));
    let ground =
        game.caves(|caves| caves.raycast(Vec3::new(3.0, -1.0, 40.0), Vec3::NEG_Y, 50.0).unwrap().position);
    let walker = walker_at(&mut game, ground + Vec3::Y * 0.3);
    game.get_mut::<CaveWalker>(walker).heading = Vec3::NEG_X;
    game.step(120);
    assert!((0.0..0.5).contains(&game.position(walker).x), "{}", game.position(walker));
}
