//! Which chunks are shown.

use std::collections::BTreeSet;

use bevy::{
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use caves_core::{ChunkCoord, Grid, SectorCoord};

/// The chunks of a cave that are shown, and which of them came or went since that was last published.
#[derive(Component, Default)]
pub(crate) struct ShownChunks {
    chunks: HashSet<ChunkCoord>,
    /// How many each sector has, for those that have any.
    counts: HashMap<SectorCoord, usize>,
    pub arrived: BTreeSet<ChunkCoord>,
    pub departed: BTreeSet<ChunkCoord>,
}

impl ShownChunks {
    pub fn contains(&self, chunk: ChunkCoord) -> bool {
        self.chunks.contains(&chunk)
    }

    pub fn contains_all_of(&self, grid: Grid, sector: SectorCoord) -> bool {
        self.counts.get(&sector) == Some(&grid.chunks_of(sector).count())
    }

    pub fn iter(&self) -> impl Iterator<Item = ChunkCoord> {
        self.chunks.iter().copied()
    }

    pub fn show(&mut self, grid: Grid, chunk: ChunkCoord) {
        if self.chunks.insert(chunk) {
            *self.counts.entry(grid.sector_of(chunk)).or_default() += 1;
            self.arrived.insert(chunk);
        }
    }

    pub fn hide_where(&mut self, grid: Grid, is_far: impl Fn(ChunkCoord) -> bool) {
        for chunk in self.chunks.extract_if(|&chunk| is_far(chunk)) {
            self.counts.entry(grid.sector_of(chunk)).and_modify(|count| *count -= 1);
            if !self.arrived.remove(&chunk) {
                self.departed.insert(chunk);
            }
        }
        self.counts.retain(|_, count| *count > 0);
    }
}
