use serde::{Deserialize, Serialize};

use super::Level;
use crate::navigate::Agent;
use crate::setting::{Path, Verdict};

/// One kind of thing to scatter through a level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scatter {
    /// What the game calls it.
    pub name: String,
    /// Tries for one on each square metre of rock, from 0 to 100. A try that misses `place` is dropped.
    pub density: f32,
    /// Where it may go.
    pub place: Placement,
}

impl Default for Scatter {
    fn default() -> Self {
        Self { name: "prop".into(), density: 0.02, place: Placement::default() }
    }
}

/// Where on the rock something may go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Placement {
    /// Which way the rock faces.
    pub on: Surface,
    /// The radius of a ball that must fit in the air there, in metres up to 16 voxels.
    pub clearance: f32,
    /// The least distance between two, in metres from 0 to 1,000.
    pub spacing: f32,
    /// The highest and lowest part of a level, from 0 at its top to 1 at its floor.
    pub depth: (f32, f32),
    /// The liquid that must cover it. With none it must be dry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub under: Option<String>,
    /// An anchor that air must join it to.
    pub reachable_from: Option<String>,
    /// A body that must also have a path to it from that anchor.
    pub reachable_by: Option<Agent>,
}

impl Default for Placement {
    fn default() -> Self {
        Self {
            on: Surface::Floor,
            clearance: 0.5,
            spacing: 2.0,
            depth: (0.0, 1.0),
            under: None,
            reachable_from: None,
            reachable_by: None,
        }
    }
}

/// Which way rock faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Surface {
    /// Up, within 35°.
    #[default]
    Floor,
    /// Sideways, within 35°.
    Wall,
    /// Down, within 35°.
    Ceiling,
    /// Any way.
    Any,
}

impl Scatter {
    pub(super) fn check_limits(&self, path: &Path, level: &Level, voxel_size: f32) -> Verdict {
        path.field("name").name(&self.name)?;
        path.field("density").within(self.density, 0.0..=100.0)?;
        // A save depends on where props are, so whatever places them can never be improved.
        if let Some(agent) = &self.place.reachable_by {
            let is_fixed = matches!(agent, Agent::Walker { .. } | Agent::Flyer { .. });
            path.field("place").field("reachable_by").require(
                is_fixed,
                agent,
                "it must be a `Walker` or a `Flyer`",
            )?;
        }
        self.place.validate(&path.field("place"), voxel_size, |name| level.anchor(name).is_some())
    }
}

impl Placement {
    pub(crate) fn validate(&self, path: &Path, voxel_size: f32, is_anchor: impl Fn(&str) -> bool) -> Verdict {
        path.field("clearance").within(self.clearance, 0.0..=16.0 * voxel_size)?;
        path.field("spacing").within(self.spacing, 0.0..=1000.0)?;
        path.field("depth").range(self.depth, 0.0..=1.0)?;
        if let Some(name) = &self.reachable_from {
            path.field("reachable_from").require(is_anchor(name), name, "there is no anchor of that name")?;
        }
        let Some(agent) = &self.reachable_by else { return Ok(()) };
        let path = path.field("reachable_by");
        path.require(self.reachable_from.is_some(), agent, "it needs `reachable_from` to start at")?;
        path.require(!agent.digs(), agent, "a digger makes its own way, so leave it out")?;
        agent.validate(&path, voxel_size)
    }
}
