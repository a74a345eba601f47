//! Makes room at each anchor and portal, and finds a cavern for each anchor and door that has no link.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::worms::suits_landing;
use crate::{
    draft::{Draft, End, Link},
    field::{Voxels, offset_of, set_bits},
    sector::Route,
    space::{ChunkCoord, Shape},
};

/// A sample this low is a cavern and not a crack: it is well over a voxel from any wall.
const ROOMY: u8 = 32;

pub(crate) fn anchors(draft: &mut Draft) {
    let linked: FxHashSet<String> =
        draft.links.iter().flat_map(|link| [link.from.name.clone(), link.to.name.clone()]).collect();
    for anchor in draft.anchors().iter().filter(|anchor| !linked.contains(&anchor.name)) {
        match cavern_for(draft, anchor.position, |_| true) {
            Some(to) => draft.links.push(Link { from: anchor.into(), to }),
            None => draft.routes.push(Route {
                from: anchor.name.clone(),
                to: Route::CAVERN.into(),
                points: Vec::new(),
            }),
        }
    }
    for door in draft.rooms.doors.clone().into_iter().filter(|door| !linked.contains(&door.name)) {
        // A cavern right above or below would need a spiral.
        let is_gentle = |point: Vec3| {
            let offset = point - door.position;
            !draft.walkable || offset.y.abs() <= 0.5 * draft.gauge.grade * offset.with_y(0.0).length()
        };
        // With no cavern to lead to, its passage is a dead end.
        let link = cavern_for(draft, door.position, is_gentle).map(|to| Link { from: door, to });
        draft.links.extend(link);
    }
    for anchor in draft.anchors() {
        draft.carve(&Shape::Sphere { center: anchor.position, radius: anchor.radius });
    }
    for portal in draft.portals.clone() {
        // One that is walkable is built with the walkways.
        if !draft.is_walkway(&portal) {
            draft.carve(&portal.shape(0.0));
        }
    }
}

/// The end of a tunnel from `from` to the nearest cavern, at a point that `accept` allows. The passage before
/// a door is not a cavern.
fn cavern_for(draft: &Draft, from: Vec3, accept: impl Fn(Vec3) -> bool) -> Option<End> {
    let gauge = &draft.gauge;
    let suits = |point: Vec3| {
        accept(point)
            && draft.rooms.doors.iter().all(|door| door.position.distance(point) > 2.5 * gauge.apart)
    };
    let floored = draft.walkable.then(|| {
        nearest_cavern(draft, from, |point| suits(point) && suits_landing(draft, gauge, from, point))
    });
    let position = floored.flatten().or_else(|| nearest_cavern(draft, from, suits))?;
    Some(End { name: Route::CAVERN.into(), position, face: None })
}

/// The nearest roomy air that a tunnel can reach, of the places that `accept` allows.
pub(super) fn nearest_cavern(draft: &Draft, from: Vec3, accept: impl Fn(Vec3) -> bool) -> Option<Vec3> {
    let (field, grid) = (&draft.field, draft.field.grid);
    let gap = |chunk: ChunkCoord| {
        from.distance_squared(
            from.clamp(grid.position(chunk.samples().min), grid.position(chunk.samples().max)),
        )
    };
    let mut chunks: Vec<(f32, ChunkCoord)> =
        field.sample_box().chunks().map(|chunk| (gap(chunk), chunk)).collect();
    chunks.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut best, mut best_gap) = (None, f32::MAX);
    for (gap, coord) in chunks {
        let Some(chunk) = field.chunk(coord).filter(|_| gap < best_gap) else { break };
        let dense = chunk.dense();
        // Roomy air is wider than two samples, so every other one finds it.
        for row in (0..dense.air().len()).filter(|row| row & 33 == 0) {
            for x in set_bits(dense.air()[row] & 0x5555_5555)
                .filter(|&x| dense.samples()[row][x as usize] <= ROOMY)
            {
                let position = grid.position(coord.samples().min + offset_of(row, x));
                let gap = position.distance_squared(from);
                if gap < best_gap
                    && draft.bounds.spare_room(&draft.player, position) >= grid.voxel_size
                    && accept(position)
                {
                    (best, best_gap) = (Some(position), gap);
                }
            }
        }
    }
    best
}
