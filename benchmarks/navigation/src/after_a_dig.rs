//! From a dig to a path that knows of it, against rebuilding a navmesh there.
//!
//! The navmesh is charged for neither the dig, nor its triangles, nor a search of it. Where
//! rerecast gives up on a tile, it is charged only for the time until then.

use caves_core::{
    Brush,
    glam::Vec3,
    navigate::{Agent, Budget},
};

use crate::{
    navmesh::Tile,
    trial::{SEEDS, ends, generate, millis, recipe, spread},
};

/// The width of the rebuilt area in metres: a small tile, a chunk, and the level.
const WIDTHS: [f32; 3] = [8.0, 16.0, 64.0];

pub fn report() {
    let seeds = (0..SEEDS).map(|seed| {
        let (mut cave, agent) = (generate(&recipe(true), seed), Agent::default());
        let [from, to] = ends(&cave);
        let path = cave.find_path(from, to, &agent, Budget::default()).expect("they are linked");
        let at = |metres: f32| path.point_at(path.length() / 2.0 + metres).expect("a path has points");
        let brush = Brush::sphere(at(0.0) + Vec3::Y * 0.7, 1.5);
        // Each path is as long as its area is wide, and the last runs from the entrance to the exit.
        let ours = [[at(-4.0), at(4.0)], [at(-8.0), at(8.0)], [from, to]].map(|[from, to]| {
            millis(
                15,
                || cave.clone(),
                |cave| {
                    cave.dig(brush).expect("the brush is valid");
                    cave.find_path(from, to, &agent, Budget::default()).expect("the dig leaves the floor")
                },
            )
        });
        cave.dig(brush).expect("the brush is valid");
        let centers = [at(0.0), at(0.0), cave.grid().sector_size() / 2.0];
        [0, 1, 2].map(|n| {
            let tile = Tile::new(&cave, centers[n], WIDTHS[n]);
            (ours[n], millis([9, 5, 2][n], || tile.clone(), Tile::build))
        })
    });
    let seeds: Vec<_> = seeds.collect();
    println!("\n| over {SEEDS} seeds | least | median | greatest |\n|---|---|---|---|");
    for (n, width) in WIDTHS.into_iter().enumerate() {
        let times = || seeds.iter().map(|times| times[n]);
        println!("| dig and a path across {width} m, ms | {} |", spread(times().map(|time| time.0)));
        println!("| rerecast over {width} m, ms | {} |", spread(times().map(|time| time.1)));
        println!("| times faster | {} |", spread(times().map(|time| time.1 / time.0)));
    }
}
