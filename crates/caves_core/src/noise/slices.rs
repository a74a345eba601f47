//! A lattice at every sample, one slice at a time. Only three are kept, so they are read while they are in cache.

use fearless_simd::prelude::*;
use glam::IVec3;

use super::lattice::{Lattice, SLACK, Spare, copy, interleave, support};
use crate::space::GridBox;

/// Slices that are interpolated along z and y together.
const SLAB: i32 = 8;
/// Values in a cache line. A vector that straddles two is slower to read.
const LINE: usize = 16;

/// The values at one z, with those beside them.
pub(crate) struct Slice<'a> {
    pub z: i32,
    /// Before it, at it and after it. Each starts one row and [`LINE`] values before the first sample.
    values: [&'a [f32]; 3],
    pitch: usize,
}

impl<'a> Slice<'a> {
    /// The first `count` runs of 32 values in the row that is `y` up, and then their neighbours: before and after
    /// along x, along y and along z.
    #[inline(always)]
    pub fn around(&self, y: usize, count: usize) -> [&'a [[f32; 32]]; 7] {
        let ([before, own, after], at) = (self.values, LINE + (y + 1) * self.pitch);
        let runs = |values: &'a [f32], at: usize| values[at..][..32 * count].as_chunks().0;
        [
            runs(own, at),
            runs(own, at - 1),
            runs(own, at + 1),
            runs(own, at - self.pitch),
            runs(own, at + self.pitch),
            runs(before, at),
            runs(after, at),
        ]
    }
}

impl Lattice {
    /// Visits each slice of `samples`, which start at an even x. It must support one more on every side.
    #[inline(always)]
    pub fn each_slice<S: Simd>(
        &self,
        simd: S,
        samples: GridBox,
        spare: &mut Spare,
        mut visit: impl FnMut(Slice),
    ) {
        let (wide, stride) = (samples.grown(1), IVec3::new(self.stride.x.min(2), 1, 1));
        let pitch = (support(wide, stride).size().x * stride.x) as usize;
        let count = pitch * wide.size().y as usize;
        let room = (LINE + count + SLACK).next_multiple_of(LINE);
        let mut buffer = spare.take(3 * room + LINE);
        let ring = &mut buffer[..];
        let skipped = ring.as_ptr().align_offset(LINE * size_of::<f32>()) % LINE;
        let ring = &mut ring[skipped..];
        let start = |z: i32| z.rem_euclid(3) as usize * room;
        for first in (wide.min.z..wide.max.z + 1).step_by(SLAB as usize) {
            let slab = GridBox {
                min: wide.min.with_z(first),
                max: wide.max.with_z(wide.max.z.min(first + SLAB - 1)),
            };
            let refined = self.refined(simd, slab, stride, spare);
            let coarse = refined.as_ref().unwrap_or(self);
            for z in first..slab.max.z + 1 {
                let (rows, out) =
                    (coarse.from(coarse.area.min.with_y(wide.min.y).with_z(z)), &mut ring[start(z)..]);
                if stride.x == 1 {
                    copy(simd, rows, &mut out[LINE - 1..], count);
                } else {
                    // The rows are taken as one. What comes of their joints falls outside the margin.
                    interleave(simd, rows, true, &mut out[LINE - 1..], 1);
                    interleave(simd, &rows[1..], false, &mut out[LINE..], count);
                }
                if z > samples.min.z {
                    let values = [&ring[start(z - 2)..], &ring[start(z - 1)..], &ring[start(z)..]];
                    visit(Slice { z: z - 1, values, pitch });
                }
            }
            refined.into_iter().for_each(|used| spare.give(used));
        }
        spare.give_buffer(buffer);
    }
}
