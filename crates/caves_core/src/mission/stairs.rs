//! Ramps that wind down from one level to the next, within one cell of each.
//!
//! Half a small turn leads out from the middle of the cell, a wide arc goes round it, and half a small turn
//! leads back in.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::ways::sloped;
use crate::{recipe::Scale, space::direction};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Spiral {
    /// The place among the sides of the way that the player is heading at the top.
    entering: usize,
    /// The quarter turns of the wide arc, from x towards z if `turn` is 1 and the other way if it is -1.
    quarters: i32,
    turn: i32,
}

impl Spiral {
    /// Those that go down by `drop` metres, gently enough to walk and steeply enough to pass under themselves.
    pub fn all(scale: &Scale, entering: usize, drop: f32) -> impl Iterator<Item = Self> {
        let (gauge, half_turn) = (scale.gauge, PI * scale.stair_radius);
        let run = move |quarters: i32| half_turn * (1.0 + quarters as f32 / 2.0) - 2.0 * scale.level_run;
        let least = (0..).find(|&quarters| run(quarters) * gauge.grade >= drop).expect("the drop is finite");
        let steep = (least..).take_while(move |&quarters| {
            drop / run(quarters) * (half_turn - scale.level_run) >= gauge.storey
        });
        steep.flat_map(move |quarters| [1, -1].map(|turn| Self { entering, quarters, turn }))
    }

    /// The place among the sides of the way that the player is heading at the bottom.
    pub fn leaving(self) -> usize {
        (self.entering as i32 + self.turn * self.quarters).rem_euclid(4) as usize
    }

    /// Its floor from `head` to `foot`, which is under it.
    pub fn floor(self, scale: &Scale, head: Vec3, foot: Vec3) -> Vec<Vec3> {
        let (middle, radius, turn) = (head.xz(), scale.stair_radius, self.turn as f32);
        let out = (self.entering as f32 + turn) * FRAC_PI_2;
        let back = out + turn * self.quarters as f32 * FRAC_PI_2;
        let arc = |center: Vec2, radius: f32, from: f32, angle: f32| {
            let steps = (radius * angle / (0.8 * scale.gauge.step)).ceil() as u32;
            (1..=steps).map(move |step| {
                center + radius * direction(from + turn * angle * step as f32 / steps as f32)
            })
        };
        let plan = [middle]
            .into_iter()
            .chain(arc(middle + direction(out) * radius / 2.0, radius / 2.0, out + PI, PI))
            .chain(arc(middle, radius, out, self.quarters as f32 * FRAC_PI_2))
            .chain(arc(middle + direction(back) * radius / 2.0, radius / 2.0, back, PI));
        // A little less is level than was allowed for, since the steps cut the corners.
        sloped(plan.collect(), [head.y, foot.y], [0.9 * scale.level_run; 2]).0
    }
}
