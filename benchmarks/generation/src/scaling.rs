//! Time and memory against size and threads.

use caves_core::{CaveWorld, Recipe, View};

use crate::{
    bench_recipe, memory,
    timing::{fresh_seed, least, on_threads, once},
};

pub fn run() {
    let small = Recipe::from_ron("(sector_chunks: (2, 2, 2))").expect("it is valid");
    let caves = [
        ("32 m", small),
        ("default", Recipe::default()),
        ("bench", bench_recipe([8, 4, 8])),
        ("bench × 10", bench_recipe([20, 8, 16])),
    ];
    println!(
        "\n| cave | samples | seed to meshes, ms | on two threads | peak bytes a sample | at rest |\n|---|---|---|---|---|---|"
    );
    for (name, recipe) in caves {
        let seed = fresh_seed();
        let generate = || CaveWorld::generate(&recipe, seed).expect("it is valid");
        let whole = || {
            let cave = generate();
            (cave.meshes(View::Everything), cave)
        };
        let [one, two] = [1, 2].map(|threads| on_threads(threads, || least(9, || once(whole))));
        let samples = f64::from(recipe.sector_chunks.element_product()) * 32768.0;
        // On a new thread, so that its working buffers are counted.
        let (peak, rest) = on_threads(1, || memory::measure(generate));
        println!(
            "| {name} | {:.1} M | {one:.1} | {:.2}× | {:.2} | {:.2} |",
            samples / 1e6,
            one / two,
            peak / samples,
            rest / samples
        );
    }
}
