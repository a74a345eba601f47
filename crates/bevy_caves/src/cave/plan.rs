//! Which sectors and chunks the viewers want.

use std::collections::BTreeSet;

use caves_core::{CHUNK_SIZE, CaveWorld, ChunkCoord, Extent, Grid, GridBox, SectorCoord};

use super::{Eye, ShownChunks};

/// How many chunks beyond a viewer's radius a sector is loaded.
const LOAD_MARGIN: f32 = 0.25;

/// What is wanted and not there, nearest first.
#[derive(Default)]
pub(crate) struct Plan {
    pub sectors: Vec<SectorCoord>,
    pub chunks: Vec<ChunkCoord>,
}

pub(crate) fn is_endless(world: &CaveWorld) -> bool {
    world.generator().recipe().extent == Extent::Endless
}

/// The samples whose drawing depends on `sector`: a chunk's mesh and shade read into the next chunks.
pub(crate) fn sector_reach(grid: Grid, sector: SectorCoord) -> GridBox {
    grid.samples_of(sector).grown(CHUNK_SIZE)
}

/// Whether `chunk` can be meshed for good, with no neighbour still to come and change it.
pub(crate) fn can_show(world: &CaveWorld, chunk: ChunkCoord) -> bool {
    let reach = if is_endless(world) { 1 } else { 0 };
    let sectors =
        world.grid().sectors_over(chunk.samples().grown(reach)).overlap(world.generator().sectors());
    sectors.iter().all(|coord| world.sector(SectorCoord(coord)).is_some())
}

impl Plan {
    /// `held` are the sectors that are wanted wherever the eyes are.
    pub fn new(
        world: &CaveWorld,
        eyes: &[Eye],
        held: impl IntoIterator<Item = SectorCoord>,
        shown: &ShownChunks,
    ) -> Self {
        let (grid, exists) = (world.grid(), world.generator().sectors());
        let around = |eye: &Eye| grid.samples_around(eye.position - eye.radius, eye.position + eye.radius);
        let near = eyes.iter().flat_map(|eye| {
            let sectors = grid.sectors_over(around(eye).grown(2 * CHUNK_SIZE)).overlap(exists);
            let is_near = |&sector: &SectorCoord| eye.gap(grid, sector_reach(grid, sector)) <= LOAD_MARGIN;
            sectors.iter().map(SectorCoord).filter(is_near)
        });
        let sectors: BTreeSet<_> = near.chain(held).filter(|sector| exists.contains(sector.0)).collect();
        let chunks: BTreeSet<ChunkCoord> = if is_endless(world) {
            let in_sight = eyes.iter().flat_map(|eye| {
                let missing = around(eye).chunks().filter(|&chunk| !shown.contains(chunk));
                missing.filter(|chunk| eye.gap(grid, chunk.samples()) <= 0.0)
            });
            in_sight.filter(|&chunk| exists.contains(grid.sector_of(chunk).0)).collect()
        } else {
            let levels = sectors.iter().copied().chain(world.sector_coords());
            levels
                .filter(|&level| !shown.contains_all_of(grid, level))
                .flat_map(|level| grid.samples_of(level).chunks())
                .filter(|&chunk| !shown.contains(chunk))
                .collect()
        };
        let mut plan = Self {
            sectors: sectors.into_iter().filter(|&sector| world.sector(sector).is_none()).collect(),
            chunks: chunks.into_iter().collect(),
        };
        // Distances are not negative, so their bits sort as they do.
        let distance = |samples: GridBox| {
            eyes.iter().map(|&eye| Eye { radius: 0.0, ..eye }.gap(grid, samples).to_bits()).min()
        };
        plan.sectors.sort_by_cached_key(|&sector| distance(grid.samples_of(sector)));
        plan.chunks.sort_by_cached_key(|chunk| distance(chunk.samples()));
        plan
    }
}
