//! Colliders, and keeping bodies in their caves. Only `rapier` and `avian` know a physics engine: each describes
//! its world as a `Scene`, and carries out what the rest decides.
//!
//! A trimesh costs some thirty times the meshing of its cells, so colliders are small tiles that exist
//! only near bodies.

#[cfg(feature = "avian")]
pub mod avian;
mod body;
mod building;
mod buoyancy;
mod debris;
mod keeping;
mod lift;
mod packing;
#[cfg(feature = "rapier")]
pub(crate) mod rapier;
mod residents;
mod scene;
mod solid;
mod stepping;
mod surface;
mod tiles;
mod walker;

use bevy::prelude::*;
pub use buoyancy::Buoyant;
pub(crate) use stepping::{build, halt};
pub use walker::CaveWalker;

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

/// Keeps colliders round an entity, for the physics engine's own ray and shape casts. Moving bodies and character
/// controllers need none: they always have colliders as far as they can travel.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component)]
#[require(Transform)]
pub struct NeedsColliders {
    /// In metres, up to 64 voxels.
    pub radius: f32,
}
