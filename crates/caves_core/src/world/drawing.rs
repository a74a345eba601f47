//! What an engine draws and collides with.

use glam::Vec3;
use rayon::prelude::*;

use super::CaveWorld;
use crate::{
    detail::Details,
    far::{FarRequest, FarUpdate, FarView},
    mesh::{Mesh, PackedMesh},
    sector::{Prop, PropId, Vein, VeinId},
    space::{ChunkCoord, GridBox, SectorCoord},
    store::Changes,
    view::{self, Scene, View},
};

impl CaveWorld {
    pub(super) fn scene(&self) -> Scene<'_> {
        Scene { store: &self.store, reveal: &self.reveal }
    }

    /// What has changed since this was last called.
    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.store.changes)
    }

    /// The chunks of opened regions that are not drawn yet, in the order they will be.
    pub fn waiting_chunks(&self) -> Vec<ChunkCoord> {
        self.reveal.order()
    }

    /// Lets up to `count` [waiting chunks](Self::waiting_chunks) be drawn, nearest to the breach first.
    /// Call it once a frame to spread the work of a large cave.
    pub fn reveal(&mut self, count: usize) {
        let chunks = self.reveal.order().into_iter().take(count);
        self.reveal.draw(&mut self.store, chunks);
    }

    /// The mesh of a chunk. It is empty if the chunk has no wall, or is not loaded.
    pub fn mesh(&self, chunk: ChunkCoord, view: View) -> Mesh {
        let mut mesh = Mesh::default();
        self.mesh_into(chunk, chunk.samples(), view, &mut mesh);
        mesh
    }

    /// Replaces `mesh` with the wall in those `cells` that lie in `chunk`. A cell is named by its
    /// lowest sample. Meshes of neighbouring boxes meet exactly.
    pub fn mesh_into(&self, chunk: ChunkCoord, cells: GridBox, view: View, mesh: &mut Mesh) {
        self.scene().mesh_into(chunk, cells, view, mesh);
    }

    /// As [`mesh_into`](Self::mesh_into), in the form that is drawn. It is quicker, and smaller to keep.
    pub fn packed_mesh_into(&self, chunk: ChunkCoord, cells: GridBox, view: View, mesh: &mut PackedMesh) {
        self.scene().mesh_into(chunk, cells, view, mesh);
    }

    /// Whether what was meshed of `chunk` in a `snapshot` of this cave, perhaps on another thread, is sure to be
    /// right for it now, with its shade and materials. Any edit in a sector that touches the chunk makes it false.
    pub fn draws_like(&self, snapshot: &Self, chunk: ChunkCoord) -> bool {
        self.scene().draws_like(snapshot.scene(), chunk)
    }

    /// The mesh of every loaded chunk that has a wall, made in parallel.
    pub fn meshes(&self, view: View) -> Vec<(ChunkCoord, Mesh)> {
        let chunks: Vec<ChunkCoord> = self.chunks().collect();
        let meshes = chunks.into_par_iter().map(|chunk| (chunk, self.mesh(chunk, view)));
        meshes.filter(|(_, mesh)| !mesh.is_empty()).collect()
    }

    /// How much ambient light reaches each vertex of a chunk's `mesh`: 1 on open rock, and towards 0
    /// in cracks and corners.
    pub fn ambient_light(&self, chunk: ChunkCoord, mesh: &Mesh) -> Vec<f32> {
        view::ambient_light(&self.store, chunk, mesh)
    }

    /// How much [turf](crate::RockColors::turf) covers each vertex of a chunk's `mesh`: 1 on the terrain's own
    /// ground, and 0 in a cave or a dig. `None` if there is none on any.
    pub fn turf(&self, chunk: ChunkCoord, mesh: &Mesh) -> Option<Vec<f32>> {
        view::turf_on(&self.store, chunk, mesh)
    }

    /// How much each vertex of a `mesh` from `sector` is part of a stalactite or its like, from 0 to 1. It goes by
    /// shape, so it suits a fallen [`Piece`](crate::Piece) too. `None` where no dripstone grows.
    pub fn calcite(&self, sector: SectorCoord, mesh: &Mesh) -> Option<Vec<f32>> {
        let recipe = self.generator().recipe();
        let drips = recipe.by_biome(sector, |own, level| own.dripstone.or(level.dripstone));
        drips.iter().any(Option::is_some).then(|| view::calcite_on(mesh, self.grid().voxel_size))
    }

    /// The rubble, soda straws, grass and small crystals of a sector, if it is loaded. They are the same however it
    /// is edited, so keep them. It takes milliseconds, and may generate an edited sector again.
    pub fn details(&self, sector: SectorCoord) -> Option<Details> {
        Details::new(&self.store, sector)
    }

    /// The places among the `details` [of `chunk`](Details::in_chunk) of those that a player can see: in drawn air,
    /// on rock that is as it was generated. They change only with the chunk's mesh or its fixtures.
    pub fn visible_details(&self, details: &Details, chunk: ChunkCoord) -> Vec<usize> {
        details.visible(self.scene(), chunk)
    }

    /// The veins of `chunk` that a player can see: in drawn air, and not mined out.
    pub fn visible_veins(&self, chunk: ChunkCoord) -> impl Iterator<Item = (VeinId, &Vein)> {
        self.scene().fixtures(chunk)
    }

    /// The props of `chunk` that a player can see: in drawn air, supported, and not taken.
    pub fn visible_props(&self, chunk: ChunkCoord) -> impl Iterator<Item = (PropId, &Prop)> {
        self.scene().fixtures(chunk)
    }

    /// Brings `view` a step nearer to what `request` asks for, and says which meshes that changes. It is meant for
    /// another thread, and a snapshot. Call it again until the update [is complete](FarUpdate::is_complete).
    pub fn update_far_view(&self, view: &mut FarView, request: &FarRequest) -> FarUpdate {
        view.update(&self.store, request)
    }

    /// The chunks whose meshes, veins or props might be seen from `eye`, looking no further than those
    /// that `is_drawn` accepts. `None` if the eye is not in open air, from where anything may be seen.
    pub fn chunks_in_sight(
        &self,
        eye: Vec3,
        is_drawn: impl Fn(ChunkCoord) -> bool,
    ) -> Option<Vec<ChunkCoord>> {
        view::chunks_in_sight(&self.store, eye, is_drawn)
    }
}
