//! The recipes and seeds that are timed.

use std::path::{Path, PathBuf};

use caves_core::{Level, Recipe};

/// A file in the repository's `assets`.
pub fn asset(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../assets").join(path)
}

pub fn preset(name: &str) -> Recipe {
    let text = std::fs::read(asset(&format!("caves/{name}.cave.ron"))).expect("the preset exists");
    Recipe::from_ron(text).expect("it is valid")
}

/// `bench.cave.ron`, at its own size or another.
pub fn bench_recipe(chunks: [u32; 3]) -> Recipe {
    Recipe { sector_chunks: chunks.into(), ..preset("bench") }
}

/// `bench.cave.ron`, with the default cave's geology and with rock that falls.
pub fn bench_with_geology() -> Recipe {
    let mut recipe = preset("bench");
    (recipe.levels[0].geology, recipe.levels[0].rock_falls) = (Level::showcase().geology, true);
    recipe
}

/// The default cave, 32 m each way.
pub fn small_recipe() -> Recipe {
    Recipe { sector_chunks: [2, 2, 2].into(), ..Recipe::default() }
}

/// A seed that nothing was tuned on, unless the variable `SEED` gives one.
pub fn fresh_seed() -> u64 {
    match std::env::var("SEED") {
        Ok(seed) => seed.parse().expect("SEED is a number"),
        Err(_) => std::time::UNIX_EPOCH.elapsed().expect("the clock is set").as_secs(),
    }
}
