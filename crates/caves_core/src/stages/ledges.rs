//! Lets beds of hard rock stand out from the walls of caverns.

use fearless_simd::{dispatch, prelude::*};
use glam::IVec3;
use rayon::prelude::*;

use crate::{
    draft::Draft,
    field::{Chunk, Field, ROWS, STEPS_PER_VOXEL, Voxels, offset_of, row_of, set_bits},
    geology::{Placed, Strata},
    recipe::{DepositForm, Geology},
    simd,
    space::{ChunkCoord, Points, greater},
};

/// In voxels. Samples know of a wall only two voxels away.
const WIDEST: f32 = 1.5;
/// The samples that a ledge can move the wall past, and those that give that wall its normal.
const NEAR_WALL: std::ops::Range<u8> = 8..176;
/// A bed that crossed a floor would trip the player. So a ledge ends where the samples over and under one are
/// this many voxels apart.
const FLATTEST: f32 = 1.6;

/// A sample of a chunk that a ledge may change.
#[derive(Clone, Copy)]
struct Sample {
    row: u16,
    x: u8,
    value: u8,
    /// The steps between the samples over and under it.
    rise: u8,
}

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
    let raised: Vec<Vec<Sample>> =
        (0..field.chunks.len()).into_par_iter().map(|index| raised(field, index, &strata, &beds)).collect();
    let changed = draft.field.chunks.par_iter_mut().zip(raised).filter(|(_, raised)| !raised.is_empty());
    changed.for_each(|(chunk, raised)| {
        let dense = chunk.dense_mut();
        raised.into_iter().for_each(|Sample { row, x, value, .. }| dense.set(row.into(), 1 << x, value));
    });
}

/// The samples of a chunk that are near a steep wall.
fn by_walls(field: &Field, index: usize) -> Vec<Sample> {
    let Chunk::Mixed(dense) = &field.chunks[index] else { return Vec::new() };
    let (corner, all, mut samples) = (field.coord(index).samples().min, field.sample_box(), Vec::new());
    dispatch!(simd::level(), simd => {
        for row in 0..ROWS {
            let values = dense.row(simd, row);
            let near = values.simd_ge(NEAR_WALL.start) & values.simd_lt(NEAR_WALL.end);
            if near.all_false() {
                continue;
            }
            let [over, under] = [1, -1].map(#[inline(always)] |step| {
                let start = (corner + offset_of(row, 0) + IVec3::Y * step).clamp(all.min, all.max);
                field.chunk(ChunkCoord::of(start)).unwrap_or(&Chunk::Rock).dense().row(simd, row_of(start))
            });
            let rises = over.max(under).saturating_sub(over.min(under));
            let steep = near & rises.simd_le((FLATTEST * STEPS_PER_VOXEL) as u8);
            for x in set_bits(steep.to_bitmask() as u32).map(|x| x as usize) {
                samples.push(Sample { row: row as u16, x: x as u8, value: values[x], rise: rises[x] });
            }
        }
    });
    samples
}

/// The samples of a chunk that ledges change, with their new values. Each bed comes with its ledge, in voxels.
fn raised(field: &Field, index: usize, strata: &Strata, beds: &[(Placed, f32)]) -> Vec<Sample> {
    let (samples, corner) = (by_walls(field, index), field.coord(index).samples().min);
    if samples.is_empty() {
        return samples;
    }
    let points = Points::new(samples.len(), |n| {
        (corner + offset_of(samples[n].row.into(), samples[n].x.into())).as_vec3()
    });
    let per_metre = 1.0 / field.grid.voxel_size;
    let (sites, mut widths) = (strata.sites(&points), vec![0.0f32; samples.len()]);
    for &(bed, width) in beds {
        for (widest, distance) in widths.iter_mut().zip(strata.distances(bed, &sites, &|_| Vec::new())) {
            *widest = greater(*widest, width - width * greater(0.5 + distance * per_metre, 0.0));
        }
    }
    let in_beds = samples.into_iter().zip(widths).filter(|(_, width)| *width > 0.0);
    let raised = in_beds.map(|(sample, width)| {
        let value = f32::from(sample.value);
        let steep = (FLATTEST - f32::from(sample.rise) / STEPS_PER_VOXEL).clamp(0.0, 1.0);
        // The change fades out towards the samples that are clamped, and are left alone.
        let fade = (value / 32.0).min(1.0);
        Sample { value: (value + width * steep * fade * STEPS_PER_VOXEL) as u8, ..sample }
    });
    raised.collect()
}
