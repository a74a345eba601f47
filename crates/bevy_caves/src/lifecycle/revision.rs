//! Telling what a game has changed in a [`Cave`] since it asked for a load.

use crate::cave::{Cave, CaveRecipe};

/// How often the game has been seen to change each part of a [`Cave`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Revision {
    seed: u64,
    recipe: u64,
}

/// The parts that differ between two revisions.
#[derive(Clone, Copy)]
pub(super) struct Revised {
    pub seed: bool,
    pub recipe: bool,
}

/// Counts the game's changes. Comparing values would not do: an earlier load writes to the `Cave` too.
#[derive(Default)]
pub(crate) struct Revisions {
    seed: u64,
    recipe: Option<CaveRecipe>,
    latest: Revision,
}

impl Revisions {
    pub fn latest(&mut self, cave: &Cave) -> Revision {
        self.latest.seed += u64::from(self.seed != cave.seed);
        self.latest.recipe += u64::from(self.recipe.as_ref() != Some(&cave.recipe));
        self.disregard(cave);
        self.latest
    }

    pub(super) fn since(&mut self, earlier: Revision, cave: &Cave) -> Revised {
        let latest = self.latest(cave);
        Revised { seed: latest.seed != earlier.seed, recipe: latest.recipe != earlier.recipe }
    }

    /// Takes `cave` as it now is, and counts no change.
    pub(super) fn disregard(&mut self, cave: &Cave) {
        (self.seed, self.recipe) = (cave.seed, Some(cave.recipe.clone()));
    }
}
