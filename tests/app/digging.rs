//! Edits, as entities and events show them.

use bevy::{camera::primitives::Aabb, prelude::*};
use bevy_caves::*;

use crate::harness::*;

#[test]
fn breaking_in_fires_once_and_reveals_two_chunks_a_frame_nearest_first() {
    let (mut game, cave) = Game::started(quarry());
    let (veins, props) = (game.count::<CaveVein>(), game.count::<CaveProp>());
    game.caves(|caves| caves.dig(Brush::sphere(SEALED - Vec3::X * 21.0, 1.5)).unwrap());
    let opened = game.heard::<CaveOpened>();
    assert!(opened.len() == 1 && opened[0].volume_m3 > 1800.0 && game.heard::<CaveDug>().len() == 1);

    let mut waiting = game.get::<LoadedCave>(cave).waiting_chunks();
    let grid = game.get::<LoadedCave>(cave).grid();
    assert!(
        waiting.len() >= 8
            && waiting.iter().map(|&chunk| grid.chunk_center(chunk).distance(opened[0].breach)).is_sorted()
    );
    while !waiting.is_empty() {
        game.update();
        waiting.drain(..2.min(waiting.len()));
        assert!(game.get::<LoadedCave>(cave).waiting_chunks() == waiting && game.meshes_are_current());
    }
    assert!(
        game.count::<CaveVein>() > veins
            && game.count::<CaveProp>() > props
            && game.heard::<CaveOpened>().is_empty()
    );
}

#[test]
fn a_chunk_that_is_patched_is_drawn_as_a_new_one_would_be() {
    let recipe = Recipe { sector_chunks: UVec3::splat(2), ..default() };
    let (mut game, cave) = Game::started((Cave::new(3).with_recipe(recipe), CaveLight::default()));
    let mut rng = Seed(3).rng();
    for round in 0..40 {
        let loaded = game.get::<LoadedCave>(cave);
        let heading = Vec3::new(rng.unit(), rng.unit(), rng.unit()) - 0.5;
        let Some(wall) = loaded.raycast(loaded.entrance().unwrap(), heading, 60.0) else { continue };
        let brush = Brush::sphere(wall.position, rng.between(0.3, 2.0));
        game.caves(move |caves| match round % 5 {
            0 => _ = caves.paint(brush, "chert").unwrap(),
            1 => _ = caves.fill(brush).unwrap(),
            2 => _ = caves.dig(brush.gradual(0.1)).unwrap(),
            _ => _ = caves.dig(brush).unwrap(),
        });
        game.update();
        assert!(game.meshes_are_current(), "round {round}");
    }
    game.until(|game| game.get::<FloodedLight>(cave).is_current());
    let light = game.get::<FloodedLight>(cave).map().cloned();
    assert!(crate::light::meshes_show(&mut game, cave, light.as_ref()));
}

#[test]
fn a_chunk_gains_and_loses_its_mesh_and_never_outgrows_its_bounds() {
    let (mut game, _) = Game::started(quarry());
    let (before, at) = (game.count::<Mesh3d>(), Vec3::new(8.0, -24.0, 8.0));
    for radius in [1.0, 5.0] {
        game.caves(move |caves| caves.dig(Brush::sphere(at, radius)).unwrap());
        game.update();
        assert!(game.count::<Mesh3d>() == before + 1 && game.meshes_are_current());
    }
    for (mesh, bounds) in game.world_mut().query::<(&Mesh3d, &Aabb)>().iter(game.world()) {
        let mesh = game.world().resource::<Assets<Mesh>>().get(mesh).unwrap();
        let mut points = mesh
            .attribute(Mesh::ATTRIBUTE_POSITION)
            .unwrap()
            .as_float3()
            .unwrap()
            .iter()
            .map(|&point| Vec3A::from(point));
        assert!(points.all(|point| point.cmpge(bounds.min()).all() && point.cmple(bounds.max()).all()));
    }
    game.caves(move |caves| caves.fill(Brush::sphere(at, 6.0)).unwrap());
    game.update();
    assert_eq!(game.count::<Mesh3d>(), before);
}

#[test]
fn a_client_that_starts_in_a_sealed_cave_stays_in_step() {
    let ((mut server, _), (mut client, cave)) = (Game::started(quarry()), Game::started(quarry()));
    let veins = client.count::<CaveVein>();
    let player = client.spawn(StartAt::point(SEALED));
    client.step(20);
    assert!(client.position(player) == SEALED && client.caves(|caves| caves.region_at(SEALED).unwrap().open));
    assert!(
        client.count::<CaveVein>() > veins
            && client.meshes_are_current()
            && client.heard::<CaveEdited>().is_empty()
    );
    for at in [ROOM.with_y(FLOOR), SEALED - Vec3::X * 21.0] {
        server.caves(move |caves| caves.dig(Brush::sphere(at, 1.5)).unwrap());
        let message = server.heard::<CaveEdited>()[0].message;
        client.caves(move |caves| caves.replay(cave, &message).unwrap().unwrap());
    }
    assert_eq!((client.heard::<CaveOpened>().len(), server.heard::<CaveOpened>().len()), (1, 1));
}

#[test]
fn edits_are_announced_in_order_when_observers_make_more() {
    let (mut game, cave) = Game::started(quarry());
    let snapshot = game.caves(move |caves| caves.to_bytes(cave, default()).unwrap());
    let (mut client, replica) = Game::started((quarry(), FromSave::bytes(snapshot)));
    // Each blast sets off another under it, twice over.
    game.add_observer(|dug: On<CaveDug>, mut caves: Caves| {
        if dug.position.y > -19.0 {
            caves.dig(Brush::sphere(dug.position - Vec3::Y * 3.0, 1.0)).unwrap();
        }
    });
    game.caves(|caves| [8.0, 12.0].map(|x| caves.dig(Brush::sphere(Vec3::new(x, -14.0, 8.0), 1.0)).unwrap()));
    for CaveEdited { message, .. } in game.heard() {
        client.caves(move |caves| caves.replay(replica, &message).unwrap().unwrap());
    }
    let state = |cave: &LoadedCave| (cave.edit_count(), cave.state_hash());
    assert_eq!(state(client.get(replica)), (6, game.get::<LoadedCave>(cave).state_hash()));
}

#[test]
fn edits_are_announced_in_order_whichever_systems_commands_are_applied_first() {
    let (mut game, cave) = Game::started(quarry());
    let world = game.world_mut();
    let mut systems = [(); 2].map(|()| bevy::ecs::system::SystemState::<Caves>::new(world));
    let edits = [1.0, 2.0].map(|radius| Edit::Dig(Brush::sphere(ROOM, radius)));
    for (system, edit) in systems.iter_mut().zip(&edits) {
        system.get_mut(world).unwrap().apply(cave, edit).unwrap();
    }
    systems.iter_mut().rev().for_each(|system| system.apply(world));
    assert_eq!(
        game.heard::<CaveEdited>().iter().map(|edited| edited.message.edit).collect::<Vec<_>>(),
        edits
    );
}
