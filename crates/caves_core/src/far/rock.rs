//! The field that far tiles are meshes of.

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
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
/// How many samples above and below the ground its mesh reads.
const BEYOND_GROUND: i32 = 4;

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
    let needed = GridBox::sized(IVec3::new(-1, 0, -1), IVec3::new(CHUNK_SIZE + 2, 1, CHUNK_SIZE + 2));
    let (grid, corner) = (generator.grid(), ChunkCoord::new(column.x, 0, column.y).samples().min);
    let found = generator.ground_heights(needed.moved(corner)).unwrap_or_default();
    let (low, high) = found.iter().fold((0.0f32, f32::MIN), |(low, high), &y| (low.min(y), high.max(y)));
    let layer = |y: f32, margin: i32| ChunkCoord::of(grid.cell(Vec3::Y * y) + margin).0.y;
    let (bottom, top) =
        (layer(low, -BEYOND_GROUND).max(-grid.sector_chunks.y), layer(high, BEYOND_GROUND).min(-1));

    // A sector of just the chunks that the ground passes through. Of its margin, only the slopes are read.
    let cut = Grid { sector_chunks: IVec3::new(1, top - bottom + 1, 1), ..grid };
    let (columns, lift) = (Ground::columns(cut), ((-1 - top) * CHUNK_SIZE) as f32 * grid.voxel_size);
    let mut heights = vec![0.0; columns.count()];
    let starts = needed.rows().filter_map(|start| columns.index(start));
    for (start, row) in starts.zip(found.chunks(needed.size().x as usize)) {
        heights[start..].iter_mut().zip(row).for_each(|(out, height)| *out = height + lift);
    }
    let (rock, sky) = ((-grid.sector_chunks.y..bottom).map(|_| Chunk::Rock), (top..-1).map(|_| Chunk::Air));
    rock.chain(bare_ground(cut, heights, terrain.cover).chunks).chain(sky).collect()
}
