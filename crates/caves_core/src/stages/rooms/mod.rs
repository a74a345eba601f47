//! Picks a level's rooms from its pools, finds each a place, carves it, and links it to the rest.

pub(super) mod inside;
mod joining;
mod mesh_solid;
mod placing;
mod stamping;

use caves_seed::Rng;
use placing::find_pose;
pub(super) use stamping::stamp_room;

use crate::{
    draft::Draft,
    recipe::{Room, RoomPool},
    sector::Unmet,
};

/// How many picks in a row may find no place before a pool gives up.
const PICKS: usize = 3;

pub(crate) fn rooms(draft: &mut Draft) {
    let mut pools: Vec<(u32, RoomPool)> = (0..).zip(draft.layout(|layout| layout.rooms.to_vec())).collect();
    pools.retain(|(_, pool)| draft.is_home || pool.position.is_none());
    if pools.is_empty() {
        return;
    }
    // Pinned rooms have no choice of place, so they come first.
    pools.sort_by_key(|(_, pool)| pool.position.is_none());
    let (rooms, mut doors) = (draft.read(|recipe, _| recipe.rooms.clone()), Vec::new());
    let mut rngs: Vec<Rng> =
        pools.iter().map(|&(number, _)| draft.seed().derive("rooms", [number as i32]).rng()).collect();
    // What every pool must have comes before what any may have.
    for is_needed in [true, false] {
        for ((number, pool), rng) in pools.iter().zip(&mut rngs) {
            let (least, most) = pool.count;
            let wanted = if is_needed { least } else { rng.below((most - least + 1) as usize) as u32 };
            for placed in 0..wanted {
                let mut last = None;
                let found = (0..PICKS).find_map(|_| {
                    let room = *last.insert(pick(pool, &rooms, rng)?);
                    Some((room, find_pose(draft, pool, room, rng)?))
                });
                let Some((room, pose)) = found else {
                    let room = last.map_or_else(String::new, |room| room.name.clone());
                    draft.unmet.extend(is_needed.then_some(Unmet::NoRoom {
                        pool: *number,
                        room,
                        placed,
                        wanted,
                    }));
                    break;
                };
                let twins = draft.rooms.placed.iter().filter(|other| other.room == room.name).count();
                doors.push(stamp_room(draft, format!("{} {}", room.name, twins + 1), room, pose));
                draft.rooms.placed.last_mut().expect("it was just stamped").pool = Some(*number as usize);
            }
        }
    }
    joining::join(draft, &doors);
}

fn pick<'a>(pool: &RoomPool, rooms: &'a [Room], rng: &mut Rng) -> Option<&'a Room> {
    let mut left = rng.unit() * pool.offered().map(|(_, weight)| weight).sum::<f32>();
    let picked = pool.offered().find(|(_, weight)| {
        left -= weight;
        left < 0.0
    });
    let (name, _) = picked.or_else(|| pool.offered().last())?;
    rooms.iter().find(|room| room.name == name)
}
