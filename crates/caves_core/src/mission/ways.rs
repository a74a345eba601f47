//! The course of a tunnel between two rooms that are side by side.

use std::f32::consts::FRAC_PI_2;

use caves_seed::Rng;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use crate::{recipe::Scale, space::direction};

/// How far from square to its cell's side a way may leave a chamber, in radians. Two then part by 45° at least.
const SPLAY: f32 = 0.39;

/// How far aside its middle may swing, as a share of its length.
const SWING: f32 = 0.13;

/// Where a tunnel leaves a room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Exit {
    pub floor: Vec3,
    /// The unit direction out, as x and z.
    pub heading: Vec2,
    /// How far it must stay level, in metres.
    pub level_run: f32,
}

impl Exit {
    /// From the middle of a chamber, through the side with this number. `bend` is from -1 to 1.
    pub fn of_chamber(scale: &Scale, floor: Vec3, side: usize, bend: f32) -> Self {
        Self { floor, heading: direction(side as f32 * FRAC_PI_2 + bend * SPLAY), level_run: scale.level_run }
    }
}

/// The floor from one exit to the other, and whether it is gentle enough, in its slope and in its bends. It
/// swings to the side that the sign of `bend` gives, as far as it can.
pub(super) fn between(scale: &Scale, exits: [Exit; 2], bend: f32) -> (Vec<Vec3>, bool) {
    let swing = SWING * (0.5 + 0.5 * bend.abs()).copysign(bend);
    let mut swinging = [1.0, 0.6, 0.3].into_iter().map(|share| swung(scale, exits, share * swing));
    swinging.find(|(_, is_gentle)| *is_gentle).unwrap_or_else(|| swung(scale, exits, 0.0))
}

/// `swing` is a share of its length.
fn swung(scale: &Scale, [from, to]: [Exit; 2], swing: f32) -> (Vec<Vec3>, bool) {
    let (start, end) = (from.floor.xz(), to.floor.xz());
    let (length, gauge) = (start.distance(end), scale.gauge);
    let controls = [start, start + from.heading * length / 3.0, end + to.heading * length / 3.0, end];
    let steps = (length / (0.8 * gauge.step)).ceil().max(2.0) as u32;
    let plan = (0..=steps).map(|step| {
        // The swing starts well out, where the ways of one chamber have already parted.
        let (share, aside) = (step as f32 / steps as f32, (end - start).perp() * swing);
        let hump = 4.0 * share * (1.0 - share);
        bezier(controls, share) + aside * hump * hump * hump
    });
    let plan: Vec<Vec2> = plan.collect();
    let bends_gently = plan.windows(3).all(|three| {
        let (before, after) = (three[1] - three[0], three[2] - three[1]);
        let turn = before.normalize_or_zero().distance(after.normalize_or_zero());
        turn * 1.2 * gauge.apart <= before.length().min(after.length())
    });
    let (floor, grade) = sloped(plan, [from.floor.y, to.floor.y], [from.level_run, to.level_run]);
    (floor, bends_gently && grade <= gauge.grade)
}

fn bezier([a, b, c, d]: [Vec2; 4], share: f32) -> Vec2 {
    let [ab, bc, cd] = [a.lerp(b, share), b.lerp(c, share), c.lerp(d, share)];
    ab.lerp(bc, share).lerp(bc.lerp(cd, share), share)
}

/// Gives `plan` heights that are level for so many metres at each end, and slope evenly between. It gives that
/// grade too.
pub(super) fn sloped(plan: Vec<Vec2>, heights: [f32; 2], level_runs: [f32; 2]) -> (Vec<Vec3>, f32) {
    let legs = plan.windows(2).map(|leg| leg[0].distance(leg[1]));
    let along: Vec<f32> = [0.0]
        .into_iter()
        .chain(legs)
        .scan(0.0, |sum, leg| Some(*sum + leg).inspect(|&it| *sum = it))
        .collect();
    let run = (along[along.len() - 1] - level_runs[0] - level_runs[1]).max(1e-3);
    let floor = plan.into_iter().zip(along).map(|(point, along)| {
        Vec3::new(
            point.x,
            heights[0].lerp(heights[1], ((along - level_runs[0]) / run).clamp(0.0, 1.0)),
            point.y,
        )
    });
    (floor.collect(), (heights[1] - heights[0]).abs() / run)
}

/// For each of `count` points along a tunnel, half a width that swells and narrows.
pub(super) fn half_widths(scale: &Scale, count: usize, rng: &mut Rng) -> Vec<f32> {
    let mut share = rng.unit();
    let shares = std::iter::repeat_with(|| {
        share = (share + rng.between(-0.45, 0.45)).clamp(0.0, 1.0);
        scale.gauge.narrow.lerp(scale.gauge.wide, share)
    });
    shares.take(count).collect()
}
