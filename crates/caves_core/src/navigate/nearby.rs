//! The field as a search reads it.

use std::cell::Cell;

use glam::{IVec3, Vec3};

use super::{Column, floor::is_steeper};
use crate::{
    field::{Chunk, Voxels},
    mesh,
    space::{ChunkCoord, GridBox},
};

/// How far below a point its floor may lie.
const LONGEST_DROP: f32 = 256.0;

/// The hardness of the rock in a block of 4³ samples. `None` if any of it cannot be dug.
pub(crate) type Hardness<'a> = &'a dyn Fn(IVec3) -> Option<f32>;

/// A field measured in voxels, which remembers where its chunks are.
pub(crate) struct Nearby<'a> {
    source: &'a dyn Voxels,
    hardness: Hardness<'a>,
    recent: [Cell<(ChunkCoord, &'a Chunk)>; 64],
}

impl<'a> Nearby<'a> {
    pub fn new(source: &'a dyn Voxels) -> Self {
        let recent = const { [const { Cell::new((ChunkCoord(IVec3::MAX), &Chunk::Rock)) }; 64] };
        Self { source, hardness: &|_| None, recent }
    }

    /// The same, for a digger.
    pub fn with_hardness(self, hardness: Hardness<'a>) -> Self {
        Self { hardness, ..self }
    }

    pub fn hardness(&self, block: IVec3) -> Option<f32> {
        (self.hardness)(block)
    }

    pub fn is_loaded(&self, sample: IVec3) -> bool {
        self.source.chunk(ChunkCoord::of(sample)).is_some()
    }

    /// The floor straight under `point`, or just over it.
    pub fn floor_beneath(&self, point: Vec3) -> Option<Vec3> {
        Some(point.with_y(Column::new(self, point).floor(LONGEST_DROP, 1.0)?.height))
    }

    /// `point`, moved off the wall if it lies on it or within a voxel behind it.
    pub fn in_air(&self, point: Vec3) -> Option<Vec3> {
        let depth = self.depth(point);
        let moved = point + self.normal(point) * (depth + 0.25).max(0.0);
        [moved, point].into_iter().find(|&point| depth < 1.0 && self.depth(point) < 0.0)
    }

    /// The shortest offset to `point` from a triangle in `cells`, if one is within `reach`. With a `grade`,
    /// only rock that is steeper than that counts.
    #[inline]
    pub fn away_from_wall(
        &self,
        point: Vec3,
        reach: f32,
        cells: GridBox,
        grade: Option<f32>,
    ) -> Option<Vec3> {
        let counts = |facing: Vec3| grade.is_none_or(|grade| is_steeper(facing, grade));
        let mut nearest: Option<Vec3> = None;
        for cell in cells.iter() {
            let walls = mesh::Cell::read(self, cell);
            if grade.is_some_and(|grade| walls.is_gentler_than(grade)) {
                continue;
            }
            let within = point - cell.as_vec3();
            for triangle in walls.triangles().filter(|triangle| counts(triangle.facing())) {
                let away = within - triangle.nearest(within);
                if counts(away) && away.length_squared() < nearest.map_or(reach * reach, Vec3::length_squared)
                {
                    nearest = Some(away);
                }
            }
        }
        nearest
    }

    /// Whether there is only air on a short line.
    pub fn sees(&self, from: Vec3, to: Vec3) -> bool {
        let steps = (from.distance(to) * 2.0) as u32 + 1;
        (1..steps).all(|step| self.depth(from.lerp(to, step as f32 / steps as f32)) < 0.0)
    }
}

impl Voxels for Nearby<'_> {
    #[inline(always)]
    fn voxel_size(&self) -> f32 {
        1.0
    }

    #[inline(always)]
    fn chunk(&self, coord: ChunkCoord) -> Option<&Chunk> {
        let slot = &self.recent[(coord.0.x & 3 | (coord.0.y & 3) << 2 | (coord.0.z & 3) << 4) as usize];
        if slot.get().0 != coord {
            slot.set((coord, self.source.chunk(coord).unwrap_or(&Chunk::Rock)));
        }
        Some(slot.get().1)
    }
}
