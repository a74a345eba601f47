//! An array that stores only what is not blank. Most cells are rock, and most of the rest are dark.

use std::ops::Index;

use crate::field::{bit_span, set_bits};

/// It reads as `T::default()` wherever nothing was put.
#[derive(PartialEq)]
pub(super) struct Sparse<T> {
    groups: Box<[Group]>,
    /// A blank, and then the rest in order.
    values: Box<[T]>,
}

/// Thirty-two places.
#[derive(Clone, Copy, Default, PartialEq)]
struct Group {
    /// A bit for each that holds something.
    held: u32,
    /// Where the first of those is in `values`.
    first: u32,
}

impl Group {
    /// Where `values` has what is held at `bit` or, if that is nothing, the next after it.
    #[inline(always)]
    fn place(self, bit: usize) -> usize {
        (self.first + (self.held & !(u32::MAX << bit)).count_ones()) as usize
    }
}

impl<T: Copy + Default + PartialEq> Sparse<T> {
    /// Of `length` places. The `items` come in order of their indices.
    pub fn new(length: usize, items: impl Iterator<Item = (usize, T)>) -> Self {
        let (mut groups, mut values) = (vec![Group::default(); length.div_ceil(32)], vec![T::default()]);
        items.filter(|(_, value)| *value != T::default()).for_each(|(index, value)| {
            groups[index / 32].held |= 1 << (index % 32);
            values.push(value);
        });
        let mut first = 1;
        for group in &mut groups {
            group.first = first;
            first += group.held.count_ones();
        }
        // A copy, since shrinking in place would leave a scrap of the heap behind each one.
        Self { groups: groups.into(), values: values[..].into() }
    }

    /// The plain array, and perhaps some blanks after it.
    pub fn spread(&self) -> Vec<T> {
        let mut all = vec![T::default(); 32 * self.groups.len()];
        self.iter().for_each(|(index, value)| all[index] = value);
        all
    }

    /// Copies what is held from `start` on into `out`, which must be blank. They may not pass a multiple of 32.
    #[inline(always)]
    pub fn copy_into(&self, start: usize, out: &mut [T]) {
        let (group, first) = (self.groups[start / 32], start % 32);
        let held = group.held >> first & bit_span(0, out.len() as u32 - 1);
        set_bits(held)
            .zip(&self.values[group.place(first)..])
            .for_each(|(n, &value)| out[n as usize] = value);
    }

    /// What is not blank, in order and with its index.
    pub fn iter(&self) -> impl Iterator<Item = (usize, T)> {
        self.groups.iter().enumerate().flat_map(|(n, group)| {
            let indices = set_bits(group.held).map(move |bit| n * 32 + bit as usize);
            indices.zip(self.values[group.first as usize..].iter().copied())
        })
    }
}

impl<T> Index<usize> for Sparse<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        let (group, bit) = (self.groups[index / 32], index % 32);
        &self.values[if group.held >> bit & 1 == 1 { group.place(bit) } else { 0 }]
    }
}

#[cfg(test)]
mod tests {
    use caves_seed::Seed;

    use super::*;

    #[test]
    fn it_reads_as_the_plain_array() {
        let mut rng = Seed(3).rng();
        for share in [0.0, 0.1, 0.6, 1.0] {
            let plain: Vec<u16> = (1..=200).map(|n| if rng.chance(share) { n } else { 0 }).collect();
            let sparse = Sparse::new(plain.len(), plain.iter().copied().enumerate());
            assert!(sparse.iter().eq(plain.iter().copied().enumerate().filter(|it| it.1 != 0)));
            assert!(sparse.spread().starts_with(&plain));
            for start in 0..plain.len() {
                assert_eq!(sparse[start], plain[start]);
                for end in start + 1..=(start + 1).next_multiple_of(32).min(plain.len()) {
                    let mut out = vec![0; end - start];
                    sparse.copy_into(start, &mut out);
                    assert_eq!(out, plain[start..end]);
                }
            }
        }
    }
}
