//! What a designer asks of a mission. The seed then plans one.

mod lattice;
mod rules;

pub(crate) use lattice::{Cell, Lattice, SIDES, Scale};
use serde::{Deserialize, Serialize};

/// The names of the first keys, where a mission gives none.
const COLORS: [&str; 10] =
    ["red", "green", "blue", "yellow", "white", "black", "orange", "violet", "cyan", "pink"];

/// Rooms, the ways between them, and locks, over all the levels of a bounded cave. It places the anchors
/// `entrance` and `exit`, and every way can be walked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Mission {
    /// From 2 to 1,000, with the start, the goal and the dead ends. Secrets and stairs do not count.
    pub rooms: u32,
    /// Second ways between two rooms. Each takes two of the rooms.
    pub loops: u32,
    /// Rooms at which a side way stops. Keys lie in these where they can.
    pub dead_ends: u32,
    /// Sealed rooms, each behind a thin wall at the end of a blind tunnel. Up to 1,000.
    pub secrets: u32,
    /// Gates that must all be opened to reach the goal, each with a key of its own. Up to 64.
    pub locks: u32,
    /// The names of the keys, in the order they can be had. Those left out are `"red"`, `"green"`, `"blue"`
    /// and so on.
    pub keys: Vec<String>,
    /// The [power](crate::Brush::power) of the strongest tool that the locks are proved against.
    pub power: f32,
    /// The material of the walls that part what a lock guards from the rest. It must be too hard for
    /// `power`, and it never falls.
    pub shell: String,
    /// The material of the gates, which must be as hard.
    pub gate: String,
    /// Up to 256 names of the recipe's [rooms](crate::Room), each with a weight from 0 to a million.
    pub pool: Vec<(String, f32)>,
    /// The chance that a room is picked from the pool, from 0 to 1, if one there has a door for each of its
    /// ways. The rest are natural chambers.
    pub hand_made: f32,
    /// The least distance from one room to the next, in metres from 0 to 1,000. It is raised to fit the
    /// player's stairs, and the largest room in the pool.
    pub spacing: f32,
}

impl Default for Mission {
    fn default() -> Self {
        Self {
            rooms: 12,
            loops: 1,
            dead_ends: 3,
            secrets: 1,
            locks: 2,
            keys: Vec::new(),
            power: 5.0,
            shell: "wardstone".into(),
            gate: "gate".into(),
            pool: Vec::new(),
            hand_made: 0.4,
            spacing: 20.0,
        }
    }
}

impl Mission {
    /// The name of the key that has `number` before it.
    pub(crate) fn key_name(&self, number: usize) -> String {
        let named = self.keys.get(number).map(String::as_str).or(COLORS.get(number).copied());
        named.map_or_else(|| format!("number {}", number + 1), String::from)
    }

    /// The materials that it lays, if it has a lock.
    pub(crate) fn materials(&self) -> impl Iterator<Item = &str> {
        [&*self.shell, &*self.gate].into_iter().filter(|_| self.locks > 0)
    }

    /// The rooms that are left for the way from the start to the goal, at most.
    pub(crate) fn main_rooms(&self) -> u32 {
        self.rooms.saturating_sub(self.dead_ends).saturating_sub(self.loops.saturating_mul(2))
    }

    /// The cells that it takes up in a cave of so many `levels`.
    pub(super) fn cells_needed(&self, levels: usize) -> usize {
        self.rooms as usize + self.secrets as usize + 2 * (levels - 1)
    }
}
