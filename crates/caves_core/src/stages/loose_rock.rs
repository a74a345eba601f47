//! Clears away rock that hangs in the air.

use glam::Vec3;

use crate::{
    Draft,
    field::{Chunk, Field, set_bits},
    regions::Regions,
};

pub(crate) fn loose_rock(draft: &mut Draft) {
    if !draft.level().has_features() {
        return;
    }
    // Labelling reads only which samples are air, so with that reversed it finds the bodies of rock.
    let field = &mut draft.field;
    reverse(field);
    let bodies = Regions::label(field);
    // Rock on a face may be held up from beyond it.
    let mut loose: Vec<bool> = bodies.list.iter().map(|body| body.faces == 0).collect();
    let mut masks = Vec::new();
    if loose.contains(&true) {
        if draft.recipe.level_of(draft.coord).walkable {
            // A walkway stays, whatever holds it up.
            let (sole, voxel) = (draft.recipe.player.height / 2.0, field.grid.voxel_size);
            for point in draft.routes.iter().flat_map(|route| route.every(voxel)) {
                let underfoot = field.grid.cell(point - Vec3::Y * (sole + voxel));
                bodies.at(field, underfoot).into_iter().for_each(|body| loose[body as usize] = false);
            }
        }
        for index in 0..field.chunks.len() {
            let mut doomed = bodies.in_chunk(index).to_vec();
            doomed.retain(|&body| loose[body as usize]);
            doomed.sort_unstable();
            doomed.dedup();
            masks.extend(doomed.into_iter().map(|body| (index, bodies.mask(field, index, body))));
        }
    }
    reverse(field);
    for (index, mask) in masks {
        let dense = field.chunks[index].dense_mut();
        for (row, bits) in mask.into_iter().enumerate() {
            dense.air[row] |= bits;
            set_bits(bits).for_each(|x| dense.samples[row][x as usize] = 0);
        }
    }
}

/// Swaps air for rock in the masks, and leaves the samples.
fn reverse(field: &mut Field) {
    for chunk in &mut field.chunks {
        match chunk {
            Chunk::Rock => *chunk = Chunk::Air,
            Chunk::Air => *chunk = Chunk::Rock,
            Chunk::Mixed(_) => chunk.dense_mut().air.iter_mut().for_each(|row| *row = !*row),
        }
    }
}
