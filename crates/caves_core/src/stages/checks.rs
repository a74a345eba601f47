//! Proves the recipe's promises on the finished field: its volume, the player's body along each route,
//! and on a walkable level the floor under it. Then it proves any mission, and runs the checks that stages added.

use glam::Vec3;
use rayon::prelude::*;

use super::mission;
use crate::{
    draft::{Check, Draft},
    navigate::{Capsule, Column, grade_of},
    sector::{Route, Unmet},
};

/// How many points of a route are first tried at once. More would not fit in a narrow tunnel.
const STRETCH: usize = 2;

pub(crate) fn checks(draft: &mut Draft) {
    let air = draft.regions.as_ref().map_or(0.0, |regions| regions.air_percent(&draft.field));
    let percent = air - draft.sky_percent;
    let (least, most) = draft.biome(|biome| biome.volume_percent);
    draft.volume_percent = percent;
    if !(least..=most).contains(&percent) {
        draft.unmet.push(Unmet::Volume { percent, least, most });
    }
    let capsule = Capsule::new(&draft.player, draft.voxel_size);
    // The floor of a ramp that leaves through the top stays in this sector for longer than the route does.
    let ramps = draft.portals.iter().filter(|portal| draft.walkable && portal.toward.y > 0);
    let ramps = ramps.map(|portal| Route {
        from: portal.name.clone(),
        to: portal.name.clone(),
        points: portal.path[1..].into(),
    });
    let ramps: Vec<Route> = ramps.collect();
    let failed: Vec<Unmet> = mission::with_gates_open(draft, |draft| {
        draft
            .routes
            .par_iter()
            .chain(&ramps)
            .filter_map(|route| check_route(draft, &capsule, route))
            .collect()
    });
    draft.unmet.extend(failed);
    mission::prove(draft);
    for Check { name, test } in std::mem::take(&mut draft.checks) {
        let failure = test(draft).err().map(|reason| Unmet::Custom { check: name, reason });
        draft.unmet.extend(failure);
    }
}

pub(super) fn check_route(draft: &Draft, capsule: &Capsule, route: &Route) -> Option<Unmet> {
    let (from, to) = (|| route.from.clone(), || route.to.clone());
    if route.points.is_empty() {
        return Some(Unmet::NoRoute { from: from(), to: to() });
    }
    let (grid, samples) = (draft.field.grid, draft.field.sample_box());
    // Past a face, the neighbour carves the same portal and makes its own check.
    let known = (grid.position(samples.min), grid.position(samples.max) - 1e-3 * grid.voxel_size);
    let (player, voxel) = (draft.player, grid.voxel_size);
    let steepest = grade_of(player.max_slope);
    // A route runs a little above its floor.
    let gap = draft.gauge.rise - player.height / 2.0 + 0.3 * voxel;
    let centers: Vec<Vec3> = route.every(0.5 * voxel).collect();
    let mut centers = centers.chunks(STRETCH).flat_map(|stretch| {
        let has_room = capsule.has_room_round(&draft.field, stretch);
        stretch.iter().map(move |&center| (center, has_room))
    });
    centers.find_map(|(center, has_room)| {
        let (at, sole) = (center + draft.origin(), center - Vec3::Y * (player.height / 2.0));
        if !has_room && !capsule.fits_within(&draft.field, center, known) {
            return Some(Unmet::TooTight { from: from(), to: to(), at });
        } else if !draft.walkable || sole.clamp(known.0 + Vec3::Y * gap, known.1) != sole {
            return None;
        }
        match Column::new(&draft.field, sole).floor(gap, 0.0) {
            None => Some(Unmet::NoFloor { from: from(), to: to(), at }),
            Some(floor) => (floor.grade > steepest).then(|| Unmet::TooSteep { from: from(), to: to(), at }),
        }
    })
}
