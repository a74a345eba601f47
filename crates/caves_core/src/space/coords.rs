//! The names of chunks and sectors.

use std::fmt;

use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::GridBox;

/// Samples along each edge of a chunk.
pub const CHUNK_SIZE: i32 = 32;

/// How far an endless cave reaches from its origin on each axis, in samples: 65 km at 0.5 m voxels.
/// Within it, an `f32` position is exact to 1/128 of a voxel.
pub const MAX_REACH: i32 = 1 << 17;

/// The most chunks that a bounded cave may have, or that are loaded in one go: about 650 MB.
// Saves' recipes are held to it, so it may never be lowered.
pub const MAX_CHUNKS: usize = 16_384;

/// Names a chunk: 32³ samples, the unit of storage and meshing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ChunkCoord(pub IVec3);

/// Names a sector: a box of chunks, the unit of generation. Level `n` is at `y = -n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SectorCoord(pub IVec3);

macro_rules! coordinate {
    ($name:ident) => {
        impl $name {
            /// The coordinate with these components.
            pub const fn new(x: i32, y: i32, z: i32) -> Self {
                Self(IVec3::new(x, y, z))
            }
        }

        impl std::ops::Add<IVec3> for $name {
            type Output = Self;

            #[inline]
            fn add(self, step: IVec3) -> Self {
                Self(self.0 + step)
            }
        }

        /// By z, then y, then x: the order of storage.
        impl Ord for $name {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                (self.0.z, self.0.y, self.0.x).cmp(&(other.0.z, other.0.y, other.0.x))
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "({}, {}, {})", self.0.x, self.0.y, self.0.z)
            }
        }
    };
}
coordinate!(ChunkCoord);
coordinate!(SectorCoord);

impl ChunkCoord {
    /// The chunk that holds `sample`.
    #[inline]
    pub fn of(sample: IVec3) -> Self {
        Self(sample >> 5)
    }

    /// Its samples.
    #[inline]
    pub fn samples(self) -> GridBox {
        let min = self.0 * CHUNK_SIZE;
        GridBox { min, max: min + (CHUNK_SIZE - 1) }
    }
}
