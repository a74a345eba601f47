//! Distances to triangles, and lines through closed surfaces of them.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

/// Its corners run anticlockwise as seen from its front.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle(pub [Vec3; 3]);

/// Where a line along x passes through a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    pub x: f32,
    /// 1 from its front to its back, and -1 the other way.
    pub inwards: i32,
}

impl Triangle {
    /// Out of its front, and twice as long as its area.
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a)
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        let ([a, b, c], normal) = (self.0, self.normal());
        let sides = [(a, b), (b, c), (c, a)];
        if sides.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
            return (point - a).dot(normal).abs() / normal.length();
        }
        let to_side = |(from, to): (Vec3, Vec3)| {
            let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-12);
            point.distance_squared(from + (to - from) * share.clamp(0.0, 1.0))
        };
        sides.map(to_side).into_iter().fold(f32::MAX, f32::min).sqrt()
    }

    /// Where the line along x through `at`, which is its y and z, passes through. A line that meets an
    /// edge or a corner passes through just one of the triangles that share it.
    pub fn crossing(&self, at: Vec2) -> Option<Crossing> {
        let [a, b, c] = self.0.map(|corner| corner.yz().as_dvec2());
        let sides = [(b, c), (c, a), (a, b)].map(|(from, to)| side(from, to, at.as_dvec2()));
        let is_left = sides[0].is_sign_positive();
        let total: f64 = sides.iter().sum();
        (total != 0.0 && sides.iter().all(|side| side.is_sign_positive() == is_left)).then(|| {
            let x: f64 = sides.iter().zip(self.0).map(|(weight, corner)| weight * f64::from(corner.x)).sum();
            Crossing { x: (x / total) as f32, inwards: if is_left { -1 } else { 1 } }
        })
    }
}

/// Positive if `point` is left of an edge. The reversed edge gives exactly the opposite, even in the
/// sign of a zero.
fn side(from: DVec2, to: DVec2, point: DVec2) -> f64 {
    let left_of = |from: DVec2, to: DVec2| (to - from).perp_dot(point - from) + 0.0;
    if (from.x, from.y) < (to.x, to.y) { left_of(from, to) } else { -left_of(to, from) }
}
