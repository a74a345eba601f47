//! Which sectors are loaded or dormant, how their regions meet, and how they are packed.

mod changes;
pub(crate) mod codec;
mod dormant;
mod fitting;
mod fixtures;
mod loading;
mod opening;
mod regions;
mod stamp;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

pub use changes::Changes;
use changes::LostAir;
use dormant::Dormant;
pub(crate) use fitting::{Seam, Seams};
use glam::Vec3;
pub(crate) use opening::Uncovered;
use regions::Borders;
pub(crate) use regions::PartId;
pub use regions::{Region, RegionId};
use rustc_hash::FxHashMap;
pub(crate) use stamp::Stamp;

use crate::{
    field::{Chunk, Voxels},
    generate::Generator,
    liquid::Liquids,
    mesh,
    sector::Sector,
    space::{ChunkCoord, Grid, GridBox, SectorCoord},
};

/// The sectors of one cave. Whatever is not loaded reads as rock.
#[derive(Clone)]
pub(crate) struct Store {
    pub generator: Generator,
    pub grid: Grid,
    /// What an engine must rebuild, since it last asked.
    pub changes: Changes,
    /// What a map of the air must check. `None` in a cave with no map, which so pays nothing.
    pub lost_air: Option<LostAir>,
    /// What new sectors must meet, if the cave came from a save.
    pub seams: Option<Arc<Seams>>,
    pub liquids: Arc<Liquids>,
    loaded: FxHashMap<SectorCoord, Arc<Sector>>,
    /// Unloaded sectors that the generator could not make again.
    dormant: BTreeMap<SectorCoord, Dormant>,
    /// How many times a sector has gone dormant.
    sleeps: u64,
    /// The levels of a bounded cave that were unloaded untouched. A save still holds them.
    freed: BTreeSet<SectorCoord>,
    borders: Borders,
}

impl Store {
    pub fn new(generator: Generator) -> Self {
        Self {
            grid: generator.grid(),
            generator,
            changes: Changes::default(),
            lost_air: None,
            seams: None,
            liquids: Arc::default(),
            loaded: FxHashMap::default(),
            dormant: BTreeMap::new(),
            sleeps: 0,
            freed: BTreeSet::new(),
            borders: Borders::default(),
        }
    }

    #[inline]
    pub fn sector(&self, coord: SectorCoord) -> Option<&Sector> {
        self.loaded.get(&coord).map(|sector| &**sector)
    }

    /// Panics unless the sector is loaded.
    pub fn sector_mut(&mut self, coord: SectorCoord) -> &mut Sector {
        Arc::make_mut(self.loaded.get_mut(&coord).expect("the sector is loaded"))
    }

    /// The coordinates of the loaded sectors, in an order that no result may depend on.
    pub fn coords(&self) -> impl ExactSizeIterator<Item = SectorCoord> + Clone {
        self.loaded.keys().copied()
    }

    /// Their chunks, in no better order.
    pub fn chunks(&self) -> impl Iterator<Item = ChunkCoord> {
        self.coords().flat_map(|sector| self.grid.chunks_of(sector).iter()).map(ChunkCoord)
    }

    /// The loaded sectors, from the top down, and then by z and x.
    pub fn sectors(&self) -> Vec<&Sector> {
        let mut sectors: Vec<&Sector> = self.loaded.values().map(|sector| &**sector).collect();
        sectors.sort_unstable_by_key(|sector| (-sector.coord.0.y, sector.coord));
        sectors
    }

    /// The loaded sector that holds `chunk`, and the chunk's index in it.
    #[inline]
    pub fn locate(&self, chunk: ChunkCoord) -> Option<(&Sector, usize)> {
        let sector = self.sector(self.grid.sector_of(chunk))?;
        Some((sector, sector.chunk_index(chunk)?))
    }

    /// Whether it and a clone of it still share the sectors that hold `samples`, or both lack them.
    pub fn shares(&self, other: &Self, samples: GridBox) -> bool {
        let address = |store: &Self, coord| store.loaded.get(&SectorCoord(coord)).map(Arc::as_ptr);
        self.grid.sectors_over(samples).iter().all(|coord| address(self, coord) == address(other, coord))
    }

    /// The lowest and highest samples that the cave has, in metres.
    pub fn extent(&self) -> (Vec3, Vec3) {
        let samples = self.generator.samples();
        (self.grid.position(samples.min), self.grid.position(samples.max))
    }

    /// Whether `position` is in rock. Space outside the cave is not.
    pub fn is_solid(&self, position: Vec3) -> bool {
        let (min, max) = self.extent();
        position.clamp(min, max) == position && mesh::is_rock(self, position)
    }
}

impl Voxels for Store {
    #[inline]
    fn voxel_size(&self) -> f32 {
        self.grid.voxel_size
    }

    #[inline]
    fn chunk(&self, coord: ChunkCoord) -> Option<&Chunk> {
        self.locate(coord).map(|(sector, index)| &sector.field.chunks[index])
    }
}
