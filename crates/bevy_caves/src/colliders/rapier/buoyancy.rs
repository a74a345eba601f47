//! Lift and drag on the bodies that ask for them.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::{cave::LoadedCave, liquids::InLiquid};

/// Makes a dynamic body float or sink in liquid, and go with its current. It is taken to be a ball for that.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, Default)]
#[require(Velocity)]
pub struct Buoyant {
    /// From its origin to its top and its bottom, in metres.
    pub radius: f32,
    /// In kilograms to the cubic metre. It floats if that is less than the liquid's: water has 1,000.
    pub density: f32,
    /// How fast it takes on the speed of water that covers it, in parts a second. Slower liquids drag harder.
    pub drag: f32,
}

/// A wooden crate.
impl Default for Buoyant {
    fn default() -> Self {
        Self { radius: 0.5, density: 500.0, drag: 3.0 }
    }
}

pub(super) fn buoy(
    mut bodies: Query<(Entity, &Buoyant, &RigidBody, &RapierContextEntityLink, &mut Velocity)>,
    contexts: Query<&RapierConfiguration>,
    caves: Query<(Entity, &LoadedCave)>,
    transforms: TransformHelper,
    mode: Res<TimestepMode>,
    time: Res<Time>,
) {
    let seconds = match *mode {
        TimestepMode::Fixed { dt, .. } => dt,
        TimestepMode::Variable { max_dt, time_scale, .. } => (time.delta_secs() * time_scale).min(max_dt),
        TimestepMode::Interpolated { time_scale, .. } => time.delta_secs() * time_scale,
    };
    for (entity, buoyant, kind, link, mut velocity) in &mut bodies {
        let config =
            contexts.get(link.0).ok().filter(|it| it.physics_pipeline_active && *kind == RigidBody::Dynamic);
        let Some((config, place)) = config.zip(transforms.compute_global_transform(entity).ok()) else {
            continue;
        };
        // Its bottom may well be in the bed, so that is not the only place to look.
        let found = [0.0, 0.5, 0.95].into_iter().find_map(|down| {
            let found = InLiquid::find(
                caves,
                place.translation() + config.gravity.normalize_or_zero() * down * buoyant.radius,
            )?;
            Some((((found.depth / buoyant.radius + 1.0 - down) / 2.0).clamp(0.0, 1.0), found))
        });
        let Some((covered, found)) = found else { continue };
        let Ok((_, cave)) = caves.get(found.cave) else { continue };
        let liquid = &cave.liquids()[usize::from(found.id.0)];
        let lift = -config.gravity * covered * liquid.density / buoyant.density * seconds;
        let kept = (-buoyant.drag * covered / liquid.flow.sqrt() * seconds).exp().min(1.0);
        let linear = found.current.lerp(velocity.linear + lift, kept);
        if linear.is_finite() {
            *velocity = Velocity { linear, angular: velocity.angular * kept };
        }
    }
}
