//! Lets beds of hard rock stand out from the walls of caverns.

use glam::IVec3;
use rayon::prelude::*;

use crate::{
    draft::Draft,
    field::{Chunk, Field, STEPS_PER_VOXEL, Voxels, offset_of, row_bits, set_bits},
    geology::{Placed, Strata},
    recipe::{DepositForm, Geology},
    space::{Points, greater},
};

/// In voxels. Samples know of a wall only two voxels away.
const WIDEST: f32 = 1.5;
/// The samples that a ledge can move the wall past, and those that give that wall its normal.
const NEAR_WALL: std::ops::Range<u8> = 8..176;

pub(crate) fn ledges(draft: &mut Draft) {
    // Only what ledges depend on is read, so that tuning the ore does not run the stages before it again.
    let with_ledges = |geology: &Geology| {
        let has_ledge = |form| matches!(form, DepositForm::Beds(beds) if beds.ledge > 0.0);
        let last = geology.deposits.iter().rposition(|deposit| has_ledge(deposit.form))?;
        Some(Geology { deposits: geology.deposits[..=last].into(), ..geology.clone() })
    };
    let geology = draft.read(move |recipe, coord| {
        recipe
            .biome_of(coord)
            .geology
            .filter(|_| recipe.layout_of(coord).floor_plan.is_none())
            .and_then(with_ledges)
    });
    let Some(geology) = geology else { return };
    let strata = Strata::new(&geology, draft.world_seed, draft.field.grid, draft.coord);
    let beds: Vec<(Placed, f32)> = strata
        .deposits()
        .filter_map(|placed| match placed.deposit.form {
            DepositForm::Beds(beds) if beds.ledge > 0.0 => {
                Some((placed, (beds.ledge / draft.voxel_size).min(WIDEST)))
            }
            _ => None,
        })
        .collect();
    let field = &draft.field;
    let raised: Vec<Vec<(IVec3, u8)>> =
        (0..field.chunks.len()).into_par_iter().map(|index| raised(field, index, &strata, &beds)).collect();
    for (chunk, raised) in draft.field.chunks.iter_mut().zip(raised) {
        raised.into_iter().for_each(|(sample, value)| chunk.set(sample, value));
    }
}

/// The samples of a chunk that ledges change, with their new values. Each bed comes with its ledge, in voxels.
fn raised(field: &Field, index: usize, strata: &Strata, beds: &[(Placed, f32)]) -> Vec<(IVec3, u8)> {
    let (chunk @ Chunk::Mixed(dense), corner) = (&field.chunks[index], field.coord(index).samples().min)
    else {
        return Vec::new();
    };
    let mut samples = Vec::new();
    for (row, values) in dense.samples().iter().enumerate() {
        let near = row_bits(|x| NEAR_WALL.contains(&values[x]));
        samples.extend(set_bits(near).map(|x| corner + offset_of(row, x)));
    }
    let points = Points::new(samples.len(), |n| samples[n].as_vec3());
    let per_metre = 1.0 / field.grid.voxel_size;
    let (sites, mut widths) = (strata.sites(&points), vec![0.0f32; samples.len()]);
    for &(bed, width) in beds {
        for (widest, distance) in widths.iter_mut().zip(strata.distances(bed, &sites, &|_| Vec::new())) {
            *widest = greater(*widest, width - width * greater(0.5 + distance * per_metre, 0.0));
        }
    }
    let all = field.sample_box();
    let in_beds = samples.into_iter().zip(widths).filter(|(_, width)| *width > 0.0);
    let raised = in_beds.map(|(sample, width)| {
        let value = f32::from(chunk.get(sample));
        let beside = |step: i32| f32::from(field.value((sample + IVec3::Y * step).clamp(all.min, all.max)));
        // A bed that crossed a floor would trip the player, so only steep walls have ledges.
        let steep = (1.6 - (beside(1) - beside(-1)).abs() / STEPS_PER_VOXEL).clamp(0.0, 1.0);
        // The change fades out towards the samples that are clamped, and are left alone.
        let fade = (value / 32.0).min(1.0);
        (sample, (value + width * steep * fade * STEPS_PER_VOXEL) as u8)
    });
    raised.collect()
}
