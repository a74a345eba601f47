//! The rock that a field was made from, by which it learns what has changed since.

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::{
    field::{Chunk, Rows, Voxels, row_bits, row_box},
    sector::Paint,
    space::{ChunkCoord, GridBox},
    store::Store,
};

/// Loaded chunks. They share their samples with the cave's until it writes them.
#[derive(Default)]
pub(super) struct Remembered(FxHashMap<ChunkCoord, (Chunk, Paint)>);

impl Remembered {
    /// Those of `chunks` that are loaded. Only a digger minds `paint`.
    pub fn of(store: &Store, chunks: impl Iterator<Item = ChunkCoord>, minds_paint: bool) -> Self {
        let loaded = chunks.filter_map(|chunk| {
            let (sector, index) = store.locate(chunk)?;
            let paint = if minds_paint { sector.traces.paint(index).clone() } else { Paint::default() };
            Some((chunk, (sector.field.chunks[index].clone(), paint)))
        });
        Self(loaded.collect())
    }

    pub fn chunks(&self) -> impl Iterator<Item = ChunkCoord> {
        self.0.keys().copied()
    }

    /// Boxes that hold every sample in which it differs from what is there `now`, in no fixed order. What
    /// is still loaded, but has gone out of range, has not changed.
    pub fn changes(&self, now: &Self, store: &Store) -> Vec<GridBox> {
        let unloaded = self.chunks().filter(|&chunk| store.locate(chunk).is_none()).map(ChunkCoord::samples);
        let written = now.0.iter().filter_map(|(&coord, (chunk, paint))| {
            let Some((old, old_paint)) = self.0.get(&coord) else { return Some(coord.samples()) };
            let samples = difference(old.dense().samples(), chunk.dense().samples());
            let both = samples.into_iter().chain(difference(old_paint.rows(), paint.rows()));
            Some(both.reduce(GridBox::union)?.moved(coord.0 * IVec3::splat(32)))
        });
        unloaded.chain(written).collect()
    }
}

/// The box round the samples that differ, counted from the corner of their chunk.
fn difference(old: &Rows, new: &Rows) -> Option<GridBox> {
    if std::ptr::eq(old, new) {
        return None;
    }
    let rows = old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new);
    rows.filter_map(|(row, (old, new))| row_box(row, row_bits(|x| old[x] != new[x]))).reduce(GridBox::union)
}

/// It is measured in voxels.
impl Voxels for Remembered {
    fn voxel_size(&self) -> f32 {
        1.0
    }

    fn chunk(&self, coord: ChunkCoord) -> Option<&Chunk> {
        self.0.get(&coord).map(|(chunk, _)| chunk)
    }
}
