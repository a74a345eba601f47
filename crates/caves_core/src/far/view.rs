//! Keeping the tiles up to date, in steps that each leave a view with no crack.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    FarMesh, FarRequest, FarTile, Lids,
    building::{Builder, Kept},
    census::Census,
    layout::{Drawn, Layout},
    outline::Sealed,
    request::{Effort, Eye, least_gap},
    rock::Rock,
    sight::Sight,
};
use crate::{
    material,
    recipe::Extent,
    space::{CHUNK_SIZE, ChunkCoord, GridBox, SectorCoord},
    store::Store,
};

/// A tile is made to hold until an eye is this share of its distance away.
const APPROACH: f32 = 0.75;
/// It is made again, coarser, once it is this many times finer than it need be.
const TOO_FINE: f32 = 2.2;

/// The far rock of one cave, as an engine has been told to draw it. It starts empty, and
/// [`update_far_view`](crate::CaveWorld::update_far_view) fills it. It is in no save, hash or message.
///
/// ```
/// use caves_core::{CaveWorld, FarEye, FarRequest, FarView, Recipe, glam::Vec3};
///
/// let recipe = Recipe::from_ron("(extent: Endless, levels: [(terrain: ())])")?;
/// let cave = CaveWorld::generate(&recipe, "moor")?;
/// let eyes = vec![FarEye { position: Vec3::ZERO, near: 32.0, far: 200.0 }];
/// let (mut view, request) = (FarView::default(), FarRequest { eyes, ..FarRequest::default() });
/// let update = cave.update_far_view(&mut view, &request);
/// assert!(!update.added.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct FarView {
    census: Census,
    sight: Sight,
    drawn: Drawn,
    kept: FxHashMap<ChunkCoord, Kept>,
    /// Each with the error that it was made for. Those with no wall are here too.
    tiles: FxHashMap<FarTile, f32>,
    /// Those that must be made again.
    stale: BTreeSet<FarTile>,
    /// The bits of the cutaway that they were made for.
    cutaway: Option<u32>,
}

/// What to change. Do all of it in one frame, and no crack will show.
#[non_exhaustive]
pub struct FarUpdate {
    /// The tiles whose meshes go, if they have any. Take these away first.
    pub removed: Vec<FarTile>,
    /// The meshes that come.
    pub added: Vec<(FarTile, FarMesh)>,
    /// They replace the last. `None` where none is needed: in a bounded cave, and under a cutaway.
    pub lids: Option<Lids>,
    /// Whether the same request of the same cave would change nothing more.
    pub is_complete: bool,
}

/// Tiles that take the place of others, or of none.
#[derive(Default)]
struct Swap {
    old: Vec<FarTile>,
    new: Vec<FarTile>,
}

impl FarView {
    /// Makes the next update give every mesh again.
    pub fn redraw(&mut self) {
        self.stale.extend(self.tiles.keys());
    }

    pub(crate) fn update(&mut self, store: &Store, request: &FarRequest) -> FarUpdate {
        let eyes: Vec<Eye> = request.eyes.iter().filter_map(|eye| Eye::new(eye, store.grid)).collect();
        let (is_endless, cutaway) = (store.generator.recipe().extent == Extent::Endless, request.cutaway);
        let (hills, mut effort) = (Drawn::lowest_hills(&store.generator), Effort(request.effort.max(1)));
        self.cut_away(cutaway);
        let marked = self.take_census(store, hills);
        let has_seen_all = !is_endless || self.sight.look(store, &mut self.census, &eyes, hills, &mut effort);
        self.choose_chunks(store, &eyes, hills, marked.into_iter().filter(|_| is_endless));

        let layout = Layout::new(&store.generator, &eyes, &self.drawn);
        // Unlike `clamp`, this takes NaN for the coarsest.
        let angle = if request.error < 0.05 { request.error.max(0.0005) } else { 0.05 };
        let error_for = |tile| {
            let contents = layout.contents(tile).unwrap_or(tile.chunks());
            let gaps = eyes.iter().map(|eye| eye.gap(contents).max(if is_endless { eye.near } else { 0.0 }));
            angle * gaps.fold(f32::MAX, f32::min).max(CHUNK_SIZE as f32)
        };
        let mut swaps = self.plan(layout.tiles(self.tiles.keys().copied()), error_for);
        swaps.sort_by_cached_key(|(tile, swap)| {
            (!swap.new.is_empty(), least_gap(&eyes, tile.chunks()).to_bits())
        });

        let Self { census, kept, drawn, tiles, stale, .. } = self;
        let effort = Effort(effort.0.max(request.effort / 2).max(1));
        let mut builder = Builder { rock: Rock::new(store), census, kept, drawn, cutaway, effort };
        let mut update =
            FarUpdate { removed: Vec::new(), added: Vec::new(), lids: None, is_complete: has_seen_all };
        let mut swaps = swaps.into_iter().map(|(_, swap)| swap).peekable();
        while let Some(Swap { old, new }) = swaps
            .next_if(|_| builder.effort.is_left())
            .or_else(|| stale.pop_first().map(|tile| Swap { old: vec![tile], new: vec![tile] }))
        {
            for tile in old {
                tiles.remove(&tile);
                stale.remove(&tile);
                update.removed.push(tile);
            }
            for tile in new {
                tiles.insert(tile, APPROACH * error_for(tile));
                update.added.extend(builder.build(tile, tiles[&tile]).map(|mesh| (tile, mesh)));
            }
        }
        update.is_complete &= swaps.peek().is_none();
        self.kept.retain(|&chunk, _| FarTile::all_holding(chunk).any(|tile| self.tiles.contains_key(&tile)));
        FarUpdate { lids: (is_endless && cutaway.is_none()).then(|| self.lids(store)), ..update }
    }

    fn cut_away(&mut self, cutaway: Option<f32>) {
        if std::mem::replace(&mut self.cutaway, cutaway.map(f32::to_bits)) != self.cutaway {
            let sealed = if cutaway.is_some() { Sealed::All } else { Sealed::Enclosed };
            if sealed != self.census.sealed {
                self.census = Census::default();
                self.census.sealed = sealed;
            }
            self.kept.clear();
            self.redraw();
        }
    }

    /// Settles which sectors are known, and gives those under the sky that may not be bare ground.
    fn take_census(&mut self, store: &Store, hills: i32) -> Vec<SectorCoord> {
        let marked = store.kept().into_iter().chain([SectorCoord::default()]);
        let marked: Vec<SectorCoord> = marked.filter(|sector| hills < 0 && sector.0.y == 0).collect();
        let sighted = self.sight.chunks().map(|chunk| store.grid.sector_of(chunk));
        self.census.follow(store, &store.coords().chain(marked.iter().copied()).chain(sighted).collect());
        marked
    }

    /// Settles which chunks are drawn: the hills, what is in sight, and all of each `whole` sector within reach,
    /// since rays would miss a small pit far away.
    fn choose_chunks(
        &mut self,
        store: &Store,
        eyes: &[Eye],
        hills: i32,
        whole: impl Iterator<Item = SectorCoord>,
    ) {
        let is_in_reach =
            |chunks: &GridBox| eyes.iter().any(|eye| eye.sees_far() && eye.gap(*chunks) <= eye.far);
        let whole = whole.map(|sector| store.grid.chunks_of(sector)).filter(is_in_reach);
        let chunks = whole.flat_map(GridBox::iter).map(ChunkCoord).chain(self.sight.chunks());
        let new = Drawn { hills, caves: chunks.filter(|chunk| chunk.0.y < hills).collect() };
        let changed = std::mem::take(&mut self.census.changed).into_iter().filter(|&chunk| new.has(chunk));
        for chunk in changed.chain(new.caves.symmetric_difference(&self.drawn.caves).copied()) {
            self.kept.remove(&chunk);
            self.stale.extend(FarTile::all_holding(chunk).filter(|tile| self.tiles.contains_key(tile)));
        }
        self.drawn = new;
    }

    /// The swaps that lead to the `wanted` tiles, each under the largest tile that it touches. Any of them can be
    /// made without the rest.
    fn plan(&self, wanted: Vec<FarTile>, error_for: impl Fn(FarTile) -> f32) -> Vec<(FarTile, Swap)> {
        let (mut swaps, mut staying) = (BTreeMap::<FarTile, Swap>::new(), FxHashSet::default());
        for tile in wanted {
            if self
                .tiles
                .get(&tile)
                .is_some_and(|&error| (error..=TOO_FINE * error).contains(&error_for(tile)))
            {
                staying.insert(tile);
            } else {
                let root = tile.ancestors().find(|larger| self.tiles.contains_key(larger));
                swaps.entry(root.unwrap_or(tile)).or_default().new.push(tile);
            }
        }
        let going: BTreeSet<FarTile> =
            self.tiles.keys().copied().filter(|tile| !staying.contains(tile)).collect();
        for tile in going {
            let root = tile.ancestors().find(|larger| swaps.contains_key(larger));
            swaps.entry(root.unwrap_or(tile)).or_default().old.push(tile);
        }
        swaps.into_iter().collect()
    }

    /// A chunk of caves is kept just while a tile draws it.
    fn lids(&self, store: &Store) -> Lids {
        let caves = self.drawn.caves.iter().copied().filter(|chunk| self.kept.contains_key(chunk)).collect();
        let hollow = self.kept.iter().filter(|(_, kept)| kept.has_air).map(|(&chunk, _)| chunk);
        let material = material::host(store, SectorCoord(IVec3::NEG_Y));
        Lids::new(store.grid, material, Drawn { caves, ..self.drawn }, hollow)
    }
}
