//! Time for each cell, as the map grows. A level row means time in step with area.

use caves_layouts::{LayoutRecipe, steps::AnyStep};

use crate::timing::{Job, job, least_millis};

const SIDES: [u32; 5] = [256, 512, 1024, 2048, 4096];
const LAYOUTS: [&str; 8] = ["cellular", "von_neumann", "perlin", "walk", "tunnel", "bsp", "rooms", "hybrid"];

fn resized(name: &str, side: u32) -> LayoutRecipe {
    let path = format!("{}/../../assets/layouts/{name}.layout.ron", env!("CARGO_MANIFEST_DIR"));
    let mut recipe = LayoutRecipe::from_ron(std::fs::read(path).unwrap()).unwrap();
    for step in &mut recipe.steps {
        if let AnyStep::Rooms(rooms) = step {
            rooms.count = rooms.count * side * side / recipe.size.element_product();
        }
    }
    LayoutRecipe { size: [side, side].into(), ..recipe }
}

fn row(name: &str, work: impl Fn(u32) -> Job<'static>) {
    let millis = least_millis(7, SIDES.map(work));
    let cells = SIDES
        .iter()
        .zip(millis)
        .map(|(side, millis)| format!(" {:.1} |", millis * 1e6 / f64::from(side * side)));
    println!("| {name} |{}", cells.collect::<String>());
}

pub fn report() {
    println!("\n| ns a cell |{}", SIDES.map(|side| format!(" {side}² |")).concat());
    println!("|---|{}", "---|".repeat(SIDES.len()));
    for name in LAYOUTS {
        row(name, |side| {
            let recipe = resized(name, side);
            job(move || recipe.generate(1).unwrap())
        });
    }
}
