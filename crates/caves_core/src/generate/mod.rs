//! From a seed and a recipe to a sector: the pipeline, and the retries round it.

mod memory;
mod pipeline;

use std::sync::{Arc, LazyLock};

use caves_seed::Seed;
use glam::IVec3;
use memory::Memory;
pub use pipeline::{Pipeline, UnknownStage};
use web_time::Instant;

use crate::{
    draft::Draft,
    recipe::{Extent, Recipe},
    sector::{Sector, StageTime, Unmet},
    setting::RecipeError,
    space::{CHUNK_SIZE, Grid, GridBox, MAX_REACH, SectorCoord},
};

/// Makes the sectors of one cave, each alone and on any thread. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Generator {
    seed: Seed,
    recipe: Arc<Recipe>,
    pipeline: Arc<Pipeline>,
    memory: Option<Arc<Memory>>,
}

static BUILT_IN: LazyLock<Arc<Pipeline>> = LazyLock::new(Arc::default);

/// A sector was asked for that the cave does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("sector {coord} is outside the cave, whose sectors run from {} to {}", SectorCoord(.sectors.min), SectorCoord(.sectors.max))]
pub struct OutsideCave {
    /// The sector asked for.
    pub coord: SectorCoord,
    /// The sectors there are.
    pub sectors: GridBox,
}

impl Generator {
    /// Validates `recipe`.
    pub fn new(recipe: &Recipe, seed: impl Into<Seed>) -> Result<Self, RecipeError> {
        recipe.validate()?;
        Ok(Self {
            seed: seed.into(),
            recipe: Arc::new(recipe.clone().resolved()),
            pipeline: BUILT_IN.clone(),
            memory: None,
        })
    }

    /// The same generator with other stages.
    #[must_use]
    pub fn with_pipeline(self, pipeline: Pipeline) -> Self {
        Self { pipeline: Arc::new(pipeline), memory: None, ..self }
    }

    /// The same generator, for tools that make a cave again and again. It keeps the work of each
    /// level, reuses what `previous` kept, and so reruns only the stages that a changed setting affects.
    /// The cave is the same as without it. Stages of your own may read anything, so they turn this off.
    #[must_use]
    pub fn remembering(self, previous: &Self) -> Self {
        let memory =
            Arc::ptr_eq(&self.pipeline, &BUILT_IN).then(|| previous.memory.clone().unwrap_or_default());
        Self { memory, ..self }
    }

    /// The same generator with another seed.
    #[must_use]
    pub fn with_seed(self, seed: impl Into<Seed>) -> Self {
        Self { seed: seed.into(), memory: None, ..self }
    }

    /// The same generator with the looks of `recipe`, if that is valid and differs in nothing else.
    pub(crate) fn restyled(&self, recipe: &Recipe) -> Option<Self> {
        let recipe = Self::new(recipe, self.seed).ok()?.recipe;
        (recipe.without_looks() == self.recipe.without_looks()).then(|| Self { recipe, ..self.clone() })
    }

    /// Its stages.
    pub(crate) fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// The world seed.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// The recipe, [resolved](Recipe::resolved).
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The cave's scale.
    #[inline]
    pub fn grid(&self) -> Grid {
        self.recipe.grid()
    }

    /// Every sector the cave has. An endless cave stops at [`MAX_REACH`].
    pub fn sectors(&self) -> GridBox {
        match self.recipe.extent {
            Extent::Bounded => self.level_sectors(),
            Extent::Endless => {
                let count = MAX_REACH / (self.grid().sector_chunks * CHUNK_SIZE);
                GridBox { min: -count + IVec3::Y, max: (count - 1).with_y(0) }
            }
        }
    }

    /// The column of sectors that holds each level once, with its anchors.
    pub fn level_sectors(&self) -> GridBox {
        GridBox { min: IVec3::Y * (1 - self.recipe.levels.len() as i32), max: IVec3::ZERO }
    }

    /// Whether the cave has this sector.
    pub fn check_sector(&self, coord: SectorCoord) -> Result<(), OutsideCave> {
        let sectors = self.sectors();
        sectors.contains(coord.0).then_some(()).ok_or(OutsideCave { coord, sectors })
    }

    /// Makes a sector. If no attempt passes its checks, the best is kept and says what is
    /// [unmet](crate::Survey::unmet).
    pub fn sector(&self, coord: SectorCoord) -> Result<Sector, OutsideCave> {
        self.check_sector(coord)?;
        let (draft, attempts, times) = self.best_attempt(coord, self.memory.as_deref(), |_| ());
        Ok(draft.into_sector(attempts, times))
    }

    /// The sector as it stood after each stage of the attempt that is kept, for tools. Each is open
    /// throughout until its regions are known; the last is what [`sector`](Self::sector) gives.
    pub fn steps(&self, coord: SectorCoord) -> Result<Vec<Sector>, OutsideCave> {
        self.check_sector(coord)?;
        let mut drafts = Vec::new();
        let (kept, attempts, times) = self.best_attempt(coord, None, |draft| drafts.push(draft.clone()));
        drafts.iter_mut().for_each(|draft| draft.bounds.forget_ground());
        let drafts = drafts.into_iter().filter(|draft| draft.attempt == kept.attempt).enumerate();
        Ok(drafts.map(|(stage, draft)| draft.into_sector(attempts, times[..=stage].to_vec())).collect())
    }

    fn best_attempt<'a>(
        &'a self,
        coord: SectorCoord,
        memory: Option<&Memory>,
        mut watch: impl FnMut(&Draft<'a>),
    ) -> (Draft<'a>, u32, Vec<StageTime>) {
        let blank = Draft::new(&self.recipe, self.seed, coord);
        let (low, high) = blank.level().volume_percent;
        // Fewest failed routes, then nearest volume.
        let rank = |draft: &Draft| {
            let failed = draft.unmet.iter().filter(|unmet| !matches!(unmet, Unmet::Volume { .. })).count();
            (failed, (draft.volume_percent - draft.volume_percent.clamp(low, high)).abs())
        };
        let mut best: Option<(Draft, Vec<StageTime>)> = None;
        let (mut attempts, mut volume_error) = (0, 0.0);
        while attempts < self.recipe.attempts && best.as_ref().is_none_or(|best| !best.0.unmet.is_empty()) {
            let fresh = Draft { attempt: attempts, volume_error, ..blank.clone() };
            let (mut resume_at, mut draft) = memory
                .and_then(|memory| memory.recall(&fresh))
                .map_or((None, fresh), |(stage, draft)| (Some(stage), draft));
            let times = self.pipeline.stages().map(|stage| {
                resume_at.take_if(|name| *name == stage.name());
                if resume_at.is_some() {
                    return StageTime { name: stage.name().into(), time: Default::default() };
                }
                memory.inspect(|memory| memory.keep(stage.name(), &draft));
                let started = Instant::now();
                stage.run(&mut draft);
                let time = started.elapsed();
                watch(&draft);
                StageTime { name: stage.name().into(), time }
            });
            let times = times.collect();
            attempts += 1;
            volume_error += draft.volume_percent - low.midpoint(high);
            if best.as_ref().is_none_or(|best| rank(&draft) < rank(&best.0)) {
                best = Some((draft, times));
            }
        }
        let (mut draft, times) = best.expect("a valid recipe allows an attempt");
        draft.bounds.forget_ground();
        (draft, attempts, times)
    }
}
