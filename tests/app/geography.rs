//! Biomes and landmarks, in a cave that is moved, turned and scaled.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_caves::*;

use crate::harness::*;

#[test]
fn a_cave_askew_names_its_biomes_and_finds_its_landmarks_with_nothing_loaded_there() {
    let (mut game, cave) = Game::started((Cave::default().with_recipe(preset("underworld")), askew()));
    let (generator, mut names) = (game.get::<LoadedCave>(cave).generator().clone(), BTreeSet::new());
    for step in 1..20 {
        let local = Vec3::new(310.0, -9.0, -170.0) * step as f32;
        let world = askew() * local;
        let (biome, shares, nearest, river) = game.caves(move |caves| {
            (
                caves.biome_at(world).cloned(),
                caves.biome_shares(world).iter().map(|(_, share)| share).sum::<f32>(),
                caves.nearest_landmark(world).unwrap(),
                caves.nearest_landmark_named(world, "river").unwrap(),
            )
        });
        assert!(biome.as_ref() == generator.biome_at(local) && (shares - 1.0).abs() < 1e-4);
        names.insert(biome.unwrap().name);
        let expected = generator.nearest_landmark(local).unwrap();
        assert!(nearest.position.distance(askew() * expected.position) < 0.05);
        assert!((nearest.distance - 2.0 * expected.position.distance(local)).abs() < 0.05);
        assert_eq!((nearest.cave, nearest.landmark), (cave, expected));
        assert_eq!(Some(river.landmark), generator.nearest_landmark_named(local, "river"));
    }
    assert!(names.len() > 2);
    assert!(game.caves(|caves| caves.biome_at(askew() * (Vec3::Y * 5.0)).is_none()));
}

#[test]
fn a_cave_with_no_geography_has_no_biome_and_no_landmark() {
    let (mut game, _) = Game::started(quarry());
    assert!(game.caves(|caves| caves.biome_at(ROOM).is_none() && caves.nearest_landmark(ROOM).is_none()));
}
