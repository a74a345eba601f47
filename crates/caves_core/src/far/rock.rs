//! The field that far tiles are meshes of.

use glam::{IVec2, IVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::census::Census;
use crate::{
    field::{Chunk, Voxels},
    generate::Generator,
    space::{CHUNK_SIZE, ChunkCoord, Grid, GridBox, Ground, SectorCoord},
    stages::bare_ground,
    store::Store,
};

/// The most columns of bare ground that are kept: enough for the largest tile, and about 15 MB.
const MOST_COLUMNS: usize = 256;

/// Known sectors, and bare ground in place of the rest. It holds only what [`gather`](Self::gather) was asked for.
pub(super) struct Rock<'a> {
    pub live: &'a Store,
    /// A snapshot of that, with the known sectors that were last gathered.
    pub store: Store,
    lent: Vec<SectorCoord>,
    /// By x and z, the chunks of the top layer of sectors from the bottom up.
    bare: FxHashMap<IVec2, Vec<Chunk>>,
}

impl<'a> Rock<'a> {
    pub fn new(live: &'a Store) -> Self {
        Self { live, store: live.clone(), lent: Vec::new(), bare: FxHashMap::default() }
    }

    /// Gets the chunks round `chunk` ready to be read.
    pub fn gather(&mut self, chunk: ChunkCoord, census: &mut Census) {
        let (grid, around) = (self.store.grid, chunk.samples().grown(1));
        let sectors = grid.sectors_over(around);
        for coord in self.lent.extract_if(.., |coord| !sectors.contains(coord.0)) {
            self.store.lend(coord, None);
        }
        if self.bare.len() > MOST_COLUMNS {
            self.bare.clear();
        }
        for coord in sectors.iter().map(SectorCoord) {
            if !census.knows(coord) {
                let chunks = around.overlap(grid.samples_of(coord)).chunks().filter(|_| coord.0.y == 0);
                for column in chunks.map(|chunk| chunk.0.xz()) {
                    self.bare.entry(column).or_insert_with(|| bare_column(&self.live.generator, column));
                }
            } else if self.store.sector(coord).is_none() {
                self.store.lend(coord, census.fetch(self.live, coord));
                self.lent.push(coord);
            }
        }
    }
}

impl Voxels for Rock<'_> {
    fn voxel_size(&self) -> f32 {
        self.store.grid.voxel_size
    }

    fn chunk(&self, coord: ChunkCoord) -> Option<&Chunk> {
        let layer = || usize::try_from(coord.0.y + self.store.grid.sector_chunks.y).ok();
        self.store.chunk(coord).or_else(|| self.bare.get(&coord.0.xz())?.get(layer()?))
    }
}

/// Empty if there is no terrain.
fn bare_column(generator: &Generator, column: IVec2) -> Vec<Chunk> {
    let Some(terrain) = generator.recipe().layout_of(SectorCoord::default()).terrain else {
        return Vec::new();
    };
    // A sector one chunk wide. Of its margin, only the columns that give the slopes are read.
    let grid = Grid { sector_chunks: generator.grid().sector_chunks.with_x(1).with_z(1), ..generator.grid() };
    let needed = GridBox::sized(IVec3::new(-1, 0, -1), IVec3::new(CHUNK_SIZE + 2, 1, CHUNK_SIZE + 2));
    let corner = ChunkCoord::new(column.x, 0, column.y).samples().min;
    let (columns, found) = (Ground::columns(grid), generator.ground_heights(needed.moved(corner)));
    let mut heights = vec![0.0; columns.count()];
    let starts = needed.rows().filter_map(|start| columns.index(start));
    for (start, row) in starts.zip(found.unwrap_or_default().chunks(needed.size().x as usize)) {
        heights[start..][..row.len()].copy_from_slice(row);
    }
    bare_ground(grid, heights, terrain.cover).chunks
}
