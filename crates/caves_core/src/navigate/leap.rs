//! The leaps of a jumper: where it might land, and the curve that it flies. Lengths are in voxels.

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{Column, Nearby, capsule::ball_fits};
use crate::field::Voxels;

/// The share of the body's radius that must clear the rock in flight, where it is tucked in.
const TUCKED: f32 = 0.7;

#[derive(Clone, Copy)]
pub(super) struct Leaping {
    pub rise: f32,
    pub drop: f32,
    pub length: f32,
}

impl Leaping {
    /// How far from the take-off a leap can go along each axis.
    pub fn sight(self) -> Vec3 {
        let height = self.rise.max(self.drop);
        Vec3::new(self.length, height + lift(self.length, height), self.length)
    }

    /// The floors within reach of `from` along a heading, nearest first, as far as a wall.
    pub fn landings<'a>(
        self,
        rock: &'a Nearby,
        from: Vec3,
        heading: IVec2,
    ) -> impl Iterator<Item = Vec3> + 'a {
        let columns = (2..=self.length as i32).map_while(move |run| {
            let column = from + (heading * run).as_vec2().extend(0.0).xzy();
            // From as high as it can land, and from under any overhang.
            let tops = [self.rise + 1.0, 1.0].map(|above| column + Vec3::Y * above);
            let tops = tops.map(|top| (rock.depth(top) < 0.0).then_some(top));
            tops.iter().any(Option::is_some).then_some(tops)
        });
        columns.flatten().flatten().filter_map(move |top| {
            let floor = Column::new(rock, top).floor(top.y - from.y + self.drop, 0.0)?;
            // Level ground is rough, so even one that cannot jump up may land a little higher.
            (floor.height - from.y <= self.rise.max(0.5)).then(|| top.with_y(floor.height))
        })
    }
}

/// How far the middle of a leap is over the straight line.
fn lift(run: f32, rise: f32) -> f32 {
    0.5 + 0.12 * run + 0.45 * rise.abs()
}

/// The soles of a body that leaps, about a voxel apart. The first is in the air, and the last is `to`.
pub(crate) fn arc(from: Vec3, to: Vec3) -> impl DoubleEndedIterator<Item = Vec3> {
    let lift = lift(from.xz().distance(to.xz()), to.y - from.y);
    let steps = (from.distance(to) + 2.0 * lift) as u32 + 1;
    (1..=steps).map(move |step| {
        let share = step as f32 / steps as f32;
        from.lerp(to, share) + Vec3::Y * 4.0 * lift * share * (1.0 - share)
    })
}

/// Whether a body of this radius and height has room along the [`arc`].
pub(super) fn is_clear(rock: &Nearby, from: Vec3, to: Vec3, (radius, height): (f32, f32)) -> bool {
    let heights = [radius + 0.25, height / 2.0, height - radius];
    arc(from, to)
        .all(|sole| heights.into_iter().all(|up| ball_fits(rock, sole + Vec3::Y * up, TUCKED * radius)))
}
