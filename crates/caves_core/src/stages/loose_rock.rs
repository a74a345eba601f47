//! Clears away rock that hangs in the air.

use glam::Vec3;

use crate::{draft::Draft, field::Masks, regions::Regions};

pub(crate) fn loose_rock(draft: &mut Draft) {
    if !draft.read(|recipe, coord| recipe.level_of(coord).has_features()) {
        return;
    }
    let rock = Masks::rock(&draft.field);
    let pieces = Regions::label(&rock);
    // Rock on a face may be held up from beyond it.
    let mut loose: Vec<bool> = pieces.parts.iter().map(|piece| piece.faces == 0).collect();
    if !loose.contains(&true) {
        return;
    }
    if draft.walkable {
        // A walkway stays, whatever holds it up.
        let (sole, grid) = (draft.player.height / 2.0, draft.field.grid);
        for point in draft.routes.iter().flat_map(|route| route.every(grid.voxel_size)) {
            let underfoot = grid.cell(point - Vec3::Y * (sole + grid.voxel_size));
            pieces.at(&rock, underfoot).into_iter().for_each(|piece| loose[piece as usize] = false);
        }
    }
    for (index, chunk) in draft.field.chunks.iter_mut().enumerate() {
        if pieces.in_chunk(index).iter().any(|&piece| loose[piece as usize]) {
            let (doomed, dense) =
                (pieces.mask(&rock, index, |piece| loose[piece as usize]), chunk.dense_mut());
            doomed.into_iter().enumerate().for_each(|(row, samples)| dense.set(row, samples, 0));
        }
    }
}
