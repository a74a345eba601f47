//! The task that makes a cave ready to show.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use bevy::{
    platform::time::Instant,
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, TaskPool, futures::check_ready},
};
use caves_core::{CaveWorld, ChunkCoord, GridBox, Sector};
use rayon::prelude::*;

use crate::cave::{CaveError, CaveView, Plan, Surface, Viewers};

/// What a new cave shows in its first frame, worked out along with it.
#[derive(Component)]
pub(crate) struct FirstView {
    pub chunks: Vec<ChunkCoord>,
    /// Empty if nothing draws them.
    #[cfg_attr(not(feature = "render"), expect(dead_code))]
    pub surfaces: BTreeMap<ChunkCoord, Surface>,
    /// What the surfaces were made for.
    pub view: CaveView,
}

pub(super) struct Built {
    pub world: CaveWorld,
    pub first_view: FirstView,
    pub time: Duration,
}

/// Who will see the cave, and how.
pub(super) struct Audience {
    pub viewers: Viewers,
    pub view: CaveView,
    pub wants_meshes: bool,
}

pub(super) struct Job {
    task: Task<Result<Built, CaveError>>,
    status: Arc<Status>,
    started: Instant,
}

#[derive(Default)]
struct Status {
    cancelled: AtomicBool,
    /// In millionths.
    done: AtomicUsize,
}

impl Drop for Job {
    /// Dropping a task does not stop work that is already running.
    fn drop(&mut self) {
        self.status.cancelled.store(true, Relaxed);
    }
}

impl Job {
    pub fn start(
        open: impl FnOnce() -> Result<CaveWorld, CaveError> + Send + 'static,
        audience: Audience,
    ) -> Self {
        let status = Arc::<Status>::default();
        let shared = status.clone();
        Self {
            task: pool().spawn(async move { build(open, audience, &shared) }),
            status,
            started: Instant::now(),
        }
    }

    pub fn age(&self) -> Duration {
        self.started.elapsed()
    }

    /// Short of 1, which is for a cave that is there.
    pub fn fraction(&self) -> f32 {
        self.status.done.load(Relaxed) as f32 * 0.99e-6
    }

    pub fn result(&mut self) -> Option<Result<Built, CaveError>> {
        check_ready(&mut self.task)
    }
}

/// Bevy's pool has few threads, so tasks only wait there while rayon does the heavy work.
pub(crate) fn pool() -> &'static AsyncComputeTaskPool {
    AsyncComputeTaskPool::get_or_init(TaskPool::default)
}

/// Every cave that is ready has it, since it decides the entrance.
pub(crate) fn load_first_sector(world: &mut CaveWorld) {
    world.load_within(GridBox::sized(IVec3::ZERO, IVec3::ONE));
}

fn build(
    open: impl FnOnce() -> Result<CaveWorld, CaveError>,
    Audience { viewers, view, wants_meshes }: Audience,
    status: &Status,
) -> Result<Built, CaveError> {
    let started = Instant::now();
    let mut world = open()?;
    let step = |share: usize, count: usize| {
        status.done.fetch_add(share / count, Relaxed);
        !status.cancelled.load(Relaxed)
    };
    load_first_sector(&mut world);
    step(200_000, 1);
    let Plan { sectors, chunks } = Plan::new(&world, &viewers.eyes(&world), [], &default());
    let loaders: Vec<_> = sectors.iter().map(|&coord| world.loader(coord)).collect();
    let loaders = loaders.into_par_iter().filter(|_| step(400_000, sectors.len()));
    let sectors: Vec<Sector> = loaders.filter_map(|load| load().ok()).collect();
    sectors.into_iter().for_each(|sector| world.insert(sector));
    world.reveal(usize::MAX);
    world.take_changes();
    let to_mesh = chunks.par_iter().filter(|_| step(400_000, chunks.len()) && wants_meshes);
    let surfaces = to_mesh.map(|&chunk| (chunk, Surface::new(&world, chunk, view))).collect();
    Ok(Built { world, first_view: FirstView { chunks, surfaces, view }, time: started.elapsed() })
}
