//! `StartAt` moves its entity or gives up, and never waits for what cannot come.

use bevy::prelude::*;
use bevy_caves::*;

use crate::harness::*;

fn is_waiting(game: &Game, player: Entity) -> bool {
    game.world().get::<StartAt>(player).is_some()
}

#[test]
fn a_start_waits_for_an_entity_to_become_a_cave_but_not_for_one_that_was_despawned() {
    let mut game = Game::new();
    let (later, doomed) = (game.spawn(()), game.spawn(quarry()));
    let [patient, stranded] = [later, doomed].map(|cave| game.spawn(StartAt::anchor("door").in_cave(cave)));
    game.update();
    game.world_mut().despawn(doomed);
    game.step(2);
    assert_eq!((is_waiting(&game, patient), is_waiting(&game, stranded)), (true, false));
    game.world_mut().entity_mut(later).insert(quarry());
    game.await_event::<CaveReady>();
    assert_eq!((game.position(patient), game.position(stranded)), (ROOM + Vec3::X * 2.0, Vec3::ZERO));
}

#[test]
fn an_anchor_is_found_in_the_slower_of_two_caves() {
    let (mut game, _) = Game::started(Cave::default());
    let beside = Transform::from_xyz(500.0, 0.0, 0.0);
    game.spawn((quarry(), beside));
    let [player, lost] = ["door", "nowhere"].map(|name| game.spawn(StartAt::anchor(name)));
    game.await_event::<CaveReady>();
    assert_eq!(game.position(player), beside * (ROOM + Vec3::X * 2.0));
    assert!(!is_waiting(&game, lost) && game.position(lost) == Vec3::ZERO);
}

#[test]
fn a_short_hop_into_the_next_chunk_of_an_endless_cave_arrives() {
    let recipe = Recipe::from_ron("(extent: Endless, sector_chunks: (2, 2, 2), attempts: 1)").unwrap();
    let (mut game, cave) = Game::started(Cave::default().with_recipe(recipe));
    let player = game.spawn(CaveViewer { radius: 0.0 });
    for x in [47.5, 48.5] {
        let place = Vec3::new(x, -40.0, 8.0);
        game.world_mut().entity_mut(player).insert(StartAt::point(place));
        game.settle(cave);
        assert_eq!((game.position(player), is_waiting(&game, player)), (place, false));
    }
}

#[test]
fn a_point_that_is_not_finite_is_given_up_and_a_far_one_is_reached() {
    for recipe in [Recipe::default(), preset("endless")] {
        let (mut game, _) = Game::started(Cave::default().with_recipe(recipe));
        let points = [Vec3::NAN, Vec3::new(1.0, f32::NEG_INFINITY, 1.0), Vec3::splat(-1e30)];
        let players = points.map(|point| game.spawn((CaveViewer::default(), StartAt::point(point))));
        game.step(2);
        assert_eq!(game.count::<StartAt>(), 0);
        assert_eq!(players.map(|player| game.position(player)), [Vec3::ZERO, Vec3::ZERO, points[2]]);
    }
}
