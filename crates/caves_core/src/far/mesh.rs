//! A far mesh, as an engine takes it.

use glam::Vec3;

use super::sketch::Sketch;
use crate::{
    field::BAND,
    light::PackedLight,
    material::VertexMaterial,
    mesh::Mesh,
    space::{ChunkCoord, Grid, SectorCoord},
};

/// Far rock, with all that its vertices need. Each list has one entry for each of them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FarMesh {
    /// Its positions count from the lowest corner of this chunk.
    pub origin: ChunkCoord,
    /// A sector of the level that it lies in, for its palette.
    pub sector: SectorCoord,
    /// Whether it draws just the chunk `origin`, and must be hidden while the real one is shown.
    pub is_stand_in: bool,
    /// Its triangles.
    pub mesh: Mesh,
    /// As [`ambient_light`](crate::CaveWorld::ambient_light) gives.
    pub ambient: Vec<f32>,
    /// Daylight, and the glow of crystals.
    pub light: Vec<PackedLight>,
    /// As [`vertex_materials`](crate::CaveWorld::vertex_materials) gives. Borders lie halfway between vertices.
    pub materials: Vec<VertexMaterial>,
    /// Whether each lies on the terrain as that was generated.
    pub is_ground: Vec<bool>,
}

impl FarMesh {
    pub(super) fn new(sketch: Sketch, grid: Grid, origin: ChunkCoord, sector: SectorCoord) -> Self {
        let Sketch { vertices, triangles } = sketch;
        let (shades, margin) = (|| vertices.iter().map(|vertex| vertex.shade), BAND * grid.voxel_size);
        Self {
            origin,
            sector,
            is_stand_in: false,
            mesh: Mesh {
                positions: vertices
                    .iter()
                    .map(|vertex| (vertex.drawn_position() * grid.voxel_size).into())
                    .collect(),
                normals: vertices.iter().map(|vertex| vertex.facing.normalize_or(Vec3::Y).into()).collect(),
                indices: triangles.into_flattened(),
            },
            ambient: shades().map(|shade| f32::from(shade.ambient) / 255.0).collect(),
            light: shades().map(|shade| shade.light).collect(),
            materials: shades().map(|shade| VertexMaterial { material: shade.material, margin }).collect(),
            is_ground: shades().map(|shade| shade.is_ground).collect(),
        }
    }
}
