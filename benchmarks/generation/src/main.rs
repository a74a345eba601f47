//! `cargo run --release -- [peers] [scaling] [features]`. With no argument it runs them all.

mod fastnoise;
mod features;
mod memory;
mod peers;
mod scaling;
mod timing;

use caves_core::{Recipe, glam::UVec3};

/// `bench.cave.ron`, at its own size or another.
fn bench_recipe(chunks: [u32; 3]) -> Recipe {
    let recipe = Recipe::from_ron(include_str!("../../../assets/caves/bench.cave.ron")).expect("it is valid");
    Recipe { sector_chunks: UVec3::from(chunks), ..recipe }
}

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let parts: [(&str, fn()); 3] =
        [("peers", peers::run), ("scaling", scaling::run), ("features", features::run)];
    for (name, run) in
        parts.into_iter().filter(|part| wanted.is_empty() || wanted.iter().any(|name| name == part.0))
    {
        println!("\n## {name}");
        timing::on_threads(1, run);
    }
}
