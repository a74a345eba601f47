//! Making, changing and despawning caves.

use bevy::prelude::*;
use bevy_caves::{
    caves_core::{EditError, Threshold},
    *,
};

use crate::harness::*;

#[test]
fn the_quick_start_runs_on_minimal_plugins_alone() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, CavePlugin::default()));
    let cave = app.world_mut().spawn(Cave::default()).id();
    let player = app.world_mut().spawn((CaveViewer::default(), StartAt::entrance())).id();
    // With none, a light on the camera's own entity would not shine.
    assert!(app.world().get::<bevy::camera::visibility::RenderLayers>(player).is_some());
    for _ in 0..60_000 {
        app.update();
        std::thread::sleep(std::time::Duration::from_millis(1));
        if let Some(cave) = app.world().get::<LoadedCave>(cave) {
            assert_eq!(Some(app.world().get::<Transform>(player).unwrap().translation), cave.entrance());
            return;
        }
    }
    panic!("the cave never came");
}

#[test]
fn regenerating_fifty_times_has_no_blank_frame_and_leaks_nothing() {
    let (mut game, cave) = Game::started(Cave::new(0).with_recipe(preset("mine")));
    let level = |game: &mut Game| {
        game.step(3);
        (game.world().entities().count_spawned(), game.world().resource::<Assets<Mesh>>().len())
    };
    let first = level(&mut game);
    for seed in (0..50).rev() {
        game.get_mut::<Cave>(cave).seed = seed;
        game.until(|game| {
            assert!(game.count::<Mesh3d>() > 0);
            !game.heard::<CaveReady>().is_empty()
        });
    }
    assert_eq!(level(&mut game), first);
}

#[test]
fn stale_work_is_never_announced_and_touching_the_cave_keeps_its_digs() {
    let (mut game, cave) = Game::started(Cave::new(0).with_recipe(preset("bench")));
    game.get_mut::<Cave>(cave).seed = 1;
    game.update();
    game.get_mut::<Cave>(cave).seed = 2;
    game.await_event::<CaveReady>();
    assert_eq!(game.get::<LoadedCave>(cave).generator().seed(), Seed(2));
    game.caves(|caves| caves.dig(Brush::sphere(ROOM, 2.0)).unwrap());
    game.get_mut::<Cave>(cave).seed = 2;
    game.step(5);
    assert!(game.heard::<CaveReady>().is_empty() && game.get::<LoadedCave>(cave).edit_count() == 1);
    game.caves(move |caves| caves.reset(cave));
    game.await_event::<CaveReady>();
    assert_eq!(game.get::<LoadedCave>(cave).edit_count(), 0);
}

#[test]
fn a_recipe_that_changes_every_frame_is_still_shown() {
    let (mut game, cave) = Game::started(Cave::default());
    let (first, mut recipe, mut threshold) =
        (game.get::<LoadedCave>(cave).sample_hash(), Recipe { attempts: 1, ..default() }, 0.3);
    game.until(|game| {
        threshold += 1e-5;
        recipe.levels[0].caverns.threshold = Threshold::Fixed(threshold);
        game.get_mut::<Cave>(cave).recipe = recipe.clone().into();
        game.get::<LoadedCave>(cave).sample_hash() != first
    });
    game.await_event::<CaveReady>();
    assert_eq!(*game.get::<LoadedCave>(cave).generator().recipe(), recipe.resolved());
}

#[test]
fn a_bad_recipe_is_reported_once_and_the_cave_stays() {
    let (mut game, cave) = Game::started(Cave::default());
    let meshes = game.count::<Mesh3d>();
    game.get_mut::<Cave>(cave).recipe = Recipe { voxel_size: f32::NAN, ..default() }.into();
    game.step(5);
    assert!(
        matches!(&game.heard::<CaveFailed>()[..], [failed] if matches!(&failed.error, CaveError::Recipe(error) if error.to_string().contains("voxel_size is NaN")))
    );
    assert!(game.count::<Mesh3d>() == meshes && game.get::<CaveProgress>(cave).error.is_some());
}

#[test]
fn a_recipe_file_reloads_and_a_broken_one_keeps_the_cave() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::with(
        AssetPlugin {
            file_path: folder.path().display().to_string(),
            watch_for_changes_override: Some(false),
            ..default()
        },
        (),
    );
    let server = game.world().resource::<AssetServer>().clone();
    // Bevy reads a broken file a second time, and must not find it half written.
    let write = |text: &str| {
        std::fs::write(folder.path().join("draft"), text).unwrap();
        std::fs::rename(folder.path().join("draft"), folder.path().join("é.cave.ron")).unwrap();
    };
    write("\u{feff}(sector_chunks: (2, 2, 2))\r\n");
    let cave = game.spawn(Cave::default().with_recipe(server.load::<RecipeAsset>("é.cave.ron")));
    game.await_event::<CaveReady>();
    write("(sector_chunkz: (3, 2, 2))");
    server.reload("é.cave.ron");
    let error = game.await_event::<CaveFailed>().error;
    assert!(matches!(error, CaveError::RecipeFile { .. }));
    let error = error.to_string();
    assert!(
        error.starts_with("é.cave.ron: line 1")
            && error.contains("sector_chunkz")
            && game.count::<CaveChunk>() == 8,
        "{error}"
    );
    let stays_failed = |game: &mut Game, cave: Entity| {
        for _ in 0..50 {
            game.update();
            assert!(game.get::<CaveProgress>(cave).error.is_some() && game.heard::<CaveFailed>().is_empty());
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    };
    stays_failed(&mut game, cave);
    write("(sector_chunks: (3, 2, 2))");
    server.reload("é.cave.ron");
    game.await_event::<CaveReady>();
    assert!(game.count::<CaveChunk>() == 12 && game.get::<CaveProgress>(cave).error.is_none());

    let missing = game.spawn(Cave::default().with_recipe(server.load::<RecipeAsset>("none.cave.ron")));
    assert!(game.await_event::<CaveFailed>().error.to_string().contains("none.cave.ron"));
    // While it is tried again, it is still broken.
    game.add_systems(Update, move || drop(server.load::<RecipeAsset>("none.cave.ron")));
    stays_failed(&mut game, missing);
}

#[test]
fn two_caves_keep_to_their_own_transforms() {
    let (mut game, plain) = Game::started(quarry());
    let moved = Transform::from_xyz(500.0, 40.0, 0.0)
        .with_rotation(Quat::from_rotation_y(1.0))
        .with_scale(Vec3::splat(2.0));
    let other = game.spawn((quarry(), moved));
    let player = game.spawn(StartAt::anchor("entrance").in_cave(other));
    game.await_event::<CaveReady>();
    let room = moved * ROOM;
    assert!(game.position(player).distance(room) < 1e-3);
    let hit = game.caves(move |caves| caves.raycast(room, Dir3::NEG_Y, 50.0)).unwrap();
    assert!(hit.cave == other && (hit.distance - 6.2).abs() < 0.05);
    let removed = game.caves(move |caves| caves.dig(Brush::sphere(room - Vec3::Y * 22.0, 8.0))).unwrap();
    assert!((removed / 2144.7 - 1.0).abs() < 0.03 && game.get::<LoadedCave>(plain).edit_count() == 0);
    assert!(game.caves(move |caves| !caves.is_solid(room - Vec3::Y * 20.0)
        && caves.is_solid(room - Vec3::Y * 10.0)
        && !caves.is_solid(Vec3::Y * 99.0)));
}

#[test]
fn a_cave_that_a_brush_does_not_meet_cannot_refuse_it() {
    let (mut game, _) = Game::started(quarry());
    game.spawn((quarry(), Transform::from_xyz(1000.0, 0.0, 0.0).with_scale(Vec3::splat(0.01))));
    game.await_event::<CaveReady>();
    let mut dig = |at: Vec3, radius: f32| game.caves(move |caves| caves.dig(Brush::sphere(at, radius)));
    assert!(dig(ROOM, 5.0).unwrap() > 0.0);
    assert_eq!((dig(Vec3::Y * 5000.0, 5.0), dig(Vec3::new(1000.0, 9.0, 0.0), 5.0)), (Ok(0.0), Ok(0.0)));
    assert!(matches!(dig(Vec3::X * 1000.0, 5.0), Err(EditError::TooLarge { .. })));
    assert!(matches!(dig(ROOM, 40.0), Err(EditError::TooLarge { .. })));
    assert!(matches!(dig(Vec3::Y * 5000.0, -1.0), Err(EditError::BadAmount { .. })));
    assert!(matches!(dig(Vec3::NAN, 1.0), Err(EditError::NotFinite(_))));
}

#[test]
fn digging_and_despawning_in_one_frame_leaves_nothing() {
    let (mut game, cave) = Game::started(quarry());
    game.caves(|caves| caves.dig(Brush::sphere(SEALED + Vec3::Y * 4.0, 2.0)).unwrap());
    game.world_mut().despawn(cave);
    game.step(3);
    assert_eq!((game.count::<Transform>(), game.world().resource::<Assets<Mesh>>().len()), (0, 0));
}

#[test]
fn a_cave_that_is_scaled_to_nothing_is_nowhere_until_it_grows() {
    let (mut game, plain) = Game::started(quarry());
    let tiny = game.spawn((quarry(), Transform::from_xyz(500.0, 0.0, 0.0).with_scale(Vec3::ZERO)));
    let player = game.spawn(StartAt::anchor("entrance").in_cave(tiny));
    game.await_event::<CaveReady>();
    assert!(game.caves(|caves| caves.dig(Brush::sphere(ROOM, 5.0))).unwrap() > 0.0);
    game.caves(move |caves| {
        assert_eq!(caves.raycast(ROOM, Dir3::NEG_Y, 50.0).map(|hit| hit.cave), Some(plain));
        assert!(caves.at(Vec3::Y * 99.0).is_none() && caves.raycast(Vec3::Y * 99.0, Dir3::Y, 50.0).is_none());
    });
    game.get_mut::<Transform>(tiny).scale = Vec3::ONE;
    game.update();
    let placed = game.get::<Transform>(player);
    assert!(placed.translation == ROOM + Vec3::X * 500.0 && placed.is_finite());
}

#[test]
fn a_recipe_that_is_changed_back_at_once_keeps_the_digs() {
    // The stage holds the new cave back, so that it cannot come before the recipe is changed back.
    let gate = std::sync::Arc::new(std::sync::RwLock::new(()));
    let waits = gate.clone();
    let stages =
        caves_core::Pipeline::default().with(("wait", move |_: &mut caves_core::Draft| drop(waits.read())));
    let (mut game, cave) = Game::started(Cave::default().with_pipeline(stages));
    game.caves(|caves| caves.dig(Brush::sphere(ROOM, 2.0)).unwrap());
    let closed = gate.write().unwrap();
    for recipe in [Recipe { attempts: 1, ..default() }, Recipe::default()] {
        game.get_mut::<Cave>(cave).recipe = recipe.into();
        game.update();
    }
    drop(closed);
    assert!(!game.caves(move |caves| caves.is_generating(cave)));
    assert_eq!(game.get::<LoadedCave>(cave).edit_count(), 1);
}

#[test]
fn an_idle_frame_runs_four_systems_and_one_with_no_cave_runs_none() {
    let systems_run = |app: &mut App| {
        let last_runs = |app: &App| -> Vec<_> {
            let schedules = [app.get_schedule(PreUpdate), app.get_schedule(PostUpdate)];
            let systems = schedules.into_iter().flatten().flat_map(|schedule| schedule.systems().unwrap());
            systems.map(|(_, system)| system.get_last_run()).collect()
        };
        (0..3).for_each(|_| app.update());
        let before = last_runs(app);
        app.update();
        last_runs(app).into_iter().zip(before).filter(|(now, before)| now != before).count()
    };
    let [mut bare, mut app] = [App::new(), App::new()];
    bare.add_plugins(MinimalPlugins).init_resource::<Assets<Mesh>>();
    app.add_plugins(MinimalPlugins).init_resource::<Assets<Mesh>>().add_plugins(CavePlugin::default());
    let (bevys_own, mut game) = (systems_run(&mut bare), Game::of(app));
    assert_eq!(systems_run(&mut game), bevys_own);
    game.spawn(Cave::default());
    game.spawn((CaveViewer::default(), StartAt::entrance()));
    game.await_event::<CaveReady>();
    assert_eq!(systems_run(&mut game), bevys_own + 4);
}

#[test]
fn a_cave_that_is_despawned_while_its_parts_are_being_spawned_leaves_none() {
    let mut game = Game::new();
    let cave = game.spawn(quarry());
    game.add_observer(move |_: On<Insert, CaveChunk>, mut commands: Commands| {
        commands.entity(cave).try_despawn()
    });
    // A game's own scenes must not be left behind either.
    game.add_observer(|added: On<Add, CaveProp>, mut commands: Commands| {
        commands.entity(added.entity).with_child(Transform::default());
    });
    game.until(|game| game.world().get_entity(cave).is_err());
    game.step(3);
    assert_eq!((game.count::<Transform>(), game.world().resource::<Assets<Mesh>>().len()), (0, 0));
}
