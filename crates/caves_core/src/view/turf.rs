//! Where grass grows: on the terrain's ground as it was generated, and so not in a cave, a dig or a fill.

use glam::Vec3;

use crate::{
    mesh::Mesh,
    sector::Sector,
    space::{ChunkCoord, Ground},
    store::Store,
};

/// How far from the ground turf starts to thin, and where it ends, in voxels.
const THINNING: (f32, f32) = (0.15, 0.9);

/// The ground of one sector.
#[derive(Clone, Copy)]
pub(crate) struct Turf<'a> {
    ground: &'a Ground,
    voxel_size: f32,
    /// Whether the palette gives it a colour of its own.
    pub has_grass: bool,
}

impl<'a> Turf<'a> {
    /// `None` if it has no terrain.
    pub fn of(store: &Store, sector: &'a Sector) -> Option<Self> {
        let generator = &store.generator;
        Some(Self {
            ground: sector
                .ground
                .get_or_init(|| generator.ground_of(sector.coord).map(Into::into))
                .as_ref()?,
            voxel_size: store.grid.voxel_size,
            has_grass: generator.recipe().biome_of(sector.coord).palette.colors().turf.is_some(),
        })
    }

    /// From 0 to 1, at a point of the wall in the level's frame.
    pub fn at(self, point: Vec3) -> f32 {
        let gap = (point.y - self.ground.height(point)).abs() / self.voxel_size;
        ((THINNING.1 - gap) / (THINNING.1 - THINNING.0)).clamp(0.0, 1.0)
    }
}

pub(crate) fn turf_on(store: &Store, chunk: ChunkCoord, mesh: &Mesh) -> Option<Vec<f32>> {
    let (sector, index) = store.locate(chunk)?;
    let (turf, corner) =
        (Turf::of(store, sector)?, store.grid.position(sector.field.coord(index).samples().min));
    let cover: Vec<f32> =
        mesh.positions.iter().map(|&position| turf.at(corner + Vec3::from(position))).collect();
    cover.iter().any(|&share| share > 0.0).then_some(cover)
}
