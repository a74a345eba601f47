//! Rock that an edit has cut free leaves the cave.
//!
//! Rock is held if it is 6-connected to rock that nothing digs, to the cave's edge or to a level whose rock
//! does not fall, or if it is wider than [`WIDEST_PIECE`]. None of that depends on what is loaded.

mod clearing;
mod flood;
mod piece;

use flood::{Body, Flood, Run};
use glam::IVec3;

use super::{
    Piece,
    sculpting::{Sculpting, load_round},
};
use crate::{
    field::row_of,
    material::{Tally, shell},
    space::{FACE_STEPS, GridBox, SectorCoord},
    store::Store,
};

/// The most samples that a piece can span along each axis, and still fall.
pub const WIDEST_PIECE: i32 = 128;
/// How far round the cut the first, quick search looks, in samples.
const NEARBY: i32 = 3;

/// What falls, and the cave without it.
pub(super) struct Fall {
    pub pieces: Vec<Piece>,
    pub sculpting: Sculpting,
}

/// A body that nothing holds, and how many of its samples are of each material.
struct Loose {
    body: Body,
    materials: Tally,
}

/// Finds what `cut` has set free. It must already be in the store.
pub(super) fn fall(store: &mut Store, cut: &Sculpting) -> Option<Fall> {
    let recipe = store.generator.recipe();
    let sectors = store.grid.sectors_over(cut.reach.grown(1));
    sectors.iter().any(|sector| recipe.biome_of(SectorCoord(sector)).rock_falls).then_some(())?;
    let loose = loose_bodies(store, &taken_runs(cut));
    for Loose { body, .. } in &loose {
        load_round(store, body.bounds.grown(clearing::READ_REACH));
    }
    let bodies: Vec<&Body> = loose.iter().map(|loose| &loose.body).collect();
    let sculpting = clearing::without(store, &bodies, cut.center)?;
    Some(Fall {
        pieces: loose.iter().map(|loose| piece::of(store, &loose.body, &loose.materials)).collect(),
        sculpting,
    })
}

/// The samples that were rock, and are now air.
fn taken_runs(cut: &Sculpting) -> Vec<Run> {
    let rows = cut.chunks.iter().flat_map(|chunk| {
        let (before, after) = (chunk.before.dense().air(), chunk.after.dense().air());
        chunk.samples.rows().map(move |start| Run {
            start: start.with_x(start.x & !31),
            bits: after[row_of(start)] & !before[row_of(start)],
        })
    });
    rows.filter(|run| run.bits != 0).collect()
}

fn loose_bodies(store: &mut Store, taken: &[Run]) -> Vec<Loose> {
    let Some(hole) = taken.iter().map(|run| run.bounds()).reduce(GridBox::union) else { return Vec::new() };
    let (mut loose, mut leaving, mut held) = (Vec::new(), Vec::<IVec3>::new(), 0);
    let mut nearby = Flood::within(hole.grown(NEARBY));
    for beside in taken.iter().flat_map(|run| FACE_STEPS.map(|step| run.moved(step))).flatten() {
        while let Some(body) = nearby.next_body(store, beside) {
            match (body.is_held, body.runs_on) {
                (true, _) => held += 1,
                (false, true) => leaving.push(body.first()),
                (false, false) => match unless_anchored(store, body) {
                    Some(body) => loose.push(body),
                    None => held += 1,
                },
            }
        }
    }
    // Whatever held the rock before holds some of it now. If it is still one body, that is all of it.
    if held + leaving.len() < 2 {
        return loose;
    }
    for sample in leaving {
        if !loose.iter().any(|loose| loose.body.contains(sample)) {
            let body = Flood::until_held().next_body(store, Run::of(sample)).filter(|body| !body.is_held);
            loose.extend(body.and_then(|body| unless_anchored(store, body)));
        }
    }
    loose
}

/// `None` if any of it is rock that nothing digs, or a mission's wall.
fn unless_anchored(store: &Store, body: Body) -> Option<Loose> {
    let materials = piece::materials_of(store, &body);
    let is_wall = |id| shell::materials(store).is_some_and(|walls| walls.contains(&id));
    let is_anchored =
        materials.iter().any(|(id, _)| store.generator.materials()[id].hardness.is_none() || is_wall(id));
    (!is_anchored).then_some(Loose { body, materials })
}
