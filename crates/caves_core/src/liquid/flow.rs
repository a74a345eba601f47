//! Liquids beside the rock that holds them, which is loaded as they come to it.

use std::sync::Arc;

use glam::IVec3;

use super::{Body, BodyId, Cells, Liquids, Tile, TileKey, body::Rim};
use crate::{
    field::Voxels,
    recipe::{Liquid, LiquidId},
    space::{Grid, GridBox, SectorCoord},
};

/// The cave that liquids lie in.
pub(crate) trait Ground {
    fn voxels(&self) -> &dyn Voxels;

    /// Loads a sector, and gives the lakes that it was generated with. `None` if the cave has no such sector.
    fn load(&mut self, sector: SectorCoord) -> Option<Arc<[Body]>>;

    /// Turns samples of air to the rock that `liquid` cools to.
    fn harden(&mut self, cells: &Cells, liquid: LiquidId);
}

/// Everything that moves liquid is a method of this. It reads rock only through [`air`](Self::air), which
/// loads it, so no result depends on what was loaded before.
pub(crate) struct Flow<'a> {
    pub state: &'a mut Liquids,
    pub(super) ground: &'a mut dyn Ground,
    pub(super) kinds: &'a [Liquid],
    pub(super) grid: Grid,
    /// The samples read since [`watching`](Self::watching) began.
    seen: Option<GridBox>,
    /// A sector that is known to be loaded and woken.
    ready: Option<SectorCoord>,
}

impl<'a> Flow<'a> {
    pub fn new(state: &'a mut Liquids, ground: &'a mut dyn Ground, kinds: &'a [Liquid], grid: Grid) -> Self {
        Self { state, ground, kinds, grid, seen: None, ready: None }
    }

    pub(super) fn body(&self, id: BodyId) -> &Body {
        &self.state.bodies[&id]
    }

    pub(super) fn kind(&self, liquid: LiquidId) -> &Liquid {
        &self.kinds[usize::from(liquid.0)]
    }

    /// Loads a sector, and takes over its lakes if that has not been done.
    pub fn wake(&mut self, sector: SectorCoord) {
        if self.ready.replace(sector) != Some(sector)
            && let Some(lakes) = self.ground.load(sector)
            && self.state.woken.insert(sector)
        {
            for lake in lakes.iter() {
                let id = self.state.new_id();
                self.state.put(id, lake.clone());
            }
        }
    }

    /// What `find` gives, and a box round `at` and every sample that it read.
    pub(super) fn watching<T>(&mut self, at: GridBox, find: impl FnOnce(&mut Self) -> T) -> (T, GridBox) {
        self.seen = Some(at);
        let found = find(self);
        (found, self.seen.take().unwrap_or(at))
    }

    pub(super) fn air(&mut self, key: TileKey) -> Tile {
        self.seen = self.seen.map(|seen| seen.union(key.samples()));
        self.wake(self.grid.sector_of(key.chunk()));
        Tile::air(self.ground.voxels(), key)
    }

    /// The air that no pool covers.
    pub(super) fn dry(&mut self, key: TileKey) -> Tile {
        self.air(key) & !self.state.wet(key, |_, _| true)
    }

    pub(super) fn is_dry(&mut self, sample: IVec3) -> bool {
        self.dry(TileKey::of(sample)).has(sample)
    }

    /// The air that touches a pool, wet or dry.
    pub(super) fn rim(&mut self, id: BodyId) -> Arc<Rim> {
        let body = self.state.bodies.get_mut(&id).expect("the pool exists");
        let (basin, rim) = (body.basin.clone(), body.rim.take());
        let everywhere =
            || Rim { stale: basin.cells.grown().tiles().map(|(key, _)| key).collect(), ..Rim::default() };
        let mut rim = rim.unwrap_or_else(|| Arc::new(everywhere()));
        if !rim.stale.is_empty() {
            let Rim { cells, stale } = Arc::make_mut(&mut rim);
            for key in std::mem::take(stale) {
                let beside = basin.cells.grown_at(key) & !basin.cells.tile(key);
                cells.set(key, if beside.is_empty() { beside } else { beside & self.air(key) });
            }
        }
        self.state.bodies.get_mut(&id).expect("the pool exists").rim = Some(rim.clone());
        rim
    }

    /// The dry air that touches a pool in the layers from `low` to `high`.
    pub(super) fn dry_rim(&mut self, id: BodyId, low: i32, high: i32) -> Cells {
        let rim = self.rim(id);
        rim.cells
            .layers(low, high)
            .map(|(key, tile)| (key, tile & !self.state.wet(key, |_, _| true)))
            .collect()
    }
}
