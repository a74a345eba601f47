//! Samples, chunks and sectors, and the conversions between them and metres.

use std::fmt;

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

/// Samples along each edge of a chunk.
pub const CHUNK_SIZE: i32 = 32;

/// How far an endless cave reaches from its origin on each axis, in samples: 65 km at 0.5 m voxels.
/// Within it, an `f32` position is exact to 1/128 of a voxel.
pub const MAX_REACH: i32 = 1 << 17;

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
        GridBox::sized(self.0 * CHUNK_SIZE, IVec3::splat(CHUNK_SIZE))
    }
}

/// A box of whole coordinates, both corners included. It is empty if `max` is below `min` on any axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GridBox {
    /// The lowest corner.
    pub min: IVec3,
    /// The highest corner.
    pub max: IVec3,
}

impl GridBox {
    /// The box that starts at `min` and has `size` coordinates along each axis.
    #[inline]
    pub fn sized(min: IVec3, size: IVec3) -> Self {
        Self { min, max: min + size - 1 }
    }

    /// The number of coordinates along each axis.
    #[inline]
    pub fn size(self) -> IVec3 {
        (self.max - self.min + 1).max(IVec3::ZERO)
    }

    /// The number of coordinates in it.
    #[inline]
    pub fn count(self) -> usize {
        self.size().to_array().iter().fold(1, |count, &n| count.saturating_mul(n as usize))
    }

    /// Whether it holds `point`.
    #[inline]
    pub fn contains(self, point: IVec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// The box with `margin` added on every side.
    #[must_use]
    pub fn grown(self, margin: i32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The box moved by `step`.
    #[must_use]
    pub fn moved(self, step: IVec3) -> Self {
        Self { min: self.min + step, max: self.max + step }
    }

    /// What both boxes hold.
    #[must_use]
    pub fn overlap(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The smallest box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Every coordinate, x fastest and z slowest.
    pub fn iter(self) -> impl Iterator<Item = IVec3> + Clone {
        let Self { min, max } = self;
        (min.z..=max.z).flat_map(move |z| {
            (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec3::new(x, y, z)))
        })
    }

    /// The first coordinate of each of its rows along x.
    pub(crate) fn rows(self) -> impl Iterator<Item = IVec3> {
        Self { max: self.max.with_x(self.min.x.min(self.max.x)), ..self }.iter()
    }

    /// The chunks that this box of samples touches.
    pub fn chunks(self) -> impl Iterator<Item = ChunkCoord> + Clone {
        let max = if self.count() == 0 { IVec3::MIN } else { ChunkCoord::of(self.max).0 };
        Self { min: ChunkCoord::of(self.min).0, max }.iter().map(ChunkCoord)
    }

    /// The place of `point` in [`iter`](Self::iter), if the box holds it.
    #[inline]
    pub fn index(self, point: IVec3) -> Option<usize> {
        self.contains(point).then(|| {
            let (at, size) = ((point - self.min).as_usizevec3(), self.size().as_usizevec3());
            (at.z * size.y + at.y) * size.x + at.x
        })
    }

    /// The coordinate at `index` in [`iter`](Self::iter).
    #[inline]
    pub fn at(self, index: usize) -> IVec3 {
        let (size, index) = (self.size(), index as i32);
        self.min + IVec3::new(index % size.x, index / size.x % size.y, index / (size.x * size.y))
    }
}

/// A cave's scale. It converts between metres, samples, chunks and sectors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// Metres between samples. Sample `n` lies at `n * voxel_size`.
    pub voxel_size: f32,
    /// Chunks along each edge of a sector.
    pub sector_chunks: IVec3,
}

impl Grid {
    /// Where `sample` lies, in metres.
    #[inline]
    pub fn position(self, sample: IVec3) -> Vec3 {
        sample.as_vec3() * self.voxel_size
    }

    /// The lowest corner of the cell that holds `position`.
    #[inline]
    pub fn cell(self, position: Vec3) -> IVec3 {
        split(position / self.voxel_size).0
    }

    /// The samples of every cell that the box from `min` to `max`, in metres, touches.
    pub fn samples_around(self, min: Vec3, max: Vec3) -> GridBox {
        GridBox { min: self.cell(min), max: self.cell(max) + 1 }
    }

    /// The middle of `chunk`, in metres.
    pub fn chunk_center(self, chunk: ChunkCoord) -> Vec3 {
        self.position(chunk.samples().min + CHUNK_SIZE / 2)
    }

    /// The size of a sector, in metres.
    pub fn sector_size(self) -> Vec3 {
        self.position(self.sector_chunks * CHUNK_SIZE)
    }

    /// The sector that holds `chunk`.
    #[inline]
    pub fn sector_of(self, chunk: ChunkCoord) -> SectorCoord {
        SectorCoord(chunk.0.div_euclid(self.sector_chunks) + IVec3::Y)
    }

    /// The sector that holds `position`, in metres.
    pub fn sector_at(self, position: Vec3) -> SectorCoord {
        self.sector_of(ChunkCoord::of(self.cell(position)))
    }

    /// The sectors that a box of samples touches.
    pub fn sectors_over(self, samples: GridBox) -> GridBox {
        let sector = |sample| self.sector_of(ChunkCoord::of(sample)).0;
        GridBox { min: sector(samples.min), max: sector(samples.max) }
    }

    /// The chunks of `sector`.
    #[inline]
    pub fn chunks_of(self, sector: SectorCoord) -> GridBox {
        GridBox::sized((sector.0 - IVec3::Y) * self.sector_chunks, self.sector_chunks)
    }

    /// The samples of `sector`.
    pub fn samples_of(self, sector: SectorCoord) -> GridBox {
        GridBox::sized(self.chunks_of(sector).min * CHUNK_SIZE, self.sector_chunks * CHUNK_SIZE)
    }

    /// Where a level's own frame, in which recipes give positions, starts in `sector`. In metres.
    pub fn level_origin(self, sector: SectorCoord) -> Vec3 {
        self.position(sector.0 * self.sector_chunks * CHUNK_SIZE)
    }
}

/// The whole and fractional parts of a point in sample units. Absurd and NaN points land far outside
/// any cave, where sums of coordinates still cannot overflow.
#[inline]
pub(crate) fn split(point: Vec3) -> (IVec3, Vec3) {
    const FAR: f32 = (MAX_REACH * 64) as f32;
    let axis = |value: f32| {
        let value = if value.abs() < FAR { value } else { FAR.copysign(value) };
        let whole = value as i32 - i32::from(value < value as i32 as f32);
        (whole, value - whole as f32)
    };
    let (x, y, z) = (axis(point.x), axis(point.y), axis(point.z));
    (IVec3::new(x.0, y.0, z.0), Vec3::new(x.1, y.1, z.1))
}

/// The steps to the six samples, chunks or sectors that share a face with one.
pub(crate) const FACE_STEPS: [IVec3; 6] =
    [IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y, IVec3::NEG_Z, IVec3::Z];

#[cfg(test)]
mod tests {
    use super::*;

    const GRID: Grid = Grid { voxel_size: 0.5, sector_chunks: IVec3::new(4, 2, 4) };

    #[test]
    fn the_first_sector_hangs_below_the_origin() {
        let samples = GRID.samples_of(SectorCoord::default());
        assert_eq!((samples.min, samples.max), (IVec3::new(0, -64, 0), IVec3::new(127, -1, 127)));
        assert_eq!(GRID.sector_at(Vec3::new(0.0, -0.1, 63.9)), SectorCoord::new(0, 0, 0));
        assert_eq!(GRID.sector_at(Vec3::new(-0.1, -32.1, 64.0)), SectorCoord::new(-1, -1, 1));
    }

    #[test]
    fn indices_follow_iteration() {
        let area = GridBox::sized(IVec3::new(-2, 1, 5), IVec3::new(3, 4, 2));
        assert!(area.iter().enumerate().all(|(n, at)| area.index(at) == Some(n) && area.at(n) == at));
    }
}
