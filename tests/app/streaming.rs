//! Endless caves and levels follow the viewer.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use bevy::prelude::*;
use bevy_caves::{
    caves_core::{ChunkCoord, Draft, Pipeline, SectorCoord, Unmet},
    *,
};

use crate::harness::*;

fn endless() -> (Game, Entity, Entity) {
    let mut game = Game::new();
    let cave = game.spawn(Cave::new(1).with_recipe(preset("endless")));
    let viewer = game.spawn((CaveViewer { radius: 32.0 }, StartAt::entrance()));
    game.await_event::<CaveReady>();
    (game, cave, viewer)
}

fn is_shown_round(game: &mut Game, cave: Entity, at: Vec3) -> bool {
    let shown: Vec<ChunkCoord> =
        game.world_mut().query::<&CaveChunk>().iter(game.world()).map(|chunk| chunk.coord).collect();
    let near = game.get::<LoadedCave>(cave).grid().samples_around(at - 12.0, at + 12.0).chunks();
    near.filter(|chunk| chunk.0.y < 0).all(|chunk| shown.contains(&chunk))
}

#[test]
fn a_flight_keeps_its_surroundings_and_a_level_number_of_entities() {
    let (mut game, cave, viewer) = endless();
    assert!(game.position(viewer) == game.get::<LoadedCave>(cave).entrance().unwrap());
    let mut counts = Vec::new();
    for leg in 0..60 {
        let at = Vec3::new(-10.0 * leg as f32, -60.0, 4.0 * leg as f32);
        game.get_mut::<Transform>(viewer).translation = at;
        game.settle(cave);
        assert!(is_shown_round(&mut game, cave, at));
        counts.push((game.count::<Transform>(), game.get::<LoadedCave>(cave).sectors().len()));
    }
    assert!(game.meshes_are_current());
    let most = |counts: &[(usize, usize)]| {
        counts.iter().fold((0, 0), |most, count| (count.0.max(most.0), count.1.max(most.1)))
    };
    let (early, late) = (most(&counts[..30]), most(&counts[30..]));
    assert!(late.0 < early.0 * 3 / 2 && late.1 < early.1 * 3 / 2, "{early:?} then {late:?}");
}

#[test]
fn chunks_that_are_dug_on_their_way_into_view_show_it() {
    let (mut game, cave, viewer) = endless();
    let mut rng = Seed(2).rng();
    for _ in 0..60 {
        game.get_mut::<Transform>(viewer).translation += Vec3::new(1.0, -0.5, 0.0);
        let across = Vec3::new(rng.unit(), rng.unit(), rng.unit()) * 20.0 - 10.0;
        let ahead = game.position(viewer) + Vec3::new(32.0, -12.0, 0.0) + across;
        game.caves(move |caves| caves.dig(Brush::sphere(ahead, 1.5)).unwrap());
        game.update();
    }
    game.until(|game| game.get::<LoadedCave>(cave).waiting_chunks().is_empty());
    game.settle(cave);
    assert!(game.meshes_are_current());
}

#[test]
fn edits_survive_unloading_and_every_viewer_is_served() {
    let (mut game, cave, viewer) = endless();
    let (corner, far) = (Vec3::new(-64.0, -64.0, -64.0), Vec3::new(3000.0, -500.0, 3000.0));
    game.caves(move |caves| caves.dig(Brush::sphere(corner, 6.0)).unwrap());
    game.get_mut::<Transform>(viewer).translation = far;
    game.until(|game| game.get::<LoadedCave>(cave).sector(SectorCoord::new(-1, -1, -1)).is_none());
    game.spawn((CaveViewer { radius: 32.0 }, Transform::from_translation(corner)));
    game.settle(cave);
    assert!(
        is_shown_round(&mut game, cave, corner)
            && is_shown_round(&mut game, cave, far)
            && game.meshes_are_current()
    );
    assert!(game.caves(move |caves| caves.distance_to_wall(corner, 5.0) == Some(5.0)
        && caves.region_at(corner).unwrap().open));
}

#[test]
fn levels_load_when_approached_asked_for_or_started_in() {
    let mut recipe = preset("mine");
    recipe.levels = [0, 0, 0, 0, 0, 0, 0, 1].map(|number| recipe.levels[number].clone()).into();
    let (mut game, cave) = Game::started(Cave::default().with_recipe(recipe));
    let levels = |game: &mut Game| {
        game.settle(cave);
        game.get::<LoadedCave>(cave).sectors().map(|sector| -sector.coord().0.y).collect::<Vec<_>>()
    };
    assert!(!levels(&mut game).contains(&2));
    game.caves(move |caves| caves.load_level(cave, 3));
    assert!(levels(&mut game).ends_with(&[3]));
    let player = game.spawn((CaveViewer { radius: 4.0 }, StartAt::anchor("core")));
    assert!(levels(&mut game).ends_with(&[3, 7]) && game.position(player) == Vec3::new(8.0, -250.0, 8.0));
    game.get_mut::<Transform>(player).translation.y = -176.0;
    assert!(levels(&mut game).contains(&5) && game.meshes_are_current());
}

#[test]
fn a_server_with_no_viewers_makes_each_sector_once_and_frees_it_later() {
    let made = Arc::new(AtomicUsize::new(0));
    let counter = made.clone();
    let count = ("count", move |_: &mut Draft| _ = counter.fetch_add(1, Relaxed));
    let recipe = Recipe { attempts: 1, ..preset("endless") };
    let (mut game, cave) =
        Game::started(Cave::new(1).with_recipe(recipe).with_pipeline(Pipeline::default().with(count)));
    game.settle(cave);
    let loaded = |game: &Game| game.get::<LoadedCave>(cave).sectors().len();
    let at_rest = loaded(&game);
    // The swings of half the players change nothing.
    let swing = |game: &mut Game| {
        game.caves(move |caves| {
            for player in 0..4 {
                let at = Vec3::new(1000.0 + 300.0 * player as f32, -100.0, 20.0);
                caves.dig(Brush::sphere(at, 1.5).gradual([0.0, 0.01][player % 2])).unwrap();
            }
        });
        game.update();
    };
    swing(&mut game);
    let (first, mut freed) = (made.load(Relaxed), 0);
    for frame in 1..200 {
        let before = loaded(&game);
        swing(&mut game);
        freed += before.saturating_sub(loaded(&game));
        assert!(loaded(&game) >= at_rest + 4, "a player's sector was unloaded in frame {frame}");
    }
    assert_eq!((made.load(Relaxed) - first, freed), (0, 0));
    game.step(330);
    assert_eq!(loaded(&game), at_rest);
}

#[test]
fn checks_that_fail_on_a_later_level_are_reported_however_it_loads() {
    let solid = "(caverns: (threshold: Fixed(3)), volume_percent: (40, 50))";
    let recipe =
        format!("(sector_chunks: (2, 2, 2), attempts: 1, levels: [(), (), (), {solid}, (), {solid}])");
    let (mut game, cave) = Game::started(Cave::default().with_recipe(Recipe::from_ron(recipe).unwrap()));
    game.settle(cave);
    game.heard::<CaveUnmet>();
    game.caves(move |caves| caves.load_level(cave, 3));
    let asked_for = game.await_event::<CaveUnmet>();
    game.caves(|caves| caves.dig(Brush::sphere(Vec3::new(16.0, -176.0, 16.0), 1.0)).unwrap());
    let dug_into = game.await_event::<CaveUnmet>();
    for (event, level) in [(asked_for, 3), (dug_into, 5)] {
        assert_eq!((event.entity, event.sector), (cave, SectorCoord::new(0, -level, 0)));
        assert!(event.unmet.iter().any(|unmet| matches!(unmet, Unmet::Volume { .. })));
    }
    game.step(10);
    assert!(game.heard::<CaveUnmet>().is_empty());
}
