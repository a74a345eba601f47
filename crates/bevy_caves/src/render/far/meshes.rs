//! Far meshes with the attributes that chunks have.

use bevy::{
    camera::primitives::{Aabb, MeshAabb},
    mesh::VertexAttributeValues,
    prelude::*,
};
use caves_core::{ChunkCoord, FarMesh, Grid, SectorCoord};

use crate::{
    entities::CaveChunk,
    render::{
        borders::Borders,
        meshes::{rock_mesh, shade},
    },
};

/// A far mesh that needs only an entity.
pub(super) struct Prepared {
    pub mesh: Mesh,
    pub bounds: Aabb,
    pub origin: ChunkCoord,
    pub sector: SectorCoord,
    pub is_stand_in: bool,
}

impl Prepared {
    /// `None` if it has no triangles.
    pub fn new(far: FarMesh, grid: Grid, is_lit: bool) -> Option<Self> {
        let FarMesh { origin, sector, is_stand_in, mut mesh, ambient, light, materials, is_ground, .. } = far;
        if mesh.is_empty() {
            return None;
        }
        let borders = Borders::split(&mut mesh.indices, &materials, grid.voxel_size);
        let (colors, directions) = borders.with_copies(light).iter().map(|it| (it.color, it.toward)).unzip();
        let shades =
            ambient.into_iter().zip(is_ground).map(|(light, is_ground)| shade(light, is_ground.into(), 0.0));
        let mut mesh = rock_mesh(mesh, shades.collect(), borders);
        if is_lit {
            mesh.insert_attribute(CaveChunk::ATTRIBUTE_LIGHT, VertexAttributeValues::Unorm8x4(colors));
            mesh.insert_attribute(
                CaveChunk::ATTRIBUTE_LIGHT_DIRECTION,
                VertexAttributeValues::Snorm8x4(directions),
            );
        }
        Some(Self { bounds: mesh.compute_aabb()?, mesh, origin, sector, is_stand_in })
    }
}
