//! A box of samples copied out of their chunks, for work that reads each one's neighbours.

use std::ops::{Index, IndexMut};

use glam::IVec3;

use super::{Chunk, SOLID, Voxels, row_of};
use crate::space::{FACE_STEPS, GridBox};

/// A value for each sample of a box. Indexing it with a sample outside the box panics.
pub(crate) struct Patch<T> {
    pub area: GridBox,
    /// x fastest and z slowest.
    pub values: Vec<T>,
}

impl<T: Copy> Patch<T> {
    pub fn filled(area: GridBox, value: T) -> Self {
        Self { area, values: vec![value; area.count()] }
    }

    /// How far apart in `values` neighbours along each axis are.
    pub fn strides(&self) -> [usize; 3] {
        let size = self.area.size().as_usizevec3();
        [1, size.x, size.x * size.y]
    }

    pub fn map<U>(&self, convert: impl Fn(T) -> U) -> Patch<U> {
        Patch { area: self.area, values: self.values.iter().copied().map(convert).collect() }
    }
}

impl Patch<u8> {
    pub fn of(voxels: &impl Voxels, area: GridBox) -> Self {
        let mut patch = Self::filled(area, 0);
        for coord in area.chunks() {
            let (dense, part) =
                (voxels.chunk(coord).unwrap_or(&Chunk::Rock).dense(), area.overlap(coord.samples()));
            let width = part.size().x as usize;
            for start in part.rows() {
                let out = &mut patch.values[area.index(start).expect("the part lies in the area")..][..width];
                out.copy_from_slice(&dense.samples()[row_of(start)][(start.x & 31) as usize..][..width]);
            }
        }
        patch
    }

    /// The sample that stands for the rock at `at`: itself, or if it is air, the deepest rock beside it.
    pub fn rock_by(&self, at: IVec3) -> Option<IVec3> {
        if self[at] >= SOLID {
            return Some(at);
        }
        let deepest = FACE_STEPS.into_iter().map(|step| at + step).max_by_key(|&beside| self[beside]);
        deepest.filter(|&beside| self[beside] >= SOLID)
    }
}

impl Patch<f32> {
    /// Each value mixed with its 26 neighbours, the nearer weighing more. The outermost come out meaningless.
    pub fn blurred(mut self) -> Self {
        let mut mixed = self.values.clone();
        for step in self.strides() {
            let lines = self.values.iter().zip(&self.values[step..]).zip(&self.values[2 * step..]);
            for (out, ((before, own), after)) in mixed[step..].iter_mut().zip(lines) {
                *out = 0.25 * (before + after) + 0.5 * own;
            }
            std::mem::swap(&mut self.values, &mut mixed);
        }
        self
    }
}

impl<T> Index<IVec3> for Patch<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, sample: IVec3) -> &T {
        &self.values[self.area.index(sample).expect("the sample lies in the patch")]
    }
}

impl<T> IndexMut<IVec3> for Patch<T> {
    #[inline(always)]
    fn index_mut(&mut self, sample: IVec3) -> &mut T {
        &mut self.values[self.area.index(sample).expect("the sample lies in the patch")]
    }
}
