use serde::{Deserialize, Serialize};

use super::{Level, Path, Verdict};

/// One kind of thing to scatter through a level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scatter {
    /// What the game calls it.
    pub name: String,
}

impl Scatter {
    pub(super) fn validate(&self, path: &Path, _level: &Level, _voxel_size: f32) -> Verdict {
        path.field("name").name(&self.name)
    }
}
