//! The bodies that paths are found for.

use serde::{Deserialize, Serialize};

use crate::setting::{Path, Verdict};

/// An upright capsule.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Player {
    /// In metres, up to 8 voxels.
    pub radius: f32,
    /// From sole to crown in metres: at least twice the radius, and up to 32 voxels.
    pub height: f32,
    /// The steepest floor it can walk, in degrees from 10 to 80.
    pub max_slope: f32,
}

impl Default for Player {
    fn default() -> Self {
        Self { radius: 0.4, height: 1.8, max_slope: 45.0 }
    }
}

/// A body, and how it moves. It is sure to find a gap that is a voxel wider than itself on each side.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Agent {
    /// An upright capsule that keeps to the floor. It neither jumps nor drops.
    Walker {
        /// In metres, up to 8 voxels.
        radius: f32,
        /// From sole to crown in metres: at least twice the radius, and up to 32 voxels.
        height: f32,
        /// The steepest floor it can walk, in degrees from 0 to 80.
        max_slope: f32,
        /// The tallest ledge it can step up or down, in metres from 0 to its height.
        max_step: f32,
    },
    /// A ball that goes wherever it fits.
    Flyer {
        /// In metres, up to 8 voxels.
        radius: f32,
    },
}

/// The default [`Player`].
impl Default for Agent {
    fn default() -> Self {
        Player::default().into()
    }
}

/// A walker of the player's size, which steps over a sixth of its height.
impl From<Player> for Agent {
    fn from(Player { radius, height, max_slope }: Player) -> Self {
        Self::Walker { radius, height, max_slope, max_step: height / 6.0 }
    }
}

impl Agent {
    pub(crate) fn validate(&self, path: &Path, voxel_size: f32) -> Verdict {
        let (Self::Walker { radius, .. } | Self::Flyer { radius }) = *self;
        path.field("radius").within(radius, 0.0..=8.0 * voxel_size)?;
        if let Self::Walker { height, max_slope, max_step, .. } = *self {
            path.field("height").within(height, 2.0 * radius..=32.0 * voxel_size)?;
            path.field("max_slope").within(max_slope, 0.0..=80.0)?;
            path.field("max_step").within(max_step, 0.0..=height)?;
        }
        Ok(())
    }
}
