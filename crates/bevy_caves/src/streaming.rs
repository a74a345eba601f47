//! Which sectors and chunks are wanted, and loading those sectors off the frame.

use std::{collections::BTreeSet, sync::LazyLock};

use bevy::{
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use caves_core::{CHUNK_SIZE, CaveWorld, ChunkCoord, Extent, GridBox, OutsideCave, Sector, SectorCoord};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{
    CaveProgress, LoadedCave,
    chunks::Shown,
    generation::{Generation, pool},
    viewer::{Eye, Viewers},
};

// Distances are in chunks. Each thing goes further out than it comes, so that nothing flickers at the edge.
/// How far a viewer moves before the plan is made again.
const REPLAN: f32 = 0.125;
/// How far beyond a viewer's radius a chunk is hidden.
const HIDE: f32 = 0.5;
/// How far beyond it a sector is loaded. A chunk's mesh and shade read into the next chunks.
const LOAD: f32 = 0.25;
/// How far beyond it a sector is unloaded.
const UNLOAD: f32 = 1.5;
/// Sectors in the making at once. Few, so that the nearest are never queued behind the furthest.
const IN_FLIGHT: usize = 4;

/// Sectors to unload in a frame.
const UNLOADS: usize = 2;

/// Sectors that are wanted whatever the viewers do.
#[derive(Component, Default)]
pub(crate) struct Requests {
    pub levels: BTreeSet<SectorCoord>,
    pub near_bodies: BTreeSet<SectorCoord>,
}

/// What is wanted and not there, nearest first.
#[derive(Default)]
pub(crate) struct Plan {
    pub sectors: Vec<SectorCoord>,
    pub chunks: Vec<ChunkCoord>,
}

#[derive(Component, Default)]
pub(crate) struct Streaming {
    pub plan: Plan,
    /// What the plan was made for: the eyes, and how many sectors were loaded.
    planned: (Vec<Eye>, usize),
    tasks: Vec<(SectorCoord, Task<Result<Sector, OutsideCave>>)>,
    /// Whether a sector was joined on in this frame, which costs as much as a few chunks.
    pub has_grown: bool,
    /// Whether sectors that are no longer wanted are still loaded.
    has_strays: bool,
    /// The most that has been missing since nothing was.
    backlog: usize,
}

/// Runs `work` on half the cores. On all of them, it would push the frame off its own.
fn in_background<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
        ThreadPoolBuilder::new().num_threads((rayon::current_num_threads() / 2).max(1)).build().ok()
    });
    match &*POOL {
        Some(pool) => pool.install(work),
        // The platform has no threads.
        None => work(),
    }
}

fn is_endless(world: &CaveWorld) -> bool {
    world.generator().recipe().extent == Extent::Endless
}

/// How far outside every eye a box of samples lies, in chunks.
fn gap(world: &CaveWorld, eyes: &[Eye], samples: GridBox) -> f32 {
    let nearest = eyes.iter().map(|eye| eye.gap(world.grid(), samples)).fold(f32::MAX, f32::min);
    nearest / (CHUNK_SIZE as f32 * world.grid().voxel_size)
}

fn sector_gap(world: &CaveWorld, eyes: &[Eye], sector: SectorCoord) -> f32 {
    gap(world, eyes, world.grid().samples_of(sector).grown(CHUNK_SIZE))
}

/// Whether `chunk` can be meshed for good, with no neighbour still to come and change it.
pub(crate) fn can_show(world: &CaveWorld, chunk: ChunkCoord) -> bool {
    let reach = if is_endless(world) { 1 } else { 0 };
    let sectors =
        world.grid().sectors_over(chunk.samples().grown(reach)).overlap(world.generator().sectors());
    sectors.iter().all(|coord| world.sector(SectorCoord(coord)).is_some())
}

impl Plan {
    pub fn new(
        world: &CaveWorld,
        eyes: &[Eye],
        requests: impl IntoIterator<Item = SectorCoord>,
        is_shown: impl Fn(ChunkCoord) -> bool,
    ) -> Self {
        let (grid, exists) = (world.grid(), world.generator().sectors());
        let around = |eye: &Eye| grid.samples_around(eye.position - eye.radius, eye.position + eye.radius);
        let near = eyes
            .iter()
            .flat_map(|eye| grid.sectors_over(around(eye).grown(2 * CHUNK_SIZE)).overlap(exists).iter());
        let near = near.map(SectorCoord).filter(|&sector| sector_gap(world, eyes, sector) <= LOAD);
        let sectors: BTreeSet<_> = near.chain(requests).filter(|sector| exists.contains(sector.0)).collect();
        let chunks: BTreeSet<ChunkCoord> = if is_endless(world) {
            let near = eyes.iter().flat_map(|eye| around(eye).chunks()).filter(|&chunk| !is_shown(chunk));
            near.filter(|&chunk| {
                exists.contains(grid.sector_of(chunk).0) && gap(world, eyes, chunk.samples()) <= 0.0
            })
            .collect()
        } else {
            let levels = sectors.iter().copied().chain(world.sectors().map(Sector::coord));
            levels
                .flat_map(|sector| grid.samples_of(sector).chunks())
                .filter(|&chunk| !is_shown(chunk))
                .collect()
        };
        let mut plan = Self {
            sectors: sectors.into_iter().filter(|&sector| world.sector(sector).is_none()).collect(),
            chunks: chunks.into_iter().collect(),
        };
        let points: Vec<Eye> = eyes.iter().map(|&eye| Eye { radius: 0.0, ..eye }).collect();
        plan.sectors.sort_by_cached_key(|&sector| gap(world, &points, grid.samples_of(sector)).to_bits());
        plan.chunks.sort_by_cached_key(|chunk| gap(world, &points, chunk.samples()).to_bits());
        plan
    }
}

pub(crate) fn stream(
    mut commands: Commands,
    mut caves: Query<(
        &mut LoadedCave,
        &mut Streaming,
        &mut Shown,
        &mut CaveProgress,
        Ref<Requests>,
        &Viewers,
        &Generation,
    )>,
) {
    for (mut cave, mut streaming, mut shown, mut progress, requests, viewers, generation) in &mut caves {
        let streaming = &mut *streaming;
        // One a frame: joining a sector to its neighbours is the costliest thing done here.
        let finished =
            streaming.tasks.iter_mut().enumerate().find_map(|(n, (_, task))| Some((n, check_ready(task)?)));
        streaming.has_grown = finished.is_some();
        if let Some((index, sector)) = finished {
            drop(streaming.tasks.remove(index));
            if let Ok(sector) = sector {
                sector.survey().unmet.iter().for_each(|unmet| warn!("sector {}: {unmet}", sector.coord()));
                cave.world.insert(sector);
            }
        }

        let (eyes, (before, loaded)) = (viewers.eyes(&cave), &streaming.planned);
        let step = REPLAN * CHUNK_SIZE as f32 * cave.grid().voxel_size;
        let moved = |(a, b): (&Eye, &Eye)| a.radius != b.radius || a.position.distance(b.position) > step;
        if requests.is_changed()
            || streaming.has_strays
            || *loaded != cave.sectors().len()
            || eyes.len() != before.len()
            || eyes.iter().zip(before).any(moved)
        {
            if is_endless(&cave) {
                shown.hide_where(&mut commands, |chunk| gap(&cave, &eyes, chunk.samples()) > HIDE);
                // The first sector knows where the entrance is.
                let is_held =
                    |sector| sector == SectorCoord::default() || requests.near_bodies.contains(&sector);
                let far = cave
                    .sectors()
                    .map(Sector::coord)
                    .filter(|&sector| !is_held(sector) && sector_gap(&cave, &eyes, sector) > UNLOAD);
                let far: Vec<_> = far.collect();
                // Freeing a sector is slow too. A row of them falls behind at once, and goes over a few frames.
                streaming.has_strays = far.len() > UNLOADS;
                far.into_iter().take(UNLOADS).for_each(|sector| cave.world.unload(sector));
            }
            let levels = requests.levels.iter().filter(|_| !is_endless(&cave));
            streaming.plan = Plan::new(&cave, &eyes, levels.chain(&requests.near_bodies).copied(), |chunk| {
                shown.has(chunk)
            });
            streaming.planned = (eyes, cave.sectors().len());
            streaming.tasks.retain(|(sector, _)| streaming.plan.sectors.contains(sector));
        }

        for &sector in streaming.plan.sectors.iter().take(IN_FLIGHT) {
            if streaming.tasks.len() < IN_FLIGHT && streaming.tasks.iter().all(|task| task.0 != sector) {
                let load = cave.loader(sector);
                streaming.tasks.push((sector, pool().spawn(async move { in_background(load) })));
            }
        }
        let missing = streaming.plan.sectors.len() + streaming.plan.chunks.len();
        streaming.backlog = if missing == 0 { 0 } else { streaming.backlog.max(missing) };
        let fraction = 1.0 - missing as f32 / streaming.backlog.max(1) as f32;
        if !generation.is_busy() && progress.fraction != fraction {
            progress.fraction = fraction;
        }
    }
}
