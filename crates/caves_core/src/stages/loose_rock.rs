//! Clears away rock that hangs in the air.

use glam::Vec3;

use crate::{draft::Draft, field::Masks, regions::Regions};

pub(crate) fn loose_rock(draft: &mut Draft) {
    if !draft.level().has_features() {
        return;
    }
    let rock = Masks::rock(&draft.field);
    let bodies = Regions::label(&rock);
    // Rock on a face may be held up from beyond it.
    let mut loose: Vec<bool> = bodies.parts.iter().map(|body| body.faces == 0).collect();
    if !loose.contains(&true) {
        return;
    }
    if draft.level().walkable {
        // A walkway stays, whatever holds it up.
        let (sole, grid) = (draft.recipe.player.height / 2.0, draft.field.grid);
        for point in draft.routes.iter().flat_map(|route| route.every(grid.voxel_size)) {
            let underfoot = grid.cell(point - Vec3::Y * (sole + grid.voxel_size));
            bodies.at(&rock, underfoot).into_iter().for_each(|body| loose[body as usize] = false);
        }
    }
    for (index, chunk) in draft.field.chunks.iter_mut().enumerate() {
        if bodies.in_chunk(index).iter().any(|&body| loose[body as usize]) {
            let (doomed, dense) = (bodies.mask(&rock, index, |body| loose[body as usize]), chunk.dense_mut());
            doomed.into_iter().enumerate().for_each(|(row, samples)| dense.set(row, samples, 0));
        }
    }
}
