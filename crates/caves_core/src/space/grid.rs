//! Conversions between metres, samples, chunks and sectors.

use glam::{IVec3, Vec3};

use super::{CHUNK_SIZE, ChunkCoord, GridBox, MAX_REACH, SectorCoord};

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

    /// How many metres `position` lies outside a box of samples.
    pub(crate) fn distance_to(self, position: Vec3, samples: GridBox) -> f32 {
        position.distance(position.clamp(self.position(samples.min), self.position(samples.max)))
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
        self.position(self.level_offset(sector))
    }

    /// [`level_origin`](Self::level_origin), in samples.
    #[inline]
    pub(crate) fn level_offset(self, sector: SectorCoord) -> IVec3 {
        sector.0 * self.sector_chunks * CHUNK_SIZE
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
}
