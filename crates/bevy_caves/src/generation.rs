//! Making a cave off the frame, and swapping it in.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use bevy::{
    asset::LoadState,
    platform::{cell::SyncCell, time::Instant},
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, TaskPool, futures::check_ready},
};
use caves_core::{CaveWorld, ChunkCoord, Generator, GridBox, Pipeline, Recipe, Sector};
use rayon::prelude::*;

use crate::{
    Cave, CaveFailed, CaveProgress, CaveReady, CaveRecipe, CaveView, LoadedCave, RecipeAsset,
    chunks::{MakeMeshes, Shown, Surface},
    loaded::{CavePart, Frame},
    streaming::{Plan, Streaming},
    viewer::Viewers,
};

/// A recipe that changes every frame, as under a slider, would never be shown if all stale work were
/// cancelled. So work this young runs on, and is shown on the way with no [`CaveReady`].
const PREVIEW_TIME: Duration = Duration::from_millis(150);

/// What a cave is made from.
#[derive(Clone)]
struct Order {
    seed: u64,
    recipe: Recipe,
    pipeline: Option<Arc<Pipeline>>,
}

impl Order {
    fn is(&self, cave: &Cave, recipe: &Recipe) -> bool {
        let address = |pipeline: &Option<Arc<Pipeline>>| pipeline.as_ref().map(Arc::as_ptr);
        self.seed == cave.seed && self.recipe == *recipe && address(&self.pipeline) == address(&cave.pipeline)
    }
}

/// Gives a cave that already exists somewhere, such as in a save, the pipeline to go on with.
pub(crate) type Source = Box<dyn FnOnce(Pipeline) -> Result<CaveWorld, String> + Send>;

#[derive(Component, Default)]
pub(crate) struct Generation {
    shown: Option<Order>,
    job: Option<Job>,
    replacement: Option<SyncCell<Source>>,
    /// The file is not loaded yet.
    waiting: bool,
    unannounced: bool,
}

struct Job {
    /// `None` for a [`Source`], whose cave decides the seed and the recipe.
    order: Option<Order>,
    task: Task<Result<Built, String>>,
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

struct Built {
    world: CaveWorld,
    chunks: BTreeMap<ChunkCoord, Option<Surface>>,
    view: CaveView,
    time: Duration,
}

impl Generation {
    pub fn is_busy(&self) -> bool {
        self.waiting || self.job.is_some() || self.replacement.is_some()
    }

    pub fn replace(&mut self, source: Source) {
        self.replacement = Some(SyncCell::new(source));
    }

    pub fn restart(&mut self) {
        *self = Self::default();
    }

    /// The work that `cave` needs started now, if any, having dropped work that it no longer needs.
    fn next(
        &mut self,
        cave: &Cave,
        recipe: &Recipe,
        loaded: Option<&LoadedCave>,
    ) -> Result<Option<(Order, Source)>, String> {
        if let Some(job) = &self.job {
            let Some(order) = job.order.as_ref().filter(|order| !order.is(cave, recipe)) else {
                return Ok(None);
            };
            let tuning = self.shown.is_some() && order.seed == cave.seed;
            if tuning && job.started.elapsed() < PREVIEW_TIME {
                return Ok(None);
            }
            self.job = None;
        }
        if self.shown.as_ref().is_some_and(|shown| shown.is(cave, recipe)) {
            return Ok(None);
        }
        let mut generator = Generator::new(recipe, cave.seed).map_err(|error| error.to_string())?;
        if let Some(pipeline) = cave.pipeline.as_deref() {
            generator = generator.with_pipeline(pipeline.clone());
        } else if let Some(tuned) = loaded
            .map(|cave| cave.generator())
            .filter(|old| old.seed() == generator.seed() && old.recipe() != generator.recipe())
        {
            generator = generator.remembering(tuned);
        }
        let order = Order { seed: cave.seed, recipe: recipe.clone(), pipeline: cave.pipeline.clone() };
        Ok(Some((order, Box::new(|_| Ok(CaveWorld::new(generator))))))
    }
}

pub(crate) fn generate(
    mut commands: Commands,
    mut caves: Query<(
        Entity,
        &mut Cave,
        &mut Generation,
        &mut CaveProgress,
        &Viewers,
        &CaveView,
        Option<&LoadedCave>,
    )>,
    assets: Option<Res<Assets<RecipeAsset>>>,
    server: Option<Res<AssetServer>>,
    make_meshes: Option<Res<MakeMeshes>>,
    transforms: TransformHelper,
) {
    for (entity, mut cave, mut generation, mut progress, viewers, &view, loaded) in &mut caves {
        let generation = &mut *generation;
        let is_wanted = generation.replacement.is_none();
        let finished =
            generation.job.as_mut().filter(|_| is_wanted).and_then(|job| check_ready(&mut job.task));
        if let Some(result) = finished {
            let order = generation.job.take().and_then(|mut job| job.order.take());
            match result {
                Ok(built) if order.as_ref().is_none_or(|order| order.seed == cave.seed) => {
                    generation.shown =
                        Some(order.unwrap_or_else(|| adopt(&mut cave, &built.world, assets.as_deref())));
                    generation.unannounced = true;
                    progress.generation_time = built.time;
                    install(&mut commands, entity, built, Frame::of(entity, &transforms));
                }
                Ok(_) => {}
                Err(error) => commands.trigger(CaveFailed { entity, error }),
            }
        }

        let recipe = cave.recipe.get(assets.as_deref());
        let next = match (generation.replacement.take(), load_error(&cave.recipe, server.as_deref()), recipe)
        {
            (Some(source), ..) => Ok(Some((None, SyncCell::to_inner(source)))),
            (None, Some(error), _) => Err(error),
            (None, None, Some(recipe)) => generation
                .next(&cave, recipe, loaded)
                .map(|next| next.map(|(order, source)| (Some(order), source))),
            (None, None, None) => Ok(None),
        };
        generation.waiting = recipe.is_none() && next.is_ok();
        if progress.error.as_ref() != next.as_ref().err() {
            progress.error = next.as_ref().err().cloned();
            if let Some(error) = progress.error.clone() {
                error!("cave {entity}: {error}");
                commands.trigger(CaveFailed { entity, error });
            }
        }
        if let Ok(Some((order, source))) = next {
            let (status, viewers, meshes) =
                (Arc::<Status>::default(), viewers.clone(), make_meshes.is_some());
            let (pipeline, shared) = (cave.pipeline.as_deref().cloned().unwrap_or_default(), status.clone());
            let task =
                pool().spawn(async move { build(|| source(pipeline), &viewers, view, meshes, &shared) });
            generation.job = Some(Job { order, task, status, started: Instant::now() });
        }
        if generation.is_busy() {
            progress.fraction =
                generation.job.as_ref().map_or(0.0, |job| job.status.done.load(Relaxed) as f32 * 0.99e-6);
        }
    }
}

/// Bevy's pool has few threads, so tasks only wait there while rayon does the heavy work.
pub(crate) fn pool() -> &'static AsyncComputeTaskPool {
    AsyncComputeTaskPool::get_or_init(TaskPool::default)
}

fn load_error(recipe: &CaveRecipe, server: Option<&AssetServer>) -> Option<String> {
    let CaveRecipe::Asset(handle) = recipe else { return None };
    let LoadState::Failed(error) = server?.get_load_state(handle)? else { return None };
    Some(match &*error {
        // Bevy's own message adds the loader's type and a backtrace.
        bevy::asset::AssetLoadError::AssetLoaderError(error) => {
            let cause = error.error().downcast_ref::<caves_core::RecipeError>();
            format!("{}: {}", error.path(), cause.map_or_else(|| error.to_string(), ToString::to_string))
        }
        other => other.to_string(),
    })
}

/// Makes `cave` describe a world that came from elsewhere, so that it is not generated over.
fn adopt(cave: &mut Cave, world: &CaveWorld, assets: Option<&Assets<RecipeAsset>>) -> Order {
    let theirs = world.generator().recipe();
    // Its own is kept if it says the same, so that a file stays watched.
    let own = cave
        .recipe
        .get(assets)
        .filter(|own| own.validate().is_ok() && (*own).clone().resolved() == *theirs)
        .cloned();
    if own.is_none() {
        cave.recipe = theirs.clone().into();
    }
    cave.seed = world.generator().seed().0;
    Order { seed: cave.seed, recipe: own.unwrap_or_else(|| theirs.clone()), pipeline: cave.pipeline.clone() }
}

fn build(
    source: impl FnOnce() -> Result<CaveWorld, String>,
    viewers: &Viewers,
    view: CaveView,
    meshes: bool,
    status: &Status,
) -> Result<Built, String> {
    let started = Instant::now();
    let mut world = source()?;
    let step = |share: usize, count: usize| {
        status.done.fetch_add(share / count, Relaxed);
        !status.cancelled.load(Relaxed)
    };
    // Viewers may be waiting at the entrance, which the first sector decides.
    world.load_within(GridBox::sized(IVec3::ZERO, IVec3::ONE));
    step(200_000, 1);
    let plan = Plan::new(&world, &viewers.eyes(&world), [], |_| false);
    let (loaders, count) =
        (plan.sectors.iter().map(|&coord| world.loader(coord)).collect::<Vec<_>>(), plan.sectors.len());
    let sectors: Vec<Sector> =
        loaders.into_par_iter().filter(|_| step(400_000, count)).filter_map(|load| load().ok()).collect();
    sectors.into_iter().for_each(|sector| world.insert(sector));
    world.reveal(usize::MAX);
    world.take_changes();
    let chunks = plan.chunks.par_iter().filter(|_| step(400_000, plan.chunks.len()));
    let chunks = chunks.map(|&chunk| (chunk, meshes.then(|| Surface::new(&world, chunk, view)))).collect();
    Ok(Built { world, chunks, view, time: started.elapsed() })
}

fn install(commands: &mut Commands, entity: Entity, built: Built, frame: Frame) {
    commands.entity(entity).queue_silenced(move |mut cave: EntityWorldMut| {
        despawn_parts(&mut cave);
        cave.insert((
            LoadedCave { world: built.world, frame },
            Shown::new(built.chunks, built.view),
            Streaming::default(),
        ));
    });
}

fn despawn_parts(cave: &mut EntityWorldMut) {
    let children = cave.get::<Children>().map_or_else(Vec::new, |children| children.to_vec());
    cave.world_scope(|world| {
        // From the back, where a parent finds its child at once.
        for child in children.into_iter().rev() {
            if world.get::<CavePart>(child).is_some() {
                world.despawn(child);
            }
        }
    });
}

/// An entity that stops being a cave keeps nothing of it.
pub(crate) fn clear(removed: On<Remove, Cave>, mut commands: Commands) {
    commands.entity(removed.entity).queue_silenced(|mut cave: EntityWorldMut| {
        despawn_parts(&mut cave);
        cave.remove::<(LoadedCave, Shown, Streaming, Generation, CaveProgress)>();
    });
}

/// Runs in the frame after the swap, when the physics engine has taken the colliders in.
pub(crate) fn announce(mut commands: Commands, mut caves: Query<(Entity, &mut Generation, &LoadedCave)>) {
    for (entity, mut generation, cave) in &mut caves {
        if generation.unannounced && !generation.is_busy() {
            generation.unannounced = false;
            let unmet: Vec<_> = cave.sectors().flat_map(|sector| sector.survey().unmet.clone()).collect();
            unmet.iter().for_each(|unmet| warn!("cave {entity}: {unmet}"));
            commands.trigger(CaveReady { entity, unmet });
        }
    }
}
