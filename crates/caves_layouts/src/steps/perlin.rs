use caves_seed::Rng;
use glam::DVec2;
use noise::{core::perlin::perlin_2d, permutationtable::NoiseHasher};
use serde::{Deserialize, Serialize};

use crate::{BadSetting, Bounds, Canvas, Cell, Step};

/// Carves wherever Perlin noise is above a threshold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Perlin {
    /// The spacing of the coarsest noise, and so about the width of a cave: from 2 to 4096 cells.
    pub scale: f32,
    /// Layers of noise, from 1 to 8. Each is twice as fine and half as strong as the last.
    pub octaves: u32,
    /// From -1 to 1, as the noise is. 0 carves half the map, and higher values less.
    pub threshold: f32,
}

impl Default for Perlin {
    fn default() -> Self {
        Self { scale: 12.0, octaves: 2, threshold: 0.0 }
    }
}

/// Picks gradients by hashing, as `noise`'s own table repeats every 256 lattice points.
struct Gradients(u64);

impl NoiseHasher for Gradients {
    fn hash(&self, lattice_point: &[isize]) -> usize {
        let mixed = lattice_point.iter().fold(self.0, |state, &coordinate| {
            let state = (state ^ coordinate as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            (state ^ state >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
        });
        (mixed >> 56) as usize
    }
}

struct Octave {
    gradients: Gradients,
    /// The noise is zero at lattice points, so each octave's lattice is moved off the cells.
    offset: DVec2,
    /// Lattice points per `scale` cells.
    fineness: f64,
}

impl Step for Perlin {
    fn validate(&self, _: Bounds) -> Result<(), BadSetting> {
        BadSetting::unless_within("scale", self.scale, 2.0..=4096.0)?;
        BadSetting::unless_within("octaves", self.octaves, 1..=8)?;
        BadSetting::unless_within("threshold", self.threshold, -1.0..=1.0)
    }

    fn apply(&self, canvas: &mut Canvas, rng: &mut Rng) {
        let octaves: Vec<_> = (0..self.octaves)
            .map(|octave| Octave {
                gradients: Gradients(rng.bits()),
                offset: DVec2::new(rng.unit().into(), rng.unit().into()),
                fineness: f64::from(1 << octave),
            })
            .collect();
        let level =
            f64::from(self.threshold) * octaves.iter().map(|octave| 1.0 / octave.fineness).sum::<f64>();
        let interior = canvas.bounds().interior();
        for at in interior.cells() {
            if at.x == interior.min.x {
                canvas.progress((at.y - interior.min.y) as usize, interior.size().y as usize);
            }
            let point = at.as_dvec2() / f64::from(self.scale);
            let layers = octaves.iter().map(|Octave { gradients, offset, fineness }| {
                perlin_2d((point * fineness + offset).to_array().into(), gradients) / fineness
            });
            if layers.sum::<f64>() > level {
                canvas.set(at, Cell::Floor);
            }
        }
    }
}
