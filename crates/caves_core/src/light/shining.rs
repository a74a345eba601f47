//! The glow of sources, with soft shadows.
//!
//! How well a cell sees a source is a blend of how well its three neighbours on that side do. So one pass
//! outwards finds it for every cell, and nothing crosses a face that air does not.

use glam::{IVec3, Vec3};

use super::{source::Source, survey::Survey, value::LUMINANCE, window::Window};
use crate::space::GridBox;

/// How much a neighbour of rock counts in that blend. With less than 1 light bends a little round corners,
/// as if it had bounced.
const SHADOW: f32 = 0.5;

/// What has reached a cell.
#[derive(Clone, Copy, Default)]
pub(super) struct Glow {
    pub color: Vec3,
    /// The sum of the directions of its sources, each as long as its luminance.
    pull: Vec3,
}

impl Glow {
    /// As [`Light::toward`](super::Light::toward).
    pub fn toward(&self) -> Vec3 {
        self.pull / self.color.dot(LUMINANCE).max(f32::MIN_POSITIVE)
    }
}

/// The glow in each of the `target` cells.
pub(super) fn glow(survey: &Survey, target: GridBox) -> Vec<Glow> {
    let mut glow = vec![Glow::default(); target.count()];
    let sources: Vec<&Source> = survey.sources_near(target).collect();
    if let Some(origins) = GridBox::round(sources.iter().map(|source| source.cell)) {
        let window = Window::new(survey, target.union(origins));
        let mut seen = vec![0.0; window.cells.len()];
        sources.into_iter().for_each(|source| shine(source, &window, &mut seen, target, &mut glow));
    }
    glow
}

/// `seen` is room for how well each cell of the window sees the source.
fn shine(source: &Source, window: &Window, seen: &mut [f32], target: GridBox, glow: &mut [Glow]) {
    let GridBox { min, max } = target.overlap(source.cells()).moved(-source.cell);
    let outwards = |low: i32, high: i32| (0..high.max(0) + 1).chain((low..0).rev());
    let (reach, luminance) = (source.reach(), source.color.dot(LUMINANCE));
    for z in outwards(min.z, max.z) {
        for y in outwards(min.y, max.y) {
            let Some(half) = (reach * reach - y * y - z * z).checked_isqrt() else { continue };
            outwards(min.x.max(-half), max.x.min(half)).for_each(|x| {
                let away = IVec3::new(x, y, z);
                let index = window.index(source.cell + away);
                if window.cells[index].clear == 0 {
                    return;
                }
                seen[index] = sight(window, seen, index, away);
                if seen[index] > 0.0
                    && let Some(place) = target.index(source.cell + away)
                {
                    let back = source.offset - away.as_vec3();
                    let share = seen[index] * source.falloff(back.length_squared());
                    glow[place].color += source.color * share;
                    // A source has some size, so from within it there is no one direction.
                    glow[place].pull += back * (luminance * share / (back.length_squared() + 0.25).sqrt());
                }
            });
        }
    }
}

/// From 0 to 1, for a cell that lies `away` from the source's.
#[inline(always)]
fn sight(window: &Window, seen: &[f32], index: usize, away: IVec3) -> f32 {
    let (mut sum, mut weights) = (0.0, 0.0);
    for (axis, steps) in [(0, away.x), (1, away.y), (2, away.z)] {
        let weight = steps.unsigned_abs() as f32;
        match (steps != 0).then(|| window.step(index, axis, steps < 0)).flatten() {
            Some(nearer) => (sum, weights) = (sum + weight * seen[nearer], weights + weight),
            None => weights += weight * SHADOW,
        }
    }
    if away == IVec3::ZERO { 1.0 } else { sum / weights }
}
