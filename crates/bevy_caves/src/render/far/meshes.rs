//! Far meshes with the attributes that chunks have.

use bevy::{
    camera::primitives::{Aabb, MeshAabb},
    prelude::*,
};
use caves_core::{ChunkCoord, FarMesh, Grid, SectorCoord};

use crate::{
    render::attributes::rock_mesh,
    surface::{Coats, Lit, Surface, corners, shade},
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
        let FarMesh { origin, sector, is_stand_in, mesh, ambient, light, materials, is_ground, .. } = far;
        if mesh.is_empty() {
            return None;
        }
        let shades =
            ambient.into_iter().zip(is_ground).map(|(light, is_ground)| shade(light, is_ground.into(), 0.0));
        let coats = Coats {
            shades: shades.collect(),
            corners: corners(&materials, grid.voxel_size),
            light: is_lit.then(|| Lit::new(&light)),
        };
        let mesh = rock_mesh(Surface::new(mesh.into(), coats));
        Some(Self { bounds: mesh.compute_aabb()?, mesh, origin, sector, is_stand_in })
    }
}
