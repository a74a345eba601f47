//! A chunk's samples, compressed.
//!
//! Most samples are clamped, and go as run lengths. The rest are smooth but never repeat, so LZ4 keeps
//! them whole, and an entropy coder reads them more slowly than the generator makes them. Here each is
//! guessed from its neighbours, and the errors are packed eight at a time into as few bits as they need.

use super::wire::{Bytes, Packed};
use crate::field::CHUNK_SAMPLES;

/// Samples from one to the next along z.
const SLICE: usize = 1024;
/// Marks a run of clamped samples as air. The bits below it are its length.
const AIR_RUN: u8 = 128;

impl Packed {
    /// `samples` are a chunk's, x fastest and z slowest.
    pub fn of(samples: &[u8]) -> Self {
        let rise = |at: usize| samples[at].wrapping_sub(behind(samples, at));
        let (mut runs, mut errors, mut at) = (Vec::new(), Vec::new(), 0);
        while at < CHUNK_SAMPLES {
            let (kind, value) = if samples[at] == 0 { (AIR_RUN, 0) } else { (0, u8::MAX) };
            let clamped = samples[at..].iter().take(127).take_while(|&&sample| sample == value).count();
            at += clamped;
            let graded =
                samples[at..].iter().take(255).take_while(|sample| (1..255).contains(*sample)).count();
            let mut last = at.checked_sub(1).map_or(0, rise);
            errors.extend((at..at + graded).map(rise).map(|rise| {
                let error = rise.wrapping_sub(std::mem::replace(&mut last, rise)) as i8;
                (error << 1 ^ error >> 7) as u8
            }));
            at += graded;
            runs.extend([kind | clamped as u8, graded as u8]);
        }
        errors.resize(errors.len().next_multiple_of(16), 0);
        let (mut widths, mut bits) = (vec![0; errors.len() / 16], Vec::new());
        for (number, group) in errors.as_chunks::<8>().0.iter().enumerate() {
            let width = 8 - group.iter().fold(0, |all, error| all | error).leading_zeros();
            let word = group.iter().rfold(0, |word, &error| word << width | u64::from(error));
            widths[number / 2] |= (width as u8) << (number % 2 * 4);
            bits.extend(&word.to_le_bytes()[..width as usize]);
        }
        Self { runs: Bytes(runs.into()), widths: Bytes(widths.into()), bits: Bytes(bits.into()) }
    }

    /// Writes over `samples`, which must be solid rock. `None` if it does not describe one chunk.
    pub fn unpack(&self, samples: &mut [u8]) -> Option<()> {
        let errors = self.errors()?;
        let (mut errors, mut at) = (&errors[..], 0);
        let (runs, []) = self.runs.0.as_chunks() else { return None };
        for &[clamped, graded] in runs {
            let start = at + usize::from(clamped & !AIR_RUN);
            let run = samples.get_mut(at..start)?;
            if clamped & AIR_RUN != 0 {
                run.fill(0);
            }
            at = start + usize::from(graded);
            samples.get(start..at)?;
            let mut rise = start.checked_sub(1).map_or(0, |at| samples[at].wrapping_sub(behind(samples, at)));
            for (at, error) in (start..at).zip(errors.split_off(..usize::from(graded))?) {
                rise = rise.wrapping_add(*error);
                samples[at] = behind(samples, at).wrapping_add(rise);
            }
        }
        (at == CHUNK_SAMPLES && errors.len() < 16).then_some(())
    }

    fn errors(&self) -> Option<Vec<u8>> {
        const ONES: u64 = u64::MAX / 255;
        let count = Some(self.widths.0.len() * 16).filter(|&count| count <= CHUNK_SAMPLES)?;
        // Padded, so that every group can be read as a whole word.
        let bits = [&self.bits.0[..], &[0; 8]].concat();
        let (mut errors, mut at) = (vec![0; count], 0);
        for (number, group) in errors.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            let width =
                Some(self.widths.0[number / 2] >> (number % 2 * 4) & 15).filter(|&width| width <= 8)?;
            let word = u64::from_le_bytes(*bits.get(at..)?.first_chunk()?);
            at += usize::from(width);
            // Halves, quarters and eighths of the word move apart, until each error has a byte.
            let spread = [(4, 1), (2, 1 | 1 << 32), (1, u64::MAX / 0xffff)].into_iter().fold(
                word,
                |word, (n, lanes)| {
                    let mask = ((1u64 << (n * width)) - 1) * lanes;
                    word & mask | (word >> (n * width) & mask) << (n * 8)
                },
            );
            *group = ((spread >> 1 & (ONES * 127)) ^ ((spread & ONES) * 255)).to_le_bytes();
        }
        (at == self.bits.0.len()).then_some(errors)
    }
}

/// The sample one back along z, or rock.
#[inline(always)]
fn behind(samples: &[u8], at: usize) -> u8 {
    samples.get(at.wrapping_sub(SLICE)).copied().unwrap_or(u8::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;
    use caves_seed::Seed;

    #[test]
    fn any_samples_come_back() {
        let mut rng = Seed(5).rng();
        for case in 0..60 {
            let (roughness, jumps) = (1 << (case % 9), [0.0, 0.002, 0.3][case / 20]);
            let mut value = 128;
            let samples = [(); CHUNK_SAMPLES].map(|()| {
                value = (value + rng.below(roughness) as i32 - roughness as i32 / 2).clamp(-300, 555);
                if rng.chance(jumps) {
                    value = [-300, 100, 555][rng.below(3)];
                }
                value.clamp(0, 255) as u8
            });
            let mut unpacked = [u8::MAX; CHUNK_SAMPLES];
            assert_eq!(Packed::of(&samples).unpack(&mut unpacked), Some(()));
            assert!(unpacked == samples, "case {case}");
        }
    }
}
