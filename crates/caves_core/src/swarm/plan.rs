//! What a field is made for.

use glam::Vec3;

use crate::{
    navigate::Agent,
    query::Medium,
    setting::{Path, Verdict},
};

/// The most targets that one field may have.
pub const MAX_TARGETS: usize = 64;

/// Who a [`TargetField`](super::TargetField) leads, and how far it reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FieldPlan {
    /// The size of its creatures, and how they move.
    pub agent: Agent,
    /// What they may go through. By default, all but lava.
    pub medium: Medium,
    /// How far it reaches from each target along each axis, in metres. It is 64 by default, and is cut to
    /// 512 voxels. An update takes time in step with the part of that which is loaded.
    pub range: f32,
    /// Whether it has ways away from the targets too, which doubles the work.
    pub can_be_fled: bool,
}

impl FieldPlan {
    /// For creatures of this kind.
    pub fn new(agent: Agent) -> Self {
        Self { agent, medium: Medium::default(), range: 64.0, can_be_fled: false }
    }

    pub(super) fn validate(&self, targets: &[Vec3], voxel_size: f32) -> Verdict {
        let path = Path::default();
        self.agent.validate(&path.field("agent"), voxel_size)?;
        path.field("range").require(self.range >= 0.0, self.range, "it must be 0 or more")?;
        path.field("targets").at_most(targets.len(), MAX_TARGETS)
    }

    /// In voxels.
    pub(super) fn reach(&self, voxel_size: f32) -> i32 {
        (self.range / voxel_size).min(512.0) as i32
    }
}

impl Default for FieldPlan {
    fn default() -> Self {
        Self::new(Agent::default())
    }
}
