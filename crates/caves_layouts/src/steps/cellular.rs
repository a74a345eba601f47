use caves_seed::Rng;
use serde::{Deserialize, Serialize};

use crate::{
    BadSetting, Bounds, Canvas, Cell, Step,
    automaton::{Automaton, random_word, rewrite},
};

/// A cellular automaton: scatters walls at random, then lets them clump into caves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cellular {
    /// The chance, from 0 to 1, that a cell starts as wall. This replaces the map and its rooms;
    /// `None` smooths the map as earlier steps left it.
    pub fill: Option<f32>,
    /// How often the rule is applied, from 0 to 64.
    pub rounds: u32,
    /// Which cells count as neighbours.
    pub neighbourhood: Neighbourhood,
    /// What becomes of a cell, given how many of its neighbours are wall.
    pub rule: Rule,
    /// Whether neighbours in the border and beyond count as wall, which rounds caves off short of
    /// the edge, or as floor, which opens them up along it.
    pub edges_are_walls: bool,
}

/// The cells around a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Neighbourhood {
    /// The eight that share a side or a corner.
    #[default]
    Moore,
    /// The four that share a side.
    VonNeumann,
}

/// What becomes of a cell in one round of a [`Cellular`] automaton.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Rule {
    /// More than 4 wall neighbours makes wall, fewer makes floor, and 4 stays. With four
    /// neighbours, read 2 for 4.
    #[default]
    Majority,
    /// 5 or more wall neighbours of 8 makes wall, and fewer makes floor. It opens caves up more.
    FiveOfEight,
    /// Any other rule, as lists of wall neighbour counts.
    Custom {
        /// The counts at which floor turns to wall.
        birth: Vec<u8>,
        /// The counts at which wall stays wall.
        survival: Vec<u8>,
    },
}

impl Default for Cellular {
    fn default() -> Self {
        Self {
            fill: Some(0.45),
            rounds: 5,
            neighbourhood: Neighbourhood::Moore,
            rule: Rule::Majority,
            edges_are_walls: true,
        }
    }
}

impl Neighbourhood {
    pub(crate) fn cells(self) -> u8 {
        match self {
            Self::Moore => 8,
            Self::VonNeumann => 4,
        }
    }
}

impl Cellular {
    fn automaton(&self) -> Automaton {
        let at_least = |count: u8| u16::MAX << count;
        let any_of = |counts: &[u8]| counts.iter().fold(0, |set, count| set | 1 << count);
        let half = self.neighbourhood.cells() / 2;
        let (birth, survival) = match &self.rule {
            Rule::Majority => (at_least(half + 1), at_least(half)),
            Rule::FiveOfEight => (at_least(5), at_least(5)),
            Rule::Custom { birth, survival } => (any_of(birth), any_of(survival)),
        };
        let outside = if self.edges_are_walls { Cell::Wall } else { Cell::Floor };
        Automaton { neighbourhood: self.neighbourhood, birth, survival, outside }
    }
}

impl Step for Cellular {
    fn validate(&self, _: Bounds) -> Result<(), BadSetting> {
        self.fill.map_or(Ok(()), |fill| BadSetting::unless_within("fill", fill, 0.0..=1.0))?;
        BadSetting::unless_within("rounds", self.rounds, 0..=64)?;
        let neighbours = self.neighbourhood.cells();
        match &self.rule {
            Rule::FiveOfEight if neighbours < 8 => {
                Err(BadSetting::new("rule", &self.rule, "Majority or Custom with four neighbours"))
            }
            Rule::Custom { birth, survival } => {
                [("rule.birth", birth), ("rule.survival", survival)].iter().try_for_each(|(field, counts)| {
                    counts
                        .iter()
                        .try_for_each(|&count| BadSetting::unless_within(field, count, 0..=neighbours))
                })
            }
            _ => Ok(()),
        }
    }

    fn apply(&self, canvas: &mut Canvas, rng: &mut Rng) {
        let interior = canvas.bounds().interior();
        if let Some(fill) = self.fill {
            rewrite(&mut canvas.grid, interior, |_, _, _| !random_word(rng, fill));
            canvas.rooms.clear();
        }
        let (automaton, rounds) = (self.automaton(), self.rounds as usize);
        for round in 1..=rounds {
            canvas.progress(round, rounds + 1);
            automaton.round(&mut canvas.grid, interior);
        }
    }
}
