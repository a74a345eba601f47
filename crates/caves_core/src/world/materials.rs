//! What the rock is made of.

use glam::Vec3;

use super::CaveWorld;
use crate::{
    edit::EditError,
    material::{self, VertexMaterial},
    mesh::Mesh,
    query::{self, Find},
    recipe::{MaterialId, Materials},
    space::{ChunkCoord, SectorCoord},
};

impl CaveWorld {
    /// Every material that the cave can have.
    pub fn materials(&self) -> &Materials {
        self.generator().materials()
    }

    /// The material called `name`, for an edit. The error lists those that there are.
    pub fn material_id(&self, name: &str) -> Result<MaterialId, EditError> {
        self.materials().id(name).ok_or_else(|| EditError::no_such_material(name, self.materials()))
    }

    /// The material that `sector` is mostly made of: its geology's `rock`.
    pub fn host_material(&self, sector: SectorCoord) -> MaterialId {
        material::host(&self.store, sector)
    }

    /// The material of the rock that `position` is in, or within a quarter of a voxel of. So it answers for
    /// a ray's [`Hit`](crate::Hit), and for a physics contact.
    pub fn material_at(&self, position: Vec3) -> Option<MaterialId> {
        material::at_point(&self.store, position)
    }

    /// The nearest [ore](crate::Material::ore) in the loaded sectors, hidden or not, within `radius`: in
    /// metres, and at most 128 voxels.
    pub fn nearest_ore(&self, position: Vec3, radius: f32) -> Option<Find> {
        let materials = self.materials();
        query::nearest(&self.store, position, radius, |id| materials[id].ore)
    }

    /// As [`nearest_ore`](Self::nearest_ore), for any one material.
    pub fn nearest_material(&self, position: Vec3, radius: f32, material: MaterialId) -> Option<Find> {
        query::nearest(&self.store, position, radius, |id| id == material)
    }

    /// The material of each vertex of a chunk's `mesh`. `None` if every one is its sector's
    /// [own rock](Self::host_material).
    pub fn vertex_materials(&self, chunk: ChunkCoord, mesh: &Mesh) -> Option<Vec<VertexMaterial>> {
        material::in_mesh(&self.store, chunk, mesh)
    }
}
