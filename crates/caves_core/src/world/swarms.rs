//! Leading many creatures at once.

use glam::Vec3;

use super::CaveWorld;
use crate::{
    setting::RecipeError,
    swarm::{self, Creature, FieldPlan, Pursuit, TargetField},
};

impl CaveWorld {
    /// Makes `field` lead to the nearest of `targets` through the loaded sectors, as they are now. It looks
    /// again only at the rock that has changed, and the result is the same as for a new field.
    ///
    /// Targets are in metres. One that is not finite is left out, and one in rock is approached as nearly as
    /// can be. If the plan is refused, the field stays as it was.
    pub fn update_field(
        &self,
        field: &mut TargetField,
        plan: &FieldPlan,
        targets: &[Vec3],
    ) -> Result<(), RecipeError> {
        field.update(&self.store, plan, targets)
    }

    /// Moves `creature` along `field` for so many seconds, and by at most 32 voxels. `push` turns it aside,
    /// as a [`Crowd`](crate::swarm::Crowd) does. It goes by the rock as it is now, so an old field never
    /// leads it into a wall.
    pub fn steer(&self, field: &TargetField, creature: &mut Creature, push: Vec3, seconds: f32) -> Pursuit {
        swarm::steer(&self.store, field, creature, push, seconds)
    }
}
