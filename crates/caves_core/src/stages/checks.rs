//! Proves the recipe's promises on the finished field: its volume, and the player's body along each route.

use glam::Vec3;
use rayon::prelude::*;

use crate::{Draft, Route, Unmet, capsule::Capsule};

pub(crate) fn checks(draft: &mut Draft) {
    let air: u32 = draft.regions.iter().flat_map(|regions| &regions.list).map(|body| body.samples).sum();
    let percent =
        (100.0 * f64::from(air) / draft.field.sample_box().count() as f64) as f32 - draft.sky_percent;
    let (least, most) = draft.level().volume_percent;
    draft.volume_percent = percent;
    if !(least..=most).contains(&percent) {
        draft.unmet.push(Unmet::Volume { percent, least, most });
    }
    let body = Capsule::new(&draft.recipe.player, draft.recipe.voxel_size);
    let failed: Vec<Unmet> =
        draft.routes.par_iter().filter_map(|route| check_route(draft, &body, route)).collect();
    draft.unmet.extend(failed);
}

fn check_route(draft: &Draft, body: &Capsule, route: &Route) -> Option<Unmet> {
    let (from, to) = (|| route.from.clone(), || route.to.clone());
    if route.points.is_empty() {
        return Some(Unmet::NoRoute { from: from(), to: to() });
    }
    let (grid, samples) = (draft.field.grid, draft.field.sample_box());
    // Past a face, the neighbour carves the same portal and makes its own check.
    let known = (grid.position(samples.min), grid.position(samples.max) - 1e-3 * grid.voxel_size);
    let at: Vec3 =
        route.every(0.5 * grid.voxel_size).find(|&center| !body.fits_within(&draft.field, center, known))?;
    Some(Unmet::TooTight { from: from(), to: to(), at: at + draft.origin() })
}
