use std::ops::RangeInclusive;

use crate::Seed;

/// A random stream that is the same on every platform.
///
/// It draws only whole `u64`s from `fastrand`, whose other methods depend on the pointer width.
#[derive(Clone, Debug)]
pub struct Rng(fastrand::Rng);

impl Rng {
    pub(crate) fn new(seed: Seed) -> Self {
        Self(fastrand::Rng::with_seed(seed.0))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.u64(..)
    }

    /// A number from 0 up to, but not including, `count`; 0 if `count` is 0.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// A whole number in `range`; its start if it is empty.
    #[inline]
    pub fn within(&mut self, range: RangeInclusive<i32>) -> i32 {
        let start = i64::from(*range.start());
        let count = (i64::from(*range.end()) - start + 1).max(0) as u128;
        (start + ((u128::from(self.bits()) * count) >> 64) as i64) as i32
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number from `low` to `high`.
    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// True with the given probability, from 0 to 1.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// Puts `items` in random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_is_pinned() {
        let mut rng = Seed(7).rng();
        assert_eq!((rng.bits(), rng.below(1000), rng.within(-5..=5)), (14266376187910451857, 222, 2));
    }

    #[test]
    fn within_reaches_both_ends_and_no_further() {
        let mut rng = Seed(1).rng();
        let drawn: std::collections::BTreeSet<_> = (0..200).map(|_| rng.within(-1..=2)).collect();
        assert!(drawn.into_iter().eq(-1..=2));
    }
}
