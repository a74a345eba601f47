//! What a level may add to its caverns and tunnels.

use serde::{Deserialize, Serialize};

use crate::setting::{Path, Verdict};

/// Level floors under domed ceilings: the caverns settle onto evenly spaced beds of rock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FlatFloors {
    /// The height from one bed to the next in metres, from 2 to 1,000. It is raised to 8 voxels.
    pub spacing: f32,
    /// From 0 to 1. Weak beds are ledges round the caverns; strong ones floor all but the largest.
    pub strength: f32,
}

impl Default for FlatFloors {
    fn default() -> Self {
        Self { spacing: 14.0, strength: 0.6 }
    }
}

impl FlatFloors {
    /// The height from one bed to the next, with voxels of this size.
    pub(crate) fn spacing_at(&self, voxel_size: f32) -> f32 {
        self.spacing.max(8.0 * voxel_size)
    }

    pub(super) fn check_limits(&self, path: &Path) -> Verdict {
        path.field("spacing").within(self.spacing, 2.0..=1000.0)?;
        path.field("strength").within(self.strength, 0.0..=1.0)
    }
}

/// Tunnels that no link asks for. They take their shape from the level's [`Worms`](super::Worms).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SideTunnels {
    /// The largest caverns are joined to the entrance until they hold this much of all the caverns'
    /// room, from 0 to 100. The rest are left to be dug into.
    pub join_percent: f32,
    /// How much of the level is carved by tunnels that wander off and lead nowhere, from 0 to 30.
    pub blind_percent: f32,
    /// The shortest and longest blind tunnel in metres, from 1 to 1,000.
    pub length: (f32, f32),
}

impl Default for SideTunnels {
    fn default() -> Self {
        Self { join_percent: 90.0, blind_percent: 0.3, length: (12.0, 30.0) }
    }
}

impl SideTunnels {
    pub(super) fn check_limits(&self, path: &Path) -> Verdict {
        path.field("join_percent").within(self.join_percent, 0.0..=100.0)?;
        path.field("blind_percent").within(self.blind_percent, 0.0..=30.0)?;
        path.field("length").range(self.length, 1.0..=1000.0)
    }
}

/// Stalactites, the stalagmites under them, and columns where the two have met.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dripstone {
    /// Drips on a square metre of ceiling where they are thickest, from 0 to 1. They come in groves.
    pub density: f32,
    /// The shortest and longest stalactite in metres, from 0.1 to 100. Most are short, and each is cut
    /// down to fit its cavern, and to 32 voxels.
    pub length: (f32, f32),
    /// A stalactite's radius over its length, from 0.05 to 0.5.
    pub girth: f32,
    /// The share of drips with a stalagmite beneath, from 0 to 1.
    pub stalagmites: f32,
    /// The share of drips that have grown into a column, from 0 to 1.
    pub columns: f32,
}

impl Default for Dripstone {
    fn default() -> Self {
        Self { density: 0.3, length: (1.2, 5.0), girth: 0.16, stalagmites: 0.45, columns: 0.05 }
    }
}

impl Dripstone {
    pub(super) fn check_limits(&self, path: &Path) -> Verdict {
        path.field("density").within(self.density, 0.0..=1.0)?;
        path.field("length").range(self.length, 0.1..=100.0)?;
        path.field("girth").within(self.girth, 0.05..=0.5)?;
        path.field("stalagmites").within(self.stalagmites, 0.0..=1.0)?;
        path.field("columns").within(self.columns, 0.0..=1.0)
    }
}

/// Heaps of angular blocks on the floors of caverns. They are rock like any other, and keep off the routes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FallenBlocks {
    /// Tries for a heap on each square metre of floor, from 0 to 0.2. One needs a cavern with room to spare.
    pub density: f32,
    /// The least and most width of a heap's largest block in metres, from 0.1 to 100. It is kept between 3 and
    /// 12 voxels.
    pub size: (f32, f32),
}

impl Default for FallenBlocks {
    fn default() -> Self {
        Self { density: 0.015, size: (1.5, 3.0) }
    }
}

impl FallenBlocks {
    pub(super) fn check_limits(&self, path: &Path) -> Verdict {
        path.field("density").within(self.density, 0.0..=0.2)?;
        path.field("size").range(self.size, 0.1..=100.0)
    }
}

/// A 3D cellular automaton: random cells that clump into a sponge of chambers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Automaton {
    /// The side of a cell in voxels: 2, 4, 8 or 16.
    pub cell_voxels: u32,
    /// The share of cells that start as rock, from 0 to 1. A little over a half leaves little air.
    pub fill: f32,
    /// From 0 to 16. More rounds give larger and smoother chambers.
    pub rounds: u32,
    /// Air turns to rock if at least this many of its 26 neighbours are rock. From 0 to 27.
    pub birth: u32,
    /// Rock stays if at least this many of its 26 neighbours are rock. From 0 to 27.
    pub survival: u32,
}

impl Default for Automaton {
    fn default() -> Self {
        Self { cell_voxels: 4, fill: 0.5, rounds: 3, birth: 14, survival: 13 }
    }
}

impl Automaton {
    pub(super) fn check_limits(&self, path: &Path) -> Verdict {
        let cell = self.cell_voxels;
        path.field("cell_voxels").require(
            matches!(cell, 2 | 4 | 8 | 16),
            cell,
            "it must be 2, 4, 8 or 16",
        )?;
        path.field("fill").within(self.fill, 0.0..=1.0)?;
        path.field("rounds").within(self.rounds, 0..=16)?;
        path.field("birth").within(self.birth, 0..=27)?;
        path.field("survival").within(self.survival, 0..=27)
    }
}
