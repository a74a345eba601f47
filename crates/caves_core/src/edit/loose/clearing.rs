//! Taking bodies of rock out of the field, with no trace left in the air where they were.

use std::collections::BTreeMap;

use glam::Vec3;

use super::flood::Body;
use crate::{
    edit::sculpting::{Replacement, Sculpting, each},
    field::{BAND, Patch, SOLID, STEPS_PER_VOXEL},
    space::{ChunkCoord, GridBox},
    store::Store,
};

/// How far from a body the air knows of it, in samples.
const TRACE: i32 = BAND as i32;
/// How far from a body the samples are read.
pub(super) const READ_REACH: i32 = 2 * TRACE;
/// Air that is about a voxel from the wall.
pub(super) const CLEAR: u8 = SOLID - 1 - STEPS_PER_VOXEL as u8;

/// The cave without `bodies`. `center` is the middle of the brush that cut them.
pub(super) fn without(store: &Store, bodies: &[&Body], center: Vec3) -> Option<Sculpting> {
    let mut parts = BTreeMap::<ChunkCoord, GridBox>::new();
    for near in bodies.iter().map(|body| body.bounds.grown(TRACE)) {
        for (chunk, part) in near.chunks().map(|chunk| (chunk, near.overlap(chunk.samples()))) {
            parts.entry(chunk).and_modify(|known| *known = known.union(part)).or_insert(part);
        }
    }
    let reach = parts.values().copied().reduce(GridBox::union)?;
    let chunks = each(parts.into_iter(), reach, |(coord, samples)| {
        let mut chunk = Replacement::unchanged(store, coord, samples)?;
        clear(store, bodies, &mut chunk);
        Some(chunk)
    });
    Sculpting::new(center, chunks)?.finished()
}

fn clear(store: &Store, bodies: &[&Body], chunk: &mut Replacement) {
    let area = chunk.samples.grown(TRACE);
    let (mut gone, mut left) =
        (Patch::filled(area, false), Patch::of(store, area).map(|value| f32::from(value >= SOLID)));
    let near = bodies.iter().filter(|body| body.bounds.overlap(area).count() > 0).flat_map(|body| &body.runs);
    for sample in near.filter(|run| run.bounds().overlap(area).count() > 0).flat_map(|run| run.samples()) {
        if area.contains(sample) {
            (gone[sample], left[sample]) = (true, 0.0);
        }
    }
    let (near_gone, near_left) = (gone.map(f32::from).blurred().blurred(), left.blurred());
    chunk.after.update(chunk.samples, |sample, value| match (near_left[sample] > 0.0, gone[sample]) {
        (true, true) => CLEAR,
        (false, _) if near_gone[sample] > 0.0 => 0,
        _ => value,
    });
}
