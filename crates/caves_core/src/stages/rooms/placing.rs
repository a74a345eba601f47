//! Finds where a room can stand.

use caves_seed::Rng;
use glam::Vec3;

use crate::{
    draft::Draft,
    field::{Chunk, Voxels, bit_span, offset_of, row_of, set_bits},
    recipe::{Footprint, Room, RoomPool, Site},
    sector::Portal,
    space::{Pose, RoundedBox, Shape},
};

/// The poses that are tried for a room. The later half are quarter turns, which pack more tightly.
const TRIES: usize = 400;

/// The space that is left for rooms, clear of the anchors, portals, routes and rooms so far.
pub(in crate::stages) fn site<'a>(draft: &'a Draft) -> Site<'a> {
    let gauge = draft.gauge;
    let mut site = Site::new(&draft.bounds, gauge, draft.voxel_size);
    let line = |[start, end]: [Vec3; 2], radius| Shape::Capsule { start, end, radius }.rounded_box();
    draft.anchors.iter().for_each(|anchor| site.avoid_anchor(anchor));
    for portal in &draft.portals {
        site.avoid(line(Portal::landings(portal.path, gauge.runout), portal.radius + gauge.apart));
    }
    for leg in draft.routes.iter().flat_map(|route| route.points.windows(2)) {
        site.avoid(line([leg[0], leg[1]], 2.0 * draft.radii.wide));
    }
    for door in &draft.rooms.doors {
        site.avoid(line([door.position; 2], 2.0 * gauge.apart));
    }
    site
}

pub(super) fn find_pose(draft: &Draft, pool: &RoomPool, room: &Room, rng: &mut Rng) -> Option<Pose> {
    let (footprint, site) = (Footprint::new(room, &draft.gauge, draft.voxel_size), site(draft));
    let tries = if pool.position.is_some() && pool.turn.is_some() { 1 } else { TRIES };
    (0..tries).find_map(|tried| {
        let steps = if tried < TRIES / 2 { 360 } else { 4 };
        let turn = pool.turn.unwrap_or((rng.below(steps) * 360 / steps) as f32);
        let position = pool.position.or_else(|| anywhere(draft, pool, &footprint, turn, rng))?;
        let pose = Pose { position, turn };
        let fits = site.misfit(&footprint, pose).is_none()
            && (pool.position.is_some() || is_solid(draft, footprint.hull.posed(pose)));
        fits.then_some(pose)
    })
}

/// A position on a sample, at which the room is within the level's faces and the pool's depth.
fn anywhere(draft: &Draft, pool: &RoomPool, footprint: &Footprint, turn: f32, rng: &mut Rng) -> Option<Vec3> {
    let (hollow, own) = (draft.bounds.hollow(), footprint.posed_bounds(Pose { position: Vec3::ZERO, turn }));
    let (mut min, mut max, voxel) = (hollow.0 - own.0, hollow.1 - own.1, draft.voxel_size);
    let height = |depth: f32| depth * draft.bounds.min.y - footprint.air.0.y.midpoint(footprint.air.1.y);
    (min.y, max.y) = (min.y.max(height(pool.depth.1)), max.y.min(height(pool.depth.0)));
    let position = Vec3::from([0, 1, 2].map(|axis| rng.between(min[axis], max[axis])));
    min.cmple(max).all().then(|| (position / voxel).round() * voxel)
}

/// Whether no earlier stage, such as a floor plan, has carved any of `hull`.
fn is_solid(draft: &Draft, hull: RoundedBox) -> bool {
    let (field, samples) = (&draft.field, draft.field.reach(hull.bounds()));
    samples.chunks().all(|coord| {
        let (part, corner) = (samples.overlap(coord.samples()), coord.samples().min);
        let span = bit_span((part.min.x & 31) as u32, (part.max.x & 31) as u32);
        let air = field.chunk(coord).unwrap_or(&Chunk::Rock).dense().air();
        let mut carved =
            part.rows().map(row_of).flat_map(|row| set_bits(air[row] & span).map(move |x| offset_of(row, x)));
        carved.all(|offset| hull.distance(field.grid.position(corner + offset)) > 0.0)
    })
}
