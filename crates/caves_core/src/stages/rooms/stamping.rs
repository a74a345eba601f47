//! Carves one room, and keeps it.

use super::{inside, mesh_solid::MeshSolid};
use crate::{
    draft::{Aim, Draft, End},
    field::{STEPS_PER_VOXEL, Stroke},
    recipe::{Door, Footprint, Marker, Room, RoomShape},
    sector::{PlacedRoom, Route, Unmet},
    space::{Pose, RoundedBox},
    stages::worms::bore_arch,
};

/// Carves `room`, bores a passage out from each door, proves the ways between them, and adds its markers.
/// It gives the end that a link to each door needs. A door that gets no link is joined to the nearest cavern.
pub(in crate::stages) fn stamp_room(draft: &mut Draft, name: String, room: &Room, pose: Pose) -> Vec<End> {
    let (gauge, footprint) = (draft.gauge, Footprint::new(room, &draft.gauge, draft.voxel_size));
    let hull = footprint.hull.posed(pose);
    let placed = place(name, room, pose, &footprint);
    carve(draft, room, pose, hull);

    let mut ends = Vec::new();
    for (door, &porch) in placed.doors.iter().zip(&footprint.porches) {
        let porch = pose.point(porch);
        bore_arch(draft, [door.position, porch]);
        let (position, face) = (gauge.player_on(porch), Some(gauge.player_on(door.position)));
        ends.push(End { name: placed.route_end(door), position, face });
    }
    for (door, end) in placed.doors.iter().zip(&ends).skip(1) {
        let points = inside::way(draft, hull, &placed.doors[0], door).unwrap_or_default();
        draft.rooms.routes.push(Route { from: ends[0].name.clone(), to: end.name.clone(), points });
    }
    let refusal = placed.markers.iter().find_map(|Marker { name, position, facing }| {
        let error = draft.add_prop(name, *position, *facing, Aim::Facing).err()?;
        Some(Unmet::Custom { check: name.clone(), reason: error.to_string() })
    });
    draft.unmet.extend(refusal);

    draft.keep_solid(hull);
    draft.rooms.hulls.push(hull);
    draft.rooms.doors.extend(ends.iter().cloned());
    draft.rooms.placed.push(placed);
    ends
}

fn place(name: String, room: &Room, pose: Pose, footprint: &Footprint) -> PlacedRoom {
    let doors = room.doors.iter().map(|door| Door {
        name: door.name.clone(),
        position: pose.point(door.position),
        facing: pose.direction(door.outwards()),
    });
    let markers = room.markers.iter().map(|marker| Marker {
        name: marker.name.clone(),
        position: pose.point(marker.position),
        facing: pose.direction(marker.facing.normalize_or_zero()),
    });
    let (doors, markers) = (doors.collect(), markers.collect());
    PlacedRoom { name, room: room.name.clone(), pool: None, pose, bounds: footprint.air, doors, markers }
}

fn carve(draft: &mut Draft, room: &Room, pose: Pose, hull: RoundedBox) {
    let field = &mut draft.field;
    let samples = field.reach(hull.bounds());
    field.sculpt(Stroke::FILL, samples, hull.distances());
    if let Some(mesh) = &room.mesh {
        let solid = MeshSolid::new(mesh, pose, field.grid, samples);
        field.sculpt(Stroke::CARVE, samples, |point| solid.distance(point));
    }
    // Shapes that only touch would otherwise leave a film between them, on the samples that they share.
    let overlap = 0.5 * field.grid.voxel_size / STEPS_PER_VOXEL;
    for step in &room.shapes {
        let (stroke, shape) = match step {
            RoomShape::Air(shape) => (Stroke::CARVE, shape),
            RoomShape::Rock(shape) => (Stroke::FILL, shape),
        };
        let solid = shape.rounded_box().posed(pose).grown(overlap);
        field.sculpt(
            stroke,
            field.reach(solid.bounds()).overlap(samples),
            #[inline(always)]
            move |point| solid.distance(point).max(hull.distance(point)),
        );
    }
}
