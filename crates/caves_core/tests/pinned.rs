//! The same bytes on every platform. A change to one of these hashes changes players' caves, and is
//! a breaking release.

use caves_core::{Brush, CaveWorld, Recipe, Shape, glam::Vec3};

macro_rules! preset {
    ($name:literal) => {
        Recipe::from_ron(include_str!(concat!("../../../assets/caves/", $name, ".cave.ron"))).unwrap()
    };
}

/// The samples as generated; and then the state after a dig, which covers regions and veins too.
fn hashes(recipe: Recipe) -> String {
    let mut cave = CaveWorld::generate(&recipe, "moria").unwrap();
    let generated = cave.sample_hash();
    let shape = Shape::Box {
        center: Vec3::new(17.3, -17.1, 16.9),
        half_size: Vec3::splat(9.0),
        rotation: Vec3::splat(0.4),
    };
    cave.dig(Brush::from(shape).gradual(1.7)).unwrap();
    format!("{generated:016x} {:016x}", cave.state_hash())
}

pub(crate) const PINNED: &str = include_str!("fixtures/hashes.txt").trim_ascii();

pub(crate) fn all_hashes() -> String {
    let recipes = [
        Recipe::default(),
        preset!("mine"),
        preset!("endless"),
        preset!("walk"),
        preset!("dungeon"),
        preset!("hillside"),
    ];
    recipes.map(hashes).join("\n")
}

#[test]
fn hashes_are_pinned() {
    assert_eq!(all_hashes(), PINNED);
}
