//! Physics. Each engine's module says how to do a few things in it, and then takes in the same files of tests.

#![expect(clippy::duplicate_mod)]

pub mod avian;
pub mod rapier;

use bevy::prelude::*;

const STEP: f32 = 1.0 / 60.0;
/// From a character's middle to its soles.
const HALF_HEIGHT: f32 = 0.9;

/// A character that falls, and moves as it is told, by its engine's own means.
#[derive(Component, Default)]
struct Character {
    velocity: Vec3,
    /// Added to its next move.
    dash: Vec3,
}

impl Character {
    fn next_move(&mut self, is_grounded: bool) -> Vec3 {
        self.velocity.y = if is_grounded { -3.0 } else { self.velocity.y - 9.81 * STEP };
        self.velocity * STEP + std::mem::take(&mut self.dash)
    }

    fn standing_on(soles: Vec3) -> impl Bundle {
        (Self::default(), Transform::from_translation(soles + Vec3::Y * (HALF_HEIGHT + 0.03)))
    }
}
