//! Every feature of the library, on small, usual, large and awkward caves.

use caves_core::{
    Anchor, Brush, CaveWorld, Generator, Level, Pipeline, Recipe, SectorCoord, Seed, Threshold, View,
    glam::Vec3,
    navigate::{Agent, Budget},
    save::Form,
};

use crate::{
    caves::{bench_recipe, fresh_seed, preset, small_recipe},
    mining,
    report::{Cell, Report, cell},
    timing::{least, once},
};

fn bench_with(change: impl FnOnce(&mut Level)) -> Recipe {
    let mut recipe = bench_recipe([8, 4, 8]);
    change(&mut recipe.levels[0]);
    recipe
}

fn many_anchors(level: &mut Level) {
    let mut rng = Seed(fresh_seed()).rng();
    let mut place = || Vec3::new(rng.between(6.0, 122.0), rng.between(-58.0, -6.0), rng.between(6.0, 122.0));
    level.anchors =
        Some((0..200).map(|n| Anchor { open: n == 0, ..Anchor::new(n.to_string(), place(), 2.0) }).collect());
    level.links = Some((0..149).map(|n| (n.to_string(), (n + 1).to_string())).collect());
    level.volume_percent = (14.0, 20.0);
}

pub fn run(report: &mut Report) {
    let fine = Recipe { voxel_size: 0.25, sector_chunks: [8, 4, 8].into(), ..Recipe::default() };
    let mut caves = vec![
        ("32 m", small_recipe()),
        ("default", Recipe::default()),
        ("default, 0.25 m voxels", fine),
        ("bench", bench_recipe([8, 4, 8])),
        ("bench × 10", bench_recipe([20, 8, 16])),
        ("bench, 1 octave", bench_with(|level| level.caverns.octaves = 1)),
        ("bench, 6 octaves", bench_with(|level| level.caverns.octaves = 6)),
        ("bench, 60 % air", bench_with(|level| level.volume_percent = (55.0, 65.0))),
        ("bench, 200 anchors", bench_with(many_anchors)),
        ("bench, 5 attempts", bench_with(|level| level.caverns.threshold = Threshold::Fixed(0.2))),
    ];
    caves.extend(["mine", "endless"].map(|name| (name, preset(name))));
    for (name, recipe) in &caves {
        report.row("ms", name, measure(recipe, fresh_seed()));
    }
    mining::run(report);
}

fn measure(recipe: &Recipe, seed: u64) -> Vec<Cell> {
    let generator = Generator::new(recipe, seed).expect("it is valid");
    let cave = CaveWorld::generate(recipe, seed).expect("it is valid");
    let first = cave.sector(SectorCoord::default()).expect("it is loaded");
    let start = cave.entrance().expect("it has an entrance");
    let goal = first
        .survey()
        .routes
        .iter()
        .filter_map(|route| route.points.last())
        .take(2)
        .last()
        .copied()
        .unwrap_or(start);
    let floor = cave.raycast(start, Vec3::NEG_Y, 200.0).expect("it has a floor").position;
    let sealed = first
        .regions()
        .filter(|region| !region.open)
        .max_by_key(|region| region.samples)
        .map_or(floor, |region| region.point);
    let mut rng = Seed(seed).rng();
    let headings: Vec<Vec3> =
        (0..1000).map(|_| Vec3::new(rng.unit(), rng.unit(), rng.unit()) - 0.5).collect();
    let (meshes, saved) = (cave.meshes(View::Everything), cave.to_bytes(Form::Durable));

    let time = |work: &dyn Fn()| least(3, || once(work));
    let edit = |brush: Brush| {
        least(3, || {
            let mut cave = cave.clone();
            once(|| cave.dig(brush))
        })
    };
    let times = [
        ("generate", time(&|| _ = CaveWorld::generate(recipe, seed))),
        ("mesh", time(&|| _ = cave.meshes(View::Everything))),
        (
            "shade",
            time(&|| {
                meshes
                    .iter()
                    .for_each(|(chunk, mesh)| _ = std::hint::black_box(cave.ambient_light(*chunk, mesh)))
            }),
        ),
        ("dig 1.5 m", edit(Brush::sphere(floor, 1.5))),
        ("dig 10 m", edit(Brush::sphere(floor, 10.0))),
        ("open", edit(Brush::sphere(sealed, 1.5))),
        (
            "1,000 rays",
            time(&|| {
                headings
                    .iter()
                    .for_each(|&heading| _ = std::hint::black_box(cave.raycast(start, heading, 100.0)))
            }),
        ),
        ("path", time(&|| _ = cave.find_path(start, goal, &Agent::Flyer { radius: 0.3 }, Budget::default()))),
        ("sight", time(&|| _ = cave.chunks_in_sight(start, |_| true))),
        ("slice", time(&|| _ = cave.slice(start.y))),
        ("save", time(&|| _ = cave.to_bytes(Form::Durable))),
        ("load", time(&|| _ = CaveWorld::from_bytes(&saved, Pipeline::default()))),
    ];
    let again = generator.sector(SectorCoord::default()).expect("it exists");
    let slowest = again.survey().times.iter().max_by_key(|stage| stage.time).expect("stages ran");
    let slowest =
        [cell("slowest stage", slowest.name.as_str()), cell("its time", slowest.time.as_secs_f64() * 1000.0)];
    times.into_iter().map(|(name, millis)| cell(name, millis)).chain(slowest).collect()
}
