//! A director's queries and the player's map, in world space.

use std::collections::BTreeMap;

use bevy::{camera::visibility::RenderLayers, prelude::*};
use bevy_caves::{
    caves_core::{ChunkCoord, MapDetail, Placement, SectorCoord, Vicinity, navigate::Agent, save::Form},
    *,
};

use crate::harness::*;

/// In the [`quarry`]'s room, on either side of the [`screen`].
const HERE: Vec3 = Vec3::new(8.0, -10.0, 8.0);
const BEHIND: Vec3 = Vec3::new(20.0, -10.0, 8.0);

/// A wall 2 m thick across the room, which leaves a gap at the far end.
fn screen() -> Brush {
    Brush::cuboid(Vec3::new(14.1, -9.0, 10.0), Vec3::new(1.0, 6.0, 10.0))
}

/// The quarry with its screen, moved, turned and scaled.
fn screened() -> (Game, Entity) {
    let (mut game, cave) = Game::started((quarry(), askew()));
    game.caves(move |caves| caves.fill(caves.get(cave).unwrap().brush_to_world(screen())).unwrap());
    (game, cave)
}

fn world(point: Vec3) -> Vec3 {
    askew().transform_point(point)
}

fn explorer_at(position: Vec3) -> impl Bundle {
    (CaveExplorer { radius: 30.0 }, Transform::from_translation(position))
}

pub fn minimap_of(cave: Entity) -> CaveMinimap {
    CaveMinimap { cave, material: None, detail: default() }
}

/// Whether a minimap has one tile in its place for each mesh that its cave would give now, and no other.
pub fn is_current(game: &Game, minimap: Entity) -> bool {
    let CaveMinimap { cave, detail, .. } = *game.get(minimap);
    let mut wanted = BTreeMap::new();
    if let Some(cave) = game.world().get::<LoadedCave>(cave) {
        for chunk in cave.map_chunks() {
            let (corner, mesh) = (cave.grid().position(chunk.samples().min), cave.map_mesh(chunk, detail));
            wanted.extend((!mesh.is_empty()).then_some((chunk, (corner, mesh.positions))));
        }
    }
    let tiles = game.world().get::<Children>(minimap).map_or(&[][..], |children| &children[..]);
    tiles.len() == wanted.len()
        && tiles.iter().all(|&tile| {
            let mesh = game.world().resource::<Assets<Mesh>>().get(game.get::<Mesh3d>(tile)).unwrap();
            let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
            wanted.remove(&game.get::<MinimapTile>(tile).chunk)
                == Some((game.position(tile), positions.into()))
        })
}

fn has_seen(game: &mut Game, position: Vec3) -> bool {
    game.caves(move |caves| caves.has_seen(position))
}

fn tile_meshes(game: &mut Game) -> BTreeMap<ChunkCoord, AssetId<Mesh>> {
    let tiles = game.all::<MinimapTile>().into_iter();
    tiles.map(|tile| (game.get::<MinimapTile>(tile).chunk, game.get::<Mesh3d>(tile).id())).collect()
}

#[test]
fn queries_are_in_world_space() {
    let (mut game, cave) = screened();
    game.caves(move |caves| {
        let (here, behind, loaded) = (world(HERE), world(BEHIND), caves.get(cave).unwrap());
        assert!((caves.rock_between(here, behind).unwrap() - 4.0).abs() < 0.05);

        let local = loaded.sound_path(BEHIND, HERE, 50.0).unwrap().unwrap();
        let sound = caves.sound_path(behind, here, 100.0).unwrap().unwrap();
        assert!(!sound.is_direct && (sound.distance - 2.0 * local.distance).abs() < 0.5, "{sound:?}");
        assert!(sound.direction.dot(askew().rotation * local.direction) > 0.99);
        assert_eq!(caves.sound_path(behind, here, 1.5 * local.distance), Ok(None));

        let vicinity = |at: Vec3, scale: f32| {
            let near = Vicinity::new(at, 14.0 * scale).beyond(9.0 * scale).hidden_from([at]);
            let mut near = near.reached_by(Agent::default(), 22.0 * scale..=28.0 * scale);
            near.height *= scale;
            near
        };
        let local = loaded.find_spots_near(&vicinity(HERE, 1.0), &Placement::default(), 4, 1).unwrap();
        let spots = caves.find_spots_near(cave, &vicinity(here, 2.0), &Placement::default(), 4, 1).unwrap();
        assert_eq!((local.len(), spots.len()), (4, 4));
        for (local, spot) in local.iter().zip(spots) {
            assert!(local.position.x > 15.0 && spot.position.distance(world(local.position)) < 0.01);
            assert!(spot.normal.dot(askew().rotation * local.normal) > 0.999);
        }
    });
}

#[test]
fn bad_input_and_missing_caves_give_errors_or_nothing() {
    let (mut game, cave) = screened();
    for radius in [f32::NAN, -1.0] {
        game.spawn((CaveExplorer { radius }, Transform::from_translation(world(HERE))));
    }
    let (lost, nothing) = (game.spawn(explorer_at(Vec3::NAN)), game.spawn(()));
    game.spawn(minimap_of(nothing));
    game.step(5);
    assert_eq!(game.get::<LoadedCave>(cave).map_chunks(), []);
    game.caves(move |caves| {
        let spots = |cave, center| caves.find_spots_near(cave, &Vicinity::new(center, 9.0), &default(), 1, 0);
        assert!(spots(cave, Vec3::NAN).is_err() && spots(nothing, world(HERE)) == Ok(vec![]));
        assert!(caves.rock_between(Vec3::NAN, world(HERE)).is_err());
        assert!(caves.sound_path(Vec3::INFINITY, world(HERE), 9.0).is_err());
        assert!(!caves.has_seen(Vec3::NAN) && !caves.forget_map(nothing));
    });
    game.get_mut::<Transform>(cave).scale = Vec3::ZERO;
    game.get_mut::<Transform>(lost).translation = askew().translation;
    game.step(2);
    assert_eq!(game.get::<LoadedCave>(cave).map_chunks(), []);
    assert_eq!(game.caves(|caves| caves.rock_between(world(HERE), world(BEHIND))), Ok(0.0));
}

#[test]
fn a_still_explorer_maps_what_it_sees_and_follows_digs_and_undo() {
    let (mut game, cave) = screened();
    let minimap = game.spawn((minimap_of(cave), ChildOf(cave)));
    game.spawn(explorer_at(world(HERE)));
    game.step(60);
    // The cave is scaled by two, so 30 m are 15 of its own.
    let [near, far] = [13.0, 18.0].map(|z| world(HERE + Vec3::Z * z));
    assert!(has_seen(&mut game, near) && !has_seen(&mut game, far) && !has_seen(&mut game, world(BEHIND)));
    assert!(game.count::<MinimapTile>() > 0 && is_current(&game, minimap));

    game.caves(|caves| caves.dig(Brush::capsule(world(HERE), world(BEHIND), 3.0)).unwrap());
    game.step(60);
    let hole = world(HERE.with_x(14.0));
    assert!(has_seen(&mut game, world(BEHIND)) && has_seen(&mut game, hole) && is_current(&game, minimap));
    game.caves(move |caves| caves.undo(cave).unwrap());
    assert!(has_seen(&mut game, world(BEHIND)) && !has_seen(&mut game, hole));
    game.step(10);
    assert!(is_current(&game, minimap));

    assert!(game.caves(move |caves| caves.forget_map(cave)));
    game.step(60);
    assert!(has_seen(&mut game, near) && !has_seen(&mut game, world(BEHIND)) && is_current(&game, minimap));
}

#[test]
fn only_tiles_that_change_are_made_again_and_all_follow_their_minimap() {
    let (mut game, cave) = Game::started(quarry());
    let minimap = game.spawn((minimap_of(cave), RenderLayers::layer(3)));
    game.caves(|caves| caves.explore(ROOM, 40.0));
    game.step(20);
    let before = tile_meshes(&mut game);
    game.caves(|caves| caves.fill(Brush::sphere(HERE, 1.5)).unwrap());
    game.step(5);
    let remade = tile_meshes(&mut game).into_iter().filter(|(chunk, mesh)| before[chunk] != *mesh).count();
    assert!(before.len() >= 4 && remade == 1, "{remade} of {}", before.len());

    let tile = game.all::<MinimapTile>()[0];
    assert_eq!(game.get::<RenderLayers>(tile), &RenderLayers::layer(3));
    *game.get_mut(minimap) = RenderLayers::layer(4);
    game.get_mut::<CaveMinimap>(minimap).material = Some(default());
    game.step(1);
    assert_eq!(game.get::<RenderLayers>(tile), &RenderLayers::layer(4));
    assert_eq!(game.count::<MeshMaterial3d<StandardMaterial>>(), before.len());

    game.get_mut::<CaveMinimap>(minimap).detail = MapDetail::Fine;
    game.step(20);
    assert!(is_current(&game, minimap));
    game.world_mut().entity_mut(minimap).remove::<CaveMinimap>();
    game.step(1);
    assert_eq!(game.count::<MinimapTile>(), 0);
    game.world_mut().entity_mut(minimap).insert(minimap_of(cave));
    game.step(20);
    assert_eq!(game.count::<MinimapTile>(), before.len());
    game.world_mut().despawn(cave);
    game.step(1);
    assert_eq!(game.count::<MinimapTile>(), 0);
}

#[test]
fn the_map_outlasts_streaming_and_saves_and_a_reset_empties_it() {
    let mut game = Game::new();
    let cave =
        game.spawn(Cave::new(1).with_recipe(Recipe { sector_chunks: UVec3::splat(2), ..preset("endless") }));
    // The first sector is never unloaded, so this is another.
    let (middle, sector) = (Vec3::new(336.0, -48.0, 16.0), SectorCoord::new(10, -1, 0));
    let player = game.spawn((CaveViewer { radius: 16.0 }, explorer_at(middle)));
    let minimap = game.spawn(minimap_of(cave));
    game.await_event::<CaveReady>();
    game.until(|game| game.get::<LoadedCave>(cave).sector(sector).is_some());
    let floor = game.get::<LoadedCave>(cave).find_spots_in(sector, &default(), 1, 0).unwrap()[0];
    let start = floor.position + floor.normal * 0.7;
    game.get_mut::<Transform>(player).translation = start;
    game.until(|game| has_seen(game, start));
    game.get_mut::<Transform>(player).translation.x += 1000.0;
    game.until(|game| game.get::<LoadedCave>(cave).sector(sector).is_none() && is_current(game, minimap));
    assert!(has_seen(&mut game, start));

    let bytes = game.caves(move |caves| caves.to_bytes(cave, Form::Durable)).unwrap();
    game.caves(move |caves| caves.reset(cave));
    game.await_event::<CaveReady>();
    assert!(!has_seen(&mut game, start));
    game.until(|game| is_current(game, minimap));
    game.caves(move |caves| caves.load_bytes(cave, bytes.clone()));
    game.await_event::<CaveReady>();
    game.until(|game| is_current(game, minimap));
    assert!(has_seen(&mut game, start) && game.count::<MinimapTile>() > 0);
}

#[test]
fn a_player_who_joins_never_shows_the_host_s_map_and_stays_in_step() {
    let (mut host, original) = Game::started(quarry());
    host.caves(|caves| caves.explore(ROOM, 40.0));
    let bytes = host.caves(move |caves| caves.to_bytes(original, Form::Durable)).unwrap();
    let mut guest = Game::new();
    guest.add_observer(|ready: On<CaveReady>, mut caves: Caves| assert!(caves.forget_map(ready.entity)));
    let copy = guest.spawn(FromSave::bytes(bytes));
    guest.spawn(minimap_of(copy));
    guest.until(|guest| {
        assert_eq!(guest.count::<MinimapTile>(), 0);
        !guest.heard::<CaveReady>().is_empty()
    });
    assert!(has_seen(&mut host, HERE) && !has_seen(&mut guest, HERE));

    guest.caves(|caves| caves.explore(HERE, 5.0));
    host.caves(|caves| caves.fill(Brush::sphere(HERE, 2.5)).unwrap());
    let message = host.await_event::<CaveEdited>().message;
    guest.caves(move |caves| caves.replay(copy, &message)).unwrap().unwrap();
    assert!(has_seen(&mut guest, HERE + Vec3::X * 4.0) && !has_seen(&mut guest, HERE));
}
