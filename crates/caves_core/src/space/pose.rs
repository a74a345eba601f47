//! Where something stands, and which way it is turned.

use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A turn about the y axis, and then a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Where the origin goes, in metres.
    pub position: Vec3,
    /// In degrees, anticlockwise as seen from above: 90 turns x to -z.
    pub turn: f32,
}

impl Pose {
    /// Where `point` goes.
    pub fn point(&self, point: Vec3) -> Vec3 {
        self.direction(point) + self.position
    }

    /// Which way `direction` then points.
    pub fn direction(&self, direction: Vec3) -> Vec3 {
        self.axes() * direction
    }

    /// The turn alone.
    pub fn rotation(&self) -> Quat {
        Quat::from_mat3(&self.axes())
    }

    pub(crate) fn axes(&self) -> Mat3 {
        // Quarter turns are exact, so that a wall which lies on samples stays on them.
        let exact = |value: f32| if value.abs() < 1e-6 { 0.0 } else { value };
        let (sin, cos) = libm::sincosf(self.turn.to_radians());
        let (sin, cos) = (exact(sin), exact(cos));
        Mat3::from_cols(Vec3::new(cos, 0.0, -sin), Vec3::Y, Vec3::new(sin, 0.0, cos))
    }
}
