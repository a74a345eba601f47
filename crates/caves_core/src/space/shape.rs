//! Solids that are carved, filled and protected.

use glam::{Mat3, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::Pose;

/// A convex solid. Every length is in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Shape {
    /// A ball.
    Sphere {
        /// Its middle.
        center: Vec3,
        /// Its radius.
        radius: f32,
    },
    /// Everything within `radius` of a line segment.
    Capsule {
        /// One end of the segment.
        start: Vec3,
        /// The other end.
        end: Vec3,
        /// Its radius.
        radius: f32,
    },
    /// A box.
    Box {
        /// Its middle.
        center: Vec3,
        /// Half its length along each of its own axes.
        half_size: Vec3,
        /// The axis it is turned about, scaled by the angle in radians: `Quat::to_scaled_axis`.
        #[serde(default)]
        rotation: Vec3,
    },
}

impl Shape {
    /// The lowest and highest corners of a box around it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        match *self {
            Self::Sphere { center, radius } => (center - radius, center + radius),
            Self::Capsule { start, end, radius } => (start.min(end) - radius, start.max(end) + radius),
            Self::Box { center, half_size, rotation } => {
                let reach = turn(rotation).abs() * half_size;
                (center - reach, center + reach)
            }
        }
    }

    /// The distance from `point` to its surface, negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.rounded_box().distance(point)
    }

    /// The same shape, moved by `step`.
    #[must_use]
    pub fn moved(mut self, step: Vec3) -> Self {
        match &mut self {
            Self::Sphere { center, .. } | Self::Box { center, .. } => *center += step,
            Self::Capsule { start, end, .. } => (*start, *end) = (*start + step, *end + step),
        }
        self
    }

    pub(crate) fn rounded_box(&self) -> RoundedBox {
        let (center, axes, half_size, radius) = match *self {
            Self::Sphere { center, radius } => (center, Mat3::IDENTITY, Vec3::ZERO, radius),
            Self::Capsule { start, end, radius } => {
                let half = (end - start) * 0.5;
                let along = half.normalize_or(Vec3::X);
                let (side, up) = along.any_orthonormal_pair();
                (start + half, Mat3::from_cols(along, side, up), Vec3::X * half.length(), radius)
            }
            Self::Box { center, half_size, rotation } => (center, turn(rotation), half_size, 0.0),
        };
        RoundedBox { center, to_local: axes.transpose(), half_size, radius }
    }
}

/// Every [`Shape`] in one form, so that one branch-free kernel draws them all.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RoundedBox {
    center: Vec3,
    to_local: Mat3,
    half_size: Vec3,
    radius: f32,
}

impl RoundedBox {
    /// Everything within `radius` of the box between two corners.
    pub fn around((min, max): (Vec3, Vec3), radius: f32) -> Self {
        Self { center: min.midpoint(max), to_local: Mat3::IDENTITY, half_size: (max - min) / 2.0, radius }
    }

    pub fn posed(self, pose: Pose) -> Self {
        Self { center: pose.point(self.center), to_local: self.to_local * pose.axes().transpose(), ..self }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self { radius: self.radius + margin, ..self }
    }

    /// The lowest and highest corners of a box around it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let reach = self.to_local.transpose().abs() * self.half_size + self.radius;
        (self.center - reach, self.center + reach)
    }

    /// Whether it is clear of something, or overlaps it by less than `slack`. `gap` is the distance to that
    /// from any point.
    pub fn is_clear(&self, gap: &impl Fn(Vec3) -> f32, slack: f32) -> bool {
        let (spare, reach) = (gap(self.center) - self.radius, self.half_size.length());
        if spare >= reach || spare < 0.0 || reach <= slack {
            return spare >= 0.0;
        }
        let axis = self.half_size.max_position();
        let mut half = *self;
        half.half_size[axis] /= 2.0;
        let step = self.to_local.row(axis) * half.half_size[axis];
        [step, -step].into_iter().all(|step| Self { center: self.center + step, ..half }.is_clear(gap, slack))
    }

    /// [`distance`](Self::distance) as a function that a kernel is sure to inline, and so to vectorise.
    pub fn distances(self) -> impl Fn(Vec3) -> f32 + Sync {
        #[inline(always)]
        move |point| self.distance(point)
    }

    #[must_use]
    pub fn moved(self, step: Vec3) -> Self {
        Self { center: self.center + step, ..self }
    }

    /// As [`distances`](Self::distances), for the part of it behind the plane through `middle` that faces `normal`.
    pub fn distances_behind(self, middle: Vec3, normal: Vec3) -> impl Fn(Vec3) -> f32 + Sync {
        #[inline(always)]
        move |point| self.distance(point).max((point - middle).dot(normal))
    }

    #[inline(always)]
    pub fn distance(&self, point: Vec3) -> f32 {
        let beyond = (self.to_local * (point - self.center)).abs() - self.half_size;
        let inside = beyond.max_element();
        beyond.max(Vec3::ZERO).length() + (if inside < 0.0 { inside } else { 0.0 }) - self.radius
    }
}

/// One instruction, where `f32::max` takes several to deal with NaN.
#[inline(always)]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The unit direction that is so many radians from x towards z.
pub(crate) fn direction(radians: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(radians);
    Vec2::new(cos, sin)
}

/// Spelled out because `glam`'s own sine differs between platforms.
pub(crate) fn turn(rotation: Vec3) -> Mat3 {
    let (sin, cos) = libm::sincosf(rotation.length() * 0.5);
    let axis = rotation.normalize_or_zero() * sin;
    Mat3::from_quat(Quat::from_xyzw(axis.x, axis.y, axis.z, cos))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_are_in_metres_and_negative_inside() {
        let near = |shape: Shape, point: Vec3, expected: f32| {
            assert!((shape.distance(point) - expected).abs() < 1e-5, "{shape:?} at {point}");
        };
        near(Shape::Sphere { center: Vec3::X, radius: 2.0 }, Vec3::ZERO, -1.0);
        let capsule = Shape::Capsule { start: Vec3::ZERO, end: Vec3::new(3.0, 4.0, 0.0), radius: 1.0 };
        near(capsule, Vec3::new(6.0, 8.0, 0.0), 4.0);
        near(capsule, Vec3::new(1.5, 2.0, 0.5), -0.5);
        let rotation = Vec3::Y * std::f32::consts::FRAC_PI_2;
        let turned = Shape::Box { center: Vec3::ZERO, half_size: Vec3::new(3.0, 1.0, 1.0), rotation };
        near(turned, Vec3::Z * 5.0, 2.0);
        near(turned, Vec3::X * 0.5, -0.5);
    }
}
