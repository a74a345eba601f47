//! A path from the default cave's entrance to its exit, against generating that cave.

use caves_core::{
    Placement,
    navigate::{Agent, Budget},
};

use crate::trial::{SEEDS, ends, generate, millis, recipe, spread};

const RUNS: usize = 15;

pub fn report() {
    let (free, walkable) = (recipe(false), recipe(true));
    let seeds = (0..SEEDS).map(|seed| {
        let cave = generate(&walkable, seed);
        let [from, to] = ends(&cave);
        let made = |recipe| millis(RUNS, || (), |()| generate(recipe, seed));
        let path = |agent| {
            millis(
                RUNS,
                || (),
                |()| cave.find_path(from, to, &agent, Budget::default()).expect("they are linked"),
            )
        };
        let spots = millis(RUNS, || (), |()| cave.find_spots(&Placement::default(), 20, seed));
        [made(&free), made(&walkable), path(Agent::default()), path(Agent::Flyer { radius: 0.3 }), spots]
    });
    let seeds: Vec<[f64; 5]> = seeds.collect();
    println!("| over {SEEDS} seeds | least | median | greatest |\n|---|---|---|---|");
    let names = ["generate", "generate, walkable", "walker's path", "flyer's path", "20 spots"];
    for (n, name) in names.into_iter().enumerate() {
        println!("| {name}, ms | {} |", spread(seeds.iter().map(|times| times[n])));
    }
    for n in [2, 3] {
        println!("| {} ÷ generating | {} |", names[n], spread(seeds.iter().map(|times| times[n] / times[1])));
    }
}
