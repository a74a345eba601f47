//! The tool that wears down bumps and fills in dents.

use glam::{FloatExt, IVec3, Vec3};

use crate::{
    field::{Chunk, Patch, STEPS_PER_VOXEL},
    sector::Sector,
    space::{GridBox, Shape},
    store::Store,
};

/// Smooths those of `samples` that lie in `shape`, both in the level's frame. No sample falls or rises by more
/// steps than its limit.
pub(super) fn smooth(
    store: &Store,
    sector: &Sector,
    shape: &Shape,
    [fall, rise]: [u8; 2],
    samples: GridBox,
    chunk: &mut Chunk,
) {
    let (grid, solid, offset) = (store.grid, shape.rounded_box(), sector.offset());
    let (min, max) = shape.bounds();
    let samples = samples.overlap(grid.samples_around(min, max));
    if samples.count() == 0 {
        return;
    }
    // Two layers for the blurs, and one for the slope.
    let blurred = Patch::of(store, samples.grown(3).moved(offset)).map(f32::from).blurred().blurred();
    chunk.update(samples, |sample, value| {
        let at = sample + offset;
        let slope =
            Vec3::from(IVec3::AXES.map(|step| blurred[at + step] - blurred[at - step])).length() / 2.0;
        // A blur flattens the slope too, and samples must go on being distances however often it is repeated.
        let target = 127.5 + (blurred[at] - 127.5) * (STEPS_PER_VOXEL / slope).clamp(1.0, 2.0);
        let weight = (-solid.distance(grid.position(sample)) / grid.voxel_size).clamp(0.0, 1.0);
        ((f32::from(value).lerp(target, weight) + 0.5) as u8)
            .clamp(value.saturating_sub(fall), value.saturating_add(rise))
    });
}
