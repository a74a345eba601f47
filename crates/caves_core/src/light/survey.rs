//! All that light is worked out from, and where that differs from one time to the next.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{
    Lamp,
    cell::{self, Cells, cells_of, chunk_of, chunks_over},
    daylight::{DAYLIGHT_REACH, Sunlit},
    emitters,
    source::{LONGEST_REACH, Source, merge},
};
use crate::{
    query::liquids,
    space::{ChunkCoord, GridBox},
    store::Store,
    view::Scene,
};

/// What follows from the sectors alone.
pub(super) struct Rock {
    pub cells: Cells,
    /// Its crystals and glowing walls.
    sources: Arc<[Source]>,
}

/// A loaded chunk that has air.
pub(super) struct Site {
    pub rock: Arc<Rock>,
    pub sunlit: Option<Sunlit>,
    /// All that shine into its cells, [merged](merge).
    sources: Arc<[Source]>,
}

#[derive(Default)]
pub(super) struct Survey {
    /// The cave as it was, which shares with later ones the sectors that have not been written since.
    pub store: Option<Store>,
    pub sites: FxHashMap<ChunkCoord, Site>,
}

impl Survey {
    /// It takes from an `earlier` one the rock that cannot have changed.
    pub fn new(scene: Scene, lamps: impl Iterator<Item = Lamp>, earlier: &Self) -> Self {
        let store = scene.store;
        let mut sites = FxHashMap::<ChunkCoord, Site>::default();
        let mut chunks: Vec<_> = store.chunks().collect();
        // Sunlight is handed down.
        chunks.sort_unstable_by_key(|chunk| -chunk.0.y);
        for chunk in chunks {
            let Some(rock) = earlier.rock_for(scene, chunk) else { continue };
            let sunlit = Sunlit::new(store, chunk, &rock.cells, sites.get(&(chunk + IVec3::Y)));
            sites.insert(chunk, Site { sources: rock.sources.clone(), rock, sunlit });
        }
        let cells_at = |sample| sites.get(&ChunkCoord::of(sample)).map(|site| &site.rock.cells);
        let pools = liquids::bodies(store).flat_map(|(_, pool)| emitters::surface(store, pool, cells_at));
        let lamps = lamps.filter(Lamp::is_valid).filter_map(|lamp| {
            let air = cell::air_at(store, lamp.position)?;
            emitters::is_clear(cells_at(air)?, air).then(|| Source::new(lamp, air, store.grid))
        });
        let mut added = FxHashMap::<ChunkCoord, Vec<Source>>::default();
        pools.chain(lamps).for_each(|source| added.entry(chunk_of(source.cell)).or_default().push(source));
        for (chunk, added) in added {
            sites.entry(chunk).and_modify(|site| site.sources = merge([&site.sources, &added[..]].concat()));
        }
        Self { store: Some(store.clone()), sites }
    }

    fn rock_for(&self, scene: Scene, chunk: ChunkCoord) -> Option<Arc<Rock>> {
        let store = scene.store;
        let is_same =
            |old: &Store| old.generator.is(&store.generator) && old.shares(store, chunk.samples().grown(1));
        if self.store.as_ref().is_some_and(is_same) {
            return self.sites.get(&chunk).map(|site| site.rock.clone());
        }
        let cells = cell::read(scene, chunk)?;
        let mut sources = emitters::walls(store, chunk, &cells);
        sources.extend(emitters::crystals(store, chunk, &cells));
        Some(Arc::new(Rock { cells, sources: merge(sources) }))
    }

    pub fn sites_over(&self, cells: GridBox) -> impl Iterator<Item = (ChunkCoord, &Site)> {
        chunks_over(cells).filter_map(|chunk| Some((chunk, self.sites.get(&chunk)?)))
    }

    /// The sources that may light some of `cells`.
    pub fn sources_near(&self, cells: GridBox) -> impl Iterator<Item = &Source> {
        let near = self.sites_over(cells.grown(LONGEST_REACH)).flat_map(|(_, site)| site.sources.iter());
        near.filter(move |source| source.reaches(cells))
    }

    pub fn has_sky_near(&self, cells: GridBox) -> bool {
        self.sites_over(cells.grown(DAYLIGHT_REACH)).any(|(_, site)| site.sunlit.is_some())
    }

    /// Boxes that hold every cell whose air or light may differ from what it was in an `earlier` one.
    pub fn changes(&self, earlier: &Self) -> Vec<GridBox> {
        let gone = earlier.sites.keys().filter(|chunk| !self.sites.contains_key(chunk));
        let mut changes = Vec::new();
        for &chunk in self.sites.keys().chain(gone) {
            let (now, before) = (self.sites.get(&chunk), earlier.sites.get(&chunk));
            let [new, old] = [now, before].map(|site| site.map_or(&[][..], |site| &site.sources));
            if !std::ptr::eq(new, old) {
                changes.extend(missing(new, old).chain(missing(old, new)).map(Source::cells));
            }
            let Some(reshaped) = reshaped(chunk, now, before) else { continue };
            let has_sky = self.has_sky_near(reshaped) || earlier.has_sky_near(reshaped);
            changes.push(reshaped.grown(if has_sky { DAYLIGHT_REACH } else { 0 }));
            changes.extend(self.sources_near(reshaped).map(|source| source.cells_behind(reshaped)));
        }
        changes
    }
}

/// Those of `sources` that are not among `others`.
fn missing<'a>(sources: &'a [Source], others: &'a [Source]) -> impl Iterator<Item = &'a Source> {
    sources.iter().filter(|&source| {
        !others.binary_search_by_key(&source.key(), Source::key).is_ok_and(|found| others[found] == *source)
    })
}

/// The box round the cells of a chunk whose air, or whose view of the sky, has changed.
fn reshaped(chunk: ChunkCoord, now: Option<&Site>, before: Option<&Site>) -> Option<GridBox> {
    let (Some(now), Some(before)) = (now, before) else { return Some(cells_of(chunk)) };
    let is_same = Arc::ptr_eq(&now.rock, &before.rock) || now.rock.cells == before.rock.cells;
    if is_same && now.sunlit == before.sunlit {
        return None;
    }
    let state = |site: &Site, cell| (site.rock.cells[cell::index_of(cell)], site.is_sunlit(cell));
    GridBox::round(cells_of(chunk).iter().filter(|&cell| state(now, cell) != state(before, cell)))
}

impl Site {
    #[inline]
    pub fn is_sunlit(&self, cell: IVec3) -> bool {
        self.sunlit.as_ref().is_some_and(|sunlit| sunlit.has(cell))
    }
}
