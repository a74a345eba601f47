//! The terrain's heights, with no sector made.

use std::borrow::Cow;

use glam::{FloatExt, IVec3, Vec2, Vec3};

use super::Generator;
use crate::{
    draft::Draft,
    space::{GridBox, Ground, SectorCoord, split},
    stages::Relief,
};

impl Generator {
    /// The y of the [terrain](crate::Terrain)'s ground at an x and z, all in metres, before any stage or edit has
    /// cut it. It carries on beyond a bounded cave. `None` if there is no terrain.
    pub fn ground_height(&self, place: Vec2) -> Option<f32> {
        let (cell, at) = split(Vec3::new(place.x, 0.0, place.y) / self.grid().voxel_size);
        let corners = self.ground_heights(GridBox::sized(cell, IVec3::new(2, 1, 2)))?;
        Some(corners[0].lerp(corners[1], at.x).lerp(corners[2].lerp(corners[3], at.x), at.z))
    }

    /// The ground over one sector. `None` if that has no terrain.
    pub(crate) fn ground_of(&self, sector: SectorCoord) -> Option<Ground> {
        let grid = self.recipe.layout_of(sector).terrain.map(|_| self.grid())?;
        Some(Ground::new(grid, self.ground_heights(Ground::columns(grid).moved(grid.level_offset(sector)))?))
    }

    /// The height over each column of a box of samples, x fastest. Its y is ignored.
    pub(crate) fn ground_heights(&self, samples: GridBox) -> Option<Vec<f32>> {
        let (grid, terrain) = (self.grid(), self.recipe.layout_of(SectorCoord::default()).terrain?);
        let relief = Relief { terrain, given: self.pipeline.heights(), seed: self.seed, grid };
        let columns = GridBox { min: samples.min.with_y(-1), max: samples.max.with_y(-1) };
        let mut all = vec![0.0; columns.count()];
        for sector in grid.sectors_over(columns).iter().map(SectorCoord) {
            let (part, to_level) =
                (columns.overlap(grid.samples_of(sector)), IVec3::Y - grid.level_offset(sector));
            let (area, heights) = if self.recipe.is_home(sector) {
                let bend = || relief.heights_of(&Draft::new(&self.placed.recipe, self.seed, sector, false));
                (Ground::columns(grid), Cow::from(self.home_ground.get_or_init(bend)))
            } else {
                (part.moved(to_level), relief.heights(sector, part.moved(to_level)).into())
            };
            let width = part.size().x as usize;
            for start in part.rows() {
                all[columns.index(start)?..][..width]
                    .copy_from_slice(&heights[area.index(start + to_level)?..][..width]);
            }
        }
        Some(all)
    }
}
