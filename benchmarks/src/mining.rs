//! Materials, undo, prediction and loose rock.

use std::hint::black_box;

use caves_core::{Author, Brush, CaveWorld, Edit, Recipe, View, glam::Vec3};

use crate::{
    caves::{bench_with_geology, fresh_seed, preset},
    report::{Cell, Report, cell},
    timing::{least, least_prepared, once},
};

const RUNS: usize = 5;
/// The swings that a client has shown and its server has not yet answered.
const PENDING: usize = 8;

pub fn run(report: &mut Report) {
    let caves = [
        ("default", Recipe::default()),
        ("seams", preset("seams")),
        ("bench with geology", bench_with_geology()),
    ];
    for (name, recipe) in caves {
        let cave = CaveWorld::generate(&recipe, fresh_seed()).expect("it is valid");
        report.row("materials and tools, ms", name, tools(&cave));
    }
    for size in [Vec3::splat(4.0), Vec3::splat(16.0), Vec3::new(60.0, 48.0, 60.0)] {
        report.row("a block falls", format!("{} × {} × {} m", size.x, size.y, size.z), fall(size));
    }
}

fn tools(cave: &CaveWorld) -> [Cell; 6] {
    let start = cave.entrance().expect("it has an entrance");
    let floor = cave.raycast(start, Vec3::NEG_Y, 200.0).expect("it has a floor").position;
    let brush = Brush::sphere(floor, 1.5);
    let hardness = cave.material_at(floor).and_then(|material| cave.materials()[material].hardness);
    let pick = brush.with_power(hardness.expect("the floor can be dug"));
    let dug = || {
        let mut cave = cave.clone();
        cave.dig(brush).expect("it is valid");
        cave
    };

    let other_swing = cave.clone().publish_as(Author(2), &Edit::Dig(brush)).expect("it is valid").1;
    let predicting = || {
        let mut client = cave.clone();
        for swing in 0..PENDING {
            let brush = Brush::sphere(floor + Vec3::X * 0.4 * swing as f32, 1.5);
            client.predict(Author(1), &Edit::Dig(brush)).expect("it is valid");
        }
        client
    };

    let meshes = cave.meshes(View::Everything);
    let materials =
        || meshes.iter().for_each(|(chunk, mesh)| _ = black_box(cave.vertex_materials(*chunk, mesh)));
    let ore = |radius| least(RUNS, || once(|| cave.nearest_ore(start, radius)));
    [
        cell("every vertex's material", least(RUNS, || once(materials))),
        cell(
            "dig 1.5 m with a power",
            least_prepared(RUNS, || cave.clone(), |cave| cave.dig(pick).expect("it is valid")),
        ),
        cell("undo it", least_prepared(RUNS, dug, |cave| cave.undo().expect("there is a dig"))),
        cell(
            format!("replay under {PENDING} predictions"),
            least_prepared(RUNS, predicting, |client| client.replay(&other_swing).expect("it is next")),
        ),
        cell("nearest ore in 8 m", ore(8.0)),
        cell("in 32 m", ore(32.0)),
    ]
}

/// The small dig that cuts the last stem of a block of this size, in metres.
fn fall(size: Vec3) -> [Cell; 3] {
    let mut recipe = bench_with_geology();
    let level = &mut recipe.levels[0];
    (level.caverns.enabled, level.volume_percent) = (false, (0.0, 100.0));
    (level.anchors, level.links) = (Some(Vec::new()), None);
    let mut cave = CaveWorld::generate(&recipe, fresh_seed()).expect("it is valid");
    let (middle, half) = (cave.grid().sector_size() * Vec3::new(0.5, -0.5, 0.5), size / 2.0);
    let mut cut = |offset: Vec3, half_size: Vec3| {
        cave.dig(Brush::cuboid(middle + offset, half_size)).expect("it is valid");
    };
    // Slots 1 m wide: under the block, round it, and over it but for a stem 1 m square.
    let slot = |side: Vec3| (half + 1.0) * (1.0 - side.abs()) + 0.5 * side.abs();
    cut(Vec3::NEG_Y * (half + 0.5), slot(Vec3::Y));
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        cut(side * (half + 0.5), slot(side));
        let half_width = side.abs() * (half + 0.5) / 2.0;
        cut(
            Vec3::Y * (half + 0.5) + side * (half_width + 0.5),
            slot(Vec3::Y) * (1.0 - side.abs()) + half_width,
        );
    }
    let last = Brush::sphere(middle + Vec3::Y * (half + 0.5), 1.5);
    let pieces = cave.clone().dig(last).expect("it is valid").fallen;
    assert!(!pieces.is_empty(), "the block did not fall");
    [
        cell("m³", pieces.iter().map(|piece| piece.volume_m3).sum::<f32>()),
        cell("triangles", pieces.iter().map(|piece| piece.mesh.indices.len() / 3).sum::<usize>()),
        cell("ms", least_prepared(RUNS, || cave.clone(), |cave| cave.dig(last))),
    ]
}
