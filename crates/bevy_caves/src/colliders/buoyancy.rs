//! Lift and drag on the bodies that ask for them.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{cave::LoadedCave, liquids::InLiquid};

/// Makes a dynamic body float or sink in liquid, and go with its current. It is taken to be a ball for that.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, Default)]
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

#[derive(SystemParam)]
pub(super) struct Waters<'w, 's> {
    caves: Query<'w, 's, (Entity, &'static LoadedCave)>,
    transforms: TransformHelper<'w, 's>,
}

impl Waters<'_, '_> {
    /// A body's linear and angular velocities after `seconds` more in liquid. `None` if it is in none.
    pub fn carry(
        &self,
        entity: Entity,
        buoyant: &Buoyant,
        [linear, angular]: [Vec3; 2],
        gravity: Vec3,
        seconds: f32,
    ) -> Option<[Vec3; 2]> {
        let middle = self.transforms.compute_global_transform(entity).ok()?.translation();
        // Its bottom may well be in the bed, so that is not the only place to look.
        let (covered, found) = [0.0, 0.5, 0.95].into_iter().find_map(|down| {
            let found =
                InLiquid::find(self.caves, middle + gravity.normalize_or_zero() * down * buoyant.radius)?;
            Some((((found.depth / buoyant.radius + 1.0 - down) / 2.0).clamp(0.0, 1.0), found))
        })?;
        let (_, cave) = self.caves.get(found.cave).ok()?;
        let liquid = &cave.liquids()[usize::from(found.id.0)];
        let lift = -gravity * covered * liquid.density / buoyant.density * seconds;
        let kept = (-buoyant.drag * covered / liquid.flow.sqrt() * seconds).exp().min(1.0);
        let linear = found.current.lerp(linear + lift, kept);
        linear.is_finite().then_some([linear, angular * kept])
    }
}
