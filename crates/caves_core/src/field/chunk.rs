//! The storage of 32³ samples. Every write goes through this file, which keeps the mask of air true.

use std::sync::Arc;

use fearless_simd::{dispatch, prelude::*, u8x32};
use glam::IVec3;

use super::{SOLID, sample::air_bits};
use crate::{pages, simd, space::GridBox};

/// Rows of 32 samples along x in a chunk.
pub(crate) const ROWS: usize = 1024;

/// Samples in a chunk.
pub(crate) const CHUNK_SAMPLES: usize = ROWS * 32;

/// A bit per sample of a chunk: bit `x` of word [`row_of`].
pub(crate) type Mask = [u32; ROWS];

/// A byte per sample of a chunk, by [`row_of`] and then by x.
pub(crate) type Rows = [[u8; 32]; ROWS];

/// The row of a sample in its chunk.
#[inline(always)]
pub(crate) fn row_of(sample: IVec3) -> usize {
    ((sample.z & 31) << 5 | (sample.y & 31)) as usize
}

/// The inverse of [`row_of`]: a sample's offset from the corner of its chunk.
#[inline(always)]
pub(crate) fn offset_of(row: usize, x: u32) -> IVec3 {
    IVec3::new(x as i32, row as i32 & 31, row as i32 >> 5)
}

/// The box round the samples of a row whose `bits` are set, counted from the corner of its chunk.
#[inline(always)]
pub(crate) fn row_box(row: usize, bits: u32) -> Option<GridBox> {
    (bits != 0)
        .then(|| GridBox { min: offset_of(row, bits.trailing_zeros()), max: offset_of(row, bits.ilog2()) })
}

/// The word with bits `first` to `last` set.
#[inline(always)]
pub(crate) fn bit_span(first: u32, last: u32) -> u32 {
    (u32::MAX << first) & (u32::MAX >> (31 - last))
}

/// A bit for each place along a row that `is_set` picks.
#[inline(always)]
pub(crate) fn row_bits(is_set: impl Fn(usize) -> bool) -> u32 {
    (0..32).fold(0, |bits, x| bits | u32::from(is_set(x)) << x)
}

/// The places of the set bits of `word`, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut word: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let bit = (word != 0).then(|| word.trailing_zeros());
            word &= word.wrapping_sub(1);
            bit
        },
    )
}

/// Every sample of a chunk, and which of them are air.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Dense {
    samples: Rows,
    air: Mask,
}

impl Dense {
    #[inline(always)]
    pub fn samples(&self) -> &Rows {
        &self.samples
    }

    /// The samples, x fastest and z slowest.
    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        self.samples.as_flattened()
    }

    #[inline(always)]
    pub fn air(&self) -> &Mask {
        &self.air
    }

    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, row: usize) -> u8x32<S> {
        u8x32::from_slice(simd, &self.samples[row])
    }

    #[inline(always)]
    pub fn set_row<S: Simd>(&mut self, row: usize, samples: u8x32<S>) {
        samples.store_slice(&mut self.samples[row]);
        self.air[row] = air_bits(samples);
    }

    /// Lets `write` change one row.
    #[inline(always)]
    pub fn write_row(&mut self, row: usize, write: impl FnOnce(&mut [u8; 32])) {
        write(&mut self.samples[row]);
        self.air[row] = row_bits(|x| self.samples[row][x] < SOLID);
    }

    /// Gives `value` to those samples of `row` whose bits are set in `which`.
    #[inline(always)]
    pub fn set(&mut self, row: usize, which: u32, value: u8) {
        set_bits(which).for_each(|x| self.samples[row][x as usize] = value);
        self.air[row] = if value < SOLID { self.air[row] | which } else { self.air[row] & !which };
    }
}

static ROCK: Dense = Dense { samples: [[u8::MAX; 32]; ROWS], air: [0; ROWS] };
static AIR: Dense = Dense { samples: [[0; 32]; ROWS], air: [u32::MAX; ROWS] };

/// 32³ samples. Clones share their storage until one is written.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) enum Chunk {
    #[default]
    Rock,
    Air,
    Mixed(Arc<Dense>),
}

impl Chunk {
    #[inline(always)]
    pub fn dense(&self) -> &Dense {
        match self {
            Self::Rock => &ROCK,
            Self::Air => &AIR,
            Self::Mixed(dense) => dense,
        }
    }

    pub fn dense_mut(&mut self) -> &mut Dense {
        if !matches!(self, Self::Mixed(_)) {
            *self = Self::Mixed(pages::shared_copy(self.dense()));
        }
        let Self::Mixed(dense) = self else { unreachable!("it was just made mixed") };
        Arc::make_mut(dense)
    }

    /// `sample` may be given in any frame that is aligned to chunks.
    #[inline(always)]
    pub fn get(&self, sample: IVec3) -> u8 {
        self.dense().samples[row_of(sample)][(sample.x & 31) as usize]
    }

    /// `sample` may be given in any frame that is aligned to chunks.
    pub fn set(&mut self, sample: IVec3, value: u8) {
        self.dense_mut().set(row_of(sample), 1 << (sample.x & 31), value);
    }

    /// Replaces each of `samples`, which lie in this chunk, with what `new` makes of its place and its value.
    pub fn update(&mut self, samples: GridBox, new: impl Fn(IVec3, u8) -> u8) {
        let dense = self.dense_mut();
        for start in samples.rows() {
            dense.write_row(row_of(start), |row| {
                for x in samples.min.x..samples.max.x + 1 {
                    let value = &mut row[(x & 31) as usize];
                    *value = new(start.with_x(x), *value);
                }
            });
        }
    }

    /// Lets `write` change its samples, x fastest and z slowest.
    pub fn rewrite<T>(&mut self, write: impl FnOnce(&mut [u8]) -> T) -> T {
        let dense = self.dense_mut();
        let result = write(dense.samples.as_flattened_mut());
        dispatch!(simd::level(), simd => {
            for (air, row) in dense.air.iter_mut().zip(&dense.samples) {
                *air = air_bits(u8x32::from_slice(simd, row));
            }
        });
        self.shrink();
        result
    }

    /// Adds the air of `other` to its own.
    pub fn merge_air(&mut self, other: Self) {
        if matches!(self, Self::Rock) {
            *self = other;
            return;
        }
        let (mine, theirs) = (self.dense_mut(), other.dense());
        let samples = mine.samples.as_flattened_mut().iter_mut().zip(theirs.samples.as_flattened());
        samples.for_each(|(mine, &theirs)| *mine = theirs.min(*mine));
        mine.air.iter_mut().zip(theirs.air).for_each(|(mine, theirs)| *mine |= theirs);
    }

    /// Frees the samples if they are all alike.
    pub fn shrink(&mut self) {
        for uniform in [Self::Rock, Self::Air] {
            let (mine, theirs) = (self.dense(), uniform.dense());
            if mine.air == theirs.air && mine.samples == theirs.samples {
                *self = uniform;
                return;
            }
        }
    }
}
