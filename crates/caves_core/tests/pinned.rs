//! The same bytes on every platform. The first hash of each line is of players' caves, and never changes.
//! The second changes only with what an edit does, which replicas of two releases cannot share.

use caves_core::{Brush, CaveWorld, Recipe, Shape, glam::Vec3};

/// Resolved recipes, since presets may change.
macro_rules! resolved {
    ($($name:literal),*) => {
        [$(include_str!(concat!("fixtures/release_0_1/", $name, ".cave.ron"))),*]
    };
}

/// The samples as generated; and then the state after a dig, which covers regions and veins too.
fn hashes(recipe: &str) -> String {
    let mut cave = CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), "moria").unwrap();
    let generated = cave.sample_hash();
    let shape = Shape::Box {
        center: Vec3::new(17.3, -17.1, 16.9),
        half_size: Vec3::splat(9.0),
        rotation: Vec3::splat(0.4),
    };
    cave.dig(Brush::from(shape).gradual(1.7)).unwrap();
    format!("{generated:016x} {:016x}", cave.state_hash())
}

pub(crate) fn pinned() -> Vec<&'static str> {
    include_str!("fixtures/hashes.txt").lines().collect()
}

pub(crate) fn all_hashes() -> Vec<String> {
    resolved!("default", "mine", "endless", "walk", "dungeon", "hillside").map(hashes).into()
}

#[test]
fn hashes_are_pinned() {
    assert_eq!(all_hashes(), pinned());
}
