//! Drawing a newly opened cave a few chunks at a time.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec3;

use crate::{
    field::Mask,
    space::{ChunkCoord, Grid, GridBox},
    store::{Store, Uncovered},
};

/// Open air that is still drawn as rock.
#[derive(Clone, Default)]
pub(crate) struct Reveal {
    waiting: BTreeMap<ChunkCoord, Waiting>,
}

#[derive(Clone)]
struct Waiting {
    uncovered: Arc<Uncovered>,
    /// From the breach to the middle of the chunk, in metres.
    distance: f32,
}

impl Reveal {
    /// Has air wait its turn, by its distance from `breach`.
    pub fn queue(&mut self, grid: Grid, breach: Vec3, uncovered: Vec<Uncovered>) {
        for mut fresh in uncovered {
            let mut distance = grid.chunk_center(fresh.chunk).distance(breach);
            if let Some(earlier) = self.waiting.get(&fresh.chunk) {
                fresh
                    .air
                    .iter_mut()
                    .zip(earlier.uncovered.air.iter())
                    .for_each(|(row, earlier)| *row |= earlier);
                distance = distance.min(earlier.distance);
            }
            self.waiting.insert(fresh.chunk, Waiting { uncovered: Arc::new(fresh), distance });
        }
    }

    /// The chunks that wait, nearest to their breach first.
    pub fn order(&self) -> Vec<ChunkCoord> {
        let mut chunks: Vec<_> = self.waiting.iter().collect();
        chunks.sort_by(|(_, a), (_, b)| a.distance.total_cmp(&b.distance));
        chunks.into_iter().map(|(chunk, _)| *chunk).collect()
    }

    /// Ends the wait of `chunks`.
    pub fn draw(&mut self, store: &mut Store, chunks: impl IntoIterator<Item = ChunkCoord>) {
        for waiting in chunks.into_iter().filter_map(|chunk| self.waiting.remove(&chunk)) {
            store.mark_shown(waiting.uncovered.samples());
        }
    }

    /// The air of `chunk` that is not drawn yet.
    pub fn hidden(&self, chunk: ChunkCoord) -> Option<&Mask> {
        self.waiting.get(&chunk).map(|waiting| &*waiting.uncovered.air)
    }

    /// Drops the chunks of a sector that is gone.
    pub fn forget(&mut self, chunks: GridBox) {
        self.waiting.retain(|chunk, _| !chunks.contains(chunk.0));
    }
}
