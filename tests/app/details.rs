//! Rubble, straws, grass and small crystals, as entities.

use std::collections::BTreeSet;

use bevy::{mesh::MeshTag, prelude::*};
use bevy_caves::{
    caves_core::{ChunkCoord, DetailKind},
    *,
};

use crate::{harness::*, rendering::drawn};

fn with_camera(cave: impl Bundle) -> (Game, Entity, Entity) {
    let (mut game, cave) = drawn(cave);
    let camera = game.spawn((Camera3d::default(), CaveViewer { radius: 32.0 }, StartAt::entrance()));
    await_details(&mut game, cave);
    (game, cave, camera)
}

fn await_details(game: &mut Game, cave: Entity) {
    game.step(3);
    game.settle(cave);
    game.until(|game| {
        game.get::<StrewnDetails>(cave).is_current() && game.get::<FloodedLight>(cave).is_current()
    });
}

/// Each, with its place in the cave's frame.
fn spawned(game: &mut Game, cave: Entity) -> Vec<(Entity, ChunkCoord, DetailKind, Vec3)> {
    let mut details = game.world_mut().query::<(Entity, &CaveDetail, &ChildOf, &Transform)>();
    let details =
        details.iter(game.world()).filter(|(_, _, chunk, _)| game.get::<ChildOf>(chunk.0).0 == cave);
    let placed = details.map(|(entity, detail, &ChildOf(chunk), place)| {
        let position = game.get::<Transform>(chunk).translation + place.translation;
        (entity, game.get::<CaveChunk>(chunk).coord, detail.kind, position)
    });
    placed.collect()
}

/// Checks that each chunk with any details has just those that the library would draw. Gives how many there are.
pub fn check_details(game: &mut Game, cave: Entity) -> usize {
    let spawned = spawned(game, cave);
    let Some(loaded) = game.world().get::<LoadedCave>(cave) else { return spawned.len() };
    let chunks: BTreeSet<ChunkCoord> = spawned.iter().map(|it| it.1).collect();
    for sector in chunks.iter().map(|&chunk| loaded.grid().sector_of(chunk)).collect::<BTreeSet<_>>() {
        let details = loaded.details(sector).unwrap();
        for &chunk in chunks.iter().filter(|&&chunk| loaded.grid().sector_of(chunk) == sector) {
            let own: Vec<_> = spawned.iter().filter(|it| it.1 == chunk).collect();
            let wanted = loaded.visible_details(&details, chunk);
            assert_eq!(own.len(), wanted.len(), "in {chunk:?}");
            for detail in wanted.into_iter().map(|place| details.in_chunk(chunk)[place]) {
                assert!(
                    own.iter().any(|it| it.2 == detail.shape.kind && it.3.distance(detail.position) < 0.01)
                );
            }
        }
    }
    spawned.len()
}

#[test]
fn they_share_meshes_and_go_in_the_frame_of_a_dig_in_a_cave_askew() {
    let (mut game, cave, _) = with_camera((Cave::default(), askew()));
    let count = check_details(&mut game, cave);
    let mut meshes = game.world_mut().query_filtered::<&Mesh3d, With<CaveDetail>>();
    let meshes: BTreeSet<_> = meshes.iter(game.world()).map(|mesh| mesh.id()).collect();
    assert!(count > 300 && meshes.len() <= 20, "{count} details share {} meshes", meshes.len());

    let before = spawned(&mut game, cave);
    let &(stone, .., at) = before.iter().find(|it| it.2 == DetailKind::Rubble && it.3.y > -24.0).unwrap();
    assert!(game.get::<GlobalTransform>(stone).translation().distance(askew() * at) < 0.01);
    game.caves(move |caves| caves.dig(Brush::sphere(askew() * at, 2.0 * askew().scale.x)).unwrap());
    game.update();
    assert!(game.world().get_entity(stone).is_err() && check_details(&mut game, cave) < count);
    // The rest are left alone.
    assert!(
        before.iter().filter(|it| it.3.distance(at) > 12.0).all(|it| game.world().get_entity(it.0).is_ok())
    );
    game.caves(move |caves| caves.undo(cave).unwrap());
    await_details(&mut game, cave);
    assert_eq!(check_details(&mut game, cave), count);
}

#[test]
fn they_follow_the_light_the_look_and_their_switch() {
    let (mut game, cave, camera) = with_camera(Cave::default());
    let lit = |game: &mut Game| {
        let mut tags = game.world_mut().query_filtered::<&MeshTag, With<CaveDetail>>();
        tags.iter(game.world()).filter(|tag| tag.0 << 8 != 0).count()
    };
    let count = game.count::<CaveDetail>();
    assert!(lit(&mut game) > 20);
    *game.get_mut(cave) = CaveLight::off();
    game.step(2);
    assert_eq!((lit(&mut game), game.count::<CaveDetail>()), (0, count));

    let mut kinds_with = |look: CaveLook| {
        *game.get_mut(cave) = look;
        await_details(&mut game, cave);
        spawned(&mut game, cave).into_iter().map(|it| it.2).collect::<BTreeSet<_>>()
    };
    assert_eq!(kinds_with(CaveLook { rock: RockLook::Yours, ..default() }), [DetailKind::Druse].into());
    assert!(!kinds_with(CaveLook { crystals: false, ..default() }).contains(&DetailKind::Druse));
    assert_eq!(kinds_with(default()).len(), 4);

    for (range, has_any) in [(0.0, false), (f32::INFINITY, true), (f32::NAN, false), (28.0, true)] {
        game.get_mut::<DrawDetails>(cave).range = range;
        await_details(&mut game, cave);
        assert_eq!(check_details(&mut game, cave) > 0, has_any, "{range}");
    }
    assert_eq!(game.count::<CaveDetail>(), count);
    game.world_mut().despawn(camera);
    game.step(2);
    assert_eq!(game.count::<CaveDetail>(), 0);
}

#[test]
#[ignore = "for scripts/check-long"]
fn they_keep_near_a_camera_that_travels() {
    let (mut game, cave, camera) = with_camera(Cave::default().with_recipe(preset("endless")));
    for _ in 0..3 {
        game.get_mut::<Transform>(camera).translation += Vec3::new(90.0, -20.0, 0.0);
        await_details(&mut game, cave);
        let eye = game.position(camera);
        assert!(
            check_details(&mut game, cave) > 0
                && spawned(&mut game, cave).iter().all(|it| it.3.distance(eye) < 60.0)
        );
    }
}
