//! New chunks that are about to take the place of old ones.

use glam::Vec3;
use rayon::prelude::*;

use super::breach::sealed_parts;
use crate::{
    field::{Chunk, PARALLEL_SAMPLES, Voxels, row_box, row_of},
    sector::Paint,
    space::{ChunkCoord, GridBox},
    store::Store,
};

/// What a brush or a fall changes, before anything else knows of it.
pub(super) struct Sculpting {
    /// The middle of the brush, in metres.
    pub center: Vec3,
    /// The samples that it may have changed.
    pub reach: GridBox,
    /// In the order of their coordinates.
    pub chunks: Vec<Replacement>,
}

/// A chunk that is changed.
pub(super) struct Replacement {
    pub coord: ChunkCoord,
    /// Those of its samples that may have changed, in the cave's frame.
    pub samples: GridBox,
    pub before: Chunk,
    pub after: Chunk,
    /// Its new paint, if that changes.
    pub paint: Option<Paint>,
}

impl Replacement {
    /// The chunk as it is, if it is loaded and has any of `samples`.
    pub fn unchanged(store: &Store, coord: ChunkCoord, samples: GridBox) -> Option<Self> {
        let samples = Some(samples.overlap(coord.samples())).filter(|samples| samples.count() > 0)?;
        let before = store.chunk(coord)?.clone();
        Some(Self { coord, samples, after: before.clone(), before, paint: None })
    }

    /// The box round those of its samples whose bits are set in what `bits` gives for their rows.
    pub fn box_round(&self, bits: impl Fn(usize) -> u32) -> Option<GridBox> {
        let boxes = self.samples.rows().map(row_of).filter_map(|row| row_box(row, bits(row)));
        Some(boxes.reduce(GridBox::union)?.moved(self.coord.samples().min))
    }

    fn is_reshaped(&self) -> bool {
        let (before, after) = (self.before.dense().samples(), self.after.dense().samples());
        self.samples.rows().map(row_of).any(|row| before[row] != after[row])
    }
}

/// Loads all that a change to `samples` depends on, so that it does the same on every machine.
pub(super) fn load_round(store: &mut Store, samples: GridBox) {
    store.load_within(store.grid.sectors_over(samples));
    for part in sealed_parts(store, samples) {
        store.settle(part);
    }
}

/// What `work` gives for each of `items`, in order. It uses other threads if they cover enough `samples`.
pub(super) fn each<T: Send, U: Send>(
    items: impl Iterator<Item = T>,
    samples: GridBox,
    work: impl Fn(T) -> Option<U> + Send + Sync,
) -> Vec<U> {
    match samples.count() < PARALLEL_SAMPLES {
        true => items.filter_map(work).collect(),
        false => items.collect::<Vec<_>>().into_par_iter().filter_map(work).collect(),
    }
}

impl Sculpting {
    pub fn new(center: Vec3, chunks: Vec<Replacement>) -> Option<Self> {
        let reach = chunks.iter().map(|chunk| chunk.samples).reduce(GridBox::union)?;
        Some(Self { center, reach, chunks })
    }

    /// Drops the chunks that came out as they were. `None` if they all did.
    pub fn finished(mut self) -> Option<Self> {
        self.chunks.retain(|chunk| chunk.paint.is_some() || chunk.is_reshaped());
        self.chunks.iter_mut().for_each(|chunk| chunk.after.shrink());
        (!self.chunks.is_empty()).then_some(self)
    }

    /// The place of a chunk in `chunks`, if it is there.
    pub fn find(&self, coord: ChunkCoord) -> Option<usize> {
        self.chunks.binary_search_by_key(&coord, |chunk| chunk.coord).ok()
    }

    /// The cave as it will be.
    pub fn over<'a>(&'a self, store: &'a Store) -> impl Voxels + 'a {
        Overlay { sculpting: self, store }
    }
}

struct Overlay<'a> {
    sculpting: &'a Sculpting,
    store: &'a Store,
}

impl Voxels for Overlay<'_> {
    fn voxel_size(&self) -> f32 {
        self.store.voxel_size()
    }

    fn chunk(&self, coord: ChunkCoord) -> Option<&Chunk> {
        let replaced = self.sculpting.find(coord).map(|index| &self.sculpting.chunks[index].after);
        replaced.or_else(|| self.store.chunk(coord))
    }
}
