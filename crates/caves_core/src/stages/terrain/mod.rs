//! Hills and sky over the first level. [`ground`] decides where they are, so that the caves can keep
//! beneath them, and [`terrain`] cuts them out.

mod cut;
mod ramp;

use std::sync::Arc;

use fearless_simd::dispatch;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use crate::{
    draft::Draft,
    noise::{Fbm, Spectrum},
    recipe::Terrain,
    simd,
    space::{CHUNK_SIZE, Ground, Points},
};

/// A user's heights: metres of the cave's x and z, to its y.
pub(crate) type Heights<'a> = &'a (dyn Fn(Vec2) -> f32 + Sync);

pub(crate) fn ground(draft: &mut Draft, given: Option<Heights>) {
    let Some(terrain) = draft.layout(|layout| layout.terrain) else { return };
    let grid = draft.field.grid;
    let (low, high) = terrain.height;
    let mut heights: Vec<f32> = match given {
        Some(given) => {
            let places = Ground::columns(grid).iter().map(|at| (grid.position(at) + draft.origin()).xz());
            // Unlike `clamp`, this turns NaN into the lowest ground.
            places.map(|place| given(place).max(low).min(high)).collect()
        }
        None => hills(draft, &terrain),
    };
    let has_entrance = draft.is_home;
    if has_entrance && given.is_none() {
        ramp::reach_band(draft, terrain.entrance_band(), &mut heights);
    }
    let ground = Arc::new(Ground::new(grid, heights));
    draft.bounds.sky.iter_mut().for_each(|sky| sky.ground = Some(ground.clone()));
    let size = draft.field.sample_box().size();
    let inside = (0..size.z).flat_map(|z| &ground.row(glam::IVec3::Z * z).0[..size.x as usize]);
    let sky: u64 = inside.map(|height| u64::from((-height / grid.voxel_size).next_down() as u32)).sum();
    draft.sky_percent = (100.0 * sky as f64 / draft.field.sample_box().count() as f64) as f32;
    if has_entrance {
        ramp::plan(draft, &ground, terrain.entrance_band());
    }
}

fn hills(draft: &Draft, terrain: &Terrain) -> Vec<f32> {
    let grid = draft.field.grid;
    let shape = Spectrum { wavelength: terrain.wavelength, octaves: terrain.octaves, y_stretch: 2.0 };
    let origin = draft.coord.0 * grid.sector_chunks * CHUNK_SIZE;
    let noise = Fbm::new(draft.world_seed.derive("terrain", []), shape, grid.voxel_size, origin);
    let columns = Points::of(&Ground::columns(grid).iter().map(|at| at.as_vec3()).collect::<Vec<Vec3>>());
    let mut heights = dispatch!(simd::level(), simd => noise.exact(simd, &columns));
    for height in &mut heights {
        // Noise seldom nears its limits. This spreads it over the range, and rounds it off at both ends.
        let share = 0.5 + *height / (1.0 + 3.0 * *height * *height).sqrt();
        *height = terrain.height.0.lerp(terrain.height.1, share.clamp(0.0, 1.0));
    }
    heights
}

pub(crate) fn terrain(draft: &mut Draft) {
    if let Some(sky) = &draft.bounds.sky
        && let Some(ground) = &sky.ground
    {
        cut::cut(&mut draft.field, ground, sky.cover);
        ramp::carve(draft);
    }
}
