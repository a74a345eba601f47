//! A cave in play: the sectors that are loaded, and everything that reaches across them.

mod changes;
mod digging;
mod drawing;
mod mining;
mod opening;
mod props;
mod queries;
mod rooted;
mod samples;
mod shading;
mod sight;
mod slice;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

pub use changes::Changes;
pub use drawing::View;
use glam::{IVec3, Vec3};
use opening::Waiting;
pub use queries::{Hit, Region, RegionId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
pub use slice::Slice;

use crate::{
    Anchor, ChunkCoord, Extent, Generator, Grid, GridBox, OutsideCave, Recipe, RecipeError, Sector,
    SectorCoord, Seed,
    field::{Chunk, Voxels},
    save::{Dormant, Seams, StateHash},
};

/// A cave that can be meshed, dug and queried. Positions are metres in its own frame, and whatever part
/// of it is not loaded counts as rock.
///
/// A clone is a snapshot that shares its samples, so it is cheap to hand one to another thread.
#[derive(Clone)]
pub struct CaveWorld {
    generator: Generator,
    grid: Grid,
    sectors: FxHashMap<SectorCoord, Arc<Sector>>,
    /// Unloaded sectors that the generator could not make again.
    pub(crate) dormant: BTreeMap<SectorCoord, Dormant>,
    /// The levels of a bounded cave that were unloaded untouched. A save still holds them.
    freed: BTreeSet<SectorCoord>,
    /// What new sectors must meet, if the cave came from a save.
    pub(crate) seams: Option<Arc<Seams>>,
    /// The regions that meet between a sector and the next along an axis, where both are loaded.
    borders: FxHashMap<(SectorCoord, usize), Arc<[(u32, u32)]>>,
    /// Air that has been opened, and is not yet drawn.
    waiting: BTreeMap<ChunkCoord, Waiting>,
    changes: Changes,
    pub(crate) edit_count: u64,
    pub(crate) state_hash: StateHash,
}

impl CaveWorld {
    /// A cave with nothing loaded.
    pub fn new(generator: Generator) -> Self {
        Self {
            grid: generator.grid(),
            state_hash: StateHash::new(&generator),
            generator,
            sectors: FxHashMap::default(),
            dormant: BTreeMap::new(),
            freed: BTreeSet::new(),
            seams: None,
            borders: FxHashMap::default(),
            waiting: BTreeMap::new(),
            changes: Changes::default(),
            edit_count: 0,
        }
    }

    /// A cave with every level loaded: all of a bounded cave, or the middle column of an endless one.
    pub fn generate(recipe: &Recipe, seed: impl Into<Seed>) -> Result<Self, RecipeError> {
        let mut world = Self::new(Generator::new(recipe, seed)?);
        world.load_within(world.generator.level_sectors());
        Ok(world)
    }

    /// What makes its sectors. To make them on another thread, use a [`loader`](Self::loader).
    pub fn generator(&self) -> &Generator {
        &self.generator
    }

    /// Its scale.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// How many edits have been applied to it.
    pub fn edit_count(&self) -> u64 {
        self.edit_count
    }

    /// Loads every sector of `area` that is not loaded, in parallel.
    pub fn load(&mut self, area: GridBox) -> Result<(), OutsideCave> {
        [area.min, area.max]
            .into_iter()
            .try_for_each(|corner| self.generator.check_sector(SectorCoord(corner)))?;
        self.load_within(area);
        Ok(())
    }

    /// As [`load`](Self::load), but ignores whatever part of `area` the cave does not have.
    pub fn load_within(&mut self, area: GridBox) {
        let area = area.overlap(self.generator.sectors()).iter().map(SectorCoord);
        let missing: Vec<SectorCoord> = area.filter(|coord| !self.sectors.contains_key(coord)).collect();
        if !missing.is_empty() {
            let sectors: Vec<Sector> =
                missing.into_par_iter().filter_map(|coord| self.loader(coord)().ok()).collect();
            sectors.into_iter().for_each(|sector| self.insert(sector));
        }
    }

    /// The work of loading a sector, to be run on any thread and its result [inserted](Self::insert).
    pub fn loader(&self, coord: SectorCoord) -> impl FnOnce() -> Result<Sector, OutsideCave> + Send + use<> {
        let (generator, stored) = (self.generator.clone(), self.dormant.get(&coord).cloned());
        let seams = self.seams.clone();
        move || match (stored, seams) {
            (Some(stored), _) => Ok(stored.wake(generator.recipe(), coord)),
            (None, Some(seams)) => seams.sector(&generator, coord),
            (None, None) => generator.sector(coord),
        }
    }

    /// Adds a sector that this cave's [`loader`](Self::loader) made. If the cave already
    /// has its own, loaded or edited, that one is kept.
    pub fn insert(&mut self, sector: Sector) {
        let coord = sector.coord;
        if self.sectors.contains_key(&coord) || sector.field.grid != self.grid {
            return;
        }
        let newer = self.dormant.remove(&coord).filter(|stored| !stored.gave(&sector));
        let sector = newer.map_or(sector, |stored| stored.wake(self.generator.recipe(), coord));
        self.sectors.insert(coord, Arc::new(sector));
        self.mark_neighbors(coord);
        self.join_borders(coord);
    }

    /// Frees a sector. If it was edited, opened or mined it is kept, compressed; otherwise it costs nothing.
    pub fn unload(&mut self, coord: SectorCoord) {
        let Some(sector) = self.sectors.remove(&coord) else { return };
        for axis in 0..3 {
            self.borders.remove(&(coord, axis));
            self.borders.remove(&(coord + -IVec3::AXES[axis], axis));
        }
        let chunks = self.grid.chunks_of(coord);
        self.waiting.retain(|chunk, _| !chunks.contains(chunk.0));
        self.changes.forget(chunks);
        if sector.touched {
            self.dormant.insert(coord, Dormant::new(sector, self.edit_count));
        } else if self.is_bounded() {
            self.freed.insert(coord);
        }
    }

    /// The sectors that a save holds, loaded or not, by z, y and x: each level that a bounded cave has
    /// generated, or those of an endless cave that edits have reached.
    pub fn saved_sectors(&self) -> Vec<SectorCoord> {
        let loaded = self.sectors.values().filter(|sector| sector.touched || self.is_bounded());
        let unloaded = self.dormant.keys().chain(&self.freed).copied();
        let saved: BTreeSet<SectorCoord> = loaded.map(|sector| sector.coord).chain(unloaded).collect();
        saved.into_iter().collect()
    }

    fn is_bounded(&self) -> bool {
        self.generator.recipe().extent == Extent::Bounded
    }

    /// A sector, if it is loaded.
    pub fn sector(&self, coord: SectorCoord) -> Option<&Sector> {
        self.sectors.get(&coord).map(|sector| &**sector)
    }

    /// The loaded sectors, from the top level down, and then by z and x.
    pub fn sectors(&self) -> impl ExactSizeIterator<Item = &Sector> + Clone {
        let mut sectors: Vec<&Sector> = self.sectors.values().map(|sector| &**sector).collect();
        sectors.sort_unstable_by_key(|sector| (-sector.coord.0.y, sector.coord));
        sectors.into_iter()
    }

    /// The smallest box of samples that holds every loaded sector.
    pub fn loaded_samples(&self) -> Option<GridBox> {
        self.sectors.keys().map(|&coord| self.grid.samples_of(coord)).reduce(GridBox::union)
    }

    /// Every anchor in the cave's frame, from the top level down. Those that stages add, such as a
    /// layout's entrance, are listed once their level is loaded.
    pub fn anchors(&self) -> impl Iterator<Item = Anchor> {
        (0..).zip(&self.generator.recipe().levels).flat_map(|(number, level)| {
            let coord = SectorCoord::new(0, -number, 0);
            let (anchors, origin) = match self.sector(coord) {
                Some(sector) => (&sector.survey.anchors[..], Vec3::ZERO),
                None => (level.anchors(), self.grid.level_origin(coord)),
            };
            anchors.iter().map(move |anchor| Anchor { position: anchor.position + origin, ..anchor.clone() })
        })
    }

    /// Where the player starts, once sector (0, 0, 0) is loaded.
    pub fn entrance(&self) -> Option<Vec3> {
        self.sector(SectorCoord::default())?.survey.start
    }

    /// The loaded sector that holds `chunk`, and the chunk's index in it.
    #[inline]
    pub(crate) fn locate(&self, chunk: ChunkCoord) -> Option<(&Sector, usize)> {
        let sector = self.sector(self.grid.sector_of(chunk))?;
        Some((sector, sector.chunk_index(chunk)?))
    }

    /// Panics unless the sector is loaded.
    fn sector_mut(&mut self, coord: SectorCoord) -> &mut Sector {
        Arc::make_mut(self.sectors.get_mut(&coord).expect("the sector is loaded"))
    }
}

impl Voxels for CaveWorld {
    #[inline]
    fn voxel_size(&self) -> f32 {
        self.grid.voxel_size
    }

    #[inline]
    fn chunk(&self, coord: ChunkCoord) -> Option<&Chunk> {
        self.locate(coord).map(|(sector, index)| &sector.field.chunks[index])
    }
}
