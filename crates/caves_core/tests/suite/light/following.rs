//! Light that is kept up to date is the light that a new flood gives.

use std::time::Instant;

use caves_core::{Brush, GridBox, SectorCoord, Seed, save::Form};

use super::*;
use crate::length::run_length;

/// Two levels under hills, with crystals and a glowing ore.
fn varied(seed: u64) -> CaveWorld {
    let recipe = r#"(
        sector_chunks: (3, 2, 3),
        materials: [(name: "glowstone", look: (color: (0, 1, 0), glow: 1))],
        levels: [
            (terrain: (height: (-10, -4), entrance_height: (-10, -4)), volume_percent: (0, 100), rock_falls: true),
            (geology: (deposits: [(material: "glowstone", form: Nodules())])),
        ],
    )"#;
    CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), seed).unwrap()
}

#[test]
fn after_any_edits_the_light_equals_a_fresh_flood() {
    for seed in 0..run_length(1, 2) {
        let (mut cave, mut rng, mut lamps) = (varied(seed), Seed(seed).rng(), Vec::new());
        let (mut light, mut changes) = (flooded(&cave, &[]), 0);
        for round in 0..40 {
            let at = vec3(rng.unit(), -2.0 * rng.unit(), rng.unit()) * cave.grid().sector_size();
            let (brush, before) = (Brush::sphere(at, rng.between(0.5, 5.0)), light.clone());
            let level = SectorCoord::new(0, -(rng.below(2) as i32), 0);
            match rng.below(12) {
                0 | 1 => _ = cave.dig(brush).unwrap(),
                2 => _ = cave.dig(Brush::capsule(at, at.with_y(0.0), 1.5)).unwrap(),
                3 => _ = cave.fill(brush).unwrap(),
                4 => _ = cave.paint(brush, cave.material_id("glowstone").unwrap()).unwrap(),
                5 => _ = cave.undo(),
                6 => _ = cave.nearest_vein(at, 30.0).map(|vein| cave.mine(vein, 0.6)),
                7 => _ = cave.pour(at, cave.liquid_id(["lava", "water"][rng.below(2)]).unwrap(), 20.0),
                8 => {
                    lamps.extend([-2.0, 2.0].map(|x| Lamp { range: rng.between(1.0, 30.0), ..lamp(at + x) }))
                }
                9 => _ = lamps.pop(),
                10 if cave.sector(level).is_some() => cave.unload(level),
                _ => cave.load_within(GridBox::sized(level.0, caves_core::glam::IVec3::ONE)),
            }
            cave.flow(5);
            // Some floods are left half done when the next edit comes.
            cave.survey_light(&mut light, lamps.iter().copied());
            light.flood(if round % 2 == 0 { 3 } else { usize::MAX }, &[at]);
            changes += usize::from(light != before);
            assert!(light.waiting() > 0 || light == flooded(&cave, &lamps), "seed {seed}, round {round}");
        }
        assert!(changes > 15, "only {changes} rounds changed the light");
    }
}

#[test]
fn a_chunk_that_was_left_dark_catches_up_with_what_it_missed() {
    let mut cave = CaveWorld::generate(&Recipe::default(), 0).unwrap();
    let (at, mut light) = (cave.entrance().unwrap(), flooded(&cave, &[]));
    let (home, lamps) = (caves_core::ChunkCoord::of(cave.grid().cell(at)), [lamp(at)]);
    light.keep_only(|chunk| chunk != home);
    dig_at_entrance(&mut cave);
    cave.update_light(&mut light, lamps);
    let mut fresh = flooded(&cave, &lamps);
    assert!(!light.keeps(home) && light.at(at).level() == 0.0 && fresh.at(at).level() > 0.5);
    let mut caught_up = light.clone();
    caught_up.keep_only(|_| true);
    assert_eq!(caught_up.flood(usize::MAX, &[]), [home]);
    assert!(caught_up == fresh);
    fresh.keep_only(|chunk| chunk != home);
    assert!(light == fresh, "a lamp in a dark chunk still lights the others");
}

#[test]
fn a_save_has_the_same_light() {
    let mut cave = varied(0);
    cave.dig(Brush::capsule(vec3(24.0, -2.0, 24.0), vec3(20.0, -28.0, 24.0), 2.0)).unwrap();
    let mut opened = CaveWorld::from_bytes(&cave.to_bytes(Form::Compact), Default::default()).unwrap();
    opened.load_within(cave.generator().level_sectors());
    assert!(flooded(&opened, &[]) == flooded(&cave, &[]));
}

#[test]
fn only_the_chunks_near_a_change_are_flooded_again() {
    let mut cave = CaveWorld::generate(&Recipe::default(), 0).unwrap();
    let mut light = flooded(&cave, &[]);
    cave.survey_light(&mut light, []);
    assert_eq!(light.waiting(), 0);
    dig_at_entrance(&mut cave);
    cave.survey_light(&mut light, []);
    assert!((1..=27).contains(&light.waiting()), "{} chunks wait", light.waiting());
}

fn dig_at_entrance(cave: &mut CaveWorld) {
    let floor = cave.raycast(cave.entrance().unwrap(), Vec3::NEG_Y, 64.0).unwrap();
    cave.dig(Brush::sphere(floor.position, 1.5)).unwrap();
}

#[test]
#[ignore = "it prints the times in docs/light.md"]
fn measure() {
    let least_ms = |work: &dyn Fn()| {
        let time = |_| Some(Instant::now()).inspect(|_| work()).unwrap().elapsed().as_secs_f64() * 1e3;
        (0..5).map(time).fold(f64::MAX, f64::min)
    };
    let presets = ["geode", "lava_tubes", "hillside"].map(|name| (name, preset(name)));
    for (name, mut cave) in
        [("default", CaveWorld::generate(&Recipe::default(), 0).unwrap())].into_iter().chain(presets)
    {
        let (light, meshes) = (flooded(&cave, &[]), cave.meshes(View::Drawn));
        let whole = least_ms(&|| _ = flooded(&cave, &[]));
        let vertices =
            least_ms(&|| meshes.iter().for_each(|(it, mesh)| _ = light.at_vertices(*it, &mesh.positions)));
        dig_at_entrance(&mut cave);
        let dig = least_ms(&|| cave.update_light(&mut light.clone(), []));
        let (chunks, each) = (cave.chunks().count(), vertices / meshes.len() as f64);
        println!("{name}: {chunks} chunks in {whole:.0} ms, a dig in {dig:.1} ms, a mesh in {each:.3} ms");
    }
}
