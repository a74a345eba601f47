//! Time and memory against size and threads.

use caves_core::{CaveWorld, Recipe, View};

use crate::{
    caves::{bench_recipe, fresh_seed, small_recipe},
    memory,
    report::{Report, cell},
    timing::{least, on_threads, once},
};

pub fn run(report: &mut Report) {
    let caves = [
        ("32 m", small_recipe()),
        ("default", Recipe::default()),
        ("bench", bench_recipe([8, 4, 8])),
        ("bench × 10", bench_recipe([20, 8, 16])),
    ];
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
        let memory = on_threads(1, || memory::measure(generate));
        let cells = [
            cell("million samples", samples / 1e6),
            cell("seed to meshes, ms", one),
            cell("times faster on two threads", one / two),
            cell("peak bytes a sample", memory.peak / samples),
            cell("at rest", memory.at_rest / samples),
        ];
        report.row("cave", name, cells);
    }
}
