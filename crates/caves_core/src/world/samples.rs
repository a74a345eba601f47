//! A cave's raw samples, for export and for comparing caves.

use std::hash::Hasher;

use glam::IVec3;
use twox_hash::XxHash3_64;

use super::CaveWorld;
use crate::{
    GridBox,
    field::{Chunk, Voxels, row_of},
};

impl CaveWorld {
    /// One sample: a clamped distance to the wall, in 64ths of a voxel from 127.5. From
    /// [`SOLID`](crate::SOLID) up it is rock.
    pub fn sample(&self, at: IVec3) -> u8 {
        self.value(at)
    }

    /// The samples of `area`, x fastest and z slowest.
    pub fn samples(&self, area: GridBox) -> Vec<u8> {
        let mut samples = vec![0; area.count()];
        for coord in area.chunks() {
            let (dense, part) =
                (self.chunk(coord).unwrap_or(&Chunk::Rock).dense(), area.overlap(coord.samples()));
            let width = part.size().x as usize;
            for start in part.rows() {
                let out = &mut samples[area.index(start).expect("the part lies in the area")..][..width];
                out.copy_from_slice(&dense.samples[row_of(start)][(start.x & 31) as usize..][..width]);
            }
        }
        samples
    }

    /// A hash of every loaded sample. It is the same on every platform.
    pub fn sample_hash(&self) -> u64 {
        let mut hasher = XxHash3_64::new();
        for chunk in self.sectors().flat_map(|sector| &sector.field.chunks) {
            hasher.write(chunk.dense().samples.as_flattened());
        }
        hasher.finish()
    }
}
