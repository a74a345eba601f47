//! The voxel field: storage, reading and sculpting.

mod chunk;
mod columns;
mod keeping;
mod layer;
mod patch;
mod probe;
mod sample;
mod sculpt;
mod wall;

pub(crate) use chunk::{
    CHUNK_SAMPLES, Chunk, Dense, Mask, ROWS, Rows, bit_span, offset_of, row_bits, row_box, row_of, set_bits,
};
pub(crate) use columns::Columns;
use glam::IVec3;
pub(crate) use keeping::Kept;
pub(crate) use layer::{Layer, Masks};
pub(crate) use patch::Patch;
pub(crate) use probe::Voxels;
pub use sample::SOLID;
pub(crate) use sample::{BAND, STEPS_PER_VOXEL, decode, encode_row};
pub(crate) use sculpt::{PARALLEL_SAMPLES, Stroke, lanes_of};
pub(crate) use wall::{distance_to_wall, fine_distance_to_wall};

use crate::space::{ChunkCoord, Grid, GridBox, SectorCoord};

/// The samples of one sector, in its level's own frame: as if it were sector (0, 0, 0).
#[derive(Clone, PartialEq)]
pub(crate) struct Field {
    pub grid: Grid,
    /// In the order of [`Self::chunk_box`].
    pub chunks: Vec<Chunk>,
}

impl Field {
    pub fn solid(grid: Grid) -> Self {
        Self { grid, chunks: vec![Chunk::Rock; grid.sector_chunks.element_product() as usize] }
    }

    #[inline]
    pub fn chunk_box(&self) -> GridBox {
        self.grid.chunks_of(SectorCoord::default())
    }

    pub fn sample_box(&self) -> GridBox {
        self.grid.samples_of(SectorCoord::default())
    }

    pub fn coord(&self, index: usize) -> ChunkCoord {
        ChunkCoord(self.chunk_box().at(index))
    }

    /// The index of the chunk one `step` from chunk `index`, if the field has it.
    pub fn neighbor(&self, index: usize, step: IVec3) -> Option<usize> {
        self.chunk_box().index(self.coord(index).0 + step)
    }
}

impl Voxels for Field {
    #[inline]
    fn voxel_size(&self) -> f32 {
        self.grid.voxel_size
    }

    #[inline]
    fn chunk(&self, coord: ChunkCoord) -> Option<&Chunk> {
        self.chunk_box().index(coord.0).map(|index| &self.chunks[index])
    }
}
