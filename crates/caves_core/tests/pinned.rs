//! The same bytes on every platform. The first hash of each line is of players' caves, and never changes.
//! The second changes only with what an edit does, which replicas of two releases cannot share.

use caves_core::{Brush, CaveWorld, Edit, LiquidId, Recipe, Shape, glam::Vec3};

/// Resolved recipes, since presets may change.
macro_rules! resolved {
    ($folder:literal: $($name:literal),*) => {
        [$(include_str!(concat!("fixtures/", $folder, "/", $name, ".cave.ron"))),*]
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

/// The samples and their materials as generated; and then the state after each tool, and a piece cut free.
fn hashes_with_materials(recipe: &str) -> String {
    let mut cave = CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), "moria").unwrap();
    let materials = cave.sample_materials(cave.loaded_samples().unwrap()).unwrap();
    let generated =
        materials.iter().fold(cave.sample_hash(), |hash, &id| hash.wrapping_mul(257) ^ u64::from(id));
    let (center, material) = (cave.entrance().unwrap() - Vec3::Y * 3.1, cave.material_id("chert").unwrap());
    let brush = Brush::sphere(center, 3.3);
    let rod = Shape::Capsule { start: center - Vec3::X * 2.2, end: center + Vec3::X * 2.2, radius: 0.7 };
    for edit in [
        Edit::Paint { brush: Brush::sphere(center, 1.9), material },
        Edit::Dig(brush.gradual(1.3).with_power(2.5)),
        Edit::Smooth(brush),
        Edit::Flatten { brush, normal: Vec3::new(0.2, 1.0, 0.1) },
        Edit::Dig(brush),
        Edit::FillWith { brush: rod.into(), material },
        Edit::Dig(Brush::sphere(center, 1.1)),
    ] {
        cave.apply(&edit).unwrap();
    }
    format!("{generated:016x} {:016x}", cave.state_hash())
}

/// The samples and lakes as generated; and then the state after a breach, lava, a spring and a long flood.
fn hashes_with_liquids(recipe: &str) -> String {
    let mut cave = CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), "moria").unwrap();
    let figures = cave.pools().flat_map(|pool| [pool.volume_m3.to_bits(), pool.sample_count]);
    let generated = figures.fold(cave.sample_hash(), |hash, figure| hash.wrapping_mul(257) ^ figure);
    let (position, lakes) = (cave.entrance().unwrap(), cave.pools().collect::<Vec<_>>());
    cave.apply(&Edit::Spring { position, liquid: LiquidId(0), m3_per_second: 0.7 }).unwrap();
    cave.pour(position, LiquidId(1), 31.3).unwrap();
    for lake in lakes {
        cave.dig(Brush::capsule(lake.point, lake.point + Vec3::new(3.1, -19.0, 2.2), 0.9)).unwrap();
        cave.flow(37);
    }
    cave.flow(2000);
    cave.fill(Brush::sphere(position, 2.0)).unwrap();
    format!("{generated:016x} {:016x}", cave.state_hash())
}

pub(crate) fn pinned() -> Vec<&'static str> {
    include_str!("fixtures/hashes.txt").lines().collect()
}

pub(crate) fn all_hashes() -> Vec<String> {
    let first = resolved!("release_0_1": "default", "mine", "endless", "walk", "dungeon", "hillside");
    let second = resolved!("edition_2": "default", "seams", "mission");
    let wet = resolved!("edition_2": "flooded");
    let wide = resolved!("edition_2": "networks", "underworld");
    first
        .map(hashes)
        .into_iter()
        .chain(second.map(hashes_with_materials))
        .chain(wet.map(hashes_with_liquids))
        .chain(wide.map(hashes))
        .collect()
}

#[test]
fn hashes_are_pinned() {
    assert_eq!(all_hashes(), pinned());
}
