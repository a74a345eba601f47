//! Deciding when a cave must be made or loaded, and saying how that went.

use std::{path::Path, sync::Arc, time::Duration};

use bevy::{asset::LoadState, prelude::*};
use caves_core::{CaveWorld, Pipeline, Recipe, Unmet};

use super::{
    Blueprint, Source,
    job::{Audience, Job},
    revision::{Revision, Revisions},
    swap::install,
};
use crate::cave::{
    Cave, CaveError, CaveFailed, CaveProgress, CaveReady, CaveRecipe, CaveView, Frame, LoadedCave,
    MakeMeshes, RecipeAsset, Viewers,
};

/// A recipe that changes every frame, as under a slider, would never be shown if all stale work were
/// cancelled. So work this young runs on, and is shown on the way with no [`CaveReady`].
const TUNING_TIME: Duration = Duration::from_millis(150);

/// A new cave that the game asked for through `Caves`. Each gets one [`CaveReady`] or [`CaveFailed`].
#[derive(Clone)]
pub(crate) enum Replacement {
    Load(Source),
    Reset,
}

impl Replacement {
    /// The file that it could not open, if it failed with `error`. One that did not exist holds nothing to lose.
    pub fn unread_file(&self, error: &CaveError) -> Option<std::path::PathBuf> {
        self.path().filter(|_| !error.is_missing_save()).map(Into::into)
    }

    /// The file that it reads.
    pub fn path(&self) -> Option<&Path> {
        match self {
            #[cfg(not(target_arch = "wasm32"))]
            Self::Load(Source::File(path)) => Some(path),
            _ => None,
        }
    }
}

#[derive(Component, Default)]
pub(crate) struct Generation {
    shown: Option<Blueprint>,
    work: Option<Work>,
    recipe: RecipeState,
    /// The one that is under way.
    replacement: Option<Replacement>,
    /// When that was asked for.
    asked_at: Revision,
    pub revisions: Revisions,
    unannounced: Option<Arrival>,
    /// The cave's own, for those who may not query [`Cave`].
    pub pipeline: Option<Arc<Pipeline>>,
    /// Why the last replacement failed, if it did.
    pub failure: Option<CaveError>,
    /// A load is waiting for its file, so that anything generated now would be thrown away.
    pub awaits_file: bool,
    /// It was spawned from a save, so nothing is generated until the game changes its [`Cave`].
    is_dormant: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum RecipeState {
    #[default]
    Unexamined,
    Accepted,
    Refused,
    Loading,
    /// Its asset is not there, and the asset server is not loading it.
    Missing,
}

struct Work {
    job: Job,
    purpose: Purpose,
}

#[allow(clippy::large_enum_variant, reason = "a cave has at most one")]
enum Purpose {
    Generate(Blueprint),
    Load { pipeline: Option<Arc<Pipeline>> },
}

/// A cave that is there, and whose [`CaveReady`] has not fired.
struct Arrival {
    unmet: Vec<Unmet>,
    is_replacement: bool,
}

impl Generation {
    /// Whether a new cave is wanted, and is not there yet.
    pub fn is_busy(&self) -> bool {
        self.is_making_progress() || self.recipe == RecipeState::Missing
    }

    /// Whether a new cave, or a failure, will come with no more help from the game.
    pub fn is_making_progress(&self) -> bool {
        self.work.is_some()
            || self.replacement.is_some()
            || self.awaits_file
            || matches!(self.recipe, RecipeState::Unexamined | RecipeState::Loading)
    }

    pub fn is_replacing(&self) -> bool {
        self.replacement.is_some()
    }

    fn stays_refused(&self) -> bool {
        self.recipe == RecipeState::Refused && !self.is_replacing()
    }

    pub fn replace(&mut self, replacement: Replacement, asked_at: Revision) {
        self.asked_at = asked_at;
        self.is_dormant &= !matches!(replacement, Replacement::Reset);
        (self.replacement, self.work, self.failure) = (Some(replacement), None, None);
    }

    /// Keeps a cave that has only just been spawned from being generated. Gives false for any other.
    pub fn skip_first(&mut self) -> bool {
        let is_new = self.recipe == RecipeState::Unexamined && !self.is_replacing();
        self.is_dormant |= is_new;
        is_new
    }

    /// What a reset would generate.
    pub fn blueprint(&self) -> Option<&Blueprint> {
        match &self.work {
            Some(Work { purpose: Purpose::Generate(blueprint), .. }) => Some(blueprint),
            _ => self.shown.as_ref().filter(|_| self.recipe == RecipeState::Accepted),
        }
    }

    /// How many replacements have begun, and have had no event yet.
    pub(super) fn answers_owed(&self) -> usize {
        let is_unannounced = self.unannounced.as_ref().is_some_and(|arrival| arrival.is_replacement);
        usize::from(self.is_replacing()) + usize::from(is_unannounced)
    }

    fn arrive(&mut self, blueprint: Blueprint, world: &CaveWorld) {
        let unmet = world.sectors().flat_map(|sector| sector.survey().unmet.clone()).collect();
        // New colours may come before the cave that they are for has been announced.
        let is_replacement = self.answers_owed() > 0;
        (self.unannounced, self.replacement) = (Some(Arrival { unmet, is_replacement }), None);
        (self.shown, self.recipe, self.is_dormant) = (Some(blueprint), RecipeState::Accepted, false);
    }

    /// Makes the work under way match `cave` and its `recipe`.
    fn follow(
        &mut self,
        cave: &Cave,
        recipe: &Recipe,
        mut loaded: Option<Mut<LoadedCave>>,
        audience: impl FnOnce() -> Audience,
    ) -> Result<(), CaveError> {
        let kept = self.shown.as_ref().filter(|_| self.replacement.is_none());
        if kept.is_some_and(|shown| shown.describes(cave, recipe)) {
            self.work = None;
            return Ok(());
        }
        if let Some(Work { job, purpose: Purpose::Generate(making) }) = &self.work {
            let is_tuning = self.shown.is_some() && making.seed == cave.seed && job.age() < TUNING_TIME;
            if is_tuning || making.describes(cave, recipe) {
                return Ok(());
            }
            self.work = None;
        }
        let blueprint = Blueprint::new(cave, recipe);
        if let Some(loaded) = &mut loaded
            && kept.is_some_and(|shown| shown.shares_seed_and_stages(cave))
            && loaded.bypass_change_detection().world.restyle(recipe)
        {
            loaded.has_new_style = true;
            self.arrive(blueprint, loaded);
            return Ok(());
        }
        let generator = blueprint.generator(loaded.as_ref().map(|loaded| loaded.generator()))?;
        let job = Job::start(|| Ok(CaveWorld::new(generator)), audience());
        self.work = Some(Work { job, purpose: Purpose::Generate(blueprint) });
        Ok(())
    }
}

pub(super) fn is_working(caves: Query<&Generation>) -> bool {
    caves.iter().any(|generation| generation.work.is_some())
}

pub(super) fn has_news(caves: Query<&Generation>) -> bool {
    caves.iter().any(|generation| generation.unannounced.is_some())
}

/// Swaps in the caves that are finished.
pub(crate) fn finish_jobs(
    mut commands: Commands,
    mut caves: Query<(Entity, &mut Cave, &mut Generation, &mut CaveProgress)>,
    assets: Option<Res<Assets<RecipeAsset>>>,
    transforms: TransformHelper,
) {
    for (entity, mut cave, mut generation, mut progress) in &mut caves {
        let Some(result) = generation.work.as_mut().and_then(|work| work.job.result()) else { continue };
        let Some(Work { purpose, .. }) = generation.work.take() else { continue };
        let built = match result {
            Ok(built) => built,
            Err(error) => {
                (generation.replacement, generation.failure) = (None, Some(error.clone()));
                if generation.is_dormant {
                    progress.error = Some(error.to_string());
                }
                commands.trigger(CaveFailed { entity, error });
                continue;
            }
        };
        let blueprint = match purpose {
            Purpose::Generate(blueprint) if blueprint.seed != cave.seed => continue,
            Purpose::Generate(blueprint) => blueprint,
            Purpose::Load { pipeline } => {
                let Generation { revisions, asked_at, .. } = &mut *generation;
                let revised = revisions.since(*asked_at, &cave);
                let adopted = Blueprint::adopt(&built.world, &mut cave, pipeline, revised, assets.as_deref());
                revisions.disregard(&cave);
                adopted
            }
        };
        generation.arrive(blueprint, &built.world);
        progress.generation_time = built.time;
        install(&mut commands, entity, built, Frame::of(entity, &transforms));
    }
}

/// Starts the loads that were asked for, and generates the caves that have changed.
pub(crate) fn start_jobs(
    mut commands: Commands,
    mut caves: Query<(
        Entity,
        Ref<Cave>,
        &mut Generation,
        &mut CaveProgress,
        &Viewers,
        &CaveView,
        Option<&mut LoadedCave>,
    )>,
    assets: Option<Res<Assets<RecipeAsset>>>,
    server: Option<Res<AssetServer>>,
    make_meshes: Option<Res<MakeMeshes>>,
) {
    for (entity, cave, mut generation, mut progress, viewers, &view, loaded) in &mut caves {
        let generation = &mut *generation;
        let audience = || Audience { viewers: viewers.clone(), view, wants_meshes: make_meshes.is_some() };
        generation.pipeline.clone_from(&cave.pipeline);
        generation.is_dormant &= cave.is_added() || !cave.is_changed();
        if let Some(Replacement::Load(source)) = &generation.replacement {
            if generation.work.is_none() {
                let (source, pipeline) = (source.clone(), cave.pipeline.clone());
                let job = Job::start(move || source.open(pipeline.as_deref()), audience());
                generation.work =
                    Some(Work { job, purpose: Purpose::Load { pipeline: cave.pipeline.clone() } });
            }
        } else if generation.awaits_file {
            generation.work = None;
        } else if generation.is_dormant {
            generation.recipe = RecipeState::Refused;
        } else {
            let state =
                match (load_state(&cave.recipe, server.as_deref()), cave.recipe.get(assets.as_deref())) {
                    (Some(LoadState::Failed(error)), _) => Err(error.into()),
                    // Bevy reads a broken file twice. The refusal stands until a reading ends.
                    (Some(LoadState::Loading), _) if generation.stays_refused() && !cave.is_changed() => {
                        continue;
                    }
                    (_, Some(recipe)) => {
                        generation.follow(&cave, recipe, loaded, audience).map(|()| RecipeState::Accepted)
                    }
                    (Some(LoadState::Loading), None) => Ok(RecipeState::Loading),
                    (_, None) if generation.is_replacing() => Err(CaveError::NotReady),
                    (_, None) => Ok(RecipeState::Missing),
                };
            generation.recipe = *state.as_ref().unwrap_or(&RecipeState::Refused);
            let text = state.as_ref().err().map(ToString::to_string);
            let is_news = progress.reborrow().map_unchanged(|progress| &mut progress.error).set_if_neq(text);
            if let Err(error) = state
                && (is_news || generation.is_replacing())
            {
                if generation.replacement.take().is_some() {
                    (generation.work, generation.failure) = (None, Some(error.clone()));
                }
                error!("cave {entity}: {error}");
                commands.trigger(CaveFailed { entity, error });
            }
        }
        if generation.is_busy() {
            progress.fraction = generation.work.as_ref().map_or(0.0, |work| work.job.fraction());
        }
    }
}

fn load_state(recipe: &CaveRecipe, server: Option<&AssetServer>) -> Option<LoadState> {
    let CaveRecipe::Asset(handle) = recipe else { return None };
    server?.get_load_state(handle)
}

/// Runs in the frame after the swap, when the physics engine has taken the colliders in.
pub(super) fn announce(mut commands: Commands, mut caves: Query<(Entity, &mut Generation)>) {
    for (entity, mut generation) in &mut caves {
        let is_last = !generation.is_busy();
        if let Some(Arrival { unmet, .. }) =
            generation.unannounced.take_if(|arrival| is_last || arrival.is_replacement)
        {
            unmet.iter().for_each(|unmet| warn!("cave {entity}: {unmet}"));
            commands.trigger(CaveReady { entity, unmet });
        }
    }
}
