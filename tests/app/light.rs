//! A cave's own light: its tasks, its lamps, and the meshes and models that show it.

use std::time::Instant;

use bevy::{
    mesh::{MeshTag, VertexAttributeValues},
    prelude::*,
};
use bevy_caves::{
    caves_core::{CaveWorld, LightMap},
    *,
};

use crate::{harness::*, rendering::drawn};

const RED: CaveLamp = CaveLamp { color: Color::linear_rgb(1.0, 0.0, 0.0), brightness: 4.0, range: 12.0 };

fn await_light(game: &mut Game, cave: Entity) {
    game.until(|game| game.get::<FloodedLight>(cave).is_current());
}

fn red_at(game: &mut Game, cave: Entity, position: Vec3) -> f32 {
    await_light(game, cave);
    game.caves(move |caves| caves.light_at(position).glow.x)
}

/// Whether each mesh of a cave has just the light that `map` gives it, or none if there is no map.
pub fn meshes_show(game: &mut Game, cave: Entity, map: Option<&LightMap>) -> bool {
    let mut chunks = game.world_mut().query::<(&CaveChunk, &ChildOf, &Mesh3d)>();
    chunks.iter(game.world()).filter(|(_, parent, _)| parent.parent() == cave).all(|(chunk, _, mesh)| {
        let mesh = game.world().resource::<Assets<Mesh>>().get(mesh).unwrap();
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        let wanted =
            map.map(|map| map.at_vertices(chunk.coord, positions).iter().map(|it| it.color).collect());
        mesh.attribute(CaveChunk::ATTRIBUTE_LIGHT) == wanted.map(VertexAttributeValues::Unorm8x4).as_ref()
    })
}

fn shows_a_fresh_flood(game: &mut Game, cave: Entity) -> bool {
    await_light(game, cave);
    let mut fresh = LightMap::default();
    game.get::<LoadedCave>(cave).update_light(&mut fresh, []);
    meshes_show(game, cave, Some(&fresh))
}

#[test]
fn it_is_on_where_there_is_drawing_and_follows_digs_and_its_switch() {
    let (mut game, cave) = drawn(quarry());
    assert!(shows_a_fresh_flood(&mut game, cave));
    game.caves(|caves| caves.dig(Brush::capsule(ROOM, SEALED, 2.0)).unwrap());
    game.step(40);
    assert!(shows_a_fresh_flood(&mut game, cave));
    for _ in 0..20 {
        game.update();
        assert!(game.get::<FloodedLight>(cave).is_current(), "a cave at rest is flooded no more");
    }

    game.get_mut::<CaveLight>(cave).enabled = false;
    await_light(&mut game, cave);
    assert!(meshes_show(&mut game, cave, None));
    *game.get_mut::<CaveLight>(cave) = CaveLight { glow: f32::NAN, daylight: LinearRgba::RED, ..default() };
    assert!(shows_a_fresh_flood(&mut game, cave));
    let materials = game.world().resource::<Assets<RockMaterial>>();
    assert_eq!(materials.iter().map(|(_, it)| it.extension.light).collect::<Vec<_>>(), [Vec4::X]);
}

#[test]
fn an_endless_cave_is_lit_round_its_viewers_and_no_further() {
    let mut game = Game::new();
    let cave = game.spawn((Cave::new(1).with_recipe(preset("endless")), CaveLight::default()));
    let viewer = game.spawn((CaveViewer { radius: 20.0 }, Transform::from_xyz(30.0, -50.0, 30.0)));
    game.await_event::<CaveReady>();
    for _ in 0..8 {
        game.get_mut::<Transform>(viewer).translation.x += 7.0;
        game.step(3);
    }
    game.settle(cave);
    assert!(shows_a_fresh_flood(&mut game, cave));
    let (loaded, light) = (game.get::<LoadedCave>(cave), game.get::<FloodedLight>(cave).map().unwrap());
    assert!(3 * loaded.chunks().filter(|&chunk| light.keeps(chunk)).count() < loaded.chunks().count());
}

#[test]
fn a_preview_is_unlit_and_leaves_the_light_as_it_was() {
    let (mut game, cave) = drawn(quarry());
    await_light(&mut game, cave);
    let other = CaveWorld::clone(game.get::<LoadedCave>(cave));
    game.caves(move |caves| caves.preview(cave, Some(other.clone())));
    await_light(&mut game, cave);
    assert!(meshes_show(&mut game, cave, Some(&LightMap::default())));
    game.caves(move |caves| caves.preview(cave, None));
    assert!(shows_a_fresh_flood(&mut game, cave));
}

#[test]
fn a_server_has_no_light_unless_it_asks() {
    let mut game = Game::bare();
    let cave = game.spawn(quarry());
    game.spawn((RED, Transform::from_translation(ROOM)));
    game.await_event::<CaveReady>();
    assert_eq!(red_at(&mut game, cave, ROOM), 0.0);
    game.world_mut().entity_mut(cave).insert(CaveLight::default());
    assert!(red_at(&mut game, cave, ROOM) > 3.0);
}

#[test]
fn a_lamp_moves_with_its_cave_and_goes_out_when_despawned() {
    let (mut game, cave) = Game::started((quarry(), CaveLight::default(), askew()));
    let room = askew().transform_point(ROOM);
    let unlit = red_at(&mut game, cave, room);
    game.spawn((CaveLamp { brightness: f32::NAN, ..RED }, Transform::from_translation(room)));
    let lamp = game.spawn((RED, Transform::from_translation(room)));
    assert!(red_at(&mut game, cave, room) > unlit + 2.5);
    let toward = game.caves(move |caves| caves.light_at(room + Vec3::X * 2.0).toward);
    assert!(toward.normalize().x < -0.7, "{toward}");

    *game.get_mut::<Transform>(cave) = default();
    assert!(red_at(&mut game, cave, ROOM) > unlit + 2.5);
    game.world_mut().despawn(lamp);
    assert!((red_at(&mut game, cave, ROOM) - unlit).abs() < 0.03);
}

#[test]
fn a_model_wears_its_light_until_it_is_told_not_to() {
    let (mut game, cave) = drawn(quarry());
    game.spawn((RED, Transform::from_translation(ROOM)));
    let own = game.world_mut().resource_mut::<Assets<StandardMaterial>>().add(Color::WHITE);
    let model = game.spawn((CaveLit, Transform::from_translation(ROOM)));
    let part = game.spawn((MeshMaterial3d(own.clone()), ChildOf(model)));
    await_light(&mut game, cave);
    let [red, green, ..] = game.get::<MeshTag>(part).0.to_le_bytes();
    assert!(red > 150 && red > green);

    game.world_mut().resource_mut::<Assets<StandardMaterial>>().get_mut(&own).unwrap().metallic = 0.25;
    game.get_mut::<Transform>(model).translation = SEALED;
    game.step(2);
    let worn = game.get::<MeshMaterial3d<LitMaterial>>(part);
    assert_eq!(game.world().resource::<Assets<LitMaterial>>().get(worn).unwrap().base.metallic, 0.25);
    assert_eq!(game.get::<MeshTag>(part).0, 0);

    game.world_mut().entity_mut(model).remove::<CaveLit>();
    game.step(3);
    assert_eq!(game.get::<MeshMaterial3d<StandardMaterial>>(part).0, own);
    assert!(game.world().resource::<Assets<LitMaterial>>().is_empty());
}

#[test]
fn ten_thousand_lamps_cost_a_frame_no_more_than_ten() {
    let mut games = [10, 10_000].map(|lamps| {
        let (mut game, cave) = Game::started((quarry(), CaveLight::default()));
        let mut rng = Seed(3).rng();
        // Both have as many entities, which cost Bevy something.
        for number in 0..10_000 {
            let at =
                ROOM + (Vec3::new(rng.unit(), rng.unit(), rng.unit()) - 0.5) * Vec3::new(24.0, 5.0, 24.0);
            let mut entity = game.world_mut().spawn(Transform::from_translation(at));
            if number < lamps {
                entity.insert(CaveLamp { range: 6.0, ..RED });
            }
        }
        await_light(&mut game, cave);
        (game, f64::MAX)
    });
    for _ in 0..200 {
        for (game, least) in &mut games {
            let started = Instant::now();
            game.update();
            *least = least.min(started.elapsed().as_secs_f64() * 1e3);
        }
    }
    let [few, many] = games.map(|(_, least)| least);
    println!("a frame takes {few:.2} ms with 10 lamps, and {many:.2} ms with 10,000");
    assert!(many < 2.0 * few, "{few} ms against {many} ms");
}
