//! Far views.

use std::collections::BTreeSet;

use bevy::{camera::primitives::Aabb, ecs::query::QueryFilter, prelude::*};
use bevy_caves::*;

use crate::{harness::*, rendering::drawn};

/// In the cave's frame.
const EYE: Vec3 = Vec3::new(16.0, -3.0, 16.0);
const RADIUS: f32 = 260.0;

fn moor() -> Cave {
    let recipe =
        "(extent: Endless, sector_chunks: (2, 2, 2), attempts: 1, levels: [(terrain: (height: (-12, -4)))])";
    Cave::default().with_recipe(Recipe::from_ron(recipe).unwrap())
}

/// A game with a viewer that sees far over a cave at `place`, and that cave and viewer.
fn on_the_moor(place: Transform) -> (Game, Entity, Entity) {
    let mut game = Game::new();
    game.world_mut().resource_mut::<CaveSettings>().detail_radius = 24.0 * place.scale.x;
    let viewer =
        game.spawn((CaveViewer { radius: RADIUS * place.scale.x }, Transform::from_translation(place * EYE)));
    let cave = game.spawn((moor(), place));
    settle(&mut game, cave);
    (game, cave, viewer)
}

fn settle(game: &mut Game, cave: Entity) {
    game.settle(cave);
    game.until(|game| game.get::<CaveFarView>(cave).is_current());
}

/// The heights at which those parts of a cave that are not hidden face up over `place`, highest first.
fn floors<F: QueryFilter>(game: &mut Game, cave: Entity, place: Vec2) -> Vec<f32> {
    let mut parts =
        game.world_mut().query_filtered::<(&Mesh3d, &Visibility, &Transform, &Aabb, &ChildOf), F>();
    let mut heights = Vec::new();
    for (mesh, shown, corner, bounds, parent) in parts.iter(game.world()) {
        let place = place - corner.translation.xz();
        if shown == Visibility::Hidden
            || parent.0 != cave
            || place.clamp(bounds.min().xz(), bounds.max().xz()) != place
        {
            continue;
        }
        let mesh = game.world().resource::<Assets<Mesh>>().get(mesh).unwrap();
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        let corners: Vec<Vec3> =
            mesh.indices().unwrap().iter().map(|index| positions[index].into()).collect();
        for [a, b, c] in corners.as_chunks().0 {
            let share = |from: &Vec3, to: &Vec3| (to.xz() - place).perp_dot(from.xz() - place);
            let shares = Vec3::new(share(b, c), share(c, a), share(a, b));
            if shares.min_element() > 0.0 {
                heights
                    .push(corner.translation.y + shares.dot(Vec3::new(a.y, b.y, c.y)) / shares.element_sum());
            }
        }
    }
    heights.sort_by(|a, b| b.total_cmp(a));
    heights
}

/// How far what is drawn at `place` is above the generated ground.
fn rise(game: &mut Game, cave: Entity, place: Vec2) -> Option<f32> {
    let ground = game.get::<LoadedCave>(cave).generator().ground_height(place)?;
    Some(floors::<With<FarRock>>(game, cave, place).first()? - ground)
}

#[test]
fn the_ground_is_drawn_just_once_in_every_frame_of_a_walk_over_a_cave_that_is_askew() {
    let (mut game, cave, viewer) = on_the_moor(askew());
    let mut rng = Seed(0).rng();
    for step in 0..24 {
        let eye = EYE + Vec3::new(-2.0, 0.0, -1.0) * step as f32;
        game.get_mut::<Transform>(viewer).translation = askew() * eye;
        game.update();
        for _ in 0..30 {
            let place =
                eye.xz() + Vec2::from_angle(rng.between(0.0, 6.3)) * (3.0 + 230.0 * rng.unit().powi(3));
            let ground = game.get::<LoadedCave>(cave).generator().ground_height(place).unwrap();
            let all = floors::<Or<(With<FarRock>, With<CaveChunk>)>>(&mut game, cave, place);
            let layers = all.iter().filter(|&&y| (y - ground).abs() < 0.7).count();
            // The ramp is in the home sector.
            assert!(
                layers == 1 || place.clamp(Vec2::ZERO, Vec2::splat(32.0)) == place,
                "{layers} at {place}"
            );
        }
        if step % 4 == 3 {
            settle(&mut game, cave);
        }
    }
    assert!(game.count::<CaveChunk>() < 80);
    let part = game.all::<FarRock>()[0];
    let (local, global) = (game.position(part), game.get::<GlobalTransform>(part).translation());
    assert!(global.distance(askew() * local) < 0.01);
}

#[test]
fn a_far_dig_shows_after_its_sector_is_unloaded_and_goes_with_an_undo() {
    let (mut game, cave, _) = on_the_moor(default());
    let place = Vec2::new(208.1, 48.2);
    let pit = Vec3::new(
        place.x,
        game.get::<LoadedCave>(cave).generator().ground_height(place).unwrap() + 1.0,
        place.y,
    );
    game.caves(move |caves| caves.dig(Brush::sphere(pit, 2.8)).unwrap());
    game.until(|game| {
        let loaded = game.get::<LoadedCave>(cave);
        loaded.sector(loaded.grid().sector_at(pit)).is_none()
    });
    settle(&mut game, cave);
    assert!(rise(&mut game, cave, place).unwrap() < -1.2);
    game.caves(move |caves| caves.undo(cave).unwrap());
    settle(&mut game, cave);
    assert!(rise(&mut game, cave, place).unwrap().abs() < 0.5);
}

#[test]
#[ignore = "for scripts/check-long"]
fn it_follows_a_second_viewer_a_new_seed_and_the_light_and_leaves_nothing_when_it_is_off() {
    let (mut game, cave, viewer) = on_the_moor(default());
    let beyond = Vec2::new(1200.3, 0.4);
    assert_eq!(rise(&mut game, cave, beyond), None);
    let second = game.spawn((CaveViewer { radius: RADIUS }, Transform::from_xyz(1000.0, -3.0, 0.0)));
    game.get_mut::<Cave>(cave).seed = 77;
    game.heard::<CaveReady>();
    game.await_event::<CaveReady>();
    for is_lit in [true, false] {
        game.world_mut().entity_mut(cave).insert(CaveLight { enabled: is_lit, ..default() });
        settle(&mut game, cave);
        let mut parts = game.world_mut().query_filtered::<&Mesh3d, With<FarRock>>();
        let meshes =
            parts.iter(game.world()).map(|it| game.world().resource::<Assets<Mesh>>().get(it).unwrap());
        let lit: BTreeSet<bool> =
            meshes.map(|mesh| mesh.contains_attribute(CaveChunk::ATTRIBUTE_LIGHT)).collect();
        assert_eq!(lit, [is_lit].into());
    }
    for place in [beyond, Vec2::new(-200.3, 0.4)] {
        assert!(rise(&mut game, cave, place).unwrap().abs() < 0.5);
    }
    game.world_mut().despawn(second);
    game.get_mut::<CaveViewer>(viewer).radius = 20.0;
    game.update();
    assert!(game.count::<FarRock>() == 0 && !game.get::<CaveFarView>(cave).is_on());
}

#[test]
fn far_rock_wears_the_material_of_chunks_and_a_camera_sees_to_its_edge() {
    let (mut game, cave) = drawn((moor(), Transform::from_scale(Vec3::splat(5.0))));
    let radius = 5.0 * RADIUS;
    let camera =
        game.spawn((CaveCamera::default(), CaveViewer { radius }, Transform::from_translation(5.0 * EYE)));
    settle(&mut game, cave);
    let worn = |game: &Game, part| game.world().get::<MeshMaterial3d<RockMaterial>>(part).map(|it| it.id());
    let of_chunks: BTreeSet<_> =
        game.all::<CaveChunk>().into_iter().map(|chunk| worn(&game, chunk)).collect();
    let of_far: BTreeSet<_> = game.all::<FarRock>().into_iter().map(|part| worn(&game, part)).collect();
    assert!(of_far == of_chunks && !of_far.contains(&None));
    game.until(|game| matches!(game.get::<DistanceFog>(camera).falloff, FogFalloff::Linear { end, .. } if end > 0.99 * radius));
    assert!(game.get::<Projection>(camera).far() >= radius);

    game.get_mut::<CaveLook>(cave).rock = RockLook::Yours;
    game.update();
    assert_eq!(game.count::<MeshMaterial3d<RockMaterial>>(), 0);
}

#[test]
fn only_a_radius_past_twelve_chunks_with_something_to_see_turns_it_on() {
    let (mut game, cave) = Game::started(Cave::default().with_recipe(preset("hillside")));
    let (plain, viewer) = (game.spawn(quarry()), game.spawn(CaveViewer::default()));
    game.settle(plain);
    for (radius, is_on) in
        [(192.0, false), (f32::NAN, false), (f32::INFINITY, true), (-1e9, false), (193.0, true)]
    {
        game.get_mut::<CaveViewer>(viewer).radius = radius;
        game.step(2);
        assert_eq!([cave, plain].map(|cave| game.get::<CaveFarView>(cave).is_on()), [is_on, false]);
    }
    settle(&mut game, cave);
    assert!(rise(&mut game, cave, Vec2::new(-150.3, 0.4)).unwrap().abs() < 0.5);
}
