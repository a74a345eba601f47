//! Which sectors are loaded.

use super::CaveWorld;
use crate::{
    generate::OutsideCave,
    sector::Sector,
    space::{ChunkCoord, GridBox, SectorCoord},
};

impl CaveWorld {
    /// Loads every sector of `area` that is not loaded, in parallel.
    pub fn load(&mut self, area: GridBox) -> Result<(), OutsideCave> {
        [area.min, area.max]
            .into_iter()
            .try_for_each(|corner| self.generator().check_sector(SectorCoord(corner)))?;
        self.load_within(area);
        Ok(())
    }

    /// As [`load`](Self::load), but ignores whatever part of `area` the cave does not have.
    pub fn load_within(&mut self, area: GridBox) {
        self.store.load_within(area);
        self.map.follow(&mut self.store);
    }

    /// The work of loading a sector, to be run on any thread and its result [inserted](Self::insert).
    pub fn loader(&self, coord: SectorCoord) -> impl FnOnce() -> Result<Sector, OutsideCave> + Send + use<> {
        self.store.loader(coord)
    }

    /// As [`loader`](Self::loader), for a program with one thread. Each poll runs one stage of generation, so a
    /// few polls in each frame make the sector with no long pause. It needs no executor.
    pub fn loader_by_stages(
        &self,
        coord: SectorCoord,
    ) -> impl Future<Output = Result<Sector, OutsideCave>> + Send + use<> {
        self.store.loader_by_stages(coord)
    }

    /// Adds a sector that this cave's [`loader`](Self::loader) made. If the cave already
    /// has its own, loaded or edited, that one is kept.
    pub fn insert(&mut self, sector: Sector) {
        self.store.insert(sector);
        self.map.follow(&mut self.store);
    }

    /// Frees a sector. If play has changed it, it is kept, compressed; otherwise it costs nothing.
    pub fn unload(&mut self, coord: SectorCoord) {
        if self.sector(coord).is_some() {
            self.reveal.forget(self.grid().chunks_of(coord));
            self.store.unload(coord);
        }
    }

    /// A sector, if it is loaded.
    pub fn sector(&self, coord: SectorCoord) -> Option<&Sector> {
        self.store.sector(coord)
    }

    /// The loaded sectors, from the top level down, and then by z and x.
    pub fn sectors(&self) -> impl ExactSizeIterator<Item = &Sector> + Clone {
        self.store.sectors().into_iter()
    }

    /// The coordinates of the loaded sectors, in no fixed order. Unlike [`sectors`](Self::sectors) it sorts nothing.
    pub fn sector_coords(&self) -> impl ExactSizeIterator<Item = SectorCoord> + Clone {
        self.store.coords()
    }

    /// Every loaded chunk, in the order of [`sectors`](Self::sectors).
    pub fn chunks(&self) -> impl Iterator<Item = ChunkCoord> {
        self.sectors().flat_map(|sector| self.grid().chunks_of(sector.coord).iter().map(ChunkCoord))
    }

    /// The smallest box of samples that holds every loaded sector.
    pub fn loaded_samples(&self) -> Option<GridBox> {
        self.sector_coords().map(|coord| self.grid().samples_of(coord)).reduce(GridBox::union)
    }
}
