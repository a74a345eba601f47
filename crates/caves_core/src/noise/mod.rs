//! Fractal simplex noise. Each octave is evaluated on a lattice that matches its wavelength, and
//! cubic interpolation supplies the samples between.

mod lattice;
mod simplex;
mod slices;
mod strides;

use caves_seed::Seed;
use fearless_simd::prelude::*;
use glam::{DVec3, IVec3, Vec3};
pub(crate) use lattice::{Lattice, Spare, vectors};
use simplex::{Octave, Skewed};
pub(crate) use slices::Slice;

use crate::space::{GridBox, Points};

/// Which noise: its sizes and its detail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spectrum {
    /// The size of the largest features, in metres.
    pub wavelength: f32,
    /// Layers of detail, each half the size of the last.
    pub octaves: u32,
    /// Multiplies y before the noise is sampled.
    pub y_stretch: f32,
}

/// Noise from -1 to 1 over the samples of one sector, continuous with its neighbours'.
pub(crate) struct Fbm {
    /// Coarsest first, each with the stride of its lattice.
    octaves: Vec<(Octave, IVec3)>,
}

impl Fbm {
    /// `origin` is the sample of the cave that local sample zero stands for.
    pub fn new(seed: Seed, spectrum: Spectrum, voxel_size: f32, origin: IVec3) -> Self {
        let count = spectrum.octaves as i32;
        let total: f32 = (0..count).map(|n| 1.0 / (1 << n) as f32).sum();
        let stretch = Vec3::new(1.0, spectrum.y_stretch, 1.0);
        let first = stretch * (voxel_size / spectrum.wavelength);
        let octaves = (0..).zip(strides::strides(first, count as usize)).map(|(n, stride)| {
            let scale = (1 << n) as f32;
            let frequency = first * scale;
            let start: DVec3 = origin.as_dvec3() * frequency.as_dvec3();
            let octave = Octave::new(seed.derive("octave", [n]), frequency, start, 1.0 / (scale * total));
            (octave, stride)
        });
        Self { octaves: octaves.collect() }
    }

    /// The stride of the finest octave.
    pub fn stride(&self) -> IVec3 {
        self.octaves.iter().fold(IVec3::MAX, |stride, octave| stride.min(octave.1))
    }

    /// The noise at scattered samples, with no interpolation.
    #[inline(always)]
    pub fn exact<S: Simd>(&self, simd: S, samples: &Points) -> Vec<f32> {
        let ([xs, ys, zs], mut points) = (samples.axes(), Skewed::default());
        let mut values = vec![0.0; xs.len() + lattice::SLACK];
        for (octave, _) in &self.octaves {
            points.resize(xs.len());
            points.set(
                octave,
                0,
                xs.len(),
                #[inline(always)]
                |n| Vec3::new(xs[n], ys[n], zs[n]),
            );
            octave.add(simd, &points, Vec3::ZERO, &mut values, xs.len());
        }
        values.truncate(samples.count());
        values
    }

    /// The lattice of `stride` from which `samples` can be interpolated. A value depends on where it
    /// lies, and never on `samples`, so callers may tile a sector as they like.
    #[inline(always)]
    pub fn lattice<S: Simd>(&self, simd: S, samples: GridBox, stride: IVec3, spare: &mut Spare) -> Lattice {
        let mut lattice = Lattice::zeroed(samples, self.octaves[0].1, spare);
        let mut points = Skewed::default();
        for (octave, stride) in &self.octaves {
            lattice = lattice.refine(simd, samples, *stride, spare);
            let area = lattice.area;
            let slice = GridBox { min: area.min.with_z(0), max: area.max.with_z(0) };
            let width = area.size().x as usize;
            points.resize(slice.count());
            for (row, y) in (area.min.y..area.max.y + 1).enumerate() {
                points.set(octave, row * width, width, |n| {
                    (IVec3::new(area.min.x + n as i32, y, 0) * *stride).as_vec3()
                });
            }
            for (n, z) in (area.min.z..area.max.z + 1).enumerate() {
                let shift = octave.skew(Vec3::Z * (z * stride.z) as f32);
                octave.add(simd, &points, shift, &mut lattice.values[n * slice.count()..], slice.count());
            }
        }
        lattice.refine(simd, samples, stride, spare)
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::simd;

    /// How far interpolation moves the wall along the edges it crosses, in voxels, as an RMS.
    fn wall_error(spectrum: Spectrum) -> f32 {
        let fbm = Fbm::new(Seed(5), spectrum, 0.5, IVec3::new(-4096, -64, 512));
        let area = GridBox::sized(IVec3::new(0, -64, 0), IVec3::new(128, 64, 96));
        let samples = Points::new(area.count(), |n| area.at(n).as_vec3());
        let exact = dispatch!(simd::level(), s => fbm.exact(s, &samples));
        let fast = dispatch!(simd::level(), s => fbm.lattice(s, area, IVec3::ONE, &mut Spare::default()));
        assert!(exact.iter().all(|value| value.abs() <= 1.0));
        let errors = area.grown(-1).iter().filter_map(|at| {
            let value = |at| exact[area.index(at).unwrap()];
            let slope =
                Vec3::from(IVec3::AXES.map(|axis| value(at + axis) - value(at - axis))).length() / 2.0;
            let at_wall = (value(at) - 0.3).abs() < slope / 2.0;
            at_wall.then(|| (fast.values[area.index(at).unwrap()] - value(at)) / slope)
        });
        let errors: Vec<f32> = errors.collect();
        (errors.iter().map(|error| error * error).sum::<f32>() / errors.len() as f32).sqrt()
    }

    #[test]
    fn the_wall_stays_within_a_twentieth_of_a_voxel_of_exact_noise() {
        for octaves in [1, 2, 3, 6] {
            for (wavelength, y_stretch) in [
                (9.0, 1.0),
                (16.0, 2.0),
                (19.0, 1.0),
                (23.0, 1.0),
                (30.0, 1.0),
                (32.0, 2.0),
                (47.0, 1.0),
                (60.0, 1.0),
            ] {
                let error = wall_error(Spectrum { wavelength, octaves, y_stretch });

                assert!(error < 0.05, "{octaves} octaves of {wavelength} m: {error}");
            }
        }
    }
}
