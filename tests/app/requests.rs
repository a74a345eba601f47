//! Every request works or is answered, whenever it is made, and no save is lost.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use bevy::prelude::*;
use bevy_caves::{
    caves_core::{
        CaveWorld, Draft, EditError, Pipeline, SectorCoord, View,
        save::{Form, LoadError},
    },
    *,
};

use crate::harness::*;

fn small() -> Recipe {
    Recipe::from_ron("(sector_chunks: (2, 2, 2), attempts: 1, levels: [()])").unwrap()
}

fn dig() -> Edit {
    Edit::Dig(Brush::sphere(ROOM, 2.0))
}

/// Tells the caves of these tests apart.
#[derive(Debug, PartialEq)]
struct Played {
    seed: u64,
    edits: u64,
}

impl Played {
    fn of(world: &CaveWorld) -> Self {
        Self { seed: world.generator().seed().0, edits: world.edit_count() }
    }

    fn in_file(path: &Path) -> Self {
        Self::of(&CaveWorld::from_file(path, Pipeline::default()).unwrap())
    }

    fn in_game(game: &Game, cave: Entity) -> Self {
        Self::of(game.get::<LoadedCave>(cave))
    }
}

const SAVED: Played = Played { seed: 9, edits: 3 };

fn saved_world() -> CaveWorld {
    let mut world = CaveWorld::generate(&small(), SAVED.seed).unwrap();
    (0..SAVED.edits).for_each(|_| _ = world.apply(&dig()).unwrap());
    world
}

/// A folder with [`SAVED`] in `slot`, and nothing in `other`.
#[derive(Clone)]
struct Slots {
    slot: PathBuf,
    other: PathBuf,
    _folder: Arc<tempfile::TempDir>,
}

impl Slots {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (slot, other) = (folder.path().join("slot"), folder.path().join("other"));
        saved_world().to_file(&slot, Form::Durable).unwrap();
        Self { slot, other, _folder: Arc::new(folder) }
    }

    fn act<T: 'static>(
        &self,
        game: &mut Game,
        action: impl Fn(&mut Caves, &mut Commands, &Self) -> T + Send + Sync + 'static,
    ) -> T {
        let slots = self.clone();
        game.act(move |caves, commands| action(caves, commands, &slots))
    }
}

fn started() -> (Game, Entity) {
    Game::started(Cave::new(1).with_recipe(small()))
}

#[test]
fn every_way_to_load_works_in_the_frame_of_spawning_with_no_throwaway_cave() {
    let slots = Slots::new();
    let ways: [fn(&mut Caves, &mut Commands, Entity, &Slots); 5] = [
        |caves, _, cave, slots| caves.load(cave, &slots.slot),
        |caves, _, cave, _| caves.load_bytes(cave, saved_world().to_bytes(Form::Durable)),
        |caves, _, cave, _| caves.replace(cave, saved_world()),
        |_, commands, cave, slots| _ = commands.entity(cave).insert(FromSave::file(&slots.slot)),
        |_, commands, cave, _| {
            _ = commands.entity(cave).insert(FromSave::bytes(saved_world().to_bytes(Form::Durable)))
        },
    ];
    let mut game = Game::new();
    for way in ways {
        let generated = Arc::new(AtomicUsize::new(0));
        let counter = generated.clone();
        let stages =
            Pipeline::default().with(("count", move |_: &mut Draft| _ = counter.fetch_add(1, Relaxed)));
        let (cave, player) = slots.act(&mut game, move |caves, commands, slots| {
            let cave = commands.spawn(Cave::default().with_pipeline(stages.clone())).id();
            way(caves, commands, cave, slots);
            (cave, commands.spawn(StartAt::entrance().in_cave(cave)).id())
        });
        assert_eq!(game.await_event::<CaveReady>().entity, cave);
        game.step(3);
        assert_eq!((Played::in_game(&game, cave), game.get::<Cave>(cave).seed), (SAVED, SAVED.seed));
        assert_eq!(Some(game.position(player)), saved_world().entrance());
        assert!(generated.load(Relaxed) == 0 && game.heard::<CaveReady>().is_empty());
    }
}

#[test]
fn requests_in_the_frame_of_spawning_are_served_in_order() {
    let (slots, mut game) = (Slots::new(), Game::new());
    let cave = slots.act(&mut game, |caves, commands, slots| {
        let cave = commands.spawn(FromSave::file(&slots.slot)).id();
        caves.apply(cave, &dig()).unwrap();
        caves.apply(cave, &Edit::Dig(Brush::sphere(ROOM, -1.0))).unwrap();
        caves.save(cave, &slots.slot);
        caves.reset(cave);
        caves.save(cave, &slots.other);
        caves.load_level(cave, 7);
        cave
    });
    assert_eq!([(); 2].map(|()| game.await_event::<CaveSaved>().path), [&*slots.slot, &*slots.other]);
    game.step(2);
    assert_eq!(Played::in_file(&slots.slot), Played { seed: 9, edits: 4 });
    assert_eq!(Played::in_file(&slots.other), Played { seed: 9, edits: 0 });
    assert_eq!(Played::in_game(&game, cave), Played { seed: 9, edits: 0 });
    assert_eq!((game.heard::<CaveReady>().len(), game.heard::<CaveEdited>().len()), (2, 1));
    assert!(matches!(
        game.await_event::<CaveEditFailed>().error,
        CaveError::Edit(EditError::BadAmount { .. })
    ));
    assert!(matches!(game.await_event::<CaveFailed>().error, CaveError::NoSuchLevel { level: 7, count: 1 }));
}

#[test]
fn a_level_can_be_asked_for_in_the_frame_of_spawning() {
    let mut game = Game::new();
    let cave = game.act(|caves, commands| {
        let recipe = Recipe { levels: vec![small().levels[0].clone(); 4], ..small() };
        let cave = commands.spawn(Cave::default().with_recipe(recipe)).id();
        caves.load_level(cave, 3);
        cave
    });
    game.settle(cave);
    assert!(game.get::<LoadedCave>(cave).sector(SectorCoord::new(0, -3, 0)).is_some());
}

#[test]
fn a_save_waits_for_an_earlier_load_even_if_the_cave_or_the_app_goes() {
    for frames in [0, 1] {
        for end in ["plays on", "despawns", "exits"] {
            let (slots, (mut game, cave)) = (Slots::new(), started());
            slots.act(&mut game, move |caves, _, slots| caves.load(cave, &slots.slot));
            game.step(frames);
            slots.act(&mut game, move |caves, _, slots| {
                assert!(caves.to_bytes(cave, Form::Durable).is_none() && caves.is_generating(cave));
                caves.save(cave, &slots.slot);
                caves.save(cave, &slots.other);
            });
            if end == "despawns" {
                game.world_mut().despawn(cave);
                assert!(matches!(game.await_event::<CaveFailed>().error, CaveError::NoCave));
            }
            if end != "exits" {
                _ = [(); 2].map(|()| game.await_event::<CaveSaved>());
                assert!(game.heard::<CaveFailed>().is_empty());
            }
            drop(game);
            assert_eq!(
                [&slots.slot, &slots.other].map(|path| Played::in_file(path)),
                [SAVED, SAVED],
                "it {end}"
            );
        }
    }
}

#[test]
fn a_cave_that_is_still_generating_when_the_app_ends_is_saved_with_its_early_edits() {
    let (slots, mut game) = (Slots::new(), Game::new());
    slots.act(&mut game, |caves, commands, slots| {
        let cave = commands.spawn(Cave::new(4).with_recipe(small())).id();
        caves.apply(cave, &dig()).unwrap();
        caves.save(cave, &slots.slot);
        caves.save(cave, &slots.other);
    });
    game.update();
    drop(game);
    for path in [&slots.slot, &slots.other] {
        assert_eq!(Played::in_file(path), Played { seed: 4, edits: 1 });
    }
}

#[test]
fn a_file_that_failed_to_load_is_not_overwritten_by_the_save_that_waited() {
    for exits in [false, true] {
        let (slots, (mut game, cave)) = (Slots::new(), started());
        std::fs::write(&slots.slot, "not for this release").unwrap();
        slots.act(&mut game, move |caves, _, slots| {
            caves.load(cave, &slots.slot);
            caves.load(cave, &slots.other);
            caves.save(cave, &slots.slot);
            caves.save(cave, &slots.other);
        });
        if !exits {
            assert_eq!(
                [(); 2].map(|()| game.await_event::<CaveFailed>().error.is_missing_save()),
                [false, true]
            );
            assert!(matches!(game.await_event::<CaveSaveFailed>().error, CaveError::WouldOverwrite { .. }));
        }
        drop(game);
        assert_eq!(std::fs::read(&slots.slot).unwrap(), b"not for this release");
        assert_eq!(Played::in_file(&slots.other), Played { seed: 1, edits: 0 });
    }
}

#[test]
fn a_slot_that_did_not_exist_takes_every_save_that_waited_for_it() {
    for exits in [false, true] {
        let (slots, (mut game, cave)) = (Slots::new(), started());
        slots.act(&mut game, move |caves, _, slots| {
            caves.load(cave, &slots.other);
            caves.save(cave, &slots.other);
            caves.apply(cave, &dig()).unwrap();
            caves.save(cave, &slots.other);
        });
        if !exits {
            (0..2).for_each(|_| _ = game.await_event::<CaveSaved>());
        }
        drop(game);
        assert_eq!(Played::in_file(&slots.other), Played { seed: 1, edits: 1 });
    }
}

#[test]
fn files_are_used_in_the_order_asked_whichever_cave_is_slower() {
    let (slots, (mut game, ready)) = (Slots::new(), started());
    let reader = slots.act(&mut game, move |caves, commands, slots| {
        let [slow, reader] = [5, 6].map(|seed| commands.spawn(Cave::new(seed).with_recipe(small())).id());
        caves.save(slow, &slots.slot);
        caves.load(reader, &slots.slot);
        caves.save(ready, &slots.slot);
        // Too late for the save, though that has to wait.
        caves.apply(ready, &dig()).unwrap();
        reader
    });
    _ = [(); 2].map(|()| game.await_event::<CaveSaved>());
    assert_eq!(Played::in_game(&game, reader), Played { seed: 5, edits: 0 });
    assert_eq!(Played::in_file(&slots.slot), Played { seed: 1, edits: 0 });
}

#[test]
fn requests_that_can_never_work_are_each_answered() {
    let (slots, mut game) = (Slots::new(), Game::new());
    let never_loaded = game.world().resource::<Assets<RecipeAsset>>().reserve_handle();
    let hopeless = [
        game.spawn(Cave::default().with_recipe(Recipe { attempts: 0, ..default() })),
        game.spawn(Cave::default().with_recipe(never_loaded)),
        game.spawn(FromSave::bytes("junk")),
    ];
    let refusals = [(); 2].map(|()| game.await_event::<CaveFailed>().error);
    assert!(matches!(refusals, [CaveError::Recipe(_), CaveError::Load(LoadError::NotASave)]), "{refusals:?}");
    let [no_cave, despawned] = [(); 2].map(|()| game.spawn(()));
    game.world_mut().despawn(despawned);
    for cave in hopeless.into_iter().chain([no_cave, despawned]) {
        let expected = |error: CaveError| match error {
            CaveError::NotReady => hopeless.contains(&cave),
            CaveError::NoCave => !hopeless.contains(&cave),
            _ => false,
        };
        slots.act(&mut game, move |caves, _, slots| {
            caves.apply(cave, &dig()).unwrap();
            caves.load_level(cave, 0);
            caves.save(cave, &slots.slot);
        });
        assert!(expected(game.await_event::<CaveEditFailed>().error));
        assert!(expected(game.await_event::<CaveFailed>().error));
        assert!(expected(game.await_event::<CaveSaveFailed>().error));
        // The cave whose save was junk has a good recipe.
        game.caves(move |caves| caves.reset(cave));
        let answered = match cave == hopeless[2] {
            true => game.await_event::<CaveReady>().entity,
            false => game.await_event::<CaveFailed>().entity,
        };
        assert_eq!(answered, cave);
    }
    game.step(3);
    assert!(game.heard::<CaveFailed>().is_empty() && game.heard::<CaveReady>().is_empty());
    assert_eq!(Played::in_file(&slots.slot), SAVED);
}

#[test]
fn a_flood_of_loads_is_bounded_and_ends_with_the_last() {
    let (mut game, cave) = started();
    game.caves(move |caves| {
        (0..30).for_each(|_| caves.reset(cave));
        caves.replace(cave, saved_world());
    });
    game.until(|game| !game.caves(move |caves| caves.is_generating(cave)));
    game.update();
    let failed = game.heard::<CaveFailed>();
    assert!(failed.iter().all(|failed| matches!(failed.error, CaveError::Superseded)));
    assert_eq!((failed.len(), game.heard::<CaveReady>().len(), Played::in_game(&game, cave)), (23, 8, SAVED));
}

#[test]
fn a_seed_that_is_set_while_a_load_is_under_way_is_not_lost() {
    let (mut game, cave) = started();
    game.caves(move |caves| caves.replace(cave, saved_world()));
    game.update();
    game.get_mut::<Cave>(cave).seed = 12;
    game.settle(cave);
    assert_eq!(Played::in_game(&game, cave), Played { seed: 12, edits: 0 });
}

#[test]
fn of_a_seed_or_recipe_and_a_load_that_has_to_wait_the_later_wins() {
    let wide = Recipe { sector_chunks: small().sector_chunks.with_x(3), ..small() };
    for (wish, loads_again) in [("seed", false), ("recipe", false), ("seed", true), ("none", false)] {
        let (mut game, cave) = started();
        game.caves(move |caves| {
            caves.replace(cave, CaveWorld::generate(&small(), 5).unwrap());
            caves.replace(cave, saved_world());
        });
        game.update();
        match wish {
            "seed" => game.get_mut::<Cave>(cave).seed = 12,
            "recipe" => game.get_mut::<Cave>(cave).recipe = wide.clone().into(),
            _ => {}
        }
        if loads_again {
            game.caves(move |caves| caves.replace(cave, saved_world()));
        }
        game.settle(cave);
        let expected = match (wish, loads_again) {
            ("seed", false) => Played { seed: 12, edits: 0 },
            ("recipe", _) => Played { seed: SAVED.seed, edits: 0 },
            _ => SAVED,
        };
        assert_eq!(Played::in_game(&game, cave), expected, "{wish}");
        let is_wide = game.get::<LoadedCave>(cave).generator().recipe().sector_chunks == wide.sector_chunks;
        assert_eq!(is_wide, wish == "recipe");
    }
}

#[test]
fn a_load_from_an_observer_wins_over_the_seed_that_it_set() {
    let (mut game, cave) = started();
    game.add_observer(|failed: On<CaveFailed>, mut caves: Caves, mut described: Query<&mut Cave>| {
        described.get_mut(failed.entity).unwrap().seed = 3;
        caves.replace(failed.entity, saved_world());
    });
    game.caves(move |caves| caves.load_bytes(cave, "junk".into()));
    game.await_event::<CaveReady>();
    game.settle(cave);
    assert_eq!(Played::in_game(&game, cave), SAVED);
}

#[test]
fn a_stage_that_panics_in_one_save_does_not_stop_the_next() {
    let (slots, (mut game, ready)) = (Slots::new(), started());
    // The stage is harmless while the cave lives, so that only the save's own copy meets the panic.
    let is_broken = Arc::new(Mutex::new(false));
    let switch = is_broken.clone();
    let stages = Pipeline::default().with(("fragile", move |_: &mut Draft| {
        let is_broken = *switch.lock().unwrap();
        assert!(!is_broken, "this panic is expected");
    }));
    let cave = game.spawn(Cave::default().with_recipe(small()).with_pipeline(stages));
    game.await_event::<CaveReady>();
    slots.act(&mut game, move |caves, commands, slots| {
        caves.reset(cave);
        caves.save(cave, &slots.slot);
        caves.save(ready, &slots.other);
        commands.entity(cave).despawn();
    });
    *is_broken.lock().unwrap() = true;
    assert!(matches!(game.await_event::<CaveSaveFailed>().error, CaveError::Panicked));
    assert_eq!((game.await_event::<CaveSaved>().entity, Played::in_file(&slots.slot)), (ready, SAVED));
}

#[test]
fn a_preview_is_drawn_and_the_real_cave_is_saved() {
    let (slots, (mut game, cave)) = (Slots::new(), started());
    let stage = || {
        let mut world = CaveWorld::new(caves_core::Generator::new(&small(), 77).unwrap());
        world.insert(world.generator().steps(SectorCoord::default()).unwrap().swap_remove(0));
        world
    };
    let vertices = |game: &mut Game| {
        game.update();
        let mut meshes = game.world_mut().query::<&Mesh3d>();
        let assets = game.world().resource::<Assets<Mesh>>();
        meshes.iter(game.world()).map(|mesh| assets.get(mesh).unwrap().count_vertices()).sum::<usize>()
    };
    let veins = game.count::<CaveVein>();
    assert!(veins > 0 && game.caves(move |caves| caves.preview(cave, Some(stage()))));
    assert_eq!(
        vertices(&mut game),
        stage().meshes(View::Drawn).iter().map(|(_, mesh)| mesh.positions.len()).sum::<usize>()
    );
    assert_eq!(game.count::<CaveVein>(), 0);
    slots.act(&mut game, move |caves, _, slots| {
        caves.apply(cave, &dig()).unwrap();
        caves.save(cave, &slots.slot);
    });
    game.await_event::<CaveSaved>();
    let saved = CaveWorld::from_file(&slots.slot, Pipeline::default()).unwrap();
    assert_eq!(Played::of(&saved), Played { seed: 1, edits: 1 });
    game.caves(move |caves| caves.preview(cave, None));
    game.update();
    assert!(saved.sample_hash() == game.get::<LoadedCave>(cave).sample_hash() && game.meshes_are_current());
    assert!(game.count::<CaveVein>() > 0 && game.heard::<CaveReady>().is_empty());
}
