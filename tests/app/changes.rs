//! A game's own mirror of a cave, which learns of change only from `CaveChanged`.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_caves::{
    caves_core::{ChunkCoord, GridBox, View},
    *,
};

use crate::harness::*;

#[derive(Resource, Default)]
struct Mirror {
    walls: BTreeMap<ChunkCoord, Vec<[f32; 3]>>,
    reshaped: Vec<GridBox>,
}

fn follow(mut changes: MessageReader<CaveChanged>, caves: Query<&LoadedCave>, mut mirror: ResMut<Mirror>) {
    for changed in changes.read() {
        let wall = |chunk| caves.get(changed.cave).unwrap().mesh(chunk, View::Drawn).positions;
        match changed.change {
            Change::Replaced => mirror.walls.clear(),
            Change::ChunkShown { chunk } => assert!(mirror.walls.insert(chunk, wall(chunk)).is_none()),
            Change::ChunkChanged { chunk } => assert!(mirror.walls.insert(chunk, wall(chunk)).is_some()),
            Change::ChunkHidden { chunk } => assert!(mirror.walls.remove(&chunk).is_some()),
            Change::Reshaped { cells } => mirror.reshaped.push(cells),
            _ => {}
        }
    }
}

#[test]
fn a_mirror_matches_the_cave_through_streaming_digs_and_a_new_seed() {
    let mut game = Game::new();
    game.init_resource::<Mirror>().add_systems(PostUpdate, follow.after(CaveSystems::Show));
    let cave = game.spawn(Cave::new(1).with_recipe(preset("endless")));
    let viewer = game.spawn((CaveViewer { radius: 16.0 }, Transform::from_xyz(0.0, -40.0, 0.0)));
    for leg in 0..12 {
        if leg == 6 {
            game.get_mut::<Cave>(cave).seed = 2;
        }
        game.get_mut::<Transform>(viewer).translation.x += 12.0;
        game.settle(cave);
        let at = game.position(viewer);
        game.world_mut().resource_mut::<Mirror>().reshaped.clear();
        game.caves(move |caves| {
            caves.fill(Brush::sphere(at, 4.0)).and_then(|_| caves.dig(Brush::sphere(at, 2.0))).unwrap()
        });
        game.update();
        let shown = game.count::<CaveChunk>();
        let (mirror, loaded) = (game.world().resource::<Mirror>(), game.get::<LoadedCave>(cave));
        assert!(shown > 0 && mirror.walls.len() == shown);
        assert!(mirror.walls.iter().all(|(&chunk, wall)| *wall == loaded.mesh(chunk, View::Drawn).positions));
        assert!(mirror.reshaped.iter().any(|cells| cells.contains(loaded.grid().cell(at))));
    }
}

#[test]
fn a_cave_at_rest_writes_none() {
    let (mut game, cave) = Game::started(quarry());
    game.settle(cave);
    let mut cursor = game.world().resource::<Messages<CaveChanged>>().get_cursor_current();
    for _ in 0..5 {
        game.update();
        assert_eq!(cursor.read(game.world().resource::<Messages<CaveChanged>>()).count(), 0);
    }
}
