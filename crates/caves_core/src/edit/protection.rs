//! Rock that no brush can dig.

use glam::Vec3;

use crate::{
    field::Voxels,
    recipe::{Bounds, THINNEST_WALL},
    sector::Sector,
    space::{FACE_STEPS, faces_in},
    store::Store,
};

/// The top, among the faces.
const TOP: usize = 3;

/// What a recipe protects in a sector, and a rim where the cave ends, so that no dig opens onto the void.
pub(super) struct Protection<'a> {
    bounds: &'a Bounds,
    /// The faces that need a rim, a bit each.
    rims: u8,
    /// In metres.
    thinnest: f32,
}

impl<'a> Protection<'a> {
    pub fn new(store: &Store, sector: &'a Sector) -> Self {
        let (bounds, sectors) = (&*sector.bounds, store.generator.sectors());
        // Walls stop at the lowest ground of a terrain, and an endless cave has none where it runs out.
        let needs_rim = |&face: &usize| {
            let has_full_wall = bounds.sky.is_none() && !bounds.neighbors[face];
            face != TOP && !has_full_wall && !sectors.contains(sector.coord.0 + FACE_STEPS[face])
        };
        let rims = (0..6).filter(needs_rim).map(|face| 1 << face).sum();
        Self { bounds, rims, thinnest: THINNEST_WALL * store.grid.voxel_size }
    }

    /// From a point of the level's frame to protected rock, in metres. Negative inside it.
    pub fn distance(&self, point: Vec3) -> f32 {
        let rim = |face: usize| {
            self.bounds.inset(face, point[face / 2]) - self.bounds.walls[face].max(self.thinnest)
        };
        faces_in(self.rims).map(|(face, _)| rim(face)).fold(self.bounds.distance(point), f32::min)
    }
}

/// From a point of the cave to the protected rock of its sector, if that is loaded.
pub(super) fn distance(store: &Store, position: Vec3) -> Option<f32> {
    let sector = store.sector(store.grid.sector_at(position))?;
    Some(Protection::new(store, sector).distance(position - sector.origin()))
}

pub(crate) fn is_protected(store: &Store, position: Vec3) -> bool {
    // A rim runs on up through the sky.
    distance(store, position).is_some_and(|distance| distance <= 0.0) && store.depth(position) >= 0.0
}
