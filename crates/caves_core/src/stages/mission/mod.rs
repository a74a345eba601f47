//! Carves one level's share of a mission, and proves it.

mod chambers;
mod hand_made;
mod proof;
mod tunnels;

use std::sync::Arc;

pub(super) use proof::{prove, with_gates_open};
pub(crate) use tunnels::{mission_ways, open_gate};

use crate::{
    draft::Draft,
    mission::{MissionPlan, Role},
    sector::Unmet,
    space::RoundedBox,
};

/// The plan, if there is a mission. It follows from the whole recipe.
fn plan(draft: &Draft) -> Option<Arc<MissionPlan>> {
    draft.read(|recipe, _| recipe.mission.is_some()).then(|| draft.recipe())?;
    draft.mission.clone()
}

/// Carves the rooms, and has the stages that follow keep off the walls and the secrets.
pub(crate) fn mission_rooms(draft: &mut Draft) {
    let Some(plan) = plan(draft) else { return };
    if draft.coord.0.y == 0 && !plan.lacks.is_empty() {
        draft.unmet.push(Unmet::Mission { found: plan.lacks.join(", ") });
    }
    let (origin, coord) = (draft.origin(), draft.coord);
    let rooms = plan.rooms.iter().filter(|room| room.sector == coord);
    chambers::carve(draft, &plan.lattice, rooms.clone().filter(|room| room.furnishing.is_none()));
    rooms.clone().for_each(|room| hand_made::stamp(draft, room));

    let secrets = rooms.filter(|room| room.role == Role::Secret);
    let secrets = secrets.map(|room| RoundedBox::around(plan.lattice.whole(room.cell), 0.0));
    let own = draft.field.grid.samples_of(coord);
    let walls = plan.walls.iter().filter(|wall| wall.samples.overlap(own).count() > 0).map(|wall| wall.solid);
    for solid in walls.chain(secrets).map(|solid| solid.moved(-origin)) {
        draft.keep_solid(solid);
        draft.rooms.hulls.push(solid);
    }
}
