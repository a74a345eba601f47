//! A cave's place in the world.

use bevy::{math::Affine3A, prelude::*};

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
        Self::new(transforms.compute_global_transform(entity).unwrap_or_default())
    }

    /// The frame that a child's `Transform` is in: its parent's, or else the world's.
    pub fn of_parent(child_of: Option<&ChildOf>, transforms: &TransformHelper) -> Self {
        child_of.map_or_else(|| Self::new(default()), |child_of| Self::of(child_of.parent(), transforms))
    }

    fn new(global: GlobalTransform) -> Self {
        let (scale, rotation, _) = global.to_scale_rotation_translation();
        Self {
            to_world: global.affine(),
            from_world: global.affine().inverse(),
            rotation,
            scale: scale.abs().min_element(),
        }
    }

    /// False for a cave that is scaled to nothing, as at the start of an animation.
    pub fn has_size(&self) -> bool {
        self.from_world.is_finite()
    }

    pub fn local(&self, point: Vec3) -> Vec3 {
        self.from_world.transform_point3(point)
    }

    pub fn volume_to_world(&self, cubic_metres: f32) -> f32 {
        cubic_metres * self.scale.powi(3)
    }

    /// What puts a mesh whose origin is at `point` of the cave in its place in the world.
    pub fn place(&self, point: Vec3) -> Transform {
        let translation = self.to_world.transform_point3(point);
        Transform { translation, rotation: self.rotation, scale: Vec3::splat(self.scale) }
    }

    /// What a child of the cave needs to be in the right place even before transforms propagate.
    pub fn child(&self, cave: Entity, transform: Transform) -> impl Bundle + use<> {
        (CavePart, ChildOf(cave), transform, GlobalTransform::from(self.to_world) * transform)
    }
}

/// A child that the plugin spawned, and despawns when the cave is replaced.
#[derive(Component)]
pub(crate) struct CavePart;

impl CavePart {
    /// An empty entity for `try_insert` to make a part of. The game may despawn `cave` before commands are
    /// applied, and then this goes too, before any observer has seen it.
    pub fn reserve<'a>(commands: &'a mut Commands, cave: Entity) -> EntityCommands<'a> {
        let mut part = commands.spawn_empty();
        part.queue(Self::despawn_without(cave));
        part
    }

    /// A command that despawns a part if `cave` is gone.
    pub fn despawn_without(cave: Entity) -> impl FnOnce(EntityWorldMut) + Send + 'static {
        move |part| {
            if part.world().get_entity(cave).is_err() {
                part.despawn();
            }
        }
    }
}
