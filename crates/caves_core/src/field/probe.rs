//! Reading a field between its samples.

use glam::{IVec3, Vec3};

use super::{Chunk, SOLID, decode, row_of};
use crate::{ChunkCoord, GridBox, coords::split};

/// Anything made of chunks. Where it has none, there is rock.
pub(crate) trait Voxels {
    fn voxel_size(&self) -> f32;

    fn chunk(&self, coord: ChunkCoord) -> Option<&Chunk>;

    #[inline]
    fn value(&self, sample: IVec3) -> u8 {
        self.chunk(ChunkCoord::of(sample)).map_or(u8::MAX, |chunk| chunk.get(sample))
    }

    /// The samples at the corners of `cell`, x fastest.
    #[inline]
    fn corners(&self, cell: IVec3) -> [u8; 8] {
        if (cell & 31).cmpeq(IVec3::splat(31)).any() {
            return std::array::from_fn(|n| {
                self.value(cell + IVec3::new(n as i32 & 1, n as i32 >> 1 & 1, n as i32 >> 2))
            });
        }
        let samples = &self.chunk(ChunkCoord::of(cell)).unwrap_or(&Chunk::Rock).dense().samples;
        let (row, x) = (row_of(cell), (cell.x & 31) as usize);
        std::array::from_fn(|n| samples[row + (n >> 1 & 1) + (n >> 2) * 32][x + (n & 1)])
    }

    /// How deep in rock `position` lies, in metres: negative in air, and at most two voxels either way.
    #[inline]
    fn depth(&self, position: Vec3) -> f32 {
        let (cell, at) = split(position / self.voxel_size());
        let corners = self.corners(cell).map(f32::from);
        let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
        let [a, b, c, d] = [0, 2, 4, 6].map(|n| mix(corners[n], corners[n + 1], at.x));
        decode(mix(mix(a, b, at.y), mix(c, d, at.y), at.z)) * self.voxel_size()
    }

    /// The sample of air nearest to `position`, unless that lies in rock.
    fn air_sample(&self, position: Vec3) -> Option<IVec3> {
        let (cell, at) = split(position / self.voxel_size());
        let corners = GridBox::sized(IVec3::ZERO, IVec3::splat(2)).iter().zip(self.corners(cell));
        let air = corners.filter(|(_, value)| *value < SOLID).map(|(corner, _)| corner);
        let nearest =
            air.min_by(|a, b| a.as_vec3().distance_squared(at).total_cmp(&b.as_vec3().distance_squared(at)))?;
        (self.depth(position) < 0.0).then_some(cell + nearest)
    }

    /// The unit direction away from the rock at `position`; zero far from any wall.
    fn normal(&self, position: Vec3) -> Vec3 {
        let fall = |axis: Vec3| {
            let step = axis * (self.voxel_size() * 0.5);
            self.depth(position - step) - self.depth(position + step)
        };
        Vec3::from(Vec3::AXES.map(fall)).normalize_or_zero()
    }
}
