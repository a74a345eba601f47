//! The light at one place.

use glam::Vec3;

/// How much red, green and blue count towards brightness.
pub(super) const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

/// The light at a point. The default is darkness.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Linear red, green and blue from all but the sky, each up to [`BRIGHTEST`](Self::BRIGHTEST). In a glow
    /// of 1, a surface shows its own colour.
    pub glow: Vec3,
    /// From 0, deep in the cave, to 1 under the open sky.
    pub daylight: f32,
    /// Where the glow comes from. Its length is 1 if that is one place, and 0 if it is all round.
    pub toward: Vec3,
}

impl Light {
    /// The most that a channel of [`glow`](Self::glow) can be.
    pub const BRIGHTEST: f32 = 8.0;

    /// One number for how light it is: the luminance of the glow, plus the daylight.
    pub fn level(&self) -> f32 {
        self.glow.dot(LUMINANCE) + self.daylight
    }
}

/// A [`Light`] in eight bytes, as a vertex carries it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PackedLight {
    /// The square roots of red, green and blue over [`Light::BRIGHTEST`], and of daylight. 255 is 1.
    pub color: [u8; 4],
    /// The x, y and z of [`Light::toward`], where 127 is 1, and then 0.
    pub toward: [i8; 4],
}

impl PackedLight {
    /// Red, green, blue and daylight as they are in [`color`](Self::color). A brighter glow keeps its hue.
    pub fn color_of(glow: Vec3, daylight: f32) -> [u8; 4] {
        let glow = glow / glow.max_element().max(Light::BRIGHTEST);
        [glow.x, glow.y, glow.z, daylight].map(|share| (share.sqrt() * 255.0 + 0.5) as u8)
    }

    pub(crate) fn new(glow: Vec3, daylight: f32, toward: Vec3) -> Self {
        let toward = [toward.x, toward.y, toward.z, 0.0].map(|part| (part * 127.0) as i8);
        Self { color: Self::color_of(glow, daylight), toward }
    }

    /// The mean of eight lights, whose shares add up to 256.
    #[inline(always)]
    pub(super) fn blend(share: impl Fn(usize) -> u32, light: impl Fn(usize) -> Self) -> Self {
        // All bytes are summed at once, each with 16 bits of room: the even ones in a word, and the odd in another.
        const EVEN: u64 = 0x00ff_00ff_00ff_00ff;
        const SIGNS: u64 = 0x8080_8080 << 32;
        let (mut even, mut odd) = (0, 0);
        for number in 0..8 {
            let share = u64::from(share(number));
            let Self { color: [r, g, b, day], toward: [x, y, z, w] } = light(number);
            let bytes = u64::from_le_bytes([r, g, b, day, x as u8, y as u8, z as u8, w as u8]) ^ SIGNS;
            (even, odd) = (even + (bytes & EVEN) * share, odd + (bytes >> 8 & EVEN) * share);
        }
        let [r, g, b, day, x, y, z, w] = ((even >> 8 & EVEN | odd & !EVEN) ^ SIGNS).to_le_bytes();
        Self { color: [r, g, b, day], toward: [x as i8, y as i8, z as i8, w as i8] }
    }

    /// The light that it stands for.
    pub fn unpack(self) -> Light {
        let [red, green, blue, daylight] = self.color.map(|root| (f32::from(root) / 255.0).powi(2));
        let toward = Vec3::from_slice(&self.toward.map(f32::from)) / 127.0;
        Light { glow: Vec3::new(red, green, blue) * Light::BRIGHTEST, daylight, toward }
    }
}

#[cfg(test)]
mod tests {
    use std::array;

    use caves_seed::Seed;

    use super::*;

    #[test]
    fn a_blend_is_the_plain_mean() {
        let mut rng = Seed(0).rng();
        for _ in 0..2000 {
            let mut weights = [0; 8];
            (0..256).for_each(|_| weights[rng.below(8).min(rng.below(8))] += 1);
            let lights: [PackedLight; 8] = array::from_fn(|_| PackedLight {
                color: array::from_fn(|_| rng.bits() as u8),
                toward: array::from_fn(|_| rng.bits() as i8),
            });
            let lanes = |it: PackedLight| [it.color.map(f32::from), it.toward.map(f32::from)].concat();
            for (lane, found) in
                lanes(PackedLight::blend(|n| weights[n], |n| lights[n])).into_iter().enumerate()
            {
                let sum: f32 = (0..8).map(|n| weights[n] as f32 * lanes(lights[n])[lane]).sum();
                assert!((found - sum / weights.iter().sum::<u32>() as f32).abs() < 1.0);
            }
            assert_eq!(PackedLight::blend(|n| weights[n], |_| lights[0]), lights[0]);
        }
    }
}
