//! The record itself, and keeping it true as the rock changes.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::tile::{Tile, points_in};
use crate::{
    regions::{Access, OpenAir},
    space::{ChunkCoord, GridBox},
    store::Store,
};

/// The points that have been seen, loaded or not. No tile is empty, and clones share them until one is written.
#[derive(Clone, Default)]
pub(crate) struct SeenMap(Arc<BTreeMap<ChunkCoord, Arc<Tile>>>);

impl SeenMap {
    pub fn tile(&self, chunk: ChunkCoord) -> Option<&Tile> {
        self.0.get(&chunk).map(|tile| &**tile)
    }

    /// By z, then y, then x.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = (ChunkCoord, &Tile)> {
        self.0.iter().map(|(&chunk, tile)| (chunk, &**tile))
    }

    /// The chunks that may have a mesh. The cells before a chunk's first points belong to the chunks below it.
    pub fn chunks(&self) -> BTreeSet<ChunkCoord> {
        self.0.keys().flat_map(|chunk| chunk.samples().cells_touching().chunks()).collect()
    }

    /// Replaces a tile, and notes in `store` which meshes that changes.
    pub fn set(&mut self, store: &mut Store, chunk: ChunkCoord, tile: Tile) {
        let before = self.tile(chunk).unwrap_or(&Tile::EMPTY);
        let turned = Tile(std::array::from_fn(|row| before.0[row] ^ tile.0[row]));
        let Some(turned) = GridBox::round(turned.samples()) else { return };
        // A cell reads from one block of four samples before it to two after.
        let cells = GridBox { min: turned.min - 8, max: turned.max + 4 }.moved(chunk.samples().min);
        store.changes.map.extend(cells.chunks());
        store.watch_for_lost_air();
        match tile == Tile::EMPTY {
            true => Arc::make_mut(&mut self.0).remove(&chunk),
            false => Arc::make_mut(&mut self.0).insert(chunk, Arc::new(tile)),
        };
    }

    pub fn forget(&mut self, store: &mut Store) {
        store.changes.map.extend(std::mem::take(self).chunks());
        store.lost_air = None;
    }

    /// Drops the points that have turned to rock, or been sealed in again, since this was last called.
    ///
    /// It comes after a whole step, since predictions are taken back and made again within one.
    pub fn follow(&mut self, store: &mut Store) {
        let Some(lost) = store.lost_air.as_mut().map(std::mem::take) else { return };
        // Only what was sealed in again is judged by its access: air that is open by way of a sector which is
        // not loaded also counts as sealed, for now.
        for (chunks, least) in [(lost.turned, Access::Sealed), (lost.sealed, Access::Entered)] {
            for chunk in chunks {
                let (Some(tile), Some((sector, index))) = (self.tile(chunk), store.locate(chunk)) else {
                    continue;
                };
                let air = OpenAir::new(&sector.regions, &sector.field.chunks[index], index, least);
                let kept = Tile(std::array::from_fn(|row| tile.0[row] & points_in(&air, row)));
                self.set(store, chunk, kept);
            }
        }
    }
}

impl FromIterator<(ChunkCoord, Tile)> for SeenMap {
    fn from_iter<I: IntoIterator<Item = (ChunkCoord, Tile)>>(tiles: I) -> Self {
        Self(Arc::new(tiles.into_iter().map(|(chunk, tile)| (chunk, Arc::new(tile))).collect()))
    }
}
