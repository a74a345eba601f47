//! Smooth steps and corners.

use crate::space::greater;

/// Rises smoothly from 0 to 1 as `share` does, and is level beyond.
#[inline(always)]
pub(crate) fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The lesser of two numbers, in a form that vectorises.
#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The greater of two values, with the corner between them rounded off over `radius`.
#[inline(always)]
pub(crate) fn rounded_max(a: f32, b: f32, radius: f32) -> f32 {
    let overlap = greater(radius - (a - b).abs(), 0.0);
    greater(a, b) + overlap * overlap * (0.25 / radius)
}
