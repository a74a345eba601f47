//! The tiles round a field's targets. Each is kept until rock that it depends on changes.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    remembered::Remembered,
    tile::{TILE_BITS, Tile},
};
use crate::{
    field::{Chunk, Voxels},
    navigate::{Agent, Judgement, Nearby, graph},
    query,
    space::{ChunkCoord, GridBox},
    store::Store,
};

#[derive(Default)]
pub(super) struct Tiles {
    pub rock: Remembered,
    /// `None` for one that has no places.
    pub all: FxHashMap<IVec3, Option<Arc<Tile>>>,
}

fn tiles_over(cells: GridBox) -> GridBox {
    GridBox { min: cells.min >> TILE_BITS, max: cells.max >> TILE_BITS }
}

impl Tiles {
    /// The tiles of the loaded chunks that touch `areas`, which are boxes of cells, and whether they differ
    /// from these, which were made for the same agent.
    pub fn updated(&self, store: &Store, agent: &Agent, areas: &[GridBox]) -> (Self, bool) {
        let hardness = query::hardness(store, agent);
        let rock = Nearby::new(store).with_hardness(&hardness);
        let graph = || graph(&rock, agent, store.grid.voxel_size, Judgement::Drawn);
        let sight = graph().sight();
        let seen_from = |cells: GridBox| GridBox { min: cells.min - sight, max: cells.max + sight };
        let areas: Vec<GridBox> = areas.iter().map(|&area| tiles_over(area)).collect();
        let read = |area: &GridBox| seen_from(Tile::cells(area.min).union(Tile::cells(area.max)));
        let chunks = areas.iter().flat_map(|area| read(area).overlap(store.generator.samples()).chunks());
        let now = Remembered::of(store, chunks, agent.digs());
        let changes = self.rock.changes(&now, store).into_iter();
        let stale: FxHashSet<IVec3> =
            changes.flat_map(|samples| tiles_over(seen_from(samples)).iter()).collect();

        let wanted = now.chunks().filter(|&chunk| agent.digs() || has_air_by(&now, chunk));
        let wanted = wanted.flat_map(|chunk| tiles_over(chunk.samples()).iter());
        let mut is_new = false;
        let all = wanted.filter(|&coord| areas.iter().any(|area| area.contains(coord))).map(|coord| {
            let kept = self.all.get(&coord).filter(|_| !stale.contains(&coord)).cloned();
            is_new |= kept.is_none();
            (coord, kept.unwrap_or_else(|| Tile::new(&mut *graph(), coord).map(Arc::new)))
        });
        let all: FxHashMap<_, _> = all.collect();
        let differs = is_new || all.len() != self.all.len();
        (Self { rock: now, all }, differs)
    }
}

/// Whether any cell of a chunk may have air at a corner.
fn has_air_by(rock: &Remembered, chunk: ChunkCoord) -> bool {
    let corners = GridBox::sized(chunk.0, IVec3::splat(2)).iter();
    corners.filter_map(|at| rock.chunk(ChunkCoord(at))).any(|chunk| !matches!(chunk, Chunk::Rock))
}
