//! Colliders, and keeping bodies in their caves. Only `rapier` knows a physics engine.
//!
//! A trimesh costs some thirty times the meshing of its cells, so colliders are small tiles that exist
//! only near bodies.

mod lift;
mod packing;
mod rapier;
mod residents;
mod surface;
mod tiles;

use bevy::prelude::*;
pub use rapier::{Buoyant, CavePhysics};
pub(crate) use rapier::{build, halt};

/// On each collider of a cave, so that a hit or a contact can be told to be rock.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component)]
pub struct CaveCollider {
    /// The cave it belongs to.
    pub cave: Entity,
}

/// Where a collider lies, so that a contact can be put in the cave's frame with no look at any transform.
#[derive(Component)]
pub(crate) struct TilePlace {
    pub cave: Entity,
    /// In metres in the cave's frame.
    pub origin: Vec3,
}

/// Keeps colliders round an entity, for rapier's own ray and shape casts. Moving bodies and character
/// controllers need none: they always have colliders as far as they can travel.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component)]
#[require(Transform)]
pub struct NeedsColliders {
    /// In metres, up to 64 voxels.
    pub radius: f32,
}
