//! Loading sectors, and letting them go.

use std::{collections::BTreeSet, sync::Arc};

use futures_lite::future::block_on;
use glam::IVec3;
use rayon::prelude::*;

use super::{Dormant, Store, codec::Stored};
use crate::{
    generate::OutsideCave,
    recipe::Extent,
    sector::Sector,
    space::{GridBox, SectorCoord},
};

impl Store {
    /// Loads, in parallel, every sector of `area` that the cave has.
    pub fn load_within(&mut self, area: GridBox) {
        let area = area.overlap(self.generator.sectors()).iter().map(SectorCoord);
        let missing: Vec<SectorCoord> = area.filter(|coord| !self.loaded.contains_key(coord)).collect();
        if !missing.is_empty() {
            let sectors: Vec<Sector> =
                missing.into_par_iter().filter_map(|coord| self.loader(coord)().ok()).collect();
            sectors.into_iter().for_each(|sector| self.insert(sector));
        }
    }

    /// Loads one sector, if the cave has it.
    pub fn load(&mut self, coord: SectorCoord) {
        if self.generator.check_sector(coord).is_ok() {
            self.load_within(GridBox::sized(coord.0, IVec3::ONE));
        }
    }

    pub fn loader(&self, coord: SectorCoord) -> impl FnOnce() -> Result<Sector, OutsideCave> + Send + use<> {
        let load = self.loader_by_stages(coord);
        move || block_on(load)
    }

    pub fn loader_by_stages(
        &self,
        coord: SectorCoord,
    ) -> impl Future<Output = Result<Sector, OutsideCave>> + Send + use<> {
        let (generator, stored) = (self.generator.clone(), self.dormant.get(&coord).cloned());
        let seams = self.seams.clone();
        async move {
            match (stored, seams) {
                (Some(stored), _) => Ok(stored.wake(&generator, coord)),
                (None, Some(seams)) => seams.sector(&generator, coord).await,
                (None, None) => generator.sector_by_stages(coord).await,
            }
        }
    }

    /// Adds a sector, unless the store has a newer state of it.
    pub fn insert(&mut self, sector: Sector) {
        let coord = sector.coord;
        if self.loaded.contains_key(&coord) || sector.field.grid != self.grid {
            return;
        }
        let newer = self.dormant.remove(&coord).filter(|stored| !stored.gave(&sector));
        let sector = newer.map_or(sector, |stored| stored.wake(&self.generator, coord));
        self.loaded.insert(coord, Arc::new(sector));
        self.borders.forget(coord);
        self.mark_neighbors(coord);
        self.rejoin(&[coord]);
    }

    /// Lets a snapshot read a sector, or with `None` no longer. Its regions are not joined to any others.
    pub fn lend(&mut self, coord: SectorCoord, sector: Option<Arc<Sector>>) {
        match sector {
            Some(sector) => self.loaded.insert(coord, sector),
            None => self.loaded.remove(&coord),
        };
    }

    /// Adds a sector of a save, and leaves it packed.
    pub fn insert_packed(&mut self, coord: SectorCoord, stored: Stored) {
        self.sleeps += 1;
        self.dormant.insert(coord, Dormant::packed(stored, self.sleeps));
    }

    /// A dormant sector, packed.
    pub fn packed(&self, coord: SectorCoord) -> Option<Stored> {
        self.dormant.get(&coord).map(|dormant| dormant.stored(&self.generator))
    }

    pub fn unload(&mut self, coord: SectorCoord) {
        let Some(sector) = self.loaded.remove(&coord) else { return };
        self.borders.forget(coord);
        self.changes.loaded.remove(&coord);
        self.changes.forget(self.grid.chunks_of(coord));
        if sector.touched {
            self.sleeps += 1;
            self.dormant.insert(coord, Dormant::new(sector, self.sleeps, &self.generator));
        } else if self.is_bounded() {
            self.freed.insert(coord);
        }
    }

    /// Makes a sector outlive unloading, if it is loaded.
    pub fn keep(&mut self, coord: SectorCoord) {
        if self.sector(coord).is_some_and(|sector| !sector.touched) {
            self.sector_mut(coord).touched = true;
        }
    }

    /// The sectors that a save must hold.
    pub fn kept(&self) -> BTreeSet<SectorCoord> {
        let loaded = self.loaded.values().filter(|sector| sector.touched || self.is_bounded());
        let unloaded = self.dormant.keys().chain(&self.freed).chain(&self.liquids.woken).copied();
        loaded.map(|sector| sector.coord).chain(unloaded).collect()
    }

    fn is_bounded(&self) -> bool {
        self.generator.recipe().extent == Extent::Bounded
    }
}
