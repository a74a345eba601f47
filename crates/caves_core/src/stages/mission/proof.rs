//! What is proved of a mission on the finished field, beside its routes.
//!
//! The plan puts each key before its lock, and walls that no tool of the mission's can dig between all zones.
//! So it can be finished, and only in order, if every route can be walked and every sample of a wall is rock.

use super::{open_gate, plan};
use crate::{
    draft::Draft,
    field::{Voxels, bit_span, row_of},
    mission::{MissionPlan, MissionRoom, Role, Wall},
    sector::Unmet,
};

/// Runs `work` on the draft as it will be with every lock open.
pub(in crate::stages) fn with_gates_open<T>(draft: &mut Draft, work: impl FnOnce(&Draft) -> T) -> T {
    let Some(plan) = plan(draft) else { return work(draft) };
    let shut = draft.field.clone();
    for lock in plan.locks.iter().filter(|lock| plan.rooms[plan.ways[lock.way].from].sector == draft.coord) {
        open_gate(&mut draft.field, &plan, lock);
    }
    let result = work(draft);
    draft.field = shut;
    result
}

pub(in crate::stages) fn prove(draft: &mut Draft) {
    let Some(plan) = plan(draft) else { return };
    let holes = plan.walls.iter().filter(|wall| wall.is_shell).filter_map(|wall| hole_in(draft, wall));
    let secrets = plan.rooms.iter().filter(|room| room.role == Role::Secret && room.sector == draft.coord);
    let unsealed = secrets
        .filter(|secret| !is_sealed(draft, &plan, secret))
        .map(|secret| Unmet::Unsealed { secret: secret.name.clone() });
    let unmet: Vec<Unmet> = holes.take(1).chain(unsealed).collect();
    draft.unmet.extend(unmet);
}

fn hole_in(draft: &Draft, wall: &Wall) -> Option<Unmet> {
    let (field, grid) = (&draft.field, draft.field.grid);
    let samples = wall.samples.moved(-grid.level_offset(draft.coord)).overlap(field.sample_box());
    samples.chunks().find_map(|coord| {
        let (air, part) = (field.chunk(coord)?.dense().air(), samples.overlap(coord.samples()));
        let span = bit_span((part.min.x & 31) as u32, (part.max.x & 31) as u32);
        let start = part.rows().find(|&start| air[row_of(start)] & span != 0)?;
        let sample = start.with_x((start.x & !31) + (air[row_of(start)] & span).trailing_zeros() as i32);
        Some(Unmet::Bypass { at: grid.position(sample) + draft.origin() })
    })
}

fn is_sealed(draft: &Draft, plan: &MissionPlan, secret: &MissionRoom) -> bool {
    let regions = draft.regions.as_ref().expect("regions come before checks");
    let part_of = |room: &MissionRoom| regions.near(&draft.field, room.position - draft.origin());
    let mut others =
        plan.rooms.iter().filter(|room| room.sector == secret.sector && room.name != secret.name);
    part_of(secret).is_some_and(|part| {
        regions.parts[part as usize].faces == 0 && others.all(|room| part_of(room) != Some(part))
    })
}
