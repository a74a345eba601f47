//! Far views: no cracks, true to the rock, and cheap.

mod caves;
mod hills;
mod screen;

use caves_core::{CaveWorld, Recipe};

fn preset(name: &str, seed: u64) -> CaveWorld {
    let path = format!("{}/../../assets/caves/{name}.cave.ron", env!("CARGO_MANIFEST_DIR"));
    CaveWorld::generate(&Recipe::from_ron(std::fs::read(path).unwrap()).unwrap(), seed).unwrap()
}
