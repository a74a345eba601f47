//! A cave in play. [`CaveWorld`] is a front: each method hands its work to the part whose job it is.

mod directing;
mod drawing;
mod editing;
mod exploring;
mod geography;
mod light;
mod liquids;
mod loading;
mod materials;
mod mission;
mod queries;
mod replicating;
mod saving;
mod swarms;

use std::sync::Arc;

use caves_seed::Seed;

use crate::{
    generate::Generator,
    recipe::Recipe,
    replicate::{History, Predictions},
    save::Opened,
    seen::SeenMap,
    setting::RecipeError,
    space::Grid,
    store::Store,
    view::Reveal,
};

/// A cave that can be meshed, dug and queried. Positions are metres in its own frame, and whatever part
/// of it is not loaded counts as rock.
///
/// A clone is a snapshot that shares its samples, so it is cheap to hand one to another thread.
#[derive(Clone)]
pub struct CaveWorld {
    pub(crate) store: Store,
    reveal: Reveal,
    history: History,
    predictions: Predictions,
    map: SeenMap,
    game_data: Arc<[u8]>,
}

impl CaveWorld {
    /// A cave with nothing loaded.
    pub fn new(generator: Generator) -> Self {
        let history = History::new(&generator);
        Self::from_parts(Opened {
            store: Store::new(generator),
            history,
            map: SeenMap::default(),
            game_data: Arc::default(),
        })
    }

    fn from_parts(Opened { store, history, map, game_data }: Opened) -> Self {
        Self {
            store,
            history,
            map,
            game_data,
            reveal: Reveal::default(),
            predictions: Predictions::default(),
        }
    }

    /// A cave with every level loaded: all of a bounded cave, or the middle column of an endless one.
    pub fn generate(recipe: &Recipe, seed: impl Into<Seed>) -> Result<Self, RecipeError> {
        let mut world = Self::new(Generator::new(recipe, seed)?);
        world.load_within(world.generator().level_sectors());
        Ok(world)
    }

    /// What makes its sectors. To make them on another thread, use a [`loader`](Self::loader).
    pub fn generator(&self) -> &Generator {
        &self.store.generator
    }

    /// Its scale.
    #[inline]
    pub fn grid(&self) -> Grid {
        self.store.grid
    }

    /// Takes the palettes, the looks of materials and liquids, and the minerals' colours of `recipe`, and keeps every edit. It gives false, and
    /// does nothing, if `recipe` is invalid or differs from the cave's in anything else.
    pub fn restyle(&mut self, recipe: &Recipe) -> bool {
        self.generator().restyled(recipe).map(|generator| self.store.generator = generator).is_some()
    }
}
