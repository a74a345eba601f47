//! Reading a field between its samples.

use glam::{FloatExt, IVec3, Vec3};

use super::{Chunk, Dense, SOLID, decode, row_of};
use crate::space::{ChunkCoord, GridBox, split};

/// Anything made of chunks. Where it has none, there is rock.
pub(crate) trait Voxels {
    fn voxel_size(&self) -> f32;

    fn chunk(&self, coord: ChunkCoord) -> Option<&Chunk>;

    #[inline]
    fn value(&self, sample: IVec3) -> u8 {
        self.chunk(ChunkCoord::of(sample)).map_or(u8::MAX, |chunk| chunk.get(sample))
    }

    /// Whether `test` holds for each chunk's part of `samples`, which must not be empty. It has plain loops,
    /// since for a small box `GridBox::chunks` costs more than the work.
    #[inline(always)]
    fn all_parts(&self, samples: GridBox, mut test: impl FnMut(&Dense, GridBox) -> bool) -> bool
    where
        Self: Sized,
    {
        let (min, max) = (ChunkCoord::of(samples.min).0, ChunkCoord::of(samples.max).0);
        for z in min.z..max.z + 1 {
            for y in min.y..max.y + 1 {
                for coord in (min.x..max.x + 1).map(|x| ChunkCoord::new(x, y, z)) {
                    if !test(
                        self.chunk(coord).unwrap_or(&Chunk::Rock).dense(),
                        samples.overlap(coord.samples()),
                    ) {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// The samples at the corners of `cell`, x fastest.
    #[inline]
    fn corners(&self, cell: IVec3) -> [u8; 8] {
        let mut corners = [0; 8];
        if (cell & 31).cmpeq(IVec3::splat(31)).any() {
            for (n, corner) in (0..).zip(&mut corners) {
                *corner = self.value(cell + IVec3::new(n & 1, n >> 1 & 1, n >> 2));
            }
        } else {
            let samples = self.chunk(ChunkCoord::of(cell)).unwrap_or(&Chunk::Rock).dense().bytes();
            let near = &samples[row_of(cell) * 32 + (cell.x & 31) as usize..][..1058];
            corners = [near[0], near[1], near[32], near[33], near[1024], near[1025], near[1056], near[1057]];
        }
        corners
    }

    /// How deep in rock `position` lies, in metres: negative in air, and at most two voxels either way.
    #[inline]
    fn depth(&self, position: Vec3) -> f32 {
        let (cell, at) = split(position / self.voxel_size());
        let corners = self.corners(cell);
        let line = |n: usize| f32::lerp(corners[n].into(), corners[n + 1].into(), at.x);
        decode(f32::lerp(f32::lerp(line(0), line(2), at.y), f32::lerp(line(4), line(6), at.y), at.z))
            * self.voxel_size()
    }

    /// The sample of air nearest to `position`, unless that lies in rock.
    fn air_sample(&self, position: Vec3) -> Option<IVec3> {
        self.air_corner(position).filter(|_| self.depth(position) < 0.0)
    }

    /// The nearest corner of the cell at `position` that is air.
    fn air_corner(&self, position: Vec3) -> Option<IVec3> {
        let (cell, at) = split(position / self.voxel_size());
        let corners = GridBox::sized(IVec3::ZERO, IVec3::splat(2)).iter().zip(self.corners(cell));
        let air = corners.filter(|(_, value)| *value < SOLID).map(|(corner, _)| corner);
        let nearest =
            air.min_by(|a, b| a.as_vec3().distance_squared(at).total_cmp(&b.as_vec3().distance_squared(at)))?;
        Some(cell + nearest)
    }

    /// As [`normal`](Self::normal), from the one cell alone. It is far quicker, and turns suddenly between cells.
    #[inline]
    fn facet_normal(&self, position: Vec3) -> Vec3 {
        let (cell, at) = split(position / self.voxel_size());
        let corners = self.corners(cell).map(f32::from);
        let fall = |along: usize, (first, u): (usize, f32), (second, v): (usize, f32)| {
            let edge = |n: usize| corners[n] - corners[n + along];
            f32::lerp(f32::lerp(edge(0), edge(first), u), f32::lerp(edge(second), edge(first + second), u), v)
        };
        let (x, y, z) = ((1, at.x), (2, at.y), (4, at.z));
        Vec3::new(fall(1, y, z), fall(2, x, z), fall(4, x, y)).normalize_or_zero()
    }

    /// The unit direction away from the rock at `position`; zero far from any wall.
    fn normal(&self, position: Vec3) -> Vec3 {
        let fall = |axis: Vec3| {
            let step = axis * (self.voxel_size() * 0.5);
            self.depth(position - step) - self.depth(position + step)
        };
        Vec3::new(fall(Vec3::X), fall(Vec3::Y), fall(Vec3::Z)).normalize_or_zero()
    }
}
