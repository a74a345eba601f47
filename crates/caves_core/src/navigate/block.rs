//! Blocks of 4³ samples, each held as one word with a bit for each sample.

use glam::{IVec3, Vec3};

use crate::space::FACE_STEPS;

/// The bits on each face of a block, in the order of `FACE_STEPS`.
const FACES: [u64; 6] = [
    0x1111_1111_1111_1111,
    0x8888_8888_8888_8888,
    0x000f_000f_000f_000f,
    0xf000_f000_f000_f000,
    0x0000_0000_0000_ffff,
    0xffff_0000_0000_0000,
];

/// The samples beside `bits` in their block, along one axis.
#[inline]
fn beside(bits: u64, axis: usize) -> u64 {
    let shift = 1 << (2 * axis);
    (bits & !FACES[2 * axis]) >> shift | (bits & !FACES[2 * axis + 1]) << shift
}

/// `bits` and the samples beside them in their block.
#[inline]
pub(super) fn spread(bits: u64) -> u64 {
    (0..3).fold(bits, |all, axis| all | beside(bits, axis))
}

/// The samples of a block that are among those of `bits_at`, or share a face, an edge or a corner with one.
/// That gives each block round it, by its offset.
pub(super) fn near(mut bits_at: impl FnMut(IVec3) -> u64) -> u64 {
    let widen = |axis: usize, [before, own, after]: [u64; 3]| {
        own | beside(own, axis) | across(before, 2 * axis + 1) | across(after, 2 * axis)
    };
    let mut line = |y, z| widen(0, [-1, 0, 1].map(|x| bits_at(IVec3::new(x, y, z))));
    widen(2, [-1, 0, 1].map(|z| widen(1, [-1, 0, 1].map(|y| line(y, z)))))
}

/// The samples beside `bits` in the block beyond `face`.
#[inline]
pub(super) fn across(bits: u64, face: usize) -> u64 {
    let (bits, shift) = (bits & FACES[face], 3 << (face & !1));
    if face.is_multiple_of(2) { bits << shift } else { bits >> shift }
}

pub(super) fn lowest(bits: u64) -> u64 {
    bits & bits.wrapping_neg()
}

#[inline]
pub(crate) fn bit_of(sample: IVec3) -> u64 {
    1 << (sample & 3).dot(IVec3::new(1, 4, 16))
}

pub(super) fn sample_of(block: IVec3, bit: u64) -> Vec3 {
    let n = bit.trailing_zeros() as i32;
    (block * 4 + IVec3::new(n & 3, n >> 2 & 3, n >> 4)).as_vec3()
}

/// Samples of one block that are joined by their faces.
#[derive(Clone, Copy)]
pub(crate) struct Piece {
    pub block: IVec3,
    pub bits: u64,
}

impl Piece {
    /// The pieces that `bits` fall into.
    pub(super) fn all(block: IVec3, mut left: u64) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let (mut bits, mut before) = (if left == u64::MAX { left } else { lowest(left) }, 0);
            while bits != before {
                (bits, before) = (spread(bits) & left, bits);
            }
            left &= !bits;
            (bits != 0).then_some(Self { block, bits })
        })
    }

    /// One of its samples, near the middle of the block.
    pub(super) fn middle(self) -> Vec3 {
        let core = !FACES.into_iter().fold(0, |all, face| all | face);
        let inner = [core, spread(core)].into_iter().find(|inner| inner & self.bits != 0);
        sample_of(self.block, inner.unwrap_or(u64::MAX) & self.bits)
    }

    pub fn samples(self) -> impl Iterator<Item = Vec3> {
        (0..64).filter(move |n| self.bits >> n & 1 == 1).map(move |n| sample_of(self.block, 1 << n))
    }

    /// The samples of `other` that touch `bits` of this one. It is in the same block, or the next.
    fn touched(self, bits: u64, other: Self) -> u64 {
        let face = FACE_STEPS.iter().position(|&step| self.block + step == other.block);
        other.bits & face.map_or_else(|| spread(bits), |face| across(bits, face))
    }

    /// Adds its samples from the one bit `from` to where it touches `next`, and gives the bit of that beyond.
    pub fn cross_to(self, from: u64, next: Self, points: &mut Vec<Vec3>) -> u64 {
        lowest(self.touched(self.cross(from, next.touched(next.bits, self), points), next))
    }

    /// Adds its samples from the one bit `from` to the nearest of `goals`, and gives that one.
    pub fn cross(self, from: u64, goals: u64, points: &mut Vec<Vec3>) -> u64 {
        let mut waves = vec![from];
        while let Some(&wave) = waves.last().filter(|&&wave| wave & goals == 0) {
            waves.push(spread(wave) & self.bits);
        }
        let (first, arrival) = (points.len(), lowest(waves[waves.len() - 1] & goals));
        let mut bit = arrival;
        for wave in waves.into_iter().rev() {
            bit = if wave & bit == 0 { lowest(spread(bit) & wave) } else { bit };
            points.push(sample_of(self.block, bit));
        }
        points[first..].reverse();
        arrival
    }
}

#[cfg(test)]
mod tests {
    use caves_seed::Seed;

    use super::*;
    use crate::space::GridBox;

    #[test]
    fn what_is_near_agrees_with_a_sample_at_a_time() {
        let (mut rng, around) = (Seed(3).rng(), GridBox::sized(IVec3::NEG_ONE, IVec3::splat(3)));
        for _ in 0..50 {
            let set: Vec<IVec3> = GridBox::sized(IVec3::splat(-4), IVec3::splat(12))
                .iter()
                .filter(|_| rng.chance(0.02))
                .collect();
            let word = |samples: &mut dyn Iterator<Item = IVec3>| samples.fold(0, |all, at| all | bit_of(at));
            let found = near(|block| word(&mut set.iter().copied().filter(|&at| at >> 2 == block)));
            let own = GridBox::sized(IVec3::ZERO, IVec3::splat(4)).iter();
            assert_eq!(
                found,
                word(&mut own.filter(|&at| around.iter().any(|step| set.contains(&(at + step)))))
            );
        }
    }
}
