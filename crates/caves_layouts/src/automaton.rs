//! Cellular automata, 64 cells at a time.

use caves_seed::Rng;

use crate::{Cell, CellRect, Grid, grid::masks, steps::Neighbourhood};

pub(crate) struct Automaton {
    pub neighbourhood: Neighbourhood,
    /// Bit `n` is set if floor with `n` wall neighbours turns to wall.
    pub birth: u16,
    /// Bit `n` is set if wall with `n` wall neighbours stays.
    pub survival: u16,
    /// What cells outside the interior count as.
    pub outside: Cell,
}

impl Automaton {
    /// Runs one round on the `interior`, and leaves the rest as it is.
    pub fn round(&self, grid: &mut Grid, interior: CellRect) {
        // Walls as set bits, with a spare word on every side so that the kernel has no edge cases.
        let stride = grid.stride() + 2;
        let mut walls = vec![!self.outside.word(); stride * (grid.size().y as usize + 2)];
        for y in interior.min.y..interior.max.y {
            for (index, mask) in masks(interior.min.x..interior.max.x) {
                let word = &mut walls[(y as usize + 1) * stride + index + 1];
                *word = *word & !mask | !grid.row(y)[index] & mask;
            }
        }
        rewrite(grid, interior, |y, index, _| {
            // The west, own and east neighbours of each cell, in the rows above, at and below it.
            let [above, level, below] = [0, 1, 2].map(|row| {
                let words = &walls[(y + row) * stride + index..][..3];
                [words[1] << 1 | words[0] >> 63, words[1], words[1] >> 1 | words[2] << 63]
            });
            let counts = match self.neighbourhood {
                Neighbourhood::Moore => count([above, [level[0], 0, level[2]], below].as_flattened()),
                Neighbourhood::VonNeumann => count(&[above[1], level[0], level[2], below[1]]),
            };
            !(level[1] & among(counts, self.survival) | !level[1] & among(counts, self.birth))
        });
    }
}

/// Adds up each bit position apart. Word `k` of the result holds bit `k` of the 64 sums.
#[inline]
fn count(words: &[u64]) -> [u64; 4] {
    let mut sums = [0; 4];
    for mut carry in words.iter().copied() {
        for digit in &mut sums {
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
    }
    sums
}

/// The positions whose sum is one of the set bits of `wanted`.
#[inline]
fn among(sums: [u64; 4], wanted: u16) -> u64 {
    let equal_to =
        |n: usize| (0..4).fold(u64::MAX, |all, k| all & if n >> k & 1 == 1 { sums[k] } else { !sums[k] });
    (0..=8).filter(|n| wanted >> n & 1 == 1).fold(0, |any, n| any | equal_to(n))
}

/// Replaces the cells of `interior` by `floor(row, word in the row, old floor)`, in reading order.
pub(crate) fn rewrite(grid: &mut Grid, interior: CellRect, mut floor: impl FnMut(usize, usize, u64) -> u64) {
    for y in interior.min.y..interior.max.y {
        let row = grid.row_mut(y);
        for (index, mask) in masks(interior.min.x..interior.max.x) {
            row[index] = row[index] & !mask | floor(y as usize, index, row[index]) & mask;
        }
    }
}

/// 64 bits, each set with the given `chance`, rounded down to a multiple of 2⁻¹⁶.
pub(crate) fn random_word(rng: &mut Rng, chance: f32) -> u64 {
    if chance >= 1.0 {
        return u64::MAX;
    }
    // Each draw halves the chance so far, and adds a half if that binary digit of `chance` is 1.
    let digits = (chance * 65536.0) as u16;
    (0..16).fold(0, |word, k| if digits >> k & 1 == 1 { word | rng.bits() } else { word & rng.bits() })
}
