//! Saves, through the plugin.

use bevy::prelude::*;
use bevy_caves::{
    caves_core::save::{Form, LoadError},
    *,
};

use crate::harness::*;

#[test]
fn a_save_comes_back_in_another_app_with_its_seed_recipe_and_edits() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saves/é.cavesave");
    let (mut game, cave) = Game::started(Cave::new(9).with_recipe(preset("mine")));
    game.caves(|caves| caves.dig(Brush::sphere(Vec3::new(10.0, -20.0, 10.0), 7.0)).unwrap());
    game.step(30);
    let state = |game: &mut Game, cave| {
        (
            game.get::<LoadedCave>(cave).state_hash(),
            game.get::<LoadedCave>(cave).samples(caves_core::ChunkCoord::new(0, -2, 0).samples()),
            game.get::<Cave>(cave).seed,
        )
    };
    let (before, target) = (state(&mut game, cave), path.clone());
    // The app ends at once, and must not take the save with it.
    game.caves(move |caves| caves.save(cave, &target));
    drop(game);

    let mut game = Game::new();
    let cave = game.spawn(Cave::default());
    game.caves(move |caves| caves.load(cave, &path));
    game.await_event::<CaveReady>();
    game.step(30);
    assert!(
        state(&mut game, cave) == before && game.meshes_are_current() && game.heard::<CaveReady>().is_empty()
    );
}

#[test]
fn failures_are_events_and_keep_the_cave() {
    let folder = tempfile::tempdir().unwrap();
    let (mut game, cave) = Game::started(quarry());
    game.caves(|caves| caves.dig(Brush::sphere(ROOM, 5.0)).unwrap());
    let path = folder.path().join("a");
    game.caves(move |caves| {
        caves.save(cave, &path);
        caves.save(cave, path.join("under a file"));
        let bytes = caves.to_bytes(cave, Form::Compact).unwrap();
        caves.load_bytes(cave, bytes[..bytes.len() - 1].into());
    });
    assert!(
        game.await_event::<CaveSaved>().path.exists()
            && game.await_event::<CaveSaveFailed>().path.ends_with("under a file")
    );
    assert!(matches!(game.await_event::<CaveFailed>().error, CaveError::Load(LoadError::Truncated { .. })));
    game.step(10);
    assert!(game.get::<LoadedCave>(cave).edit_count() == 1 && game.get::<CaveProgress>(cave).is_done());
}
