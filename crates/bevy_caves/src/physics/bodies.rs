//! Where colliders are needed.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use super::{CaveCollider, NeedsColliders};

/// Room for whatever a body does in a step that its present speed does not foretell, in metres.
const MARGIN: f32 = 1.0;

/// A ball in world space.
pub(super) struct Reach {
    pub center: Vec3,
    pub radius: f32,
}

/// Everywhere that something could touch before colliders are next built.
pub(super) fn find(
    colliders: Query<(Entity, AnyOf<(&Collider, &KinematicCharacterController)>), Without<CaveCollider>>,
    bodies: Query<(
        &RigidBody,
        Option<&Velocity>,
        Option<&ExternalImpulse>,
        Option<&RapierRigidBodyHandle>,
        Option<&RapierContextEntityLink>,
    )>,
    watchers: Query<(Entity, &NeedsColliders)>,
    parents: Query<&ChildOf>,
    simulations: Query<&RapierRigidBodySet>,
    timestep: Res<TimestepMode>,
    time: Res<Time>,
    transforms: TransformHelper,
) -> Vec<Reach> {
    let seconds = match *timestep {
        TimestepMode::Fixed { dt, .. } => dt,
        TimestepMode::Variable { max_dt, time_scale, .. } => max_dt * time_scale.max(1.0),
        TimestepMode::Interpolated { dt, time_scale, .. } => (dt + time.delta_secs()) * time_scale,
    };
    let speed_of = |entity: Entity| {
        let mut lineage = std::iter::once(entity).chain(parents.iter_ancestors(entity));
        let (kind, velocity, impulse, handle, link) = lineage.find_map(|entity| bodies.get(entity).ok())?;
        let simulated =
            handle.zip(link).and_then(|(handle, link)| simulations.get(link.0).ok()?.bodies.get(handle.0));
        let speed = simulated
            .map_or(0.0, |body| body.linvel().length())
            .max(velocity.map_or(0.0, |set| set.linear.length()));
        // A new body's mass is not known yet, so any kick may be a hard one.
        let kick = impulse
            .map_or(0.0, |kick| kick.impulse.length() / simulated.map_or(0.1, |body| body.mass().max(1e-3)));
        (*kind != RigidBody::Fixed).then_some(speed + kick)
    };
    let moving = colliders.iter().filter_map(|(entity, (collider, controller))| {
        let stride = controller.map(|controller| controller.translation.unwrap_or_default().length());
        let travel = [speed_of(entity).map(|speed| 1.5 * speed * seconds), stride]
            .into_iter()
            .flatten()
            .reduce(f32::max)?;
        let custom = controller.and_then(|controller| controller.custom_shape.as_ref());
        let shapes = collider
            .map(|collider| (collider, Vec3::ZERO))
            .into_iter()
            .chain(custom.map(|custom| (&custom.0, custom.1)));
        let global = transforms.compute_global_transform(entity).ok()?;
        let size = shapes.map(|(shape, offset)| {
            let bounds = shape.raw.compute_local_bounding_sphere();
            // Rapier has not scaled a new collider yet.
            (offset.length() + bounds.center.length() + bounds.radius)
                * (global.scale() / shape.scale()).max_element().max(1.0)
        });
        Some(Reach { center: global.translation(), radius: size.fold(0.0, f32::max) + travel + MARGIN })
    });
    let watching = watchers.iter().filter_map(|(entity, needs)| {
        Some(Reach {
            center: transforms.compute_global_transform(entity).ok()?.translation(),
            radius: needs.radius,
        })
    });
    moving.chain(watching).filter(|reach| reach.center.is_finite() && reach.radius >= 0.0).collect()
}
