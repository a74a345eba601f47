//! From a seed and a recipe to a sector: the pipeline, and the retries round it.

mod attempts;
mod geography;
mod ground;
mod memory;
mod network;
mod pipeline;

use std::sync::{Arc, LazyLock, OnceLock};

use attempts::Attempt;
use caves_seed::Seed;
use futures_lite::future::block_on;
use glam::Vec3;
use memory::Memory;
pub use pipeline::{Pipeline, UnknownStage};

use crate::{
    geology::Strata,
    mission::MissionPlan,
    recipe::{Anchor, Extent, Liquid, Materials, Placed, Recipe},
    sector::Sector,
    setting::RecipeError,
    space::{Grid, GridBox, SectorCoord},
};

/// Makes the sectors of one cave, each alone and on any thread. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Generator {
    seed: Seed,
    recipe: Arc<Recipe>,
    materials: Arc<Materials>,
    liquids: Arc<[Liquid]>,
    /// What stages read.
    placed: Arc<Placed>,
    mission: Option<Arc<MissionPlan>>,
    pipeline: Arc<Pipeline>,
    memory: Option<Arc<Memory>>,
    /// The heights of the home sector's ground, once they have been asked for.
    home_ground: Arc<OnceLock<Vec<f32>>>,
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
    /// [Validates](Recipe::validate) and [resolves](Recipe::resolved) `recipe`.
    pub fn new(recipe: &Recipe, seed: impl Into<Seed>) -> Result<Self, RecipeError> {
        Ok(Self::unchecked(recipe.validated()?, seed.into()))
    }

    /// For a recipe that some release has already resolved, such as a save's. It is taken as it stands,
    /// and refused only if it is past the [limits](Recipe::check_limits).
    pub fn from_resolved(recipe: Recipe, seed: impl Into<Seed>) -> Result<Self, RecipeError> {
        recipe.check_limits()?;
        Ok(Self::unchecked(recipe, seed.into()))
    }

    fn unchecked(recipe: Recipe, seed: Seed) -> Self {
        let materials = Arc::new(Materials::of(&recipe));
        let recipe = Arc::new(recipe);
        Self {
            seed,
            placed: Arc::new(Placed::new(&recipe, seed)),
            mission: MissionPlan::new(&recipe, seed).map(Arc::new),
            liquids: recipe.every_liquid().into(),
            recipe,
            materials,
            pipeline: BUILT_IN.clone(),
            memory: None,
            home_ground: Arc::default(),
        }
    }

    /// The same generator with other stages.
    #[must_use]
    pub fn with_pipeline(self, pipeline: Pipeline) -> Self {
        Self { pipeline: Arc::new(pipeline), memory: None, home_ground: Arc::default(), ..self }
    }

    /// The same generator, for tools that make a cave again and again. It keeps the work of each
    /// level, reuses what `previous` kept, and so reruns only the stages that a changed setting affects.
    /// The cave is the same as without it. A pipeline of your own turns this off.
    #[must_use]
    pub fn remembering(self, previous: &Self) -> Self {
        let memory =
            Arc::ptr_eq(&self.pipeline, &BUILT_IN).then(|| previous.memory.clone().unwrap_or_default());
        Self { memory, ..self }
    }

    /// The same generator with another seed.
    #[must_use]
    pub fn with_seed(self, seed: impl Into<Seed>) -> Self {
        let seed = seed.into();
        let mission = MissionPlan::new(&self.recipe, seed).map(Arc::new);
        Self {
            seed,
            placed: Arc::new(Placed::new(&self.recipe, seed)),
            mission,
            memory: None,
            home_ground: Arc::default(),
            ..self
        }
    }

    /// The same generator with the looks of `recipe`, if that is valid and differs in nothing else.
    pub(crate) fn restyled(&self, recipe: &Recipe) -> Option<Self> {
        let Self { recipe, materials, liquids, placed, .. } = Self::new(recipe, self.seed).ok()?;
        (recipe.without_looks() == self.recipe.without_looks()).then(|| Self {
            recipe,
            materials,
            liquids,
            placed,
            ..self.clone()
        })
    }

    /// Whether it is a clone of `other`.
    pub(crate) fn is(&self, other: &Self) -> bool {
        self.seed == other.seed && Arc::ptr_eq(&self.recipe, &other.recipe)
    }

    /// The same generator with none of a game's own stages.
    pub(crate) fn built_in(&self) -> Self {
        self.clone().with_pipeline(Pipeline::default())
    }

    /// Whether edited sectors can rest as what differs from its own. A bounded cave has too few to gain by that.
    pub(crate) fn is_base_for_edits(&self) -> bool {
        self.pipeline.is_built_in() && self.recipe.extent != Extent::Bounded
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

    /// Every material that the cave can have.
    pub fn materials(&self) -> &Materials {
        &self.materials
    }

    pub(crate) fn liquids(&self) -> &Arc<[Liquid]> {
        &self.liquids
    }

    /// The plan of the cave's mission, if its recipe has one.
    pub fn mission(&self) -> Option<&MissionPlan> {
        self.mission.as_deref()
    }

    /// The unit normal of the beds in `sector`, folds aside. With no geology it is straight up.
    pub fn bedding(&self, sector: SectorCoord) -> Vec3 {
        let geology = self.recipe.biome_of(sector).geology;
        geology.map_or(Vec3::Y, |geology| Strata::new(geology, self.seed, self.grid(), sector).bedding())
    }

    /// The recipe's anchors in `sector`, where this seed puts them, in metres in the level's frame. Stages
    /// may then move some, and add others.
    pub fn anchors_of(&self, sector: SectorCoord) -> &[Anchor] {
        self.placed.recipe.layout_of(sector).anchors
    }

    /// The cave's scale.
    #[inline]
    pub fn grid(&self) -> Grid {
        self.recipe.grid()
    }

    /// Every sector the cave has. An endless cave stops at [`MAX_REACH`](crate::MAX_REACH).
    pub fn sectors(&self) -> GridBox {
        self.recipe.sectors()
    }

    /// Every sample of those [`sectors`](Self::sectors).
    pub fn samples(&self) -> GridBox {
        let (grid, sectors) = (self.grid(), self.sectors());
        grid.samples_of(SectorCoord(sectors.min)).union(grid.samples_of(SectorCoord(sectors.max)))
    }

    /// Every cell whose corners are all among those samples. A cell is named by its lowest.
    pub fn cells(&self) -> GridBox {
        let samples = self.samples();
        GridBox { max: samples.max - 1, ..samples }
    }

    /// The column of sectors that holds each level once, with its anchors.
    pub fn level_sectors(&self) -> GridBox {
        self.recipe.home_box()
    }

    /// Whether the cave has this sector.
    pub fn check_sector(&self, coord: SectorCoord) -> Result<(), OutsideCave> {
        let sectors = self.sectors();
        sectors.contains(coord.0).then_some(()).ok_or(OutsideCave { coord, sectors })
    }

    /// Makes a sector. If no attempt passes its checks, the best is kept and says what is
    /// [unmet](crate::Survey::unmet).
    pub fn sector(&self, coord: SectorCoord) -> Result<Sector, OutsideCave> {
        block_on(self.sector_by_stages(coord))
    }

    /// The same, as a future that pauses after each stage.
    pub(crate) async fn sector_by_stages(&self, coord: SectorCoord) -> Result<Sector, OutsideCave> {
        self.check_sector(coord)?;
        let (Attempt { draft, times }, attempts) =
            self.best_attempt(coord, self.memory.as_deref(), |_| ()).await;
        let sector = draft.into_sector(attempts, times);
        Ok(Sector { base: self.is_base_for_edits().then(|| Arc::new(sector.clone())), ..sector })
    }

    /// The sector as it stood after each stage of the attempt that is kept, for tools. Each is open
    /// throughout until its regions are known; the last is what [`sector`](Self::sector) gives.
    pub fn steps(&self, coord: SectorCoord) -> Result<Vec<Sector>, OutsideCave> {
        self.check_sector(coord)?;
        let mut drafts = Vec::new();
        let (Attempt { draft: kept, times }, attempts) =
            block_on(self.best_attempt(coord, None, |draft| drafts.push(draft.clone())));
        let drafts = drafts.into_iter().filter(|draft| draft.attempt == kept.attempt).enumerate();
        Ok(drafts.map(|(stage, draft)| draft.into_sector(attempts, times[..=stage].to_vec())).collect())
    }
}
