//! Rock and air at one bit a cell. Neighbours are counted 64 cells at a time, in binary across words.

use caves_seed::Seed;
use glam::IVec3;
use rayon::prelude::*;

use crate::{recipe::Automaton, space::GridBox};

/// Binary places to which the fill is honoured.
const FILL_BITS: u32 = 12;

/// A number for each of 64 cells, lowest binary place first.
pub(super) type Count = [u64; 5];

/// A bit is set for rock. Beyond the box there is rock, so each round spoils one more layer of its edge.
pub(super) struct Cells {
    /// Along x it counts words, which are aligned to the world so that sectors draw the same bits.
    pub words: GridBox,
    pub bits: Vec<u64>,
}

impl Cells {
    pub fn random(seed: Seed, cells: GridBox, fill: f32) -> Self {
        let words =
            GridBox { min: cells.min.with_x(cells.min.x >> 6), max: cells.max.with_x(cells.max.x >> 6) };
        let share = (fill * (1 << FILL_BITS) as f32 + 0.5) as u32;
        let bits = words.iter().map(|word| {
            let mut rng = seed.derive("automaton", word.to_array()).rng();
            // Each draw halves the odds so far, and a set place of the share adds a half.
            let bits = (0..FILL_BITS).fold(0, |bits, place| {
                if share >> place & 1 == 1 { bits | rng.bits() } else { bits & rng.bits() }
            });
            if share >> FILL_BITS == 1 { u64::MAX } else { bits }
        });
        Self { words, bits: bits.collect() }
    }

    /// The rock among each cell and its 26 neighbours, in the order of `words`.
    pub fn counts(&self) -> Vec<Count> {
        let size = self.words.size().as_usizevec3();
        let along_x = self.bits.chunks_exact(size.x).flat_map(|row| {
            (0..row.len()).map(|n| {
                let word = |n: usize| row.get(n).copied().unwrap_or(u64::MAX);
                let sides = [row[n] << 1 | word(n.wrapping_sub(1)) >> 63, row[n] >> 1 | word(n + 1) << 63];
                sides.into_iter().fold([row[n], 0, 0, 0, 0], |count, side| sum(count, [side, 0, 0, 0, 0]))
            })
        });
        let along_y = spread(&along_x.collect::<Vec<_>>(), size.x, size.y, 3);
        spread(&along_y, size.x * size.y, size.z, 9)
    }

    pub fn round(&mut self, rule: &Automaton) {
        let counts = self.counts();
        for (bits, count) in self.bits.iter_mut().zip(counts) {
            // The count includes the cell itself.
            *bits = *bits & at_least(count, rule.survival + 1) | !*bits & at_least(count, rule.birth);
        }
    }

    /// The place in `bits` of the word that holds `cell`.
    pub fn index(&self, cell: IVec3) -> usize {
        self.words.index(cell.with_x(cell.x >> 6)).expect("the cell lies in the box")
    }
}

/// Adds to each count those one `pitch` to either side, on an axis `length` long with `beyond` past its ends.
fn spread(counts: &[Count], pitch: usize, length: usize, beyond: u32) -> Vec<Count> {
    let beyond: Count = std::array::from_fn(|place| u64::from(beyond >> place & 1).wrapping_neg());
    let summed = counts.par_iter().with_min_len(1 << 13).enumerate().map(|(n, &own)| {
        let along = n / pitch % length;
        let before = if along > 0 { counts[n - pitch] } else { beyond };
        sum(sum(own, before), if along + 1 < length { counts[n + pitch] } else { beyond })
    });
    summed.collect()
}

#[inline(always)]
fn sum(a: Count, b: Count) -> Count {
    let mut carry = 0;
    std::array::from_fn(|place| {
        let (odd, before) = (a[place] ^ b[place], carry);
        carry = a[place] & b[place] | odd & carry;
        odd ^ before
    })
}

fn at_least(count: Count, least: u32) -> u64 {
    (0..5).fold(u64::MAX, |enough, place| match least >> place & 1 {
        1 => enough & count[place],
        _ => enough | count[place],
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_rock(cells: &Cells, at: IVec3) -> bool {
        cells.words.index(at.with_x(at.x >> 6)).is_none_or(|n| cells.bits[n] >> (at.x & 63) & 1 == 1)
    }

    #[test]
    fn a_round_agrees_with_counting_cell_by_cell() {
        let area = GridBox::sized(IVec3::new(-64, -2, 3), IVec3::new(128, 5, 4));
        for (fill, birth, survival) in [(0.5, 14, 13), (0.3, 9, 4), (0.9, 26, 24), (0.5, 0, 27), (0.5, 27, 0)]
        {
            let (before, mut after) =
                (Cells::random(Seed(1), area, fill), Cells::random(Seed(1), area, fill));
            let rock = area.iter().filter(|&at| is_rock(&before, at)).count();
            assert!((rock as f32 / area.count() as f32 - fill).abs() < 0.03);
            after.round(&Automaton { birth, survival, ..Automaton::default() });
            for at in area.iter() {
                let around = GridBox { min: at, max: at }.grown(1).iter();
                let count = around.filter(|&next| next != at && is_rock(&before, next)).count() as u32;
                assert_eq!(is_rock(&after, at), count >= if is_rock(&before, at) { survival } else { birth });
            }
        }
    }
}
