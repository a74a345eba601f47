//! Which cave each body is in, and where it was when last seen.

use bevy::{ecs::entity::EntityHashMap, math::Affine3A, prelude::*};
use caves_core::CaveWorld;

/// How far inside a cave's outermost samples the fence holds a body's centre, in voxels.
const FENCE_INSET: f32 = 0.2;
/// The least move between steps that counts as the game's doing, in voxels.
const LEAST_MOVE: f32 = 0.02;

/// The box that a cave fills, in metres in its own frame.
#[derive(Clone, Copy)]
pub(super) struct CaveBox {
    min: Vec3,
    max: Vec3,
    voxel_size: f32,
}

impl CaveBox {
    pub fn of(world: &CaveWorld) -> Self {
        let (grid, samples) = (world.grid(), world.generator().samples());
        Self { min: grid.position(samples.min), max: grid.position(samples.max), voxel_size: grid.voxel_size }
    }

    pub fn contains(self, point: Vec3) -> bool {
        point.clamp(self.min, self.max) == point
    }

    /// The nearest point inside the fence, which runs round the sides and has no top.
    pub fn fenced(self, point: Vec3) -> Vec3 {
        let inset = FENCE_INSET * self.voxel_size;
        point.clamp(self.min + inset, self.max - inset).with_y(point.y)
    }

    /// Whether a point is in it, or in the sky over it.
    pub fn is_in_or_over(self, point: Vec3) -> bool {
        self.contains(point.with_y(point.y.min(self.max.y)))
    }

    pub fn is_same_place(self, a: Vec3, b: Vec3) -> bool {
        a.distance(b) < LEAST_MOVE * self.voxel_size
    }
}

/// Every body that rock can stop, as it was last seen.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct Sightings(EntityHashMap<Sighting>);

#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub pose: Isometry3d,
    /// `None` while it is outside every cave.
    pub home: Option<Home>,
}

/// The cave that a body is in, or has flown up out of.
#[derive(Clone, Copy)]
pub(super) struct Home {
    pub cave: Entity,
    /// Where the cave was.
    pub to_world: Affine3A,
    /// The body's centre, in the cave's frame.
    pub center: Vec3,
    /// Whether it has yet to be compared with the rock: the fence put it there, or the rock has changed.
    pub is_unchecked: bool,
}
