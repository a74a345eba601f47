//! A cave's data, and its place in the world.

use bevy::{math::Affine3A, prelude::*};
use caves_core::{Brush, CaveWorld, Shape};

/// The data of a [`Cave`](crate::Cave), from when it is first ready.
///
/// It reads as a [`CaveWorld`], whose positions are in the cave's own frame. Change it through
/// [`Caves`](crate::Caves).
#[derive(Component, Deref)]
pub struct LoadedCave {
    #[deref]
    pub(crate) world: CaveWorld,
    pub(crate) frame: Frame,
}

impl LoadedCave {
    /// A point of the world, in the cave's frame.
    pub fn to_cave(&self, point: Vec3) -> Vec3 {
        self.frame.local(point)
    }

    /// A point of the cave, in the world's frame.
    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.frame.to_world.transform_point3(point)
    }

    /// A brush in the world, in the cave's frame.
    pub fn brush_to_cave(&self, brush: Brush) -> Brush {
        let (at, scale) = (|point| self.to_cave(point), self.frame.scale);
        let shape = match brush.shape {
            Shape::Sphere { center, radius } => Shape::Sphere { center: at(center), radius: radius / scale },
            Shape::Capsule { start, end, radius } => {
                Shape::Capsule { start: at(start), end: at(end), radius: radius / scale }
            }
            Shape::Box { center, half_size, mut rotation } => {
                if self.frame.rotation != Quat::IDENTITY && rotation.is_finite() {
                    rotation =
                        (self.frame.rotation.inverse() * Quat::from_scaled_axis(rotation)).to_scaled_axis();
                }
                Shape::Box { center: at(center), half_size: half_size / scale, rotation }
            }
        };
        Brush { shape, strength: brush.strength.map(|metres| metres / scale) }
    }
}

/// A copy of the cave's global transform, so that reading it never conflicts with a game's queries.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Frame {
    pub to_world: Affine3A,
    from_world: Affine3A,
    pub rotation: Quat,
    pub scale: f32,
}

impl Frame {
    /// Worked out afresh, since `GlobalTransform` is a frame old until transforms propagate.
    pub fn of(entity: Entity, transforms: &TransformHelper) -> Self {
        let global = transforms.compute_global_transform(entity).unwrap_or_default();
        let (scale, rotation, _) = global.to_scale_rotation_translation();
        Self {
            to_world: global.affine(),
            from_world: global.affine().inverse(),
            rotation,
            scale: scale.abs().min_element(),
        }
    }

    pub fn local(&self, point: Vec3) -> Vec3 {
        self.from_world.transform_point3(point)
    }

    pub fn volume_to_world(&self, cubic_metres: f32) -> f32 {
        cubic_metres * self.scale.powi(3)
    }

    /// What a child of the cave needs to be in the right place even before transforms propagate.
    pub fn child(&self, cave: Entity, transform: Transform) -> impl Bundle + use<> {
        (CavePart, ChildOf(cave), transform, GlobalTransform::from(self.to_world) * transform)
    }
}

/// A child that the plugin spawned, and despawns when the cave is replaced.
#[derive(Component)]
pub(crate) struct CavePart;

pub(crate) fn follow_transform(mut caves: Query<(Entity, &mut LoadedCave)>, transforms: TransformHelper) {
    for (entity, cave) in &mut caves {
        cave.map_unchanged(|cave| &mut cave.frame).set_if_neq(Frame::of(entity, &transforms));
    }
}
