//! A collider's shape, in whichever version of parry its engine uses.

use bevy::prelude::*;

use super::packing::Ball;

/// Cheap to clone.
#[derive(Clone)]
pub(super) enum Solid {
    #[cfg(feature = "rapier")]
    Rapier(bevy_rapier3d::parry::shape::SharedShape),
    #[cfg(feature = "avian")]
    Avian(avian3d::parry::shape::SharedShape),
}

/// Evaluates `$work` with the `$shape` of a solid, the `$pose` that an isometry gives, and the module of their `$parry`.
macro_rules! with_parry {
    ($solid:expr, $isometry:expr, |$parry:ident, $shape:ident, $pose:ident| $work:expr) => {{
        let Isometry3d { translation, rotation } = $isometry;
        match $solid {
            #[cfg(feature = "rapier")]
            Solid::Rapier($shape) => {
                use bevy_rapier3d::parry as $parry;
                let $pose = $parry::math::Pose::from_parts(translation.into(), rotation);
                $work
            }
            #[cfg(feature = "avian")]
            Solid::Avian($shape) => {
                use avian3d::parry as $parry;
                let $pose = $parry::math::Pose::from_parts(translation.into(), rotation);
                $work
            }
        }
    }};
}

impl Solid {
    /// A ball that holds it.
    pub fn bounds(&self, at: Isometry3d) -> Ball {
        with_parry!(self, at, |parry, shape, pose| {
            let ball = shape.compute_bounding_sphere(&pose);
            Ball { center: ball.center, radius: ball.radius }
        })
    }

    /// One for each shape of a compound, and none for anything else.
    pub fn bounds_of_members(&self, at: Isometry3d) -> Vec<Ball> {
        with_parry!(self, at, |parry, shape, pose| {
            let members = shape.as_compound().into_iter().flat_map(|compound| compound.shapes());
            let balls = members.map(|(offset, shape)| shape.compute_bounding_sphere(&(pose * *offset)));
            balls.map(|ball| Ball { center: ball.center, radius: ball.radius }).collect()
        })
    }

    /// A point of it, as near its middle as its shape allows.
    pub fn core(&self, at: Isometry3d) -> Vec3 {
        with_parry!(self, at, |parry, shape, pose| {
            let middle = shape.compute_local_bounding_sphere().center;
            pose * if shape.is_convex() { middle } else { shape.project_local_point(middle, true).point }
        })
    }

    /// A test of whether a triangle is nearer to it than `gap`, which is negative for an overlap.
    pub fn nearness(&self, at: Isometry3d, gap: f32) -> Box<dyn Fn([Vec3; 3]) -> bool + '_> {
        with_parry!(self, at, |parry, shape, pose| {
            use parry::{bounding_volume::BoundingVolume, math::Pose, query::contact, shape::Triangle};
            let bounds = shape.compute_aabb(&pose).loosened(gap.max(0.0));
            Box::new(move |[a, b, c]| {
                let triangle = Triangle::new(a, b, c);
                triangle.local_aabb().intersects(&bounds)
                    && contact(&pose, &*shape.0, &Pose::IDENTITY, &triangle, gap.max(0.0))
                        .is_ok_and(|contact| contact.is_some_and(|contact| contact.dist < gap))
            })
        })
    }
}
