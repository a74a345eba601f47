//! The caverns of a cave with a geography: the noises of its biomes, each as strong as its share of a point,
//! and then its landmarks. They follow from position alone, so neither a face nor a retry changes them.

mod landmarks;
mod layer;
mod mixture;
mod sparse;

use fearless_simd::{dispatch, prelude::*};
use glam::IVec3;
use landmarks::Carving;
use mixture::Mixture;
use sparse::MAX_STRIDE;

use super::{
    Hollow,
    bias::{Biases, interior, wall_closing},
    hollow,
};
use crate::{
    draft::Draft,
    noise::{Lattice, Spare},
    recipe::Bounds,
    simd,
    space::GridBox,
};

pub(super) fn caverns(draft: &mut Draft) {
    let (mixture, carving) = (Mixture::new(draft), Carving::new(draft));
    let strides =
        mixture.parts.iter().map(|(layer, _)| layer.stride()).chain(carving.iter().map(Carving::stride));
    let stride = strides.fold(IVec3::splat(MAX_STRIDE), IVec3::min);
    let (bounds, biases, voxel_size) = (draft.bounds.clone(), Biases::new(draft), draft.voxel_size);
    hollow(&mut draft.field, &Blend { mixture, carving, bounds, biases, stride, voxel_size });
    landmarks::join(draft);
}

struct Blend {
    mixture: Mixture,
    carving: Option<Carving>,
    bounds: Bounds,
    biases: Biases,
    stride: IVec3,
    voxel_size: f32,
}

impl Hollow for Blend {
    fn stride(&self) -> IVec3 {
        self.stride
    }

    fn least_slope(&self) -> f32 {
        self.mixture.least_slope
    }

    fn lattice(&self, samples: GridBox, spare: &mut Spare) -> Lattice {
        dispatch!(simd::level(), simd => self.lattice_with(simd, samples, spare))
    }
}

impl Blend {
    #[inline(always)]
    fn lattice_with<S: Simd>(&self, simd: S, samples: GridBox, spare: &mut Spare) -> Lattice {
        let refined = |coarse: &Lattice, spare: &mut Spare| {
            coarse.refined(simd, samples, self.stride, spare).expect("a mixture is coarser than any noise")
        };
        let mut excess = refined(&self.mixture.offset, spare);
        for (layer, gain) in &self.mixture.parts {
            if !mixture::is_zero(gain, samples, spare) {
                let gain = refined(gain, spare);
                layer.add(simd, samples, &gain, &mut excess, spare);
                spare.give(gain);
            }
        }
        if let Some(carving) = &self.carving {
            carving.carve(simd, samples, &mut excess, spare);
        }
        self.fit_to_sector(&mut excess);
        excess
    }

    /// Closes the caverns before walls, rooms and the ground, and opens the entrance halls.
    #[inline(always)]
    fn fit_to_sector(&self, excess: &mut Lattice) {
        let area = excess.area;
        let along = |axis: usize, of_faces: &dyn Fn([usize; 2], f32) -> f32| -> Vec<f32> {
            let metres =
                (area.min[axis]..=area.max[axis]).map(|n| (n * self.stride[axis]) as f32 * self.voxel_size);
            metres.map(|at| of_faces([2 * axis, 2 * axis + 1], at)).collect()
        };
        if !(0..6).all(|face| self.bounds.is_shared(face)) {
            let closing =
                |faces: [usize; 2], at| faces.map(|face| wall_closing(&self.bounds, face, at)).iter().sum();
            let [xs, ys, zs] = [0, 1, 2].map(|axis| along(axis, &closing));
            for (n, row) in excess.values[..area.count()].chunks_exact_mut(xs.len()).enumerate() {
                let across = ys[n % ys.len()] + zs[n / ys.len()];
                row.iter_mut().zip(&xs).for_each(|(value, x)| *value -= x + across);
            }
        }
        let inside =
            |faces: [usize; 2], at| faces.map(|face| interior(&self.bounds, face, at)).iter().product();
        let [xs, ys, zs] = [0, 1, 2].map(|axis| along(axis, &inside));
        self.biases.apply(&self.bounds, excess, |first| {
            let at = (first - area.min).as_usizevec3();
            (&xs[at.x..], ys[at.y] * zs[at.z])
        });
    }
}
