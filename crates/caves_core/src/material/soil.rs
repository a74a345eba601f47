//! Where soil can lie: under the level floors that generation made. Saves depend on this rule.

use glam::IVec3;

use crate::{
    field::{Mask, ROWS, row_of},
    sector::Sector,
    space::{ChunkCoord, GridBox, picked},
};

const SIDEWAYS: [IVec3; 4] = [IVec3::NEG_X, IVec3::X, IVec3::NEG_Z, IVec3::Z];

/// The air that some chunks of a sector were generated with.
struct FirstAir<'a> {
    samples: GridBox,
    chunks: GridBox,
    masks: Vec<&'a Mask>,
}

impl<'a> FirstAir<'a> {
    fn new(sector: &'a Sector, samples: GridBox) -> Self {
        let (field, samples) = (&sector.field, samples.overlap(sector.field.sample_box()));
        let indices = samples.chunks().filter_map(|chunk| field.chunk_box().index(chunk.0));
        let masks = indices.map(|index| sector.traces.first_air(index, &field.chunks[index])).collect();
        Self {
            samples,
            chunks: GridBox { min: ChunkCoord::of(samples.min).0, max: ChunkCoord::of(samples.max).0 },
            masks,
        }
    }

    /// The answer may not depend on whether the next sector is loaded, so the outermost samples repeat.
    #[inline(always)]
    fn mask(&self, sample: IVec3) -> (&'a Mask, IVec3) {
        let sample = sample.max(self.samples.min).min(self.samples.max);
        let (at, size) = (ChunkCoord::of(sample).0 - self.chunks.min, self.chunks.size());
        (self.masks[((at.z * size.y + at.y) * size.x + at.x) as usize], sample)
    }

    #[inline(always)]
    fn has(&self, sample: IVec3) -> bool {
        let (mask, sample) = self.mask(sample);
        mask[row_of(sample)] >> (sample.x & 31) & 1 == 1
    }

    /// Whether the floor under the sample `air` rises and falls by no more than a sample on every side.
    #[inline(always)]
    fn is_level(&self, air: IVec3) -> bool {
        let within = air & 31;
        if (within.cmplt(IVec3::new(1, 2, 1)) | within.cmpgt(IVec3::splat(30))).any() {
            return SIDEWAYS
                .into_iter()
                .all(|step| self.has(air + step + IVec3::Y) && !self.has(air + step - 2 * IVec3::Y));
        }
        // The same, for when all that lies in one chunk.
        let (mask, row) = (self.mask(air).0, row_of(air));
        let level = |row: usize| mask[(row + 1) % ROWS] & !mask[(row - 2) % ROWS];
        (level(row) << 1 & level(row) >> 1 & level(row - 32) & level(row + 32)) >> within.x & 1 == 1
    }
}

/// The indices of those `samples` that are among the first `depth` samples of rock under a level floor. They lie
/// `within` a box, in the level's frame.
pub(super) fn floors(sector: &Sector, samples: &[IVec3], within: GridBox, depth: i32) -> Vec<u32> {
    let air = FirstAir::new(sector, within.grown(depth + 2));
    let is_air_above = |sample: IVec3, up: i32| air.has(sample + IVec3::Y * up);
    let mut floors =
        picked(samples.len(), |n| (1..depth + 1).fold(false, |any, up| any | is_air_above(samples[n], up)));
    floors.retain(|&n| {
        let sample = samples[n as usize];
        let up = (1..depth).find(|&up| is_air_above(sample, up)).unwrap_or(depth);
        !air.has(sample) & air.is_level(sample + IVec3::Y * up)
    });
    floors
}
