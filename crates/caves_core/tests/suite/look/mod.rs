//! What gives rock its edges: details, turf, calcite, fallen blocks and seams of crystals.

mod cover;
mod details;
mod generated;

use caves_core::{CaveWorld, Recipe};

fn preset(name: &str) -> Recipe {
    Recipe::from_ron(std::fs::read(format!("../../assets/caves/{name}.cave.ron")).unwrap()).unwrap()
}

fn cave(recipe: &Recipe, seed: u64) -> CaveWorld {
    CaveWorld::generate(recipe, seed).unwrap()
}
