//! Veins, props, and a game's own things on the rock.

use bevy::prelude::*;
use bevy_caves::{caves_core::PropId, *};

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
