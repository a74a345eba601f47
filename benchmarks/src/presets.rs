//! Seed to meshes for every preset, for each triangle, against `bench`.

use caves_core::{CaveWorld, Mission, Recipe, View};

use crate::{
    caves::{asset, fresh_seed, preset},
    report::{Report, cell},
    timing::{least, once},
};

const SEEDS: u64 = 5;

/// The `mission` preset, with a hundred rooms and ten locks over four levels.
fn hundred_rooms() -> Recipe {
    let recipe = preset("mission");
    let (levels, small) = ([&recipe.levels[..]; 2].concat(), recipe.mission.clone().expect("it has one"));
    let mission = Mission { rooms: 100, loops: 8, dead_ends: 15, secrets: 8, locks: 10, ..small };
    Recipe { sector_chunks: [11, 1, 11].into(), mission: Some(mission), levels, ..recipe }
}

#[derive(Default)]
struct Totals {
    millis: f64,
    triangles: usize,
    /// Of the attempts that were kept.
    stages: Vec<(String, f64)>,
}

impl Totals {
    fn add(&mut self, recipe: &Recipe, seed: u64) {
        let make = || {
            let cave = CaveWorld::generate(recipe, seed).expect("it is valid");
            (cave.meshes(View::Everything), cave)
        };
        self.millis += least(3, || once(make));
        let (meshes, cave) = make();
        self.triangles += meshes.iter().map(|(_, mesh)| mesh.indices.len() / 3).sum::<usize>();
        for sector in cave.sectors() {
            self.stages.resize(sector.survey().times.len(), Default::default());
            for (total, stage) in self.stages.iter_mut().zip(&sector.survey().times) {
                *total = (stage.name.clone(), total.1 + stage.time.as_secs_f64() * 1000.0);
            }
        }
    }

    fn per_triangle(&self) -> f64 {
        self.millis / self.triangles as f64
    }
}

pub fn run(report: &mut Report) {
    let files = std::fs::read_dir(asset("caves")).expect("the presets are there").flatten();
    let mut names: Vec<String> =
        files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".cave.ron")?.into())).collect();
    names.sort();
    let presets = names.iter().filter(|name| *name != "bench").map(|name| (name.as_str(), preset(name)));
    let (bench, first) = (preset("bench"), fresh_seed());
    for (name, recipe) in [("default", Recipe::default())]
        .into_iter()
        .chain(presets)
        .chain([("100 rooms, 10 locks", hundred_rooms())])
    {
        let (mut own, mut base) = (Totals::default(), Totals::default());
        for seed in first..first + SEEDS {
            own.add(&recipe, seed);
            base.add(&bench, seed);
        }
        own.stages.sort_by(|a, b| b.1.total_cmp(&a.1));
        let slowest =
            own.stages.iter().take(4).map(|(name, millis)| format!("{name} {:.1}", millis / SEEDS as f64));
        let cells = [
            cell("ms", own.millis / SEEDS as f64),
            cell("thousand triangles", own.triangles as f64 / SEEDS as f64 / 1000.0),
            cell("against bench", own.per_triangle() / base.per_triangle()),
            cell("slowest stages", slowest.collect::<Vec<_>>().join(", ").as_str()),
        ];
        report.row("seed to meshes", name, cells);
    }
}
