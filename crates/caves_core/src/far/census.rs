//! Which sectors are known, and what has changed in them.

use std::{collections::BTreeSet, sync::Arc};

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{Outline, Sealed, Space};
use crate::{
    sector::Sector,
    space::{ChunkCoord, Grid, GridBox, SectorCoord},
    store::{Stamp, Store},
};

/// The most chunks of sectors that are kept whole, in case they are needed again: about 25 MB.
const MOST_SPARE_CHUNKS: usize = 768;

/// The sectors that are drawn from their real samples.
#[derive(Default)]
pub(super) struct Census {
    known: FxHashMap<SectorCoord, Known>,
    /// Those that were generated or woken here. The latest to be read is last.
    spare: Vec<Arc<Sector>>,
    pub sealed: Sealed,
    /// The chunks whose meshes may have changed since this was last taken.
    pub changed: FxHashSet<ChunkCoord>,
}

struct Known {
    stamp: Stamp,
    /// Made when they are first needed.
    outlines: Option<Arc<[Outline]>>,
}

impl Census {
    pub fn knows(&self, sector: SectorCoord) -> bool {
        self.known.contains_key(&sector)
    }

    /// Whether the mesh of `chunk` reads any known sector.
    pub fn knows_any_round(&self, grid: Grid, chunk: ChunkCoord) -> bool {
        grid.sectors_over(chunk.samples().grown(1)).iter().any(|sector| self.knows(SectorCoord(sector)))
    }

    /// Makes `wanted` the known sectors, as `store` now has them.
    pub fn follow(&mut self, store: &Store, wanted: &BTreeSet<SectorCoord>) {
        let gone: Vec<_> = self.known.extract_if(|coord, _| !wanted.contains(coord)).collect();
        for (coord, _) in gone {
            self.spare.retain(|spare| spare.coord != coord);
            self.note_change(store.grid.chunks_of(coord));
        }
        for &coord in wanted {
            let stamp = store.stamp(coord);
            let Some(known) = self.known.get_mut(&coord) else {
                self.admit(store, coord);
                continue;
            };
            if std::mem::replace(&mut known.stamp, stamp).holds_for(&known.stamp) {
                continue;
            }
            let (old, chunks) = (known.outlines.take(), store.grid.chunks_of(coord));
            self.spare.retain(|spare| spare.coord != coord);
            let Some((old, new)) = old.and_then(|old| Some((old, self.outlines(store, coord)?))) else {
                self.note_change(chunks);
                continue;
            };
            for index in (0..old.len()).filter(|&index| old[index] != new[index]) {
                self.note_change(GridBox::sized(chunks.at(index), IVec3::ONE));
            }
        }
    }

    /// Makes one more sector known.
    pub fn admit(&mut self, store: &Store, coord: SectorCoord) {
        self.known.insert(coord, Known { stamp: store.stamp(coord), outlines: None });
        self.note_change(store.grid.chunks_of(coord));
    }

    /// A chunk's mesh and shade read the chunks round it.
    fn note_change(&mut self, chunks: GridBox) {
        self.changed.extend(chunks.grown(1).iter().map(ChunkCoord));
    }

    /// A known sector that `store` has not loaded, generated or woken if need be.
    pub fn fetch(&mut self, store: &Store, coord: SectorCoord) -> Option<Arc<Sector>> {
        let sector = match self.spare.iter().position(|spare| spare.coord == coord) {
            Some(place) => self.spare.remove(place),
            None => Arc::new(store.loader(coord)().ok()?),
        };
        // Those that meet at a corner are kept however large they are.
        let most = (MOST_SPARE_CHUNKS / sector.field.chunks.len()).max(8);
        self.spare.drain(..(self.spare.len() + 1).saturating_sub(most));
        self.spare.push(sector.clone());
        Some(sector)
    }

    /// Those of a sector's chunks, in the order of its field. `None` if it is not known.
    pub fn outlines(&mut self, store: &Store, coord: SectorCoord) -> Option<Arc<[Outline]>> {
        if self.known.get(&coord)?.outlines.is_none() {
            let (sealed, live) = (self.sealed, store.sector(coord));
            let fetched = live.is_none().then(|| self.fetch(store, coord)).flatten();
            self.known.get_mut(&coord)?.outlines =
                Some(Outline::all_of(live.or(fetched.as_deref())?, sealed).into());
        }
        self.known[&coord].outlines.clone()
    }
}

/// Reads outlines at samples that are mostly near each other.
pub(super) struct Reader<'a> {
    census: &'a mut Census,
    store: &'a Store,
    /// The latest chunk, and if it is known, its sector's outlines and its place among them.
    latest: (ChunkCoord, Option<(Arc<[Outline]>, usize)>),
}

impl<'a> Reader<'a> {
    pub fn new(census: &'a mut Census, store: &'a Store) -> Self {
        Self { census, store, latest: (ChunkCoord(IVec3::MAX), None) }
    }

    /// `None` if its sector is not known.
    #[inline]
    pub fn at(&mut self, sample: IVec3) -> Option<Space> {
        let (chunk, grid) = (ChunkCoord::of(sample), self.store.grid);
        if self.latest.0 != chunk {
            let sector = grid.sector_of(chunk);
            self.latest =
                (chunk, self.census.outlines(self.store, sector).zip(grid.chunks_of(sector).index(chunk.0)));
        }
        self.latest.1.as_ref().map(|(outlines, index)| outlines[*index].at(sample))
    }
}
