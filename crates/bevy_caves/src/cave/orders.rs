//! What a cave's meshes have yet to catch up with.

use bevy::{platform::collections::HashMap, prelude::*};
use caves_core::{ChunkCoord, GridBox};

/// A loaded cave has one in an app that makes meshes.
#[derive(Component, Default)]
pub(crate) struct MeshOrders {
    /// The chunks that will be shown once they are meshed, in the order they were asked for.
    pub coming: Vec<Order>,
    /// For a chunk that is shown or coming, the cells that have changed since its mesh was begun.
    pub outdated: HashMap<ChunkCoord, GridBox>,
}

pub(crate) struct Order {
    pub chunk: ChunkCoord,
    pub stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "render"), expect(dead_code))]
pub(crate) enum Stage {
    Asked,
    Begun,
    Ready,
}

impl MeshOrders {
    pub fn is_coming(&self, chunk: ChunkCoord) -> bool {
        self.coming.iter().any(|order| order.chunk == chunk)
    }

    pub fn outdate(&mut self, chunk: ChunkCoord, cells: GridBox) {
        self.outdated.entry(chunk).and_modify(|known| *known = known.union(cells)).or_insert(cells);
    }

    /// Calls off the coming chunks that `is_wanted` refuses.
    pub fn keep_only(&mut self, mut is_wanted: impl FnMut(ChunkCoord) -> bool) {
        for order in self.coming.extract_if(.., |order| !is_wanted(order.chunk)) {
            self.outdated.remove(&order.chunk);
        }
    }

    /// Asks for the first of `chunks`, until `most` are coming.
    pub fn ask(&mut self, chunks: impl Iterator<Item = ChunkCoord>, most: usize) {
        let chunks = chunks.take(most.saturating_sub(self.coming.len()));
        self.coming.extend(chunks.map(|chunk| Order { chunk, stage: Stage::Asked }));
    }

    /// Each chunk that it gives is no longer coming.
    pub fn take_ready(&mut self) -> impl Iterator<Item = ChunkCoord> {
        self.coming.extract_if(.., |order| order.stage == Stage::Ready).map(|order| order.chunk)
    }
}
