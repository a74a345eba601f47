//! Meshes of a cave's chunks.

use glam::IVec3;
use rayon::prelude::*;

use super::CaveWorld;
use crate::{
    ChunkCoord, GridBox, Mesh, SectorCoord,
    field::{Chunk, Voxels},
    mesh::{Neighborhood, mesh_cells},
    regions::OpenAir,
};

/// Which air a mesh goes round. The rest counts as rock, so a mesh never has a hole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// What the player sees: open regions, less the chunks that [wait](CaveWorld::waiting_chunks).
    #[default]
    Drawn,
    /// What bodies collide with: open regions.
    Open,
    /// Sealed caves too.
    Everything,
}

impl CaveWorld {
    /// The mesh of a chunk. It is empty if the chunk has no wall, or is not loaded.
    pub fn mesh(&self, chunk: ChunkCoord, view: View) -> Mesh {
        let mut mesh = Mesh::default();
        self.mesh_into(chunk, chunk.samples(), view, &mut mesh);
        mesh
    }

    /// Replaces `mesh` with the wall in those `cells` that lie in `chunk`. A cell is named by its
    /// lowest sample. Meshes of neighbouring boxes meet exactly.
    pub fn mesh_into(&self, chunk: ChunkCoord, cells: GridBox, view: View, mesh: &mut Mesh) {
        mesh.clear();
        if self.locate(chunk).is_none() {
            return;
        }
        let last_sample = self.grid.samples_of(SectorCoord(self.generator.sectors().max)).max;
        let cells =
            cells.overlap(GridBox { max: chunk.samples().max.min(last_sample - 1), ..chunk.samples() });
        if cells.count() > 0 {
            let step = |size: i32, n: usize| GridBox::sized(IVec3::ZERO, IVec3::splat(size)).at(n);
            let around = Neighborhood {
                samples: std::array::from_fn(|n| self.chunk(chunk + (step(3, n) - 1)).map(Chunk::dense)),
                air: std::array::from_fn(|n| self.air_of(chunk + step(2, n), view)),
            };
            mesh_cells(&around, cells.moved(-chunk.samples().min), self.grid.voxel_size, mesh);
        }
    }

    /// Every loaded chunk, in the order of [`sectors`](Self::sectors).
    pub fn chunks(&self) -> impl Iterator<Item = ChunkCoord> {
        self.sectors().flat_map(|sector| self.grid.chunks_of(sector.coord).iter().map(ChunkCoord))
    }

    /// The mesh of every loaded chunk that has a wall, made in parallel.
    pub fn meshes(&self, view: View) -> Vec<(ChunkCoord, Mesh)> {
        let chunks: Vec<ChunkCoord> = self.chunks().collect();
        chunks
            .into_par_iter()
            .map(|chunk| (chunk, self.mesh(chunk, view)))
            .filter(|(_, mesh)| !mesh.is_empty())
            .collect()
    }

    pub(crate) fn air_of(&self, chunk: ChunkCoord, view: View) -> OpenAir<'_> {
        let Some((sector, index)) = self.locate(chunk) else { return OpenAir::all(&Chunk::Rock) };
        let open = || OpenAir::new(&sector.regions, &sector.field, index);
        match view {
            View::Drawn => open().without(self.waiting.get(&chunk).map(|waiting| &*waiting.air)),
            View::Open => open(),
            View::Everything => OpenAir::all(&sector.field.chunks[index]),
        }
    }
}
