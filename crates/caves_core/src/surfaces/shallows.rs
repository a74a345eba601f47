//! The columns that a pool's surface is drawn over.

use glam::{FloatExt, IVec3};

use crate::{
    field::{SOLID, Voxels},
    liquid::{Body, Cells},
    store::Store,
};

/// How far the surface runs on over a bank that is lower than it, in samples.
const WIDEST: usize = 8;

/// The samples of a pool's top layer, and the samples of rock round them that its surface stands above.
pub(super) fn with_shallows(store: &Store, body: &Body) -> Cells {
    let (top, rise) = (body.top(), body.surface() - body.top() as f32);
    let mut covered: Cells = body.cells.layers(top, top).collect();
    let is_awash = |&sample: &IVec3| {
        let [own, above] = [sample, sample + IVec3::Y].map(|sample| f32::from(store.value(sample)));
        own >= f32::from(SOLID) && own.lerp(above, rise) < f32::from(SOLID) - 0.5
    };
    let mut front = covered.clone();
    for _ in 0..if rise > 0.0 { WIDEST } else { 0 } {
        let round: Cells = front.grown().layers(top, top).collect();
        front = round.without(&covered).samples().filter(is_awash).collect();
        covered = covered.with(&front);
    }
    covered
}
