//! How stages read the recipe. A draft can note what was read, and so tell later whether another recipe
//! would have brought it to the same state.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use serde::de::DeserializeOwned;

use super::Draft;
use crate::{
    recipe::{Biome, Level, Recipe, SectorLayout},
    sector::Unmet,
    space::SectorCoord,
};

/// A value that was read from a recipe.
pub(crate) trait Setting: Clone + PartialEq + Send + Sync + 'static {}

impl<T: Clone + PartialEq + Send + Sync + 'static> Setting for T {}

/// Whether a recipe gives the same value as the one that was read.
type Reading = Arc<dyn Fn(&Recipe) -> bool + Send + Sync>;

/// A draft's only way to its recipe, so that nothing is read unnoticed.
pub(super) struct RecipeReader<'a> {
    recipe: &'a Recipe,
    coord: SectorCoord,
    /// `None` unless the draft may be kept for another recipe.
    readings: Option<Mutex<Vec<Reading>>>,
}

/// Stands in for the recipe of a draft that outlives it.
static NO_RECIPE: LazyLock<Recipe> = LazyLock::new(Recipe::default);

impl<'a> RecipeReader<'a> {
    pub fn new(recipe: &'a Recipe, coord: SectorCoord, notes_readings: bool) -> Self {
        Self { recipe, coord, readings: notes_readings.then(Mutex::default) }
    }

    pub fn read<T: Setting>(&self, get: impl Fn(&Recipe, SectorCoord) -> T + Send + Sync + 'static) -> T {
        let (value, coord) = (get(self.recipe, self.coord), self.coord);
        if let Some(mut readings) = self.readings() {
            let value = value.clone();
            readings.push(Arc::new(move |recipe| get(recipe, coord) == value));
        }
        value
    }

    /// The whole recipe, of which anything may then be read.
    pub fn whole(&self) -> &'a Recipe {
        if self.readings.is_some() {
            self.read(|recipe, _| recipe.clone());
        }
        self.recipe
    }

    /// The whole recipe, for when no stage is left to run.
    pub fn unnoted(&self) -> &'a Recipe {
        self.recipe
    }

    fn readings(&self) -> Option<MutexGuard<'_, Vec<Reading>>> {
        self.readings.as_ref().map(|readings| readings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn turned_to<'b>(&self, recipe: &'b Recipe) -> RecipeReader<'b> {
        let readings = self.readings().map(|readings| Mutex::new(readings.clone()));
        RecipeReader { recipe, coord: self.coord, readings }
    }
}

impl Clone for RecipeReader<'_> {
    fn clone(&self) -> Self {
        self.turned_to(self.recipe)
    }
}

impl<'a> Draft<'a> {
    /// The whole cave's recipe, resolved, and with its anchors where the seed puts them.
    pub fn recipe(&self) -> &'a Recipe {
        self.reader.whole()
    }

    /// This sector's part of the recipe.
    pub fn level(&self) -> &'a Level {
        self.recipe().level_of(self.coord)
    }

    /// What this level's [`settings`](Level::settings) hold for `stage`, or the defaults if they hold
    /// nothing. If that is not a `T`, it gives `None` and the sector reports why as [unmet](Unmet::Custom).
    pub fn settings<T: DeserializeOwned + Default>(&mut self, stage: &str) -> Option<T> {
        let settings = self.biome(|biome| biome.settings.clone()).get(stage);
        let unmet = |error: &_| Unmet::Custom { check: stage.into(), reason: format!("{error}") };
        settings.inspect_err(|error| self.unmet.push(unmet(error))).ok()
    }

    /// Something that follows from the recipe and this sector's coordinate.
    pub(crate) fn read<T: Setting>(
        &self,
        get: impl Fn(&Recipe, SectorCoord) -> T + Send + Sync + 'static,
    ) -> T {
        self.reader.read(get)
    }

    /// A part of this sector's biome. The less is taken, the less often a tool must rerun the stage.
    pub(crate) fn biome<T: Setting>(&self, get: fn(Biome) -> T) -> T {
        self.read(move |recipe, coord| get(recipe.biome_of(coord)))
    }

    /// A part of this sector's layout.
    pub(crate) fn layout<T: Setting>(&self, get: fn(SectorLayout) -> T) -> T {
        self.read(move |recipe, coord| get(recipe.layout_of(coord)))
    }

    /// A copy that can outlive its recipe, to be [resumed](Self::resumed) with another.
    pub(crate) fn suspended(&self) -> Draft<'static> {
        self.turned_to(&NO_RECIPE)
    }

    /// A copy to carry on with under `recipe`, if all that was read so far is the same in that.
    pub(crate) fn resumed<'b>(&self, recipe: &'b Recipe) -> Option<Draft<'b>> {
        let is_same = self.reader.readings()?.iter().all(|is_same| is_same(recipe));
        is_same.then(|| self.turned_to(recipe))
    }

    fn turned_to<'b>(&self, recipe: &'b Recipe) -> Draft<'b> {
        Draft { reader: self.reader.turned_to(recipe), ..self.clone() }
    }
}
