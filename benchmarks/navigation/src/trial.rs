//! The caves that are timed, and how.

use std::{hint::black_box, time::Instant};

use caves_core::{CaveWorld, Recipe, glam::Vec3};

pub const SEEDS: u64 = 20;

pub fn recipe(walkable: bool) -> Recipe {
    let mut recipe = Recipe::default();
    recipe.levels[0].walkable = walkable;
    recipe
}

pub fn generate(recipe: &Recipe, seed: u64) -> CaveWorld {
    CaveWorld::generate(recipe, seed).expect("the default recipe is valid")
}

/// The entrance and the exit.
pub fn ends(cave: &CaveWorld) -> [Vec3; 2] {
    ["entrance", "exit"]
        .map(|name| cave.anchors().find(|anchor| anchor.name == name).expect("it is a default").position)
}

/// The least time of several runs in milliseconds, not counting `prepare`.
pub fn millis<I, O>(runs: usize, prepare: impl Fn() -> I, work: impl Fn(&mut I) -> O) -> f64 {
    let times = (0..runs).map(|_| {
        let mut input = prepare();
        let start = Instant::now();
        black_box(work(&mut input));
        start.elapsed().as_secs_f64() * 1e3
    });
    times.fold(f64::INFINITY, f64::min)
}

/// Table cells for the least, the median and the greatest.
pub fn spread(values: impl Iterator<Item = f64>) -> String {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    format!("{:.2} | {:.2} | {:.2}", values[0], values[values.len() / 2], values[values.len() - 1])
}
