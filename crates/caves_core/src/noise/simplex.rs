//! One octave of 3D simplex noise. Gradients come from an integer hash and nothing is fused, so every
//! instruction set gives the same bits.

use caves_seed::Seed;
use fearless_simd::prelude::*;
use glam::{DVec3, Vec3};

use super::lattice::SLACK;

/// Odd multipliers that spread a cell's coordinates over the hash.
const SPREAD: [u32; 3] = [0x8da6_b343, 0xd816_3841, 0xcb1a_b31f];
const MIX: u32 = 0x2c1b_3c6d;
/// Brings the largest possible sum of corners to just under 1.
const NORMALISE: f32 = 62.0;

pub(super) struct Octave {
    /// Cells per sample.
    frequency: Vec3,
    /// Where local sample zero lies within its skewed cell. Keeping the cell itself as an integer, in
    /// `hash`, makes the noise as precise far from the origin as near it.
    start: Vec3,
    hash: u32,
    amplitude: f32,
}

/// Skewed positions, an array per axis.
#[derive(Default)]
pub(super) struct Skewed([Vec<f32>; 3]);

impl Skewed {
    /// Makes room for `count` points.
    pub fn resize(&mut self, count: usize) {
        self.0.iter_mut().for_each(|axis| axis.resize(count + SLACK, 0.0));
    }

    /// Sets `count` points, from the one at `first`.
    #[inline(always)]
    pub fn set(&mut self, octave: &Octave, first: usize, count: usize, sample: impl Fn(usize) -> Vec3) {
        let [us, vs, ws] = &mut self.0;
        let (us, vs, ws) = (&mut us[first..][..count], &mut vs[first..][..count], &mut ws[first..][..count]);
        for n in 0..count {
            let point = octave.skew(sample(n)) + octave.start;
            (us[n], vs[n], ws[n]) = (point.x, point.y, point.z);
        }
    }
}

impl Octave {
    /// `origin` is where local sample zero lies, in cells.
    pub fn new(seed: Seed, frequency: Vec3, origin: DVec3, amplitude: f32) -> Self {
        let mut rng = seed.rng();
        // Noise is zero on the lattice's corners, so octaves must not share them.
        let jitter = Vec3::new(rng.unit(), rng.unit(), rng.unit()).as_dvec3();
        let skewed = origin + origin.element_sum() / 3.0 + jitter;
        let cell = skewed.floor();
        let spread =
            cell.to_array().into_iter().zip(SPREAD).map(|(at, by)| (at as i64 as u32).wrapping_mul(by));
        let hash = spread.fold(rng.bits() as u32, u32::wrapping_add);
        Self { frequency, start: (skewed - cell).as_vec3(), hash, amplitude: amplitude * NORMALISE }
    }

    #[inline(always)]
    pub fn skew(&self, sample: Vec3) -> Vec3 {
        let point = sample * self.frequency;
        point + point.element_sum() * (1.0 / 3.0)
    }

    /// Adds the noise at the first `count` of `points`, moved by `shift`, to `values`.
    #[inline(never)]
    pub fn add<S: Simd>(&self, simd: S, points: &Skewed, shift: Vec3, values: &mut [f32], count: usize) {
        let (hash, amplitude, [us, vs, ws]) = (self.hash, self.amplitude, &points.0);
        simd.vectorize(
            #[inline(always)]
            move || {
                let lanes = S::f32s::LEN;
                let whole = count.next_multiple_of(lanes);
                let mut beyond = [0.0; 16];
                beyond.copy_from_slice(&values[count..count + 16]);
                let (us, vs, ws, outs) = (&us[..whole], &vs[..whole], &ws[..whole], &mut values[..whole]);
                for at in (0..whole / lanes).map(|n| n * lanes..(n + 1) * lanes) {
                    let u = S::f32s::from_slice(simd, &us[at.clone()]) + shift.x;
                    let v = S::f32s::from_slice(simd, &vs[at.clone()]) + shift.y;
                    let w = S::f32s::from_slice(simd, &ws[at.clone()]) + shift.z;
                    let out = &mut outs[at];
                    (S::f32s::from_slice(simd, out) + noise(simd, hash, u, v, w) * amplitude)
                        .store_slice(out);
                }
                values[count..count + 16].copy_from_slice(&beyond);
            },
        );
    }
}

#[inline(always)]
fn noise<S: Simd>(simd: S, hash: u32, u: S::f32s, v: S::f32s, w: S::f32s) -> S::f32s {
    let (i, j, k) = (u.floor(), v.floor(), w.floor());
    let (u, v, w) = (u - i, v - j, w - k);
    let first = i.to_int::<S::i32s>().cast_unsigned() * SPREAD[0]
        + j.to_int::<S::i32s>().cast_unsigned() * SPREAD[1]
        + k.to_int::<S::i32s>().cast_unsigned() * SPREAD[2]
        + hash;
    let last = first + SPREAD[0].wrapping_add(SPREAD[1]).wrapping_add(SPREAD[2]);
    let unskew = (u + v + w) * (1.0 / 6.0);
    let (x, y, z) = (u - unskew, v - unskew, w - unskew);

    // The second corner is one step along the largest axis; the third is one step short of the last
    // corner, along the smallest.
    let (uv, uw, vw) = (u.simd_ge(v), u.simd_ge(w), v.simd_ge(w));
    let (most, least) = ([uv & uw, !uv & vw, !(uw | vw)], [!(uv | uw), uv & !vw, uw & vw]);
    let spread =
        [S::u32s::splat(simd, SPREAD[0]), S::u32s::splat(simd, SPREAD[1]), S::u32s::splat(simd, SPREAD[2])];
    let second = first + most[0].select(spread[0], most[1].select(spread[1], spread[2]));
    let third = last - least[0].select(spread[0], least[1].select(spread[1], spread[2]));
    let (stepped, stayed) = (S::f32s::splat(simd, 1.0 / 6.0 - 1.0), S::f32s::splat(simd, 1.0 / 6.0));
    let (behind, ahead) = (S::f32s::splat(simd, 1.0 / 3.0), S::f32s::splat(simd, 1.0 / 3.0 - 1.0));

    corner::<S>(first, x, y, z)
        + corner::<S>(
            second,
            x + most[0].select(stepped, stayed),
            y + most[1].select(stepped, stayed),
            z + most[2].select(stepped, stayed),
        )
        + corner::<S>(
            third,
            x + least[0].select(behind, ahead),
            y + least[1].select(behind, ahead),
            z + least[2].select(behind, ahead),
        )
        + corner::<S>(last, x - 0.5, y - 0.5, z - 0.5)
}

/// The top three bits of the mixed hash are the signs of the gradient (±1, ±1, ±1).
#[inline(always)]
fn corner<S: Simd>(hash: S::u32s, x: S::f32s, y: S::f32s, z: S::f32s) -> S::f32s {
    const SIGN: u32 = 1 << 31;
    let hash = (hash ^ (hash >> 15)) * MIX;
    let slope = S::f32s::from_bits(x.to_bits() ^ (hash & SIGN))
        + S::f32s::from_bits(y.to_bits() ^ ((hash << 1) & SIGN))
        + S::f32s::from_bits(z.to_bits() ^ ((hash << 2) & SIGN));
    let falloff = (x * x + y * y + z * z - 0.5).min(0.0);
    let squared = falloff * falloff;
    squared * squared * slope
}
