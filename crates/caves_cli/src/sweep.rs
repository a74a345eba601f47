//! `caves sweep`.

use std::{fmt, ops::Range, path::PathBuf, sync::Mutex, time::Instant};

use anyhow::{Context, Result, ensure};
use caves_core::{CaveWorld, Generator, Sector, Unmet};
use serde::Serialize;

use crate::{files, progress, report::millis};

const MAX_SEEDS: u64 = 1_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .cave.ron file [default: the built-in recipe]
    recipe: Option<PathBuf>,
    /// From A up to, but not including, B: at most a million
    #[arg(long, value_name = "A..B", default_value = "0..100", value_parser = parse_seeds)]
    seeds: Range<u64>,
    /// Print every seed's result, as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Sweep {
    seeds: Vec<Entry>,
}

/// One seed, by the worst of its sectors.
#[derive(Serialize)]
struct Entry {
    seed: String,
    attempts: u32,
    volume_percent: f32,
    unmet: Vec<Unmet>,
    millis: f64,
}

pub fn parse_seeds(text: &str) -> Result<Range<u64>> {
    let (first, end) = text.split_once("..").context("two numbers are needed, with two dots between")?;
    let seeds = first.trim().parse()?..end.trim().parse()?;
    ensure!(!seeds.is_empty(), "B must be greater than A");
    ensure!(seeds.end - seeds.start <= MAX_SEEDS, "the limit is {MAX_SEEDS} seeds");
    Ok(seeds)
}

/// Says whether every seed met every check.
pub fn run(arguments: Arguments) -> Result<bool> {
    let generator = Generator::new(&files::read_recipe(arguments.recipe.as_deref())?, 0)?;
    let sweep = Sweep { seeds: try_seeds(&generator, arguments.seeds)? };
    files::print(&if arguments.json { serde_json::to_string(&sweep)? + "\n" } else { sweep.to_string() })?;
    Ok(sweep.seeds.iter().all(|entry| entry.unmet.is_empty()))
}

/// Each thread takes whole seeds, in a pool of its own so that a seed's time holds no other's work.
fn try_seeds(generator: &Generator, seeds: Range<u64>) -> Result<Vec<Entry>> {
    let bar = progress::bar((seeds.end - seeds.start) as usize, "seeds");
    let seeds = Mutex::new(seeds);
    let next = || seeds.lock().ok()?.next();
    let done = rayon::broadcast(|_| {
        let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
        let entries =
            std::iter::from_fn(next).map(|seed| (seed, try_seed(generator, seed))).inspect(|_| bar.inc(1));
        anyhow::Ok(alone.install(|| entries.collect::<Vec<_>>()))
    });
    let mut entries: Vec<_> = done.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    entries.sort_unstable_by_key(|(seed, _)| *seed);
    Ok(entries.into_iter().map(|(_, entry)| entry).collect())
}

fn try_seed(generator: &Generator, seed: u64) -> Entry {
    let started = Instant::now();
    let mut cave = CaveWorld::new(generator.clone().with_seed(seed));
    cave.load_within(generator.level_sectors());
    let millis = millis(started.elapsed());
    // How far a sector's volume is from the middle of its range, in widths of that range.
    let stray = |sector: &Sector| {
        let (least, most) = generator.recipe().level_of(sector.coord()).volume_percent;
        (sector.survey().volume_percent - least.midpoint(most)).abs() / (most - least).max(1e-3)
    };
    let worst = cave.sectors().max_by(|a, b| stray(a).total_cmp(&stray(b))).expect("a cave has a level");
    Entry {
        seed: seed.to_string(),
        attempts: cave.sectors().map(|sector| sector.survey().attempts).fold(0, u32::max),
        volume_percent: worst.survey().volume_percent,
        unmet: cave.sectors().flat_map(|sector| sector.survey().unmet.clone()).collect(),
        millis,
    }
}

impl fmt::Display for Sweep {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = &self.seeds;
        for entry in entries {
            entry.unmet.iter().try_for_each(|unmet| writeln!(out, "seed {}: {unmet}", entry.seed))?;
        }
        let passed = entries.iter().filter(|entry| entry.unmet.is_empty());
        let (count, at_once) = (passed.clone().count(), passed.filter(|entry| entry.attempts == 1).count());
        let volumes = entries.iter().map(|entry| entry.volume_percent);
        let (least, most) = (volumes.clone().fold(f32::MAX, f32::min), volumes.fold(0.0, f32::max));
        let mean = entries.iter().map(|entry| entry.millis).sum::<f64>() / entries.len() as f64;
        writeln!(out, "{count} of {} seeds meet every check, {at_once} on the first attempt", entries.len())?;
        writeln!(out, "{least:.1} to {most:.1} % air, {mean:.1} ms a seed on one thread")
    }
}
