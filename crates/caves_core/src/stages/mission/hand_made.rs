//! Carves the hand-made rooms of a mission, with only the doors that its ways use.

use crate::{
    draft::Draft,
    mission::MissionRoom,
    recipe::{Door, Room},
    sector::Route,
    space::Pose,
    stages::rooms::{inside, stamp_room},
};

pub(super) fn stamp(draft: &mut Draft, place: &MissionRoom) {
    let Some((furnishing, name)) = place.furnishing.as_ref().zip(place.hand_made.as_ref()) else { return };
    let (whole, origin) = (draft.recipe().room(name).expect("the plan picked it"), draft.origin());
    let doors = furnishing.doors.into_iter().flatten().map(|door| whole.doors[door].clone()).collect();
    let pose = Pose { position: furnishing.pose.position - origin, ..furnishing.pose };
    let ends = stamp_room(draft, place.name.clone(), &Room { doors, ..whole.clone() }, pose);
    // The plan has a tunnel for each.
    draft.rooms.doors.truncate(draft.rooms.doors.len() - ends.len());

    let (hull, placed) =
        (draft.rooms.hulls[draft.rooms.hulls.len() - 1], &draft.rooms.placed[draft.rooms.placed.len() - 1]);
    let spot = Door { position: furnishing.spot - origin, ..Door::default() };
    let points = inside::way(draft, hull, &placed.doors[0], &spot).unwrap_or_default();
    draft.rooms.routes.push(Route { from: ends[0].name.clone(), to: place.name.clone(), points });
}
