//! Where soil can lie: under the level floors that generation made. Saves depend on this rule.

use glam::IVec3;

use crate::{field::row_of, sector::Sector, space::ChunkCoord};

const SIDEWAYS: [IVec3; 4] = [IVec3::NEG_X, IVec3::X, IVec3::NEG_Z, IVec3::Z];

/// Whether `sample`, in the level's frame, is among the first `depth` samples of rock under a floor.
#[inline]
pub(super) fn is_floor(sector: &Sector, sample: IVec3, depth: i32) -> bool {
    let (field, all) = (&sector.field, sector.field.sample_box());
    // The answer may not depend on whether the next sector is loaded, so the outermost samples repeat.
    let is_air = |sample: IVec3| {
        let sample = sample.max(all.min).min(all.max);
        let index = field.chunk_box().index(ChunkCoord::of(sample).0).expect("the sample lies in the sector");
        sector.traces.first_air(index, &field.chunks[index])[row_of(sample)] >> (sample.x & 31) & 1 == 1
    };
    let Some(air) = (1..depth + 1).map(|up| sample + IVec3::Y * up).find(|&above| is_air(above)) else {
        return false;
    };
    // The floor is level if it rises and falls by no more than a sample on every side.
    !is_air(sample)
        && SIDEWAYS
            .into_iter()
            .all(|step| is_air(air + step + IVec3::Y) && !is_air(air + step - 2 * IVec3::Y))
}
