//! Veins, props, and a game's own things on the rock.

use bevy::prelude::*;
use bevy_caves::{
    caves_core::{EditError, PropId, save::Form},
    *,
};

use crate::harness::*;

#[test]
fn a_vein_loses_crystals_and_then_its_entity() {
    let (mut game, cave) = Game::started(quarry());
    let (entity, vein) = game
        .world_mut()
        .query::<(Entity, &CaveVein)>()
        .iter(game.world())
        .map(|(entity, vein)| (entity, vein.clone()))
        .next()
        .unwrap();
    let first = game.caves(move |caves| caves.mine(cave, vein.id, 0.5).unwrap());
    game.update();
    assert!(first > 0 && game.get::<CaveVein>(entity).crystals == vein.crystals - first);
    let at = game.position(entity);
    game.caves(move |caves| caves.dig(Brush::sphere(at, 1.0)).unwrap());
    game.update();
    let mined = game.heard::<VeinMined>();
    assert!(
        mined.iter().all(|mined| mined.mineral == vein.mineral)
            && mined.iter().map(|mined| mined.amount).sum::<u8>() == vein.crystals
    );
    assert!(game.world().get_entity(entity).is_err());
}

#[test]
fn a_prop_whose_rock_is_dug_away_is_reported_and_left_to_the_game() {
    let (mut game, _) = Game::started(quarry());
    let prop = game.world_mut().query_filtered::<Entity, With<CaveProp>>().iter(game.world()).next().unwrap();
    let at = game.position(prop);
    game.caves(move |caves| caves.dig(Brush::sphere(at, 1.0)).unwrap());
    game.update();
    assert!(game.heard::<PropUnsupported>().iter().any(|event| event.prop_entity == Some(prop)));
    assert_eq!(game.get::<CaveProp>(prop).name, "barrel");
}

fn props(game: &mut Game) -> Vec<(Entity, PropId)> {
    let mut query = game.world_mut().query::<(Entity, &CaveProp)>();
    query.iter(game.world()).map(|(entity, prop)| (entity, prop.id)).collect()
}

fn entities_of(game: &mut Game, prop: PropId) -> Vec<Entity> {
    props(game).into_iter().filter(|&(_, id)| id == prop).map(|(entity, _)| entity).collect()
}

/// An endless cave with chests, and the viewer at its entrance.
fn hoard() -> (Game, Entity, Entity) {
    let recipe =
        r#"(extent: Endless, sector_chunks: (2, 2, 2), levels: [(props: [(name: "chest", density: 0.1)])])"#;
    let mut game = Game::new();
    let cave = game.spawn(Cave::new(1).with_recipe(Recipe::from_ron(recipe).unwrap()));
    let viewer = game.spawn((CaveViewer { radius: 16.0 }, StartAt::entrance()));
    game.await_event::<CaveReady>();
    (game, cave, viewer)
}

fn walk(game: &mut Game, cave: Entity, viewer: Entity, metres: f32) {
    game.get_mut::<Transform>(viewer).translation.x += metres;
    game.settle(cave);
}

#[test]
fn a_prop_that_the_game_despawned_is_not_handed_out() {
    let (mut game, _) = Game::started(quarry());
    game.add_observer(|event: On<PropUnsupported>, mut commands: Commands| {
        event.prop_entity.into_iter().for_each(|prop| commands.entity(prop).despawn());
    });
    let [(earlier, earlier_id), .., (same_frame, same_frame_id)] = props(&mut game)[..] else {
        panic!("too few props")
    };
    let places = [earlier, same_frame].map(|prop| game.position(prop));
    game.world_mut().despawn(earlier);
    let system = move |mut commands: Commands, mut caves: Caves| {
        commands.entity(same_frame).despawn();
        places.into_iter().for_each(|at| _ = caves.dig(Brush::sphere(at, 1.0)).unwrap());
    };
    bevy::ecs::system::RunSystemOnce::run_system_once(game.world_mut(), system).unwrap();
    let heard = game.heard::<PropUnsupported>();
    for id in [earlier_id, same_frame_id] {
        assert_eq!(heard.iter().find(|event| event.prop == id).unwrap().prop_entity, None);
    }
}

#[test]
fn a_prop_that_was_carried_off_outlives_its_chunk_and_has_no_twin() {
    let (mut game, cave, viewer) = hoard();
    let [held, dropped, pushed, bobbing, ..] = props(&mut game)[..] else { panic!("too few props") };
    game.world_mut().entity_mut(held.0).insert(ChildOf(viewer));
    game.world_mut().entity_mut(dropped.0).remove::<ChildOf>();
    game.get_mut::<Transform>(pushed.0).translation.x += 30.0;
    game.get_mut::<Transform>(bobbing.0).translation.y += 0.3;
    walk(&mut game, cave, viewer, 200.0);
    assert_eq!(entities_of(&mut game, bobbing.1), []);
    for _ in 0..2 {
        for (entity, id) in [held, dropped, pushed] {
            assert_eq!(entities_of(&mut game, id), [entity]);
        }
        game.world_mut().entity_mut(viewer).insert(StartAt::entrance());
        game.settle(cave);
    }
    assert_eq!(entities_of(&mut game, bobbing.1).len(), 1);
}

#[test]
fn a_taken_prop_stays_gone_through_streaming_saves_and_replication() {
    let ((mut game, cave, viewer), (mut client, replica, _)) = (hoard(), hoard());
    let (count, (entity, prop)) = (props(&mut game).len(), props(&mut game)[0]);
    let position = game.position(entity);
    assert_eq!(game.caves(move |caves| [(); 2].map(|()| caves.take(cave, prop))), [Ok(true), Ok(false)]);
    let unknown = PropId { index: u32::MAX, ..prop };
    assert_eq!(game.caves(move |caves| caves.take(cave, unknown)), Err(EditError::NoSuchProp(unknown)));
    let [taken] = &game.heard::<PropTaken>()[..] else { panic!("it is taken once") };
    assert_eq!(
        (taken.prop, &*taken.name, taken.position, taken.prop_entity),
        (prop, "chest", position, Some(entity))
    );
    let is_gone = |game: &mut Game| {
        game.update();
        entities_of(game, prop).is_empty() && props(game).len() == count - 1
    };
    assert!(is_gone(&mut game));

    for CaveEdited { message, .. } in game.heard() {
        client.caves(move |caves| caves.replay(replica, &message).unwrap().unwrap());
    }
    assert!(is_gone(&mut client) && client.heard::<PropTaken>().len() == 1);

    walk(&mut game, cave, viewer, 200.0);
    let saves = [Form::Durable, Form::Compact]
        .map(|form| game.caves(move |caves| caves.to_bytes(cave, form).unwrap()));
    game.world_mut().entity_mut(viewer).insert(StartAt::entrance());
    game.settle(cave);
    assert!(is_gone(&mut game));
    for bytes in saves {
        game.caves(move |caves| caves.load_bytes(cave, bytes.clone()));
        game.await_event::<CaveReady>();
        assert!(is_gone(&mut game));
    }
}

#[test]
fn a_taken_prop_can_be_kept_in_hand_and_a_loose_one_can_be_taken() {
    let (mut game, cave) = Game::started(quarry());
    let [(kept, kept_id), .., (loose, loose_id)] = props(&mut game)[..] else { panic!("too few props") };
    let (hand, at) = (game.spawn(Transform::default()), game.position(loose));
    game.add_observer(move |taken: On<PropTaken>, mut commands: Commands| {
        if taken.prop == kept_id {
            commands.entity(taken.prop_entity.unwrap()).insert(ChildOf(hand));
        }
    });
    game.caves(move |caves| caves.dig(Brush::sphere(at, 1.0)).unwrap());
    game.update();
    game.caves(move |caves| [kept_id, loose_id].map(|prop| caves.take(cave, prop).unwrap()));
    game.update();
    assert_eq!((entities_of(&mut game, kept_id), entities_of(&mut game, loose_id)), (vec![kept], vec![]));
    game.caves(move |caves| caves.reset(cave));
    game.await_event::<CaveReady>();
    assert_eq!(game.get::<ChildOf>(kept).parent(), hand);
}

#[test]
fn a_lamp_falls_once_when_its_own_rock_goes_wherever_the_cave_has_moved() {
    let turned = Transform::from_xyz(70.0, 5.0, 0.0)
        .with_rotation(Quat::from_rotation_z(0.7))
        .with_scale(Vec3::splat(2.0));
    let (mut game, cave) = Game::started((quarry(), turned));
    let roof = |x: f32| ROOM + Vec3::new(x, 3.1, 6.0);
    let [lamp, neighbor, sold, rehung] = [0.0, 3.0, 0.2, -0.2].map(|x| {
        let hit =
            game.caves(move |caves| caves.raycast(turned * (roof(x) - Vec3::Y), turned.up(), 9.0).unwrap());
        game.spawn(Rooted::from(hit))
    });
    let in_the_air = game.spawn(Rooted { cave, position: turned * ROOM, normal: Vec3::Y });
    let fallen = |game: &mut Game| {
        game.update();
        game.heard::<Uprooted>().into_iter().map(|event| event.entity).collect::<Vec<_>>()
    };
    assert_eq!(fallen(&mut game), [in_the_air]);
    game.world_mut().despawn(sold);
    let elsewhere = *game.get::<Rooted>(neighbor);
    game.world_mut().entity_mut(rehung).insert(elsewhere);

    *game.get_mut(cave) = Transform::IDENTITY;
    assert_eq!(fallen(&mut game), []);
    for (radius, expected) in [(1.0, vec![lamp]), (1.5, vec![])] {
        game.caves(move |caves| caves.dig(Brush::sphere(roof(0.0), radius)).unwrap());
        assert_eq!(fallen(&mut game), expected);
    }
    assert!(game.world().get::<Rooted>(lamp).is_none() && game.count::<Rooted>() == 2);
}

#[test]
fn a_lamp_may_be_rooted_before_its_cave_is_ready_and_falls_if_a_load_takes_its_rock() {
    let mut game = Game::new();
    let (cave, floor) = (game.spawn(quarry()), ROOM.with_y(FLOOR) + Vec3::Z * 6.0);
    let lamp = game.spawn(Rooted { cave, position: floor, normal: Vec3::Y });
    game.await_event::<CaveReady>();
    let mut dug = caves_core::CaveWorld::clone(game.get::<LoadedCave>(cave));
    game.caves(move |caves| caves.reset(cave));
    game.await_event::<CaveReady>();
    assert!(game.heard::<Uprooted>().is_empty());
    dug.dig(Brush::sphere(floor, 1.0)).unwrap();
    game.caves(move |caves| caves.replace(cave, dug.clone()));
    assert_eq!(game.await_event::<Uprooted>().entity, lamp);
}

#[test]
fn a_lamp_that_is_spawned_along_with_a_load_is_judged_by_the_cave_that_comes() {
    let (mut game, cave) = Game::started(quarry());
    let mut built = caves_core::CaveWorld::clone(game.get::<LoadedCave>(cave));
    let pillar = ROOM + Vec3::Z * 8.0;
    built.fill(Brush::sphere(pillar, 2.0)).unwrap();
    game.caves(move |caves| caves.replace(cave, built.clone()));
    let [_on_the_pillar, in_the_air] = [pillar - Vec3::Z * 2.0, ROOM]
        .map(|position| game.spawn(Rooted { cave, position, normal: Vec3::NEG_Z }));
    game.await_event::<CaveReady>();
    assert_eq!(game.heard::<Uprooted>().iter().map(|event| event.entity).collect::<Vec<_>>(), [in_the_air]);
}

#[test]
fn a_lamp_holds_on_every_outer_face_until_its_cave_is_despawned() {
    let turned = Transform::from_xyz(70.3, 5.1, 0.7).with_rotation(Quat::from_rotation_z(0.7));
    let (mut game, cave) = Game::started((quarry(), turned));
    for out in [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]) {
        for offset in [0.0, 0.37, 1.11, 2.9] {
            let from = turned * (Vec3::new(40.0, -20.0, 10.0) + offset + out * 100.0);
            let hit = game.caves(move |caves| caves.raycast(from, turned.rotation * -out, 200.0).unwrap());
            game.spawn(Rooted::from(hit));
        }
    }
    game.update();
    assert_eq!((game.heard::<Uprooted>().len(), game.count::<Rooted>()), (0, 24));
    game.world_mut().despawn(cave);
    game.update();
    assert_eq!((game.heard::<Uprooted>().len(), game.count::<Rooted>()), (24, 0));
}

#[test]
fn a_lamp_in_an_endless_cave_outlasts_streaming_and_new_colours_and_hears_of_a_dig_out_of_view() {
    let (mut game, cave, viewer) = hoard();
    walk(&mut game, cave, viewer, 100.0);
    let (chest, _) = props(&mut game)[0];
    let place = *game.get::<Transform>(chest);
    let lamp = game.spawn(Rooted { cave, position: place.translation, normal: *place.up() });
    walk(&mut game, cave, viewer, 300.0);
    let mut recipe = game.get::<Cave>(cave).recipe.get(None).unwrap().clone();
    recipe.levels[0].palette = caves_core::Palette::Ice;
    game.get_mut::<Cave>(cave).recipe = recipe.into();
    game.await_event::<CaveReady>();
    assert!(game.heard::<Uprooted>().is_empty());
    game.caves(move |caves| caves.dig(Brush::sphere(place.translation, 1.5)).unwrap());
    game.update();
    assert_eq!(game.heard::<Uprooted>().iter().map(|event| event.entity).collect::<Vec<_>>(), [lamp]);
}

#[test]
fn a_rooms_marker_stands_upright_and_faces_its_way() {
    let recipe = r#"(sector_chunks: (2, 2, 2),
        rooms: [(
            shapes: [Air(Box(center: (0, 2, 0), half_size: (3, 2, 3)))],
            doors: [(position: (3, 0, 0), facing: (1, 0, 0))],
            markers: [(name: "guard", position: (-2, 0, 0), facing: (1, 0, 0)), (name: "mat", position: (2, 0, 0))],
        )],
        levels: [(rooms: [(pool: [("room", 1)], count: (1, 1))])],
    )"#;
    let (mut game, _) = Game::started(Cave::new(1).with_recipe(Recipe::from_ron(recipe).unwrap()));
    let props = game.all::<CaveProp>();
    let [guard, mat] = ["guard", "mat"].map(|name| {
        *game.get::<Transform>(*props.iter().find(|&&prop| game.get::<CaveProp>(prop).name == name).unwrap())
    });
    let way = (mat.translation - guard.translation).normalize();
    assert!(guard.forward().dot(way) > 0.99 && guard.up().y > 0.99, "{guard:?}");
}
