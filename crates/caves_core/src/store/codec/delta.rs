//! A sector's samples as differences from what the generator makes.
//!
//! Dug samples are smooth distances, so each is guessed from those before it and only the error is
//! kept. There are few enough of them to afford a careful guess, and deflate.

use super::{Invalid, deflate, inflate, require, wire::Delta};
use crate::field::{CHUNK_SAMPLES, Field};

/// For each chunk, how many samples to pass over and then how many have changed, again and again.
type Runs = Vec<Vec<(u16, u16)>>;

const STRIDES: [usize; 3] = [1, 32, 1024];

impl Delta {
    pub fn between(base: &Field, field: &Field) -> Self {
        let (mut runs, mut residuals) = (Runs::new(), Vec::new());
        for (old, new) in base.chunks.iter().zip(&field.chunks) {
            let (old, new) = (old.dense().bytes(), new.dense().bytes());
            if old == new {
                runs.push(Vec::new());
                continue;
            }
            runs.push(runs_between(old, new));
            let mut guesser = Guesser::new();
            for at in places(&runs[runs.len() - 1]) {
                residuals.push(new[at].wrapping_sub(guesser.guess(at).unwrap_or(old[at])));
                guesser.0[at] = new[at];
            }
        }
        let runs = postcard::to_stdvec(&runs).expect("runs are plain data");
        Self { runs: deflate(&runs), residuals: deflate(&residuals) }
    }

    pub fn apply(&self, field: &mut Field) -> Result<(), Invalid> {
        // Every other sample changed takes a byte of runs for each sample, and a few to count them.
        let limit = field.chunks.len() * (CHUNK_SAMPLES + 16);
        let inflate = |stream| inflate("the stream of changes", stream, limit);
        let runs: Runs = postcard::from_bytes(&inflate(&self.runs)?)
            .map_err(|error| Invalid::new("the list of changes", error))?;
        require(runs.len() == field.chunks.len(), "the number of chunks", runs.len())?;
        let mut residuals = inflate(&self.residuals)?.into_iter();
        for (chunk, runs) in field.chunks.iter_mut().zip(runs).filter(|(_, runs)| !runs.is_empty()) {
            let end: u64 = runs.iter().map(|&(same, changed)| u64::from(same) + u64::from(changed)).sum();
            require(end <= CHUNK_SAMPLES as u64, "the last change in a chunk", end)?;
            let complete = chunk.rewrite(|samples| {
                let mut guesser = Guesser::new();
                places(&runs).try_for_each(|at| {
                    samples[at] = residuals.next()?.wrapping_add(guesser.guess(at).unwrap_or(samples[at]));
                    guesser.0[at] = samples[at];
                    Some(())
                })
            });
            require(complete.is_some(), "the stream of changes", format_args!("too short"))?;
        }
        require(residuals.len() == 0, "the number of changes left over", residuals.len())
    }
}

fn runs_between(old: &[u8], new: &[u8]) -> Vec<(u16, u16)> {
    let (mut runs, mut at) = (Vec::new(), 0);
    loop {
        let [same, changed] = [true, false].map(|equal| {
            let count =
                old[at..].iter().zip(&new[at..]).take_while(|(old, new)| (old == new) == equal).count();
            at += count;
            count as u16
        });
        if changed == 0 {
            return runs;
        }
        runs.push((same, changed));
    }
}

/// The index of each changed sample.
fn places(runs: &[(u16, u16)]) -> impl Iterator<Item = usize> {
    let mut end = 0;
    runs.iter().flat_map(move |&(same, changed)| {
        let start = end + usize::from(same);
        end = start + usize::from(changed);
        start..end
    })
}

/// The changed samples of a chunk so far, and zero for the rest.
struct Guesser(Vec<u8>);

impl Guesser {
    fn new() -> Self {
        Self(vec![0; CHUNK_SAMPLES])
    }

    /// Carries on the cube, square, line or point of known samples that ends at `at`.
    fn guess(&self, at: usize) -> Option<u8> {
        // A clamped sample says nothing of the slope.
        let back = |step: usize| {
            Some(i32::from(self.0[at.checked_sub(step)?])).filter(|sample| (1..255).contains(sample))
        };
        let square =
            |from: usize, a: usize, b: usize| Some(back(from + a)? + back(from + b)? - back(from + a + b)?);
        let [x, y, z] = STRIDES;
        let cube = || Some(square(0, x, y)? + back(z)? - square(z, x, y)?);
        let guess = cube()
            .or_else(|| [(x, y), (x, z), (y, z)].into_iter().find_map(|(a, b)| square(0, a, b)))
            .or_else(|| STRIDES.into_iter().find_map(|step| Some(2 * back(step)? - back(2 * step)?)))
            .or_else(|| STRIDES.into_iter().find_map(back));
        guess.map(|guess| guess.clamp(0, 255) as u8)
    }
}

#[cfg(test)]
mod tests {
    use glam::IVec3;

    use super::*;
    use crate::{field::Chunk, space::Grid};

    #[test]
    fn the_densest_changes_come_back() {
        let base = Field::solid(Grid { voxel_size: 0.5, sector_chunks: IVec3::ONE });
        for period in [1, 2, 3, CHUNK_SAMPLES - 1] {
            let (mut field, mut patched) = (base.clone(), base.clone());
            field.chunks[0].rewrite(|samples| {
                (0..CHUNK_SAMPLES).step_by(period).for_each(|at| samples[at] = (at * at % 255) as u8);
            });
            Delta::between(&base, &field).apply(&mut patched).unwrap();
            assert!(patched == field && patched.chunks[0] != Chunk::Rock);
        }
    }
}
