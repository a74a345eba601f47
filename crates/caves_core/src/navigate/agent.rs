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
    /// A ball that keeps to the rock, on floors, walls and ceilings alike.
    Crawler {
        /// In metres, up to 8 voxels.
        radius: f32,
    },
    /// A [`Walker`](Self::Walker) that also leaps: off ledges, on to them, and over gaps. It may not be able
    /// to come back the way it went.
    Jumper {
        /// In metres, up to 8 voxels.
        radius: f32,
        /// From sole to crown in metres: at least twice the radius, and up to 32 voxels.
        height: f32,
        /// The steepest floor it can walk, in degrees from 0 to 80.
        max_slope: f32,
        /// The tallest ledge it can step up or down, in metres from 0 to its height.
        max_step: f32,
        /// How much higher it can land, in metres up to 32 voxels. With 0 it only drops.
        max_rise: f32,
        /// How much lower it can land, in metres up to 64 voxels.
        max_drop: f32,
        /// The level length of its longest leap, in metres from 4 to 32 voxels. Each end is about a voxel
        /// back from an edge.
        max_leap: f32,
    },
    /// A [`Crawler`](Self::Crawler) that also goes through rock.
    Digger {
        /// In metres, up to 8 voxels.
        radius: f32,
        /// The hardest rock it can pass. With none, all that can be dug.
        power: Option<f32>,
        /// From 0 to 1,000. A metre of rock counts for `1 + rock_cost × hardness` metres of air.
        rock_cost: f32,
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
    /// In metres.
    pub fn radius(&self) -> f32 {
        let (Self::Walker { radius, .. }
        | Self::Jumper { radius, .. }
        | Self::Flyer { radius }
        | Self::Crawler { radius }
        | Self::Digger { radius, .. }) = *self;
        radius
    }

    /// From the middle of the body to its underside, in metres.
    pub(crate) fn half_height(&self) -> f32 {
        self.upright().map_or(self.radius(), |(size, _)| size.height / 2.0)
    }

    /// The size of one that walks, and its tallest step.
    pub(crate) fn upright(&self) -> Option<(Player, f32)> {
        match *self {
            Self::Walker { radius, height, max_slope, max_step }
            | Self::Jumper { radius, height, max_slope, max_step, .. } => {
                Some((Player { radius, height, max_slope }, max_step))
            }
            _ => None,
        }
    }

    pub(crate) fn digs(&self) -> bool {
        matches!(self, Self::Digger { .. })
    }

    pub(crate) fn validate(&self, path: &Path, voxel_size: f32) -> Verdict {
        let voxels = |name, value: f32, least: f32, most: f32| {
            path.field(name).within(value, least * voxel_size..=most * voxel_size)
        };
        voxels("radius", self.radius(), 0.0, 8.0)?;
        if let Some((Player { radius, height, max_slope }, max_step)) = self.upright() {
            path.field("height").within(height, 2.0 * radius..=32.0 * voxel_size)?;
            path.field("max_slope").within(max_slope, 0.0..=80.0)?;
            path.field("max_step").within(max_step, 0.0..=height)?;
        }
        match *self {
            Self::Jumper { max_rise, max_drop, max_leap, .. } => {
                voxels("max_rise", max_rise, 0.0, 32.0)?;
                voxels("max_drop", max_drop, 0.0, 64.0)?;
                voxels("max_leap", max_leap, 4.0, 32.0)
            }
            Self::Digger { power, rock_cost, .. } => {
                path.field("power").all_within(power.as_slice(), 0.0..=f32::MAX)?;
                path.field("rock_cost").within(rock_cost, 0.0..=1000.0)
            }
            _ => Ok(()),
        }
    }
}
