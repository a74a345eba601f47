//! The points of the map in one chunk. Point `n` is sample `2 * n`, so a chunk has 16³ of them.

use glam::IVec3;

use crate::{
    field::{row_of, set_bits},
    regions::OpenAir,
};

/// Samples from one point to the next.
pub(super) const SPACING: i32 = 2;
/// Points along each edge of a chunk.
pub(super) const SIDE: i32 = 16;
pub(super) const ROWS: usize = 256;

/// A bit for each point that has been seen: a word for each row along x, with z slowest.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Tile(pub [u16; ROWS]);

impl Tile {
    pub const EMPTY: Self = Self([0; ROWS]);

    /// `point` may be given in any frame that is aligned to chunks.
    #[inline]
    pub fn has(&self, point: IVec3) -> bool {
        self.0[((point.z & 15) << 4 | point.y & 15) as usize] >> (point.x & 15) & 1 == 1
    }

    /// The sample of each point that it has, counted from the corner of its chunk.
    pub fn samples(&self) -> impl Iterator<Item = IVec3> {
        self.0
            .iter()
            .enumerate()
            .flat_map(|(row, &bits)| set_bits(bits.into()).map(move |x| sample_of(row, x)))
    }
}

/// The sample of a point, counted from the corner of its chunk.
#[inline]
pub(super) fn sample_of(row: usize, x: u32) -> IVec3 {
    IVec3::new(x as i32, row as i32 & 15, row as i32 >> 4) * SPACING
}

/// The points of a row that lie in `air`.
#[inline]
pub(super) fn points_in(air: &OpenAir, row: usize) -> u16 {
    let bits = air.row(row_of(sample_of(row, 0)), 0x5555_5555);
    // Each step halves the gaps between the even bits.
    let steps = [(1, 0x3333_3333), (2, 0x0f0f_0f0f), (4, 0x00ff_00ff), (8, 0xffff)];
    steps.into_iter().fold(bits, |bits, (shift, kept)| (bits | bits >> shift) & kept) as u16
}
