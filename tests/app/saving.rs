//! Saves, through the plugin.

use bevy::prelude::*;
use bevy_caves::{
    caves_core::{
        CaveWorld, Palette, Pipeline,
        save::{Form, LoadError},
    },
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

#[test]
fn a_save_of_release_0_1_is_loaded_recoloured_saved_and_reset() {
    let folder = tempfile::tempdir().unwrap();
    let state = |world: &CaveWorld| (world.edit_count(), world.state_hash(), world.saved_sectors());
    let mut game = Game::new();
    let names =
        "props.compact mine.durable coarsest.durable finest.compact unmet.durable unlinked_anchors.compact";
    for name in names.split(' ') {
        let path = format!("crates/caves_core/tests/fixtures/release_0_1/{name}.cavesave");
        let stored = CaveWorld::from_file(&path, Pipeline::default()).unwrap();
        let cave = game.spawn(FromSave::file(path));
        game.await_event::<CaveReady>();
        let mut recipe = game.get::<Cave>(cave).recipe.get(None).unwrap().clone();
        recipe.levels[0].palette = Palette::Ice;
        game.get_mut::<Cave>(cave).recipe = recipe.clone().into();
        game.await_event::<CaveReady>();

        let slot = folder.path().join(name);
        let compact = game.caves(move |caves| {
            caves.save(cave, &slot);
            caves.to_bytes(cave, Form::Compact).unwrap()
        });
        for bytes in [compact, std::fs::read(game.await_event::<CaveSaved>().path).unwrap()] {
            let saved = CaveWorld::from_bytes(&bytes, Pipeline::default()).unwrap();
            assert_eq!((state(&saved), saved.generator().recipe()), (state(&stored), &recipe), "{name}");
            assert_eq!(saved.sample_hash(), stored.sample_hash(), "{name}");
        }

        game.caves(move |caves| caves.reset(cave));
        game.await_event::<CaveReady>();
        let mut untouched = CaveWorld::new(stored.generator().clone());
        let reset = game.get::<LoadedCave>(cave);
        reset
            .sector_coords()
            .for_each(|at| untouched.load_within(caves_core::GridBox::sized(at.0, IVec3::ONE)));
        assert_eq!((reset.edit_count(), reset.sample_hash()), (0, untouched.sample_hash()), "{name}");
        game.world_mut().despawn(cave);
    }
    assert!(game.heard::<CaveFailed>().is_empty());
}

#[test]
fn a_games_own_data_goes_with_the_save_and_never_into_a_cave_that_is_on_its_way_out() {
    let (mut game, cave) = Game::started(quarry());
    let data = move |game: &Game| game.get::<LoadedCave>(cave).game_data().to_vec();
    let bytes = game.caves(move |caves| {
        assert_eq!(caves.set_game_data(cave, b"12 coins"), Ok(true));
        let bytes = caves.to_bytes(cave, default()).unwrap();
        caves.reset(cave);
        assert_eq!(caves.set_game_data(cave, b"13 coins"), Ok(false));
        bytes
    });
    game.await_event::<CaveReady>();
    assert_eq!(data(&game), b"");
    game.caves(move |caves| caves.load_bytes(cave, bytes.clone()));
    game.await_event::<CaveReady>();
    assert_eq!(data(&game), b"12 coins");
}
