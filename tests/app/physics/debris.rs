//! Rock that is cut free falls, lands and goes.

use bevy::prelude::*;
use bevy_caves::caves_core::{Draft, Pipeline};

use super::{
    bodies::{in_each_mode, started},
    *,
};

fn moving_bodies(game: &mut Game) -> Vec<Entity> {
    let tiles = game.all::<CaveCollider>();
    game.all::<RigidBody>().into_iter().filter(|body| !tiles.contains(body)).collect()
}

/// Digs a brush given in the cave's frame, which must cut one piece free.
fn drop_one(game: &mut Game, cave: Entity, brush: Brush) -> RockFell {
    game.caves(move |caves| caves.apply(cave, &Edit::Dig(brush)).unwrap());
    let [fell] = &game.heard::<RockFell>()[..] else { panic!("one piece falls") };
    fell.clone()
}

/// The height of a piece's lowest vertex, in its cave's frame.
fn sole(game: &Game, debris: Entity) -> f32 {
    let (Debris { cave, piece, .. }, place) = (game.get(debris), game.get::<Transform>(debris));
    let height = |&at: &[f32; 3]| game.get::<LoadedCave>(*cave).to_cave(*place * Vec3::from(at)).y;
    piece.mesh.positions.iter().map(height).fold(f32::MAX, f32::min)
}

fn in_cave(game: &Game, cave: Entity, debris: Entity) -> Vec3 {
    game.get::<LoadedCave>(cave).to_cave(game.position(debris))
}

/// Hangs a block from the roof of the room, and cuts it free.
fn drop_block(game: &mut Game, cave: Entity, x: f32) -> Entity {
    let roof = Vec3::new(x, -6.0, 24.0);
    game.caves(move |caves| caves.fill(Brush::cuboid(roof, Vec3::new(0.6, 2.5, 0.6))).unwrap());
    drop_one(game, cave, Brush::cuboid(roof - Vec3::Y * 0.6, Vec3::new(1.2, 0.4, 1.2))).debris.unwrap()
}

#[test]
fn a_stone_falls_as_a_body_of_its_own_mass_and_rests_on_the_floor_of_a_cave_askew() {
    in_each_mode(
        || (rich_quarry(), askew()),
        |game, cave| {
            let fell = drop_one(game, cave, cut());
            let stone = fell.debris.unwrap();
            assert!(
                fell.transform == *game.get(stone)
                    && fell.transform.translation.distance(askew() * STONE) < 0.3
            );
            assert!((22.0..30.4).contains(&fell.volume_m3), "{}", fell.volume_m3);
            assert!((fell.materials.of("limestone") - fell.volume_m3).abs() < 0.01);
            for _ in 0..360 {
                game.update();
                assert!(sole(game, stone) > FLOOR - 0.25, "{}", sole(game, stone));
            }
            let (mass, tilt) = (mass(game, stone), game.get::<Transform>(stone).up().y);
            assert!((mass / fell.volume_m3 / 2600.0 - 1.0).abs() < 0.01, "{mass}");
            assert!(
                (sole(game, stone) - FLOOR).abs() < 0.15 && tilt.abs() < 0.5,
                "{}, {tilt}",
                sole(game, stone)
            );
        },
    );
}

#[test]
fn a_collar_slides_down_the_pillar_that_it_lies_round() {
    let (mut game, cave) = started(rich_quarry());
    let axis = |y: f32| Vec3::new(22.0, y, 22.0);
    let hanger = axis(-6.6) + Vec3::X * 2.4;
    game.caves(move |caves| {
        caves.fill(Brush::cuboid(hanger, Vec3::new(0.5, 1.5, 0.5))).unwrap();
        caves.fill(Brush::cuboid(axis(-8.0), Vec3::new(3.0, 0.5, 3.0))).unwrap();
        caves.dig(Brush::capsule(axis(-8.5), axis(-7.5), 1.6)).unwrap();
        caves.fill(Brush::capsule(axis(-13.0), axis(-5.0), 0.8)).unwrap();
    });
    let collar = drop_one(&mut game, cave, Brush::cuboid(hanger, Vec3::new(1.0, 0.4, 1.0))).debris.unwrap();
    let start = game.position(collar);
    for _ in 0..120 {
        game.update();
        let moved = game.position(collar) - start;
        assert!(moved.y <= 0.0 && moved.xz().length() < 0.3, "{moved}");
    }
    assert!((sole(&game, collar) - FLOOR).abs() < 0.15, "{}", sole(&game, collar));
}

#[test]
fn a_block_that_is_cut_out_of_solid_rock_settles_in_its_hole() {
    let (mut game, _) = started(rich_quarry());
    let center = Vec3::new(40.0, -20.0, 16.0);
    for side in [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]) {
        let slot = Brush::cuboid(center + side * 3.0, (1.0 - side.abs()) * 3.0 + 0.25);
        game.caves(move |caves| caves.dig(slot).unwrap());
    }
    let block = game.await_event::<RockFell>().debris.unwrap();
    for _ in 0..90 {
        game.update();
        assert!(velocity(&game, block).length() < 4.0);
    }
    let moved = game.position(block) - center;
    assert!((-0.8..-0.2).contains(&moved.y) && moved.xz().length() < 0.3, "{moved}");
}

#[test]
fn a_slab_128_voxels_across_gets_its_colliders_over_several_frames_and_lands() {
    let recipe = r#"(sector_chunks: (5, 2, 5), attempts: 1, levels: [(
        caverns: (threshold: Fixed(3)), volume_percent: (0, 100), protected: [Walls(1), Floor(1), Top(1)],
        anchors: [(name: "entrance", position: (4, -16, 4), open: true)], rock_falls: true, veins: (spacing: 30),
    )])"#;
    let middle = |y: f32| Vec3::new(40.0, y, 40.0);
    let hall = ("hall", move |draft: &mut Draft| {
        draft.carve(&Brush::cuboid(middle(-14.0), Vec3::new(37.0, 8.1, 37.0)).shape);
        draft.fill(&Brush::cuboid(middle(-15.0), Vec3::new(31.9, 5.0, 31.9)).shape);
        draft.fill(&Shape::Capsule { start: middle(-12.0), end: middle(-4.0), radius: 1.0 });
    });
    let cave = Cave::default().with_recipe(Recipe::from_ron(recipe).unwrap());
    let (mut game, cave) = started(cave.with_pipeline(Pipeline::default().with(hall)));
    let slab = drop_one(&mut game, cave, Brush::sphere(middle(-8.0), 1.8)).debris.unwrap();
    let (mut tiles, mut frames_hung) = (game.all::<CaveCollider>(), 0);
    for _ in 0..110 {
        game.update();
        let earlier = std::mem::replace(&mut tiles, game.all::<CaveCollider>());
        let built = tiles.iter().filter(|tile| earlier.binary_search(tile).is_err()).count();
        assert!(built <= 100, "{built} colliders in a frame");
        frames_hung += usize::from(game.world().get::<RigidBody>(slab).is_none());
    }
    assert!(
        frames_hung < 25 && (sole(&game, slab) + 22.1).abs() < 0.3,
        "{frames_hung}, {}",
        sole(&game, slab)
    );
}

#[test]
fn debris_moves_with_its_cave_whether_or_not_the_game_moves_it_too() {
    for motion in [DebrisMotion::Tumble, DebrisMotion::Drop] {
        in_each_mode(
            || (rich_quarry(), CaveDebris { motion, ..default() }),
            |game, cave| {
                let stone = drop_one(game, cave, cut()).debris.unwrap();
                game.world_mut().entity_mut(stone).insert(KeepDebris);
                for shifted in [vec![cave], vec![cave, stone], vec![cave]].into_iter().cycle().take(12) {
                    let before = in_cave(game, cave, stone);
                    for entity in shifted {
                        game.get_mut::<Transform>(entity).translation += Vec3::new(100.0, 30.0, -60.0);
                    }
                    game.step(6);
                    assert!(in_cave(game, cave, stone).distance(before) < 0.9, "{motion:?}");
                }
                assert!((sole(game, stone) - FLOOR).abs() < 0.2, "{motion:?}: {}", sole(game, stone));
            },
        );
    }
}

#[test]
fn with_no_physics_a_stone_drops_to_the_floor_and_crumbles_there() {
    let mut game = Game::bare();
    let cave = game.spawn((rich_quarry(), askew()));
    game.await_event::<CaveReady>();
    let stone = drop_one(&mut game, cave, cut()).debris.unwrap();
    let mut last = *game.get::<Transform>(stone);
    while let Some(&now) = game.world().get::<Transform>(stone) {
        assert!(now.translation.distance(last.translation) < 0.25 && last.scale.x - now.scale.x < 0.1);
        assert!(sole(&game, stone) > FLOOR - 0.1 && (now.scale.x > 1.99 || sole(&game, stone) < FLOOR + 1.0));
        last = now;
        game.update();
    }
    assert!(last.scale.x < 0.1 && game.count::<Dust>() == 1);
    game.step(90);
    assert_eq!(game.count::<Dust>(), 0);
}

#[test]
fn the_oldest_crumble_past_the_limit_and_all_in_time_unless_they_are_kept() {
    let (mut game, cave) = started((rich_quarry(), CaveDebris { most_pieces: 2, seconds: 2.0, ..default() }));
    let [kept, _oldest, older, newest] = [6.0, 10.0, 14.0, 18.0].map(|x| {
        let block = drop_block(&mut game, cave, x);
        if x == 6.0 {
            game.world_mut().entity_mut(block).insert(KeepDebris);
        }
        game.step(2);
        block
    });
    game.step(50);
    let left = game.all::<Debris>();
    assert!(left.len() == 3 && [kept, older, newest].iter().all(|block| left.contains(block)));
    game.step(110);
    assert!(game.all::<Debris>() == [kept] && moving_bodies(&mut game) == [kept]);
}

#[test]
fn crumbs_turn_to_dust_and_a_cave_may_show_nothing_at_all() {
    let crumbs = CaveDebris { crumb_m3: 10.0, ..default() };
    for (settings, puffs) in [(crumbs, 1), (CaveDebris::OFF, 0)] {
        let (mut game, cave) = started((rich_quarry(), settings));
        let fell = drop_one(&mut game, cave, cut());
        game.update();
        assert_eq!((fell.debris, game.count::<Debris>(), game.count::<Dust>()), (None, 0, puffs));
        for puff in game.all::<Dust>() {
            assert_eq!(game.position(puff), fell.transform.translation);
        }
    }
}

#[test]
fn debris_goes_with_its_edit_and_with_its_cave() {
    let (mut game, cave) = started(rich_quarry());
    let block = drop_block(&mut game, cave, 6.0);
    drop_one(&mut game, cave, cut());
    for _ in 0..2 {
        game.step(10);
        game.caves(move |caves| caves.undo(cave).unwrap());
        assert!(game.all::<Debris>() == [block] && game.caves(|caves| caves.is_solid(STONE)));
        game.caves(move |caves| caves.redo(cave).unwrap());
        assert_eq!((game.heard::<RockFell>().len(), game.count::<Debris>()), (1, 2));
    }
    game.caves(move |caves| caves.reset(cave));
    game.await_event::<CaveReady>();
    assert_eq!(game.count::<Debris>(), 0);

    drop_one(&mut game, cave, cut());
    let taken = drop_block(&mut game, cave, 6.0);
    game.update();
    game.world_mut().entity_mut(taken).remove::<Debris>();
    game.world_mut().despawn(cave);
    game.update();
    assert_eq!(moving_bodies(&mut game), [taken]);
}

#[test]
fn buried_debris_crumbles_unless_it_is_kept_and_then_it_is_lifted() {
    let (mut game, cave) = started(rich_quarry());
    let [kept, _] = [10.0, 16.0].map(|x| drop_block(&mut game, cave, x));
    game.world_mut().entity_mut(kept).insert(KeepDebris);
    game.step(80);
    game.caves(|caves| {
        caves.fill(Brush::cuboid(Vec3::new(13.0, FLOOR, 24.0), Vec3::new(8.0, 2.0, 4.0))).unwrap()
    });
    game.step(80);
    assert!(game.all::<Debris>() == [kept] && (sole(&game, kept) - FLOOR - 2.0).abs() < 0.2);
}

#[test]
fn a_game_may_move_debris_itself_or_despawn_it_at_once() {
    let (mut game, cave) = started((rich_quarry(), CaveDebris { motion: DebrisMotion::Yours, ..default() }));
    let fell = drop_one(&mut game, cave, cut());
    game.step(20);
    assert!(
        *game.get::<Transform>(fell.debris.unwrap()) == fell.transform && moving_bodies(&mut game).is_empty()
    );
    game.add_observer(|added: On<Add, Debris>, mut commands: Commands| {
        commands.entity(added.entity).despawn()
    });
    game.caves(move |caves| caves.undo(cave).unwrap());
    assert_eq!((drop_one(&mut game, cave, cut()).debris, game.count::<Debris>()), (None, 0));
}

#[test]
fn a_stone_in_a_cave_on_a_moving_body_falls_straight_down_that_cave() {
    in_each_mode(
        || (rich_quarry(), gliding(Vec3::X * 8.0)),
        |game, cave| {
            game.step(5);
            let stone = drop_one(game, cave, cut()).debris.unwrap();
            game.step(30);
            let moved = in_cave(game, cave, stone) - STONE;
            assert!(moved.y < -0.8 && moved.xz().length() < 0.5, "{moved}");
        },
    );
}
