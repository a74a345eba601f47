//! What an engine must rebuild.

use std::collections::{BTreeMap, BTreeSet};

use super::Store;
use crate::space::{ChunkCoord, GridBox, SectorCoord};

/// How many cells off a sample can alter a vertex: by way of its own normal and its neighbours', or its material.
const SHAPE_REACH: i32 = 4;
/// The same by way of its shade, if the sample turns to air or to rock.
const SHADE_REACH: i32 = 8;

/// What has changed in loaded chunks since [`take_changes`](crate::CaveWorld::take_changes). Swap all of it in one frame,
/// and no crack will show. A sector's own chunks are not listed when it is loaded.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// Chunks whose [`View::Drawn`](crate::View::Drawn) mesh may differ.
    pub meshes: BTreeSet<ChunkCoord>,
    /// For each of those, the cells outside which its vertices are as they were, with the same shade and materials.
    pub redrawn: BTreeMap<ChunkCoord, GridBox>,
    /// For each chunk, the cells in which its mesh may differ in any [`View`](crate::View) but `Drawn`.
    pub colliders: BTreeMap<ChunkCoord, GridBox>,
    /// Chunks whose visible [veins](crate::CaveWorld::visible_veins) or [props](crate::CaveWorld::visible_props) may differ.
    pub fixtures: BTreeSet<ChunkCoord>,
    /// Sectors that were loaded, on request or because an edit needed them, and still are.
    pub loaded: BTreeSet<SectorCoord>,
    /// Chunks, loaded or not, whose [`map_mesh`](crate::CaveWorld::map_mesh) may differ.
    pub map: BTreeSet<ChunkCoord>,
}

/// Chunks that may have less open air than they did.
#[derive(Clone, Default)]
pub(crate) struct LostAir {
    /// Some of it may be rock now.
    pub turned: BTreeSet<ChunkCoord>,
    /// Some of it was sealed in again, as the edit that had opened it was taken back.
    pub sealed: BTreeSet<ChunkCoord>,
}

impl Changes {
    pub(super) fn forget(&mut self, chunks: GridBox) {
        self.meshes.retain(|chunk| !chunks.contains(chunk.0));
        self.redrawn.retain(|chunk, _| !chunks.contains(chunk.0));
        self.colliders.retain(|chunk, _| !chunks.contains(chunk.0));
        self.fixtures.retain(|chunk| !chunks.contains(chunk.0));
    }
}

/// Widens what `boxes` has for `chunk` to hold its share of `cells`.
fn widen(boxes: &mut BTreeMap<ChunkCoord, GridBox>, chunk: ChunkCoord, cells: GridBox) {
    let part = cells.overlap(chunk.samples());
    boxes.entry(chunk).and_modify(|known| *known = known.union(part)).or_insert(part);
}

impl Store {
    fn loaded_chunks(&self, samples: GridBox) -> Vec<ChunkCoord> {
        samples.chunks().filter(|&chunk| self.locate(chunk).is_some()).collect()
    }

    /// Notes that the meshes of the chunks `over` a box may differ in these `cells`.
    fn mark_meshes(&mut self, over: GridBox, cells: GridBox) {
        for chunk in self.loaded_chunks(over) {
            self.changes.meshes.insert(chunk);
            widen(&mut self.changes.redrawn, chunk, cells);
        }
    }

    /// Starts to keep [`lost_air`](Self::lost_air).
    pub fn watch_for_lost_air(&mut self) {
        self.lost_air.get_or_insert_default();
    }

    /// Notes that the values of `samples` changed.
    pub fn mark_edited(&mut self, samples: GridBox) {
        self.mark_painted(samples);
        self.mark_shown(samples);
        self.mark_solid(samples);
    }

    /// Notes that some of `samples` went from rock to air or back, which shades the walls round about.
    pub fn mark_turned(&mut self, samples: GridBox) {
        self.lost_air.iter_mut().for_each(|lost| lost.turned.extend(samples.chunks()));
        // Shading reads air in blocks of four samples, from one block before a chunk to two after it.
        self.mark_meshes(GridBox { min: samples.min - 8, max: samples.max + 4 }, samples.grown(SHADE_REACH));
    }

    /// Notes that the materials of `samples` changed. A cell reads from one sample before it to two after.
    pub fn mark_painted(&mut self, samples: GridBox) {
        self.mark_meshes(samples.grown(1).cells_touching(), samples.grown(SHAPE_REACH));
    }

    /// Notes that air in `samples` is now drawn, or no longer is.
    pub fn mark_shown(&mut self, samples: GridBox) {
        self.mark_meshes(samples.cells_touching(), samples.grown(SHAPE_REACH));
        self.changes.fixtures.extend(self.loaded_chunks(samples.grown(1)));
    }

    /// Notes that what bodies collide with in `samples` changed.
    pub(super) fn mark_solid(&mut self, samples: GridBox) {
        let cells = samples.cells_touching();
        for chunk in self.loaded_chunks(cells) {
            widen(&mut self.changes.colliders, chunk, cells);
        }
    }

    /// Notes that a sector now stands where its neighbours saw rock.
    pub(super) fn mark_neighbors(&mut self, coord: SectorCoord) {
        let samples = self.grid.samples_of(coord);
        self.mark_edited(samples);
        self.mark_turned(samples);
        self.changes.forget(self.grid.chunks_of(coord));
        self.changes.loaded.insert(coord);
    }
}
