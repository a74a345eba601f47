//! Builds a mission's ways, shuts its gates and secrets, and sets out its anchors, keys and locks.

use glam::Vec3;

use super::plan;
use crate::{
    draft::{Aim, Draft},
    field::{BAND, Field, Stroke, Voxels},
    mission::{Lock, MissionPlan, MissionRoom, Way, WayKind},
    recipe::SIDES,
    sector::{Route, Unmet},
    space::{GridBox, SectorCoord},
    stages::worms::{Post, clear, support},
};

/// It runs after the stages that carve, so that none can take a floor away.
pub(crate) fn mission_ways(draft: &mut Draft) {
    let Some(plan) = plan(draft) else { return };
    let (origin, coord) = (draft.origin(), draft.coord);
    let ways: Vec<&Way> = plan
        .ways
        .iter()
        .filter(|way| [way.from, way.to].iter().any(|&end| plan.rooms[end].sector == coord))
        .collect();
    let posts: Vec<Vec<Post>> = ways.iter().map(|way| posts(&plan, way, origin)).collect();
    posts.iter().for_each(|posts| support(&mut draft.field, posts));
    posts.iter().for_each(|posts| clear(&mut draft.field, posts));

    let gates = plan.locks.iter().map(|lock| &plan.walls[lock.wall]);
    for wall in gates.chain(plan.walls.iter().filter(|wall| !wall.is_shell)) {
        let solid = wall.solid.moved(-origin);
        draft.field.sculpt(Stroke::FILL, draft.field.reach(solid.bounds()), solid.distances());
    }
    let routes: Vec<Route> =
        ways.iter().filter(|way| way.kind != WayKind::Secret).map(|way| route(draft, &plan, way)).collect();
    draft.routes.extend(routes);
    draft.anchors.extend(plan.anchors(coord).map(|mut anchor| {
        anchor.position -= origin;
        anchor
    }));
    set_out_keys_and_locks(draft, &plan);
}

/// In the frame of the level that starts at `origin`.
fn posts(plan: &MissionPlan, way: &Way, origin: Vec3) -> Vec<Post> {
    let posts = way.floor.iter().zip(&way.half_widths);
    posts
        .map(|(&floor, &half_width)| Post::plain(&plan.lattice.scale.gauge, floor - origin, half_width))
        .collect()
}

/// Stairs have a route in each level, which runs on until the player is out of that level.
fn route(draft: &Draft, plan: &MissionPlan, way: &Way) -> Route {
    let (origin, gauge, [from, to]) =
        (draft.origin(), draft.gauge, [way.from, way.to].map(|end| &plan.rooms[end]));
    let door = |room: &MissionRoom, other: &MissionRoom| {
        let placed = draft.rooms.placed.iter().find(|placed| placed.name == room.name)?;
        let side = SIDES.iter().position(|&side| room.cell + side == other.cell)?;
        let door = &placed.doors[room.furnishing.as_ref()?.doors[..side].iter().flatten().count()];
        Some((placed.route_end(door), door.position))
    };
    let ((from_name, first), (to_name, last)) = (door(from, to).unzip(), door(to, from).unzip());
    let reach = draft.player.height + 2.0 * gauge.step;
    let heights = draft.bounds.min.y - reach..=draft.bounds.max.y + reach;
    let floor = first.into_iter().chain(way.floor.iter().map(|&floor| floor - origin)).chain(last);
    Route {
        from: from_name.unwrap_or_else(|| from.name.clone()),
        to: to_name.unwrap_or_else(|| to.name.clone()),
        points: floor
            .map(|floor| gauge.player_on(floor))
            .filter(|middle| heights.contains(&middle.y))
            .collect(),
    }
}

fn set_out_keys_and_locks(draft: &mut Draft, plan: &MissionPlan) {
    let (origin, coord) = (draft.origin(), draft.coord);
    for (key, lock) in plan.keys.iter().zip(&plan.locks) {
        let way = &plan.ways[lock.way];
        let gauge = plan.lattice.scale.gauge;
        let wall = &plan.walls[lock.wall];
        let before = way.floor.iter().map(|&floor| gauge.player_on(floor));
        let before = before
            .take_while(|&middle| wall.solid.distance(middle) > draft.voxel_size)
            .last()
            .unwrap_or(lock.position);
        for (what, room, from, toward, aim) in [
            ("key", key.room, key.position, Vec3::NEG_Z, Aim::Facing),
            ("lock", way.from, before, lock.position - before, Aim::Ray),
        ] {
            let name = key.prop_name(what);
            if plan.rooms[room].sector == coord
                && let Err(error) = draft.add_prop(&name, from - origin, toward, aim)
            {
                draft.unmet.push(Unmet::Custom { check: name, reason: error.to_string() });
            }
        }
    }
}

/// Clears the tunnel through a gate in the `field` of its level, and gives the samples that may have changed.
pub(crate) fn open_gate(field: &mut Field, plan: &MissionPlan, lock: &Lock) -> GridBox {
    let (way, grid) = (&plan.ways[lock.way], field.grid);
    let sector: SectorCoord = plan.rooms[way.from].sector;
    let (origin, gauge) = (grid.level_origin(sector), plan.lattice.scale.gauge);
    // The whole tunnel is cleared on a copy, and only what lies in the gate is taken from it.
    let mut cleared = field.clone();
    clear(&mut cleared, &posts(plan, way, origin));
    let doorway = field.reach((lock.position - origin - gauge.storey, lock.position - origin + gauge.storey));
    let gate =
        plan.walls[lock.wall].samples.moved(-grid.level_offset(sector)).grown(BAND as i32).overlap(doorway);
    for coord in gate.chunks() {
        let index = field.chunk_box().index(coord.0).expect("the gate lies in the field");
        field.chunks[index].update(gate.overlap(coord.samples()), |sample, _| cleared.value(sample));
    }
    gate
}
