//! Drawing a brush on copies of the chunks that it reaches.

use glam::Vec3;
use rayon::prelude::*;

use super::{breach::sealed_parts, protection::Protection, seams};
use crate::{
    field::{BAND, Chunk, PARALLEL_SAMPLES, Stroke, Voxels, row_of},
    space::{ChunkCoord, GridBox, Shape},
    store::Store,
};

/// What a brush changes, before anything else knows of it.
pub(super) struct Sculpting {
    /// In the cave's frame.
    pub shape: Shape,
    pub stroke: Stroke,
    /// The samples that it may have changed.
    pub reach: GridBox,
    /// In the order of their coordinates.
    pub chunks: Vec<Replacement>,
}

/// A chunk that a brush changes.
pub(super) struct Replacement {
    pub coord: ChunkCoord,
    pub before: Chunk,
    pub after: Chunk,
}

impl Sculpting {
    /// Loads what the brush needs, and draws it. `None` if that changes nothing.
    pub fn new(store: &mut Store, shape: Shape, stroke: Stroke) -> Option<Self> {
        let (grid, (min, max)) = (store.grid, shape.bounds());
        let near = grid.samples_around(min, max).grown(BAND as i32 + 1);
        store.load_within(grid.sectors_over(near));
        for part in sealed_parts(store, near) {
            store.settle(part);
        }

        let store = &*store;
        let draw = |coord| draw(store, coord, shape, stroke);
        let drawn: Vec<(GridBox, Replacement)> = match near.count() < PARALLEL_SAMPLES {
            true => near.chunks().filter_map(draw).collect(),
            false => near.chunks().collect::<Vec<_>>().into_par_iter().filter_map(draw).collect(),
        };
        let reach = drawn.iter().map(|(reach, _)| *reach).reduce(GridBox::union)?;
        let chunks = drawn.into_iter().map(|(_, chunk)| chunk).collect();
        let mut sculpting = Self { shape, stroke, reach, chunks };
        seams::smooth(store, &mut sculpting);
        sculpting.chunks.retain(|Replacement { coord, before, after }| {
            let (before, after) = (before.dense().samples(), after.dense().samples());
            reach.overlap(coord.samples()).rows().map(row_of).any(|row| before[row] != after[row])
        });
        sculpting.chunks.iter_mut().for_each(|chunk| chunk.after.shrink());
        (!sculpting.chunks.is_empty()).then_some(sculpting)
    }

    /// The middle of the brush.
    pub fn center(&self) -> Vec3 {
        let (min, max) = self.shape.bounds();
        min.midpoint(max)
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

/// A chunk with the brush drawn on it, and the samples of it that the brush reaches, if there are any.
fn draw(store: &Store, coord: ChunkCoord, shape: Shape, stroke: Stroke) -> Option<(GridBox, Replacement)> {
    let (sector, index) = store.locate(coord)?;
    // In the level's frame, a brush is as exact at the edge of the world as at its origin.
    let (shape, voxel) = (shape.moved(-sector.origin()), store.grid.voxel_size);
    let samples = sector.field.reach(shape.bounds()).overlap(sector.field.coord(index).samples());
    if samples.count() == 0 {
        return None;
    }
    let before = &sector.field.chunks[index];
    let mut after = before.clone();
    after.sculpt(stroke, samples, voxel, &shape.rounded_box().distances());
    if !stroke.fill {
        Protection::new(store, sector).restore(before, &mut after, samples);
    }
    Some((samples.moved(sector.offset()), Replacement { coord, before: before.clone(), after }))
}
