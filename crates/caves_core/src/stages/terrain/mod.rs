//! Hills and sky over the first level. [`ground`] decides where they are, so that the caves can keep
//! beneath them, and [`terrain`] cuts them out.

mod cut;
mod ramp;

use std::sync::Arc;

use caves_seed::Seed;
use fearless_simd::dispatch;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use crate::{
    draft::Draft,
    field::Field,
    noise::{Fbm, Spectrum},
    recipe::Terrain,
    simd,
    space::{Grid, GridBox, Ground, Points, SectorCoord},
};

/// A user's heights: metres of the cave's x and z, to its y.
pub(crate) type Heights<'a> = &'a (dyn Fn(Vec2) -> f32 + Sync);

/// The ground before the home sector bends it. It is a function of position, so it needs no draft.
#[derive(Clone, Copy)]
pub(crate) struct Relief<'a> {
    pub terrain: Terrain,
    pub given: Option<Heights<'a>>,
    pub seed: Seed,
    pub grid: Grid,
}

impl Relief<'_> {
    /// Over `columns` of `sector`, which are samples at y = 0 in the level's frame.
    pub fn heights(&self, sector: SectorCoord, columns: GridBox) -> Vec<f32> {
        let Some(given) = self.given else { return self.hills(sector, columns) };
        let (grid, (low, high)) = (self.grid, self.terrain.height);
        let places = columns.iter().map(|at| (grid.position(at) + grid.level_origin(sector)).xz());
        // Unlike `clamp`, this turns NaN into the lowest ground.
        places.map(|place| given(place).max(low).min(high)).collect()
    }

    /// Over all the [columns](Ground::columns) of a draft, and bent if its ramp needs that.
    pub fn heights_of(&self, draft: &Draft) -> Vec<f32> {
        let mut heights = self.heights(draft.coord, Ground::columns(self.grid));
        if draft.is_home && self.given.is_none() {
            ramp::reach_band(draft, self.terrain.entrance_band(), &mut heights);
        }
        heights
    }

    fn hills(&self, sector: SectorCoord, columns: GridBox) -> Vec<f32> {
        let Self { terrain, seed, grid, .. } = *self;
        let shape = Spectrum { wavelength: terrain.wavelength, octaves: terrain.octaves, y_stretch: 2.0 };
        let noise = Fbm::new(seed.derive("terrain", []), shape, grid.voxel_size, grid.level_offset(sector));
        let mut places: Vec<Vec3> = Vec::with_capacity(columns.count());
        for start in columns.rows() {
            places.extend((start.x..columns.max.x + 1).map(|x| start.with_x(x).as_vec3()));
        }
        let columns = Points::of(&places);
        let mut heights = dispatch!(simd::level(), simd => noise.exact(simd, &columns));
        for height in &mut heights {
            // Noise seldom nears its limits. This spreads it over the range, and rounds it off at both ends.
            let share = 0.5 + *height / (1.0 + 3.0 * *height * *height).sqrt();
            *height = terrain.height.0.lerp(terrain.height.1, share.clamp(0.0, 1.0));
        }
        heights
    }
}

pub(crate) fn ground(draft: &mut Draft, given: Option<Heights>) {
    let Some(terrain) = draft.layout(|layout| layout.terrain) else { return };
    let grid = draft.field.grid;
    let heights = Relief { terrain, given, seed: draft.world_seed, grid }.heights_of(draft);
    let ground = Arc::new(Ground::new(grid, heights));
    draft.bounds.sky.iter_mut().for_each(|sky| sky.ground = Some(ground.clone()));
    let size = draft.field.sample_box().size();
    let inside = (0..size.z).flat_map(|z| &ground.row(glam::IVec3::Z * z).0[..size.x as usize]);
    let sky: u64 = inside.map(|height| u64::from((-height / grid.voxel_size).next_down() as u32)).sum();
    draft.sky_percent = (100.0 * sky as f64 / draft.field.sample_box().count() as f64) as f32;
    if draft.is_home {
        ramp::plan(draft, &ground, terrain.entrance_band());
    }
}

/// The ground as [`terrain`] cuts it, with no cave beneath.
pub(crate) fn bare_ground(grid: Grid, heights: Vec<f32>, cover: f32) -> Field {
    let mut field = Field::solid(grid);
    cut::cut(&mut field, &Ground::new(grid, heights), cover);
    field
}

pub(crate) fn terrain(draft: &mut Draft) {
    if let Some(sky) = &draft.bounds.sky
        && let Some(ground) = &sky.ground
    {
        cut::cut(&mut draft.field, ground, sky.cover);
        ramp::carve(draft);
    }
}
