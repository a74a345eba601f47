//! Colliders for `bevy_rapier3d`. A trimesh costs some thirty times the meshing of its cells, so
//! colliders are small tiles that exist only near bodies.

mod bodies;
mod tiles;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::cave::{Cave, CaveSystems, keep_while_loaded};

/// How a cave's colliders behave. Every [`Cave`](crate::Cave) has one.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, Default)]
pub struct CavePhysics {
    /// What the rock collides with.
    pub groups: CollisionGroups,
    /// Its grip.
    pub friction: Friction,
    /// Its bounce.
    pub restitution: Restitution,
    /// How far bodies stay off the rock, in metres. With none, rapier takes each triangle that a fast
    /// ball rolls onto for an impact, and the ball stutters.
    pub skin: f32,
}

impl Default for CavePhysics {
    fn default() -> Self {
        Self { groups: default(), friction: Friction::coefficient(0.8), restitution: default(), skin: 0.02 }
    }
}

/// On each collider of a cave, so that a hit or a contact can be told to be rock.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component)]
pub struct CaveCollider {
    /// The cave it belongs to.
    pub cave: Entity,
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

pub(crate) fn build(app: &mut App) {
    let systems = || bodies::find.pipe(tiles::update);
    let steps_on_its_own =
        |mode: Option<Res<TimestepMode>>| matches!(mode.as_deref(), Some(TimestepMode::Fixed { .. }));
    app.configure_sets(PostUpdate, CaveSystems::Colliders.before(PhysicsSet::SyncBackend))
        .add_systems(
            PostUpdate,
            systems().run_if(resource_exists::<TimestepMode>).in_set(CaveSystems::Colliders),
        )
        // Physics in `FixedUpdate` may step several times between frames.
        .add_systems(FixedUpdate, systems().run_if(steps_on_its_own).before(PhysicsSet::SyncBackend))
        .register_required_components::<Cave, CavePhysics>();
    keep_while_loaded::<tiles::Tiles>(app);
}

/// Takes away the speed that a body gathered while it waited, with no cave under it, to be moved.
pub(crate) fn halt(commands: &mut Commands, entity: Entity) {
    commands.entity(entity).queue_silenced(|mut body: EntityWorldMut| {
        if body.get::<RigidBody>() == Some(&RigidBody::Dynamic) {
            body.insert(Velocity::zero());
        }
    });
}
