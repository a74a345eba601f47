//! Layouts: the time for each cell as the map grows, and the costliest settings on the largest map.

use caves_layouts::{LayoutRecipe, steps::AnyStep};

use crate::{
    caves::asset,
    report::{Report, cell},
    timing::{job, least_in_turns},
};

const SIDES: [u32; 5] = [256, 512, 1024, 2048, 4096];
const LAYOUTS: [&str; 8] = ["cellular", "von_neumann", "perlin", "walk", "tunnel", "bsp", "rooms", "hybrid"];
const COSTLY_STEPS: [&str; 8] = [
    "Cellular(rounds: 64)",
    "Perlin(scale: 2, octaves: 8)",
    "Walk(floor_percent: 99.9)",
    "Bsp(min_leaf: 8, min_room: 1, corridor_width: 16)",
    "Rooms(count: 100000, min_size: 1, max_size: 1, gap: 1, loops: 1, corridor_width: 16)",
    "Rooms(count: 100000, min_size: 1, max_size: 256, gap: 1, loops: 1, corridor_width: 16)",
    "Tunnel(), Erode(rounds: 64)",
    "Cellular(fill: 0.7, rounds: 0), JoinRooms(width: 16)",
];

fn resized(name: &str, side: u32) -> LayoutRecipe {
    let path = asset(&format!("layouts/{name}.layout.ron"));
    let mut recipe = LayoutRecipe::from_ron(std::fs::read(path).unwrap()).unwrap();
    for step in &mut recipe.steps {
        if let AnyStep::Rooms(rooms) = step {
            rooms.count = rooms.count * side * side / recipe.size.element_product();
        }
    }
    LayoutRecipe { size: [side, side].into(), ..recipe }
}

pub fn run(report: &mut Report) {
    for name in LAYOUTS {
        let jobs =
            SIDES.map(|side| resized(name, side)).map(|recipe| job(move || recipe.generate(1).unwrap()));
        let times = SIDES.into_iter().zip(least_in_turns(7, jobs));
        let cells =
            times.map(|(side, millis)| cell(format!("{side}²"), millis * 1e6 / f64::from(side * side)));
        report.row("ns a cell", name, cells);
    }
    for steps in COSTLY_STEPS {
        let recipe = LayoutRecipe::from_ron(format!("(size: (4096, 4096), steps: [{steps}])")).unwrap();
        let [millis] = least_in_turns(2, [job(|| recipe.generate(1).unwrap())]);
        report.row("steps at 4096²", steps, [cell("seconds", millis / 1e3)]);
    }
}
