use caves_seed::Seed;
use glam::UVec2;
use serde::{Deserialize, Serialize};

use crate::{
    BadSetting, Bounds, Canvas, Layout, LayoutError, Playback, Step,
    playback::Recorder,
    steps::{AnyStep, Cellular, DropPillars, DropRooms, JoinRooms},
};

/// How to make a layout. The default is one connected cave, grown by an automaton.
///
/// ```
/// # use caves_layouts::LayoutRecipe;
/// let recipe = LayoutRecipe::from_ron("(size: (60, 40), steps: [Cellular(fill: 0.48), KeepLargest])")?;
/// assert_eq!(recipe.generate(1)?.rooms.len(), 1);
/// # Ok::<(), caves_layouts::LayoutError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LayoutRecipe {
    /// Columns and rows, with the border: each from 1 to [`Grid::MAX_SIDE`](crate::Grid::MAX_SIDE).
    pub size: UVec2,
    /// How many cells along each edge stay wall. With 0, floor can run off the map.
    pub border: u32,
    /// What to do to solid rock, in order: from 1 to [`Self::MAX_STEPS`] steps.
    pub steps: Vec<AnyStep>,
}

impl Default for LayoutRecipe {
    fn default() -> Self {
        Self::new(80, 50)
            .then(Cellular::default())
            .then(DropPillars::default())
            .then(DropRooms::default())
            .then(JoinRooms::default())
    }
}

impl LayoutRecipe {
    /// The most steps in a recipe.
    pub const MAX_STEPS: usize = 32;
    /// The most that cells times steps may come to: eight steps on the largest map.
    pub const MAX_WORK: usize = 1 << 27;

    /// A map of this many columns and rows, with a border of one cell and no steps yet.
    pub fn new(width: u32, height: u32) -> Self {
        Self { size: UVec2::new(width, height), border: 1, steps: Vec::new() }
    }

    /// Adds a step, built in or your own, after the others.
    #[must_use]
    pub fn then(mut self, step: impl Step) -> Self {
        self.steps.push(step.into());
        self
    }

    /// Reads and [validates](Self::validate) a recipe. Fields left out take their defaults.
    pub fn from_ron(text: impl AsRef<[u8]>) -> Result<Self, LayoutError> {
        let recipe: Self = caves_seed::from_ron(text.as_ref())?;
        recipe.validate()?;
        Ok(recipe)
    }

    /// Refuses settings that could never work. Built-in steps that pass finish in bounded time.
    pub fn validate(&self) -> Result<(), LayoutError> {
        self.checked_bounds()?;
        Ok(())
    }

    /// Validates the recipe and runs its steps.
    pub fn generate(&self, seed: impl Into<Seed>) -> Result<Layout, LayoutError> {
        self.run(&mut Canvas::new(self.checked_bounds()?), seed.into())
    }

    /// Like [`Self::generate`], and keeps the maps that it passes through.
    pub fn play(&self, seed: impl Into<Seed>) -> Result<Playback, LayoutError> {
        let mut canvas = Canvas::new(self.checked_bounds()?);
        canvas.recorder = Some(Recorder::new(self.size, self.steps.len()));
        let layout = self.run(&mut canvas, seed.into())?;
        Ok(canvas.recorder.expect("steps cannot take the recorder").finish(layout))
    }

    fn checked_bounds(&self) -> Result<Bounds, BadSetting> {
        let bounds = Bounds::new(self.size, self.border)?;
        let most = Self::MAX_STEPS.min(Self::MAX_WORK / self.size.element_product() as usize);
        if !(1..=most).contains(&self.steps.len()) {
            let expected = format!("from 1 to {most} on a map of size {}", self.size);
            return Err(BadSetting::new("the number of steps", self.steps.len(), expected));
        }
        for (index, step) in self.steps.iter().map(AnyStep::as_step).enumerate() {
            step.validate(bounds).map_err(|bad| BadSetting {
                field: format!("steps[{index}].{}.{}", step.name(), bad.field),
                ..bad
            })?;
        }
        Ok(bounds)
    }

    fn run(&self, canvas: &mut Canvas, seed: Seed) -> Result<Layout, LayoutError> {
        for (step, index) in self.steps.iter().map(AnyStep::as_step).zip(0..) {
            if let Some(recorder) = &mut canvas.recorder {
                recorder.begin_step(step.name());
            }
            step.apply(canvas, &mut seed.derive("layout step", [index]).rng());
            if let Some(recorder) = &mut canvas.recorder {
                recorder.capture(&canvas.grid);
            }
        }
        Layout::survey(canvas).ok_or(LayoutError::NoFloor { seed })
    }
}
