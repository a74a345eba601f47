//! The task that makes a cave ready to show.

use std::{
    collections::BTreeMap,
    future::ready,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use bevy::{platform::time::Instant, prelude::*, tasks::futures_lite::future::yield_now};
use caves_core::{CaveWorld, ChunkCoord, GridBox, SectorCoord};

use crate::{
    cave::{Background, CaveError, CaveView, Plan, Viewers, finish_in_background, for_each, is_endless},
    surface::{Subject, Surface},
};

/// What a new cave shows in its first frame, worked out along with it.
#[derive(Component)]
pub(crate) struct FirstView {
    pub chunks: Vec<ChunkCoord>,
    /// Empty if nothing draws them.
    #[cfg_attr(not(feature = "render"), expect(dead_code))]
    pub surfaces: BTreeMap<ChunkCoord, Option<Surface>>,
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
    task: Background<Result<Built, CaveError>>,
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
            task: Background::start(async move { build(open, audience, &shared).await }),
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
        self.task.result()
    }
}

/// Every cave that is ready has it, since it decides the entrance.
pub(crate) fn load_first_sector(world: &mut CaveWorld) {
    world.load_within(GridBox::sized(IVec3::ZERO, IVec3::ONE));
}

async fn build(
    open: impl FnOnce() -> Result<CaveWorld, CaveError>,
    audience: Audience,
    status: &Status,
) -> Result<Built, CaveError> {
    let started = Instant::now();
    let world = open()?;
    let is_streamed = is_endless(&world);
    let work = with_first_view(world, audience, status);
    // Allocators keep memory for the thread that first used it. So what streaming will replace is made on its threads.
    let (world, first_view) = if is_streamed { finish_in_background(work).await } else { work.await };
    Ok(Built { world, first_view, time: started.elapsed() })
}

async fn with_first_view(
    mut world: CaveWorld,
    Audience { viewers, view, wants_meshes }: Audience,
    status: &Status,
) -> (CaveWorld, FirstView) {
    let step = |share: usize, count: usize| {
        status.done.fetch_add(share / count, Relaxed);
        !status.cancelled.load(Relaxed)
    };
    if world.sector(SectorCoord::default()).is_none() {
        world
            .loader_by_stages(SectorCoord::default())
            .await
            .into_iter()
            .for_each(|first| world.insert(first));
    }
    step(200_000, 1);
    let Plan { sectors, chunks } = Plan::new(&world, &viewers.eyes(&world), [], &default());
    let loaded = for_each(&sectors, |&coord| {
        let load = step(400_000, sectors.len()).then(|| world.loader_by_stages(coord));
        async { load?.await.ok() }
    });
    for sector in loaded.await {
        world.insert(sector);
        yield_now().await;
    }
    world.reveal(usize::MAX);
    world.take_changes();
    let surfaces = for_each(&chunks, |&chunk| {
        let subject = Subject { world: &world, chunk, view, light: None };
        ready((step(400_000, chunks.len()) && wants_meshes).then(|| (chunk, subject.surface())))
    });
    let surfaces = surfaces.await.into_iter().collect();
    (world, FirstView { chunks, surfaces, view })
}
