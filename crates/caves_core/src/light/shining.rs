//! The glow of sources, with soft shadows.
//!
//! How well a cell sees a source is a blend of how well its three neighbours on that side do. So one pass
//! outwards finds it for every cell, and nothing crosses a face that air does not.

use glam::{IVec3, Vec3};

use super::{
    cell::{Cell, SIDE},
    cube,
    source::{LONGEST_REACH, Source},
    survey::Survey,
    tile::MARGIN,
    value::LUMINANCE,
    window::Window,
};
use crate::{
    field::{bit_span, set_bits},
    space::GridBox,
};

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
        let (clear, mut seen) = (clear_rows(&window), vec![0.0; window.cells.len()]);
        sources.into_iter().for_each(|source| shine(source, &window, &clear, &mut seen, target, &mut glow));
    }
    glow
}

/// For each row of a window along x, a bit for each cell that has clear air.
fn clear_rows(window: &Window) -> Vec<u128> {
    const { assert!(SIDE + 2 * (MARGIN + LONGEST_REACH) + 31 <= 128 && LONGEST_REACH < 31) };
    let bits = |row: &[Cell]| row.iter().rev().fold(0, |bits, cell| bits << 1 | u128::from(cell.clear != 0));
    window.cells.chunks(window.strides[1]).map(bits).collect()
}

/// `seen` is room for how well each cell of the window sees the source.
fn shine(
    source: &Source,
    window: &Window,
    clear: &[u128],
    seen: &mut [f32],
    target: GridBox,
    glow: &mut [Glow],
) {
    let GridBox { min, max } = target.overlap(source.cells()).moved(-source.cell);
    let outwards = |low: i32, high: i32| (0..high.max(0) + 1).chain((low..0).rev());
    let (reach, luminance) = (source.reach(), source.color.dot(LUMINANCE));
    for z in outwards(min.z, max.z) {
        for y in outwards(min.y, max.y) {
            let Some(half) = (reach * reach - y * y - z * z).checked_isqrt() else { continue };
            let (middle, row) =
                (source.cell + IVec3::new(0, y, z), window.index(source.cell + IVec3::new(0, y, z)));
            let at = (middle - window.area.min).as_usizevec3();
            let bits = clear[at.z * window.area.size().y as usize + at.y];
            // Each from the source's column outwards.
            let (east, west) = ((bits >> at.x) as u32, ((bits << 31 >> at.x) as u32).reverse_bits());
            let west = set_bits(west & bit_span(0, (-min.x).clamp(0, half) as u32) & !1).map(|x| -(x as i32));
            let east = set_bits(east & bit_span(0, max.x.clamp(0, half) as u32)).map(|x| x as i32);
            let lit_row = target.index(middle.with_x(target.min.x));
            for x in east.chain(west) {
                let (away, index) = (IVec3::new(x, y, z), row.wrapping_add_signed(x as isize));
                seen[index] = sight(window, seen, index, away);
                if let Some(first) = lit_row.filter(|_| (min.x..=max.x).contains(&x) && seen[index] > 0.0) {
                    let glow = &mut glow[first + (middle.x + x - target.min.x) as usize];
                    let back = source.offset - away.as_vec3();
                    let share = seen[index] * source.falloff(back.length_squared());
                    glow.color += source.color * share;
                    // A source has some size, so from within it there is no one direction.
                    glow.pull += back * (luminance * share / (back.length_squared() + 0.25).sqrt());
                }
            }
        }
    }
}

/// From 0 to 1, for a cell that lies `away` from the source's. Rock is too ragged for a branch to be predicted.
#[inline(always)]
fn sight(window: &Window, seen: &[f32], index: usize, away: IVec3) -> f32 {
    let (mut sum, mut weights) = (0.0, 0.0);
    for (axis, steps) in [(2, away.z), (1, away.y), (0, away.x)] {
        let nearer = index.wrapping_add_signed(-steps.signum() as isize * window.strides[axis] as isize);
        let [low, high] = [index.min(nearer), index.max(nearer)].map(|it| window.cells[it].clear);
        let (weight, passes) = (steps.abs() as f32, usize::from(cube::meets(low, high, axis)));
        sum += weight * [0.0, 1.0][passes] * seen[nearer];
        weights += weight * [SHADOW, 1.0][passes];
    }
    if away == IVec3::ZERO { 1.0 } else { sum / weights }
}
