//! Which chunks have light. Most of what an endless cave has loaded is only the fringe of what is seen.

use std::collections::BTreeSet;

use caves_core::{CHUNK_SIZE, CaveWorld, ChunkCoord, Grid, SectorCoord};

use crate::{
    cave::{Eye, Viewers, is_endless},
    streaming::HeldSectors,
};

/// How far beyond a viewer's radius there is light, in chunks. So it comes before a chunk is shown, and goes after.
const MARGIN: f32 = 0.75;
/// How far a viewer moves before the range follows.
const STEP: f32 = 0.125;

#[derive(Clone, Default)]
pub(super) struct LitRange {
    pub eyes: Vec<Eye>,
    /// The sectors that are lit wherever the eyes are. `None` if all are.
    held: Option<BTreeSet<SectorCoord>>,
}

impl LitRange {
    pub fn new(world: &CaveWorld, viewers: &Viewers, held: &HeldSectors) -> Self {
        Self { eyes: viewers.eyes(world), held: is_endless(world).then(|| &held.levels | &held.near_bodies) }
    }

    pub fn holds(&self, grid: Grid, chunk: ChunkCoord) -> bool {
        self.held.as_ref().is_none_or(|held| held.contains(&grid.sector_of(chunk)))
            || self.eyes.iter().any(|eye| eye.gap(grid, chunk.samples()) <= MARGIN)
    }

    /// Whether it will do in place of a `newer` one.
    pub fn serves(&self, newer: &Self, grid: Grid) -> bool {
        let step = STEP * CHUNK_SIZE as f32 * grid.voxel_size;
        self.held == newer.held
            && (self.held.is_none() || Eye::have_stayed(&self.eyes, &newer.eyes, |_| step))
    }
}
