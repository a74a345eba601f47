use caves_seed::Rng;
use serde::{Deserialize, Serialize};

use super::Neighbourhood;
use crate::{
    BadSetting, Bounds, Canvas, Cell, Step,
    automaton::{Automaton, random_word, rewrite},
};

/// An automaton that crumbles walls beside floor, to turn built rooms into caves. Floor that was
/// connected stays so.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Erode {
    /// The chance, from 0 to 1, that a wall which shares a side with floor crumbles in a round.
    pub chance: f32,
    /// From 0 to 64. Each eats at most one cell into the rock.
    pub rounds: u32,
}

impl Default for Erode {
    fn default() -> Self {
        Self { chance: 0.35, rounds: 3 }
    }
}

/// Keeps only the walls that no floor touches.
const STRIP_EXPOSED: Automaton =
    Automaton { neighbourhood: Neighbourhood::VonNeumann, birth: 0, survival: 1 << 4, outside: Cell::Wall };

impl Step for Erode {
    fn validate(&self, _: Bounds) -> Result<(), BadSetting> {
        BadSetting::unless_within("chance", self.chance, 0.0..=1.0)?;
        BadSetting::unless_within("rounds", self.rounds, 0..=64)
    }

    fn apply(&self, canvas: &mut Canvas, rng: &mut Rng) {
        let interior = canvas.bounds().interior();
        for round in 1..=self.rounds as usize {
            let mut stripped = canvas.grid.clone();
            STRIP_EXPOSED.round(&mut stripped, interior);
            rewrite(&mut canvas.grid, interior, |y, index, floor| {
                floor | stripped.row(y as i32)[index] & random_word(rng, self.chance)
            });
            canvas.progress(round, self.rounds as usize);
        }
    }
}
