//! A cave's raw samples, for export and for comparing caves.

use std::hash::Hasher;

use glam::IVec3;
use rayon::prelude::*;
use twox_hash::XxHash3_64;

use crate::{
    field::{CHUNK_SAMPLES, Patch, Voxels},
    material,
    space::{GridBox, MAX_CHUNKS},
    world::CaveWorld,
};

/// A box was asked for that holds too many samples to read at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the box from {} to {} holds more than the limit of {limit} samples", area.min, area.max)]
pub struct TooManySamples {
    /// The samples asked for.
    pub area: GridBox,
    /// The most that may be.
    pub limit: usize,
}

impl TooManySamples {
    pub(super) fn check(area: GridBox, limit: usize) -> Result<(), Self> {
        (area.count() <= limit).then_some(()).ok_or(Self { area, limit })
    }
}

impl CaveWorld {
    /// One sample: a clamped distance to the wall, in 64ths of a voxel from 127.5. From
    /// [`SOLID`](super::SOLID) up it is rock.
    pub fn sample(&self, at: IVec3) -> u8 {
        self.store.value(at)
    }

    /// The samples of `area`, x fastest and z slowest. It may hold as many as [`MAX_CHUNKS`] chunks do.
    pub fn samples(&self, area: GridBox) -> Result<Vec<u8>, TooManySamples> {
        TooManySamples::check(area, MAX_CHUNKS * CHUNK_SAMPLES)?;
        Ok(Patch::of(&self.store, area).values)
    }

    /// The [`MaterialId`](crate::MaterialId) of each sample of `area`, in the order of [`samples`](Self::samples).
    /// Air has the material that rock would have there.
    pub fn sample_materials(&self, area: GridBox) -> Result<Vec<u8>, TooManySamples> {
        TooManySamples::check(area, MAX_CHUNKS * CHUNK_SAMPLES)?;
        let mut ids = vec![0; area.count()];
        let layer = (area.size().x as usize * area.size().y as usize).max(1);
        ids.par_chunks_mut(layer).enumerate().for_each(|(z, ids)| {
            let z = area.min.z + z as i32;
            let samples: Vec<IVec3> =
                GridBox { min: area.min.with_z(z), max: area.max.with_z(z) }.iter().collect();
            ids.iter_mut()
                .zip(material::read(&self.store, &samples))
                .for_each(|(id, read)| *id = read.material.0);
        });
        Ok(ids)
    }

    /// A hash of every loaded sample. It is the same on every platform.
    pub fn sample_hash(&self) -> u64 {
        let mut hasher = XxHash3_64::new();
        for chunk in self.sectors().flat_map(|sector| &sector.field.chunks) {
            hasher.write(chunk.dense().bytes());
        }
        hasher.finish()
    }
}
