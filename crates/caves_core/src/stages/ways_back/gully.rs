//! The air over a way: a trough as water would wear it, which closes overhead only where the rock is deep.
//! Lengths are in voxels.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::measures::Measures;
use crate::field::BAND;

/// How far water has eaten into the walls, and into the roof, in half-widths.
const UNDERCUT: f32 = 0.85;
const SCALLOP: f32 = 0.5;
/// How much wider than the way its trough is, since its floor curves up into its sides.
const FLARE: f32 = 1.2;

/// The furthest that it reaches from its middle.
pub(super) fn widest(measures: &Measures) -> f32 {
    (FLARE + UNDERCUT) * measures.half_width
}

/// The furthest that it reaches over its floor.
pub(super) fn tallest(measures: &Measures) -> f32 {
    measures.headroom + (0.25 + SCALLOP) * measures.half_width
}

pub(super) struct Gully {
    posts: Vec<Post>,
    measures: Measures,
}

#[derive(Clone, Copy)]
struct Post {
    floor: Vec3,
    /// Forwards, halfway between the legs on either side. Legs that are cut square to it meet with no step.
    mitre: Vec2,
    /// How the floor rises away from the middle. Near an end, it is as the floor that is met there does.
    tilt: Vec2,
}

/// The gully as one column sees it.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub floor: f32,
    aside: f32,
}

impl Gully {
    /// It has no legs if there are no `floors`. `tilts` are those of the floors at its two ends.
    pub fn new(floors: &[Vec3], tilts: [Vec2; 2], measures: Measures) -> Self {
        let posts = floors.iter().enumerate().map(|(n, &floor)| {
            let last = floors.len() - 1;
            let heading = |from: usize, to: usize| (floors[to] - floors[from]).xz().normalize_or_zero();
            let mitre =
                (heading(n.saturating_sub(1), n) + heading(n, (n + 1).min(last))).normalize_or(Vec2::X);
            let fade = |posts: usize| (1.0 - posts as f32 / last.min(5) as f32).max(0.0);
            Post { floor, mitre, tilt: tilts[0] * fade(n) + tilts[1] * fade(last - n) }
        });
        Self { posts: posts.collect(), measures }
    }

    /// Replaces `cuts` with those in the column at `point`.
    pub fn cuts(&self, point: Vec2, cuts: &mut Vec<Cut>) {
        cuts.clear();
        let reach = widest(&self.measures) + BAND;
        for (n, leg) in self.posts.windows(2).enumerate() {
            let (start, end) = (leg[0], leg[1]);
            let (past, short) =
                ((point - start.floor.xz()).dot(start.mitre), (end.floor.xz() - point).dot(end.mitre));
            if past < 0.0 && n > 0 || short <= 0.0 && n + 2 < self.posts.len() {
                continue;
            }
            let share = (past / (past + short).max(1e-6)).clamp(0.0, 1.0);
            let middle = start.floor.lerp(end.floor, share);
            let offset = point - middle.xz();
            if offset.length_squared() < reach * reach {
                cuts.push(Cut {
                    floor: middle.y + start.tilt.lerp(end.tilt, share).dot(offset),
                    aside: offset.length(),
                });
            }
        }
    }

    /// The distance from a height of a column to the air of `cut`, negative inside. `wear` is from 0 to 1, in
    /// the wall and in the roof.
    #[inline(always)]
    pub fn distance(&self, cut: Cut, y: f32, wear: Vec2) -> f32 {
        let Measures { half_width, headroom, .. } = self.measures;
        let (above, radius) = (y - cut.floor, FLARE * half_width);
        let spring = (headroom + 0.25 * half_width - radius).max(0.0);
        // The wall is eaten deepest along a bed, which is higher where the roof is.
        let off_bed = (above / headroom - 0.2 - 0.4 * wear.y).abs();
        let aside = cut.aside - UNDERCUT * half_width * wear.x * (1.0 - 1.2 * off_bed).max(0.0);
        let arch = Vec2::new(aside, above - spring - SCALLOP * half_width * wear.y).max(Vec2::ZERO).length()
            - radius;
        let rounding = 0.55 * radius;
        let corner = Vec2::new(arch, -0.9 * above) + rounding;
        corner.max(Vec2::ZERO).length() + corner.max_element().min(0.0) - rounding
    }
}
