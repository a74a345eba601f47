//! How sparsely each octave can be sampled.

use glam::{IVec3, Vec3};

/// The coarsest lattice, in samples. Beyond it, a tile's margin costs more than its noise.
const MAX_STRIDE: i32 = 16;
/// How far interpolation may move the wall, in voxels, as an RMS.
const BUDGET: f32 = 0.042;
/// Cubic interpolation errs by this, times an octave's amplitude, times (stride × frequency)⁴, in the
/// units in which its slope is amplitude × frequency. Measured.
const CUBIC_ERROR: f32 = 11.5;

/// A stride for each octave, given the first one's frequency per sample. It doubles whichever stride
/// saves most work for its error, until the budget is spent.
pub(super) fn strides(frequency: Vec3, octaves: usize) -> Vec<IVec3> {
    // Every octave has the same slope: half the amplitude at twice the frequency.
    let slope_squared = frequency.length_squared() * octaves as f32;
    let error_squared = |octave: usize, axis: usize, stride: i32| {
        let scale = (1 << octave) as f32;
        let phase = stride as f32 * frequency[axis] * scale;
        let error = if stride == 1 { 0.0 } else { CUBIC_ERROR / scale * (phase * phase) * (phase * phase) };
        error * error / slope_squared
    };
    let (mut strides, mut left) = (vec![IVec3::ONE; octaves], BUDGET * BUDGET);
    loop {
        let options = (0..octaves * 3).map(|n| (n / 3, n % 3)).filter_map(|(octave, axis)| {
            let stride = strides[octave][axis];
            // Each octave is interpolated onto the next, so none may be coarser than the one before.
            let widest = octave.checked_sub(1).map_or(MAX_STRIDE, |before| strides[before][axis]);
            let added = error_squared(octave, axis, 2 * stride) - error_squared(octave, axis, stride);
            (stride < widest && added <= left)
                .then(|| (added * strides[octave].element_product() as f32, added, octave, axis))
        });
        let Some((_, added, octave, axis)) = options.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return strides;
        };
        strides[octave][axis] *= 2;
        left -= added;
    }
}
