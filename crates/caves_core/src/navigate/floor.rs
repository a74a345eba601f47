//! Floors, read from an upright line through the field.

use glam::{FloatExt, IVec3, Vec3};

use crate::{
    field::{Chunk, Voxels, decode, row_of},
    space::{ChunkCoord, split},
};

/// The rise over the run of a slope in degrees.
pub(crate) fn grade_of(degrees: f32) -> f32 {
    libm::tanf(degrees.to_radians())
}

/// Where rock gives way to air above it.
#[derive(Clone, Copy)]
pub(crate) struct Floor {
    /// In the field's units.
    pub height: f32,
    /// Its rise over its run, in its steepest direction.
    pub grade: f32,
}

/// The upright line through a point.
pub(crate) struct Column<'a, V> {
    voxels: &'a V,
    cell: IVec3,
    within: Vec3,
    /// The chunk of `cell`, if it holds all four sides of the line.
    chunk: Option<&'a [[u8; 32]; 1024]>,
}

impl<'a, V: Voxels> Column<'a, V> {
    #[inline(always)]
    pub fn new(voxels: &'a V, point: Vec3) -> Self {
        let (cell, within) = split(point / voxels.voxel_size());
        let chunk = (cell.x & 31 != 31 && cell.z & 31 != 31)
            .then(|| voxels.chunk(ChunkCoord::of(cell)).unwrap_or(&Chunk::Rock).dense().samples());
        Self { voxels, cell, within, chunk }
    }

    /// The floor under the point, no more than `below` down; or if it is in rock, the one over it, no
    /// more than `above` up.
    #[inline(always)]
    pub fn floor(&self, below: f32, above: f32) -> Option<Floor> {
        let voxel = self.voxels.voxel_size();
        let start = self.cell.y as f32 + self.within.y;
        let (lowest, highest) = (start - below / voxel, start + above / voxel);
        let mut y = self.cell.y;
        let (mut low, mut high) = (self.layer(y), self.layer(y + 1));
        let rising = f32::lerp(low.0, high.0, self.within.y) >= 0.0;
        while low.0 < 0.0 || high.0 >= 0.0 {
            if rising && ((y + 1) as f32) < highest {
                y += 1;
                (low, high) = (high, self.layer(y + 1));
            } else if !rising && y as f32 > lowest {
                y -= 1;
                (low, high) = (self.layer(y), low);
            } else {
                return None;
            }
        }
        let share = low.0 / (low.0 - high.0);
        let [a, b, c, d] = std::array::from_fn(|n| f32::lerp(low.1[n], high.1[n], share));
        let (east, south) = (f32::lerp(b - a, d - c, self.within.z), f32::lerp(c - a, d - b, self.within.x));
        let across = (east * east + south * south).sqrt() * (decode(1.0) - decode(0.0));
        let height = y as f32 + share;
        (lowest..=highest)
            .contains(&height)
            .then_some(Floor { height: height * voxel, grade: across / (low.0 - high.0) })
    }

    /// The greatest depth in rock between two heights. All are in voxels.
    #[inline(always)]
    pub fn deepest(&self, bottom: f32, top: f32) -> f32 {
        let (ends, within) = split(Vec3::new(bottom, top, 0.0));
        let (mut low, mut high) = (self.layer(ends.x).0, self.layer(ends.x + 1).0);
        let mut deepest = f32::lerp(low, high, within.x);
        for y in ends.x + 1..ends.y + 1 {
            (low, high) = (high, self.layer(y + 1).0);
            deepest = deepest.max(low);
        }
        deepest.max(f32::lerp(low, high, within.y))
    }

    /// The depth in voxels at the height of a sample, and the four samples round the line there.
    #[inline(always)]
    fn layer(&self, y: i32) -> (f32, [f32; 4]) {
        let at = self.cell.with_y(y);
        let samples = match self.chunk {
            Some(rows) if y >> 5 == self.cell.y >> 5 => {
                let (row, x) = (row_of(at), (at.x & 31) as usize);
                let (near, far) = (&rows[row], &rows[(row + 32) & 1023]);
                [near[x], near[(x + 1) & 31], far[x], far[(x + 1) & 31]]
            }
            _ => self.across_chunks(at),
        };
        let [a, b, c, d] = samples.map(f32::from);
        (
            decode(f32::lerp(f32::lerp(a, b, self.within.x), f32::lerp(c, d, self.within.x), self.within.z)),
            [a, b, c, d],
        )
    }

    #[inline(never)]
    fn across_chunks(&self, at: IVec3) -> [u8; 4] {
        let value = |x, z| self.voxels.value(at + IVec3::new(x, 0, z));
        [value(0, 0), value(1, 0), value(0, 1), value(1, 1)]
    }
}
