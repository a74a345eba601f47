//! Steps at the costly end of their settings, on the largest map.

use caves_layouts::LayoutRecipe;

use crate::timing::{job, least_millis};

const STEPS: [&str; 8] = [
    "Cellular(rounds: 64)",
    "Perlin(scale: 2, octaves: 8)",
    "Walk(floor_percent: 99.9)",
    "Bsp(min_leaf: 8, min_room: 1, corridor_width: 16)",
    "Rooms(count: 100000, min_size: 1, max_size: 1, gap: 1, loops: 1, corridor_width: 16)",
    "Rooms(count: 100000, min_size: 1, max_size: 256, gap: 1, loops: 1, corridor_width: 16)",
    "Tunnel(), Erode(rounds: 64)",
    "Cellular(fill: 0.7, rounds: 0), JoinRooms(width: 16)",
];

pub fn report() {
    println!("\n| steps at 4096² | seconds |\n|---|---|");
    for steps in STEPS {
        let recipe = LayoutRecipe::from_ron(format!("(size: (4096, 4096), steps: [{steps}])")).unwrap();
        let [millis] = least_millis(2, [job(|| recipe.generate(1).unwrap())]);
        println!("| `{steps}` | {:.1} |", millis / 1e3);
    }
}
