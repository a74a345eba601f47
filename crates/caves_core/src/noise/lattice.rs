//! Values on every n-th sample, and the cubic interpolation that halves n.

use fearless_simd::{f32x16, prelude::*};
use glam::IVec3;

use crate::space::GridBox;

/// Spare values after a buffer's last, so that whole vectors can run past the end of any row.
pub(crate) const SLACK: usize = 48;

/// Buffers to use again. Fresh memory costs more than the arithmetic done on it.
#[derive(Default)]
pub(crate) struct Spare(Vec<Vec<f32>>);

impl Spare {
    /// A buffer for `count` values, holding whatever it held before.
    pub(super) fn take(&mut self, count: usize) -> Vec<f32> {
        let needed = count + SLACK;
        let fitting = self.0.iter().enumerate().filter(|(_, buffer)| buffer.len() >= needed);
        match fitting.min_by_key(|(_, buffer)| buffer.len()) {
            Some((index, _)) => self.0.swap_remove(index),
            None => {
                self.0.pop();
                vec![0.0; needed]
            }
        }
    }

    pub fn give(&mut self, lattice: Lattice) {
        self.give_buffer(lattice.values);
    }

    pub(super) fn give_buffer(&mut self, buffer: Vec<f32>) {
        self.0.push(buffer);
    }
}

/// Point `p` of `area` stands for sample `p * stride`.
pub(crate) struct Lattice {
    pub area: GridBox,
    pub stride: IVec3,
    /// In the order of `area`, with at least [`SLACK`] more behind.
    pub values: Vec<f32>,
}

/// The points of a lattice that interpolation reads to give `samples`.
pub(super) fn support(samples: GridBox, stride: IVec3) -> GridBox {
    let mut area = samples;
    for axis in 0..3 {
        for _ in 0..stride[axis].ilog2() {
            area.min[axis] = (area.min[axis] >> 1) - 1;
            area.max[axis] = ((area.max[axis] - 1) >> 1) + 2;
        }
    }
    area
}

impl Lattice {
    pub fn zeroed(samples: GridBox, stride: IVec3, spare: &mut Spare) -> Self {
        let area = support(samples, stride);
        let mut values = spare.take(area.count());
        values[..area.count() + SLACK].fill(0.0);
        Self { area, stride, values }
    }

    /// Interpolates down to `stride`, keeping what `samples` need.
    pub fn refine<S: Simd>(self, simd: S, samples: GridBox, stride: IVec3, spare: &mut Spare) -> Self {
        match self.refined(simd, samples, stride, spare) {
            Some(finer) => {
                spare.give(self);
                finer
            }
            None => self,
        }
    }

    /// As [`refine`](Self::refine), but `None` if this lattice is already that fine.
    pub fn refined<S: Simd>(
        &self,
        simd: S,
        samples: GridBox,
        stride: IVec3,
        spare: &mut Spare,
    ) -> Option<Self> {
        let mut finer: Option<Self> = None;
        for axis in [2, 1, 0] {
            while finer.as_ref().unwrap_or(self).stride[axis] > stride[axis] {
                let coarser = finer.as_ref().unwrap_or(self);
                let halved = simd.vectorize(
                    #[inline(always)]
                    || coarser.halved(simd, axis, samples, spare),
                );
                if let Some(used) = finer.replace(halved) {
                    spare.give(used);
                }
            }
        }
        finer
    }

    /// The values from `point` to the end of the buffer.
    #[inline(always)]
    pub fn from(&self, point: IVec3) -> &[f32] {
        let (at, size) = (point - self.area.min, self.area.max - self.area.min + 1);
        &self.values[((at.z * size.y + at.y) * size.x + at.x) as usize..]
    }

    #[inline(always)]
    fn halved<S: Simd>(&self, simd: S, axis: usize, samples: GridBox, spare: &mut Spare) -> Self {
        let mut stride = self.stride;
        stride[axis] /= 2;
        let area = support(samples, stride);
        let mut values = spare.take(area.count());
        let size = self.area.size().as_usizevec3();
        let pitch = [1, size.x, size.x * size.y][axis];
        // When only z changes, whole rows follow one another, which saves the work at their ends.
        let whole_slices = axis == 2 && area.size().x == self.area.size().x;
        let rows = if whole_slices { 1 } else { area.size().y };
        let width = (area.size().x * area.size().y / rows) as usize;
        let mut written = 0;
        for z in area.min.z..area.max.z + 1 {
            for y in area.min.y..area.min.y + rows {
                let mut source = IVec3::new(area.min.x, y, z);
                let between = source[axis] & 1 == 1;
                source[axis] >>= 1;
                let (before, out) = (self.from(source - IVec3::AXES[axis]), &mut values[written..]);
                if axis == 0 {
                    interleave(simd, before, between, out, width);
                } else if between {
                    midpoints(simd, before, pitch, out, width);
                } else {
                    copy(simd, &before[pitch..], out, width);
                }
                written += width;
            }
        }
        Self { area, stride, values }
    }
}

/// The cubic through four even points, halfway between the middle two.
#[inline(always)]
fn midpoint<S: Simd>(simd: S, [a, b, c, d]: [&[f32; 16]; 4]) -> f32x16<S> {
    let inner = f32x16::load_array_ref(simd, b) + f32x16::load_array_ref(simd, c);
    let outer = f32x16::load_array_ref(simd, a) + f32x16::load_array_ref(simd, d);
    inner * (9.0 / 16.0) - outer * (1.0 / 16.0)
}

/// The first `count` vectors of `values`.
#[inline(always)]
pub(crate) fn vectors(values: &[f32], count: usize) -> &[[f32; 16]] {
    values[..count * 16].as_chunks().0
}

#[inline(always)]
fn midpoints<S: Simd>(simd: S, rows: &[f32], pitch: usize, out: &mut [f32], width: usize) {
    let count = width.div_ceil(16);
    let (a, b) = (vectors(rows, count), vectors(&rows[pitch..], count));
    let (c, d) = (vectors(&rows[2 * pitch..], count), vectors(&rows[3 * pitch..], count));
    for (n, out) in out[..count * 16].as_chunks_mut().0.iter_mut().enumerate() {
        midpoint(simd, [&a[n], &b[n], &c[n], &d[n]]).store_array(out);
    }
}

/// Rows are too short to be worth a call to `memcpy`, which adding zero stops the compiler from making.
#[inline(always)]
pub(super) fn copy<S: Simd>(simd: S, row: &[f32], out: &mut [f32], width: usize) {
    let count = width.div_ceil(16);
    for (out, values) in out[..count * 16].as_chunks_mut().0.iter_mut().zip(vectors(row, count)) {
        (f32x16::load_array_ref(simd, values) + 0.0).store_array(out);
    }
}

/// Alternates the points of `row`, from its second, with the midpoints after them.
#[inline(always)]
pub(super) fn interleave<S: Simd>(simd: S, row: &[f32], midpoint_first: bool, out: &mut [f32], width: usize) {
    let count = width.div_ceil(32);
    let (a, b) = (vectors(row, count), vectors(&row[1..], count));
    let (c, d) = (vectors(&row[2..], count), vectors(&row[3..], count));
    for (n, out) in out[..count * 32].as_chunks_mut::<32>().0.iter_mut().enumerate() {
        let middle = midpoint(simd, [&a[n], &b[n], &c[n], &d[n]]);
        let (low, high) = match midpoint_first {
            true => middle.interleave(f32x16::load_array_ref(simd, &c[n])),
            false => f32x16::load_array_ref(simd, &b[n]).interleave(middle),
        };
        low.store_slice(&mut out[..16]);
        high.store_slice(&mut out[16..]);
    }
}
