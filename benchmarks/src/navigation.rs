//! Paths across the default cave, against generating that cave, and straight after a dig.

use std::hint::black_box;

use caves_core::{
    Brush, CaveWorld, Placement, Recipe,
    glam::Vec3,
    navigate::{Agent, Budget},
};

use crate::{
    report::{Report, spread},
    timing::least_prepared,
};

pub const SEEDS: u64 = 20;
pub const TITLE: &str = "over 20 seeds";
/// The length of each path after a dig, in metres: a small navmesh tile, a chunk, and the level.
pub const WIDTHS: [f32; 3] = [8.0, 16.0, 64.0];
const RUNS: usize = 15;

fn recipe(walkable: bool) -> Recipe {
    let mut recipe = Recipe::default();
    recipe.levels[0].walkable = walkable;
    recipe
}

fn generate(recipe: &Recipe, seed: u64) -> CaveWorld {
    CaveWorld::generate(recipe, seed).expect("the default recipe is valid")
}

/// The entrance and the exit.
fn ends(cave: &CaveWorld) -> [Vec3; 2] {
    ["entrance", "exit"]
        .map(|name| cave.anchors().find(|anchor| anchor.name == name).expect("it is a default").position)
}

pub fn run(report: &mut Report) {
    against_generation(report);
    let digs: Vec<_> = (0..SEEDS).map(|seed| Dig::new(seed).millis()).collect();
    for (index, width) in WIDTHS.into_iter().enumerate() {
        report.row(
            TITLE,
            format!("dig and a path across {width} m, ms"),
            spread(digs.iter().map(|dig| dig[index])),
        );
    }
}

fn against_generation(report: &mut Report) {
    let (free, walkable) = (recipe(false), recipe(true));
    let millis = |work: &dyn Fn()| least_prepared(RUNS, || (), |()| work());
    let seeds = (0..SEEDS).map(|seed| {
        let cave = generate(&walkable, seed);
        let [from, to] = ends(&cave);
        let made = |recipe| millis(&|| _ = black_box(generate(recipe, seed)));
        let path = |agent| {
            millis(&|| {
                _ = black_box(cave.find_path(from, to, &agent, Budget::default()).expect("they are linked"))
            })
        };
        let spots = millis(&|| _ = black_box(cave.find_spots(&Placement::default(), 20, seed)));
        [made(&free), made(&walkable), path(Agent::default()), path(Agent::Flyer { radius: 0.3 }), spots]
    });
    let seeds: Vec<[f64; 5]> = seeds.collect();
    let names = ["generate", "generate, walkable", "walker's path", "flyer's path", "20 spots"];
    for (n, name) in names.into_iter().enumerate() {
        report.row(TITLE, format!("{name}, ms"), spread(seeds.iter().map(|times| times[n])));
    }
    for n in [2, 3] {
        report.row(
            TITLE,
            format!("{} ÷ generating", names[n]),
            spread(seeds.iter().map(|times| times[n] / times[1])),
        );
    }
}

/// A dig halfway from the entrance to the exit, and the paths that pass it.
pub struct Dig {
    pub cave: CaveWorld,
    /// On the floor.
    pub place: Vec3,
    /// The two ends of a path for each of [`WIDTHS`].
    paths: [[Vec3; 2]; 3],
}

impl Dig {
    pub fn new(seed: u64) -> Self {
        let cave = generate(&recipe(true), seed);
        let [from, to] = ends(&cave);
        let path = cave.find_path(from, to, &Agent::default(), Budget::default()).expect("they are linked");
        let at = |metres: f32| path.point_at(path.length() / 2.0 + metres).expect("a path has points");
        Self { cave, place: at(0.0), paths: [[at(-4.0), at(4.0)], [at(-8.0), at(8.0)], [from, to]] }
    }

    pub fn brush(&self) -> Brush {
        Brush::sphere(self.place + Vec3::Y * 0.7, 1.5)
    }

    /// From the dig to each path that knows of it.
    pub fn millis(&self) -> [f64; 3] {
        self.paths.map(|[from, to]| {
            let dig_and_search = |cave: &mut CaveWorld| {
                cave.dig(self.brush()).expect("the brush is valid");
                cave.find_path(from, to, &Agent::default(), Budget::default())
                    .expect("the dig leaves the floor")
            };
            least_prepared(RUNS, || self.cave.clone(), dig_and_search)
        })
    }
}
